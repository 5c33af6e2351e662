"""Local regression as an estimator."""

import warnings
from collections.abc import Hashable, Sequence
from copy import copy
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, RegressorMixin

from helpers.checks import check_distinct, check_number, warn_if_outside
from helpers.columns import Floats
from helpers.smoothers.local_smoother import LocalSmoother
from helpers.smoothers.ties import Ties
from helpers.tables import read_new, read_training

MAX_PREDICTORS = 10


def make_local_smoother(
    names: Sequence[Hashable], points: Floats, rows: Floats, span: float, degree: int
) -> LocalSmoother:
    """Set up local regression with equal weights, if these points can support it."""
    check_number("span", span, 0, 1e6)
    check_number("degree", degree, 0, 2, whole=True)
    check_number("The number of predictors in loess", len(names), 1, MAX_PREDICTORS)
    needed = max(degree + 1, 2) if len(names) == 1 else 2
    for name, x in zip(names, points.T, strict=True):
        found = len(x) if len(names) == 1 else len(np.unique(x))
        check_distinct(name, found, needed, f"loess of degree {degree}")
    smoother = LocalSmoother(points, np.ones(len(points)), rows, span, int(degree))
    if smoother.size <= len(smoother.products):
        message = (
            f"span={span} puts {smoother.size} of the {len(rows)} values of {list(names)} in a "
            f"window, but a local fit needs more than {len(smoother.products)}. Raise the span."
        )
        if smoother.size <= degree + 1:
            raise ValueError(message)
        warnings.warn(message, stacklevel=3)  # it can still be fitted without some products
    return smoother


class Loess(RegressorMixin, BaseEstimator):
    """A weighted polynomial fitted around each point, as R's ``loess(surface = "direct")``.

    With one predictor the time grows linearly with the rows, and with more as their square.

    Parameters
    ----------
    span : float
        The share of the rows in each window.
    degree : {0, 1, 2}
        The degree of the local polynomial.
    robust : bool
        Refit three times with less weight on large residuals (R's ``family = "symmetric"``).

    Attributes
    ----------
    df_, sigma_ : float
        The sum of the leverages, and the residual standard deviation.

    Examples
    --------
    >>> from helpers import load_wage
    >>> wage = load_wage()
    >>> Loess(span=0.5).fit(wage[["age"]], wage["wage"]).predict([[45]]).round(3)
    array([120.013])
    """

    def __init__(self, span: float = 0.75, degree: int = 2, robust: bool = False) -> None:
        self.span = span
        self.degree = degree
        self.robust = robust

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Keep the data. The local fits are made when they are asked for."""
        x, y, self._weights = read_training(self, X, y, sample_weight)
        self._ties = ties = Ties(x)
        self._range = np.array([x.min(axis=0), x.max(axis=0)])
        self._names = [column.name for column in self.columns_]
        rows = np.repeat(ties.points, np.bincount(ties.index), axis=0)
        self._smoother = make_local_smoother(self._names, ties.points, rows, self.span, self.degree)
        self._level = np.median(y)
        self._y, self._trust = y - self._level, np.ones(len(y))
        for _ in range(3 if self.robust else 0):
            self._trust = np.maximum(1 - self._relative(self._y - self._fitted()) ** 2, 1e-15) ** 2
        self._spread: dict[str, float] = {}
        return self

    def _weighted(self, y: Floats, trust: Any) -> tuple[LocalSmoother, Floats]:
        smoother, weights = copy(self._smoother), self._weights * trust
        smoother.reweight(self._ties.total(weights))
        return smoother, self._ties.total(weights * y) / smoother.weights

    def _fitted(self) -> Floats:
        smoother, means = self._weighted(self._y, self._trust)
        return smoother.smooth(means)[0][self._ties.index]

    def _relative(self, residuals: Floats) -> Floats:
        """Residuals as a share of six times their median size, where the bisquare reaches 0."""
        return residuals / max(6 * np.median(abs(residuals)), 1e-10 * self._y.std(), 1e-300)

    def _measure_spread(self) -> dict[str, float]:
        if not self._spread:
            y, weights = self._y, self._weights
            if self.robust:  # pseudo-values: data on which plain loess varies as this fit does
                fit = self._fitted()
                slopes = np.sqrt(self._trust) * (1 - 5 * self._relative(y - fit).clip(-9, 9) ** 2)
                y = fit + (y - fit) * self._trust / slopes.mean()
            smoother, means = self._weighted(y, 1.0)
            at_points = smoother.at(means, self._ties.points, smoother.weights)
            fit, own_weight, variances = at_points[:, self._ties.index]
            df = float(weights @ own_weight)
            spare = len(y) - 2 * df + weights @ variances
            sigma = np.sqrt(weights @ (y - fit) ** 2 / spare) if spare > 1e-6 else np.nan
            self._spread.update(df=df, sigma=float(sigma))
        return self._spread

    @property
    def df_(self) -> float:
        return self._measure_spread()["df"]

    @property
    def sigma_(self) -> float:
        return self._measure_spread()["sigma"]

    def predict(self, X: Any, return_std: bool = False) -> Any:
        """The local fit at each row of X, and with `return_std` its standard error too."""
        x = read_new(self, X)
        warn_if_outside(self._names, x, self._range)
        smoother, means = self._weighted(self._y, self._trust)
        if not return_std:
            return self._level + smoother.curve(means, x)
        fit, _, variances = smoother.at(means, x, self._ties.total(self._weights * self._trust**2))
        return self._level + fit, self.sigma_ * np.sqrt(variances)
