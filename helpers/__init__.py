"""Splines, loess, GAMs, trees and forests that give R's answers, in scikit-learn's style."""

from helpers.datasets import load_mnist_27, load_olive, load_polls_2008, load_wage

__all__ = [
    "load_mnist_27",
    "load_olive",
    "load_polls_2008",
    "load_wage",
]
