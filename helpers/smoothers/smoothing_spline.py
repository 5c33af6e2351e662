"""The smoothing spline as an estimator."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, RegressorMixin

from helpers.checks import check_distinct, check_number
from helpers.columns import Floats
from helpers.smoothers.spline_smoother import SplineSmoother
from helpers.smoothers.ties import Ties
from helpers.tables import as_column, read_new, read_training
from helpers.threads import one_blas_thread


class SmoothingSpline(RegressorMixin, BaseEstimator):
    """The curve f that minimises Σ w (y - f(x))² + λ ∫ f″², as R's ``smooth.spline``.

    There is a knot at every distinct x, and the time grows linearly with their number.

    Parameters
    ----------
    df : float, optional
        The effective degrees of freedom, counting the constant: 2 is a straight line.
    lam : float, optional
        λ itself, for x scaled to [0, 1], instead of `df`.
    criterion : {"gcv", "loocv"}
        What chooses λ when neither is given.

    Attributes
    ----------
    df_, lam_, sigma_ : float
        The degrees of freedom, λ and the residual standard deviation.
    gcv_, loocv_ : float
        The generalised and the leave-one-out estimate of the squared error.
    leverage_ : ndarray
        The weight of each row's y in its own fitted value.

    Examples
    --------
    >>> from helpers import load_wage
    >>> wage = load_wage()
    >>> round(SmoothingSpline(criterion="loocv").fit(wage["age"], wage["wage"]).df_, 1)
    6.8
    """

    def __init__(
        self, df: float | None = None, lam: float | None = None, criterion: str = "gcv"
    ) -> None:
        self.df = df
        self.lam = lam
        self.criterion = criterion

    @one_blas_thread()
    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Fit the curve to one predictor."""
        if self.df is not None and self.lam is not None:
            raise ValueError("Give df or lam, not both: SmoothingSpline(df=5).")
        if self.criterion not in ("gcv", "loocv"):
            raise ValueError(f"criterion must be 'gcv' or 'loocv', not {self.criterion!r}.")
        x, y, weights = read_training(self, as_column(X), y, sample_weight)
        if x.shape[1] > 1:
            names = [column.name for column in self.columns_]
            raise ValueError(f"SmoothingSpline takes one column, not {names}. See GAMRegressor.")
        ties, name = Ties(x), self.columns_[0].name
        check_distinct(name, len(ties.points), 3, "a smoothing spline")
        smoother = SplineSmoother(ties.points, ties.total(weights))
        self._level = np.average(y, weights=weights)
        y = y - self._level
        means = ties.total(weights * y) / smoother.weights
        within, total = weights @ (y - means[ties.index]) ** 2, weights.sum()

        def squares(fit: Floats) -> float:
            return within + smoother.weights @ (means - fit) ** 2

        def gcv(fit: Floats, variances: Floats) -> float:
            return squares(fit) / total / max(1 - smoother.df(variances) / len(y), 1e-12) ** 2

        def loocv(fit: Floats, variances: Floats) -> float:
            unseen = np.maximum(1 - weights * variances[ties.index], 1e-12)
            return weights @ ((y - fit[ties.index]) / unseen) ** 2 / total

        if self.lam is not None:
            check_number("lam", self.lam, 0)
            smoother.lam = float(self.lam)
        elif self.df is not None:
            check_number("df", self.df, 2)
            check_distinct(name, len(means), self.df, f"df={self.df}")
            smoother.match_df(self.df)
        else:
            smoother.minimise(means, gcv if self.criterion == "gcv" else loocv)

        fit, variances = smoother.smooth(means)
        self._smoother, self._means, self.lam_ = smoother, means, smoother.lam
        self.leverage_ = weights * variances[ties.index]
        self.df_ = float(self.leverage_.sum())
        self.gcv_, self.loocv_ = float(gcv(fit, variances)), float(loocv(fit, variances))
        spare = len(y) - self.df_
        self.sigma_ = float(np.sqrt(squares(fit) / spare)) if spare > 1e-6 else np.nan
        return self

    def predict(self, X: Any, return_std: bool = False) -> Any:
        """The curve at X, and with `return_std` its standard error too.

        The standard error is the posterior one, which allows for the bias of smoothing.
        """
        x = read_new(self, X)
        fit = self._level + self._smoother.curve(self._means, x)
        return (fit, self.sigma_ * np.sqrt(self._smoother.variance(x))) if return_std else fit
