"""Splines, loess, GAMs, trees and forests that give R's answers, in scikit-learn's style."""

from importlib import import_module

from helpers.bases import BSplineBasis, NaturalSplineBasis, PolynomialBasis, StepBasis
from helpers.checks import ExtrapolationWarning
from helpers.datasets import load_mnist_27, load_olive, load_polls_2008, load_wage
from helpers.formula import bs, cut, ns, poly
from helpers.gam.estimators import GAMClassifier, GAMRegressor
from helpers.gam.inference import anova
from helpers.smoothers.loess import Loess
from helpers.smoothers.smoothing_spline import SmoothingSpline
from helpers.trees.forest import ClassificationForest, RegressionForest
from helpers.trees.tree import ClassificationTree, RegressionTree
from helpers.tuning import tune

__all__ = [
    "BSplineBasis",
    "ClassificationForest",
    "ClassificationTree",
    "ExtrapolationWarning",
    "GAMClassifier",
    "GAMRegressor",
    "Loess",
    "NaturalSplineBasis",
    "PolynomialBasis",
    "RegressionForest",
    "RegressionTree",
    "SmoothingSpline",
    "StepBasis",
    "anova",
    "bs",
    "cut",
    "ns",
    "poly",
    "tune",
    "load_mnist_27",
    "load_olive",
    "load_polls_2008",
    "load_wage",
]


def __getattr__(name: str) -> object:
    """Load `helpers.plots`, and with it matplotlib, only when it is first used."""
    if name != "plots":
        raise AttributeError(f"module 'helpers' has no attribute {name!r}")
    return import_module("helpers.plots")
