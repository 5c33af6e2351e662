"""Generalized additive models as estimators."""

from typing import Any, Self

import numpy as np
import pandas as pd
from scipy.special import expit
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from statsmodels.genmod import families

from helpers.checks import check_number
from helpers.columns import Column, Floats
from helpers.gam.backfitting import AdditiveFit
from helpers.gam.diagnostics import warn_if_redundant, warn_if_separated
from helpers.gam.effects import Effect
from helpers.gam.inference import GAMInference
from helpers.gam.terms import Term, parse_terms
from helpers.tables import read_new, read_training
from helpers.threads import one_blas_thread


def _default_term(column: Column, x: Floats) -> Term:
    if column.levels or len(np.unique(x)) < 5:
        return Term(str(column.name), (column.name,))
    return Term(f"s({column.name})", (column.name,), "s")


class _GAM(GAMInference, BaseEstimator):
    terms: str | None
    max_iter: int

    def _family(self, y: Floats) -> Any:
        raise NotImplementedError

    @one_blas_thread()
    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Fit the terms. Columns of X that they do not name are ignored."""
        check_number("max_iter", self.max_iter, 1, whole=True)
        terms = [] if self.terms is None else parse_terms(self.terms)
        named = list(dict.fromkeys(name for term in terms for name in term.names))
        x, y, weights = read_training(self, X, y, sample_weight, categories=True, use=named or None)
        family = self._family(y)
        self.terms_ = terms or list(map(_default_term, self.columns_, x.T))
        effects = [Effect(term, self.columns_, x, weights) for term in self.terms_]
        blocks = [effect.design(x[:, effect.positions]).T for effect in effects]
        design = np.vstack([np.ones(len(y)), *blocks]).T
        fit = AdditiveFit(design, [e.curve for e in effects if e.curve], y, weights, family)
        fit.run(int(self.max_iter))
        self._x, self._effects, self._fit = x, effects, fit
        warn_if_redundant(effects, x)
        warn_if_separated(effects, x, fit.separated)

        names = [name for effect in effects for name in effect.coefficient_names()]
        self.intercept_, self.coef_ = float(fit.coef[0]), pd.Series(fit.coef[1:], names)
        self.deviance_, self.df_resid_ = fit.deviance, float(fit.df_resid)
        self.dispersion_, self.n_iter_ = float(fit.dispersion), fit.rounds
        self.fitted_ = fit.mean(fit.link)
        return self

    def _link(self, X: Any, return_std: bool) -> Any:
        x = read_new(self, X)
        link, variance = self._evaluate(self._effects, x, return_std, intercept=True)
        return (link, np.sqrt(variance)) if return_std else link


class GAMRegressor(RegressorMixin, _GAM):
    """A sum of curves, one for each predictor, fitted by backfitting as in R's ``gam`` package.

    Parameters
    ----------
    terms : str, optional
        Terms joined by ``+``: ``s(x, df=4)``, a smoothing spline whose df leave out the constant;
        ``s(x)``, which chooses its df by REML; ``lo(x, span=0.5, degree=1)`` or ``lo(a, b)``;
        ``ns``, ``bs``, ``poly`` or ``cut``; or a column's name, for a line or for categories.
        By default, ``s(x)`` for each numeric column with five or more values, else the name.
    family : {"gaussian", "poisson"}
        "poisson" is for counts, with terms that add up on the log scale.
    max_iter : int
        The most rounds of local scoring, and the most sweeps in each.

    Attributes
    ----------
    deviance_, aic_, df_resid_, dispersion_ : float
        As R reports them.
    intercept_ : float
        The constant that goes with centred terms.
    coef_, term_df_ : Series
        The coefficients of the linear parts, and each term's degrees of freedom.
    fitted_, residuals_ : ndarray
        The fitted mean and the deviance residual of each training row.

    Examples
    --------
    >>> from helpers import load_wage
    >>> wage = load_wage()
    >>> gam = GAMRegressor("s(year, df=4) + s(age, df=5) + education").fit(wage, wage["wage"])
    >>> round(gam.df_resid_), round(gam.aic_)
    (2986, 29888)
    """

    def __init__(
        self, terms: str | None = None, family: str = "gaussian", max_iter: int = 100
    ) -> None:
        self.terms = terms
        self.family = family
        self.max_iter = max_iter

    def _family(self, y: Floats) -> Any:
        if self.family == "gaussian":
            return families.Gaussian()
        if self.family != "poisson":
            raise ValueError(
                f"family must be 'gaussian' or 'poisson', not {self.family!r}. For two classes "
                "use GAMClassifier."
            )
        if y.min() < 0 or not 0 < y.max() <= 1e12:
            raise ValueError(
                f"Column {self.outcome_name_!r} runs from {y.min():g} to {y.max():g}, but counts "
                "must not be negative, all zero or above 1e12."
            )
        return families.Poisson()

    def predict(self, X: Any, return_std: bool = False) -> Any:
        """The expected outcome, and with `return_std` its standard error too."""
        if not return_std:
            return self._mean(self._link(X, False))
        link, std = self._link(X, True)
        return self._mean(link), std * self._fit.family.link.inverse_deriv(link)

    def _mean(self, link: Floats) -> Floats:
        return self._fit.family.fitted(link)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.positive_only = self.family == "poisson"
        return tags


class GAMClassifier(ClassifierMixin, _GAM):
    """A logistic GAM for two classes: the terms add up to the log-odds of ``classes_[1]``.

    Its parameters, attributes and tables are those of `GAMRegressor`.

    Examples
    --------
    >>> from helpers import load_wage
    >>> wage = load_wage().query("education != '1. < HS Grad'")
    >>> gam = GAMClassifier("year + s(age, df=5) + education").fit(wage, wage["wage"] > 250)
    >>> round(gam.deviance_, 2)
    602.46
    """

    def __init__(self, terms: str | None = None, max_iter: int = 100) -> None:
        self.terms = terms
        self.max_iter = max_iter

    def _family(self, y: Floats) -> Any:
        if len(self.classes_) > 2 or np.ptp(y) == 0:
            raise ValueError(
                f"Only binary classification is supported. Column {self.outcome_name_!r} has "
                f"{len(np.unique(y))} class(es). For more than two, use a tree or a forest."
            )
        return families.Binomial()

    def decision_function(self, X: Any, return_std: bool = False) -> Any:
        """The log-odds, and with `return_std` their standard error too."""
        return self._link(X, return_std)

    def predict_proba(self, X: Any) -> Floats:
        """The probability of each of `classes_`."""
        log_odds = self.decision_function(X)
        return expit(np.c_[-log_odds, log_odds])

    def predict(self, X: Any) -> Any:
        """The more probable class."""
        is_second = self.decision_function(X) > 0
        return self.classes_[is_second.astype(int)]

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        return tags
