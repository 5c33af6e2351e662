"""The smoothing spline on sorted, distinct points, and the ways of choosing its λ."""

import math
from collections.abc import Callable
from functools import cache

import numpy as np
from scipy.interpolate import CubicHermiteSpline
from scipy.optimize import brentq, minimize_scalar

from helpers.bases import continue_straight
from helpers.columns import Floats
from helpers.smoothers.spline_filter import filter_spline

# λ is searched as log(λ / total weight), from interpolation to within 1e-6 df of a line.
_ROUGHEST, _SMOOTHEST = -120.0, 8.0


class SplineSmoother:
    """Smooths any y given at `points` (one column). λ refers to x scaled to [0, 1], as in R."""

    def __init__(self, points: Floats, weights: Floats) -> None:
        self.origin, self.width = points[0, 0], points[-1, 0] - points[0, 0]
        self.knots, self.lam = self._scaled(points), 1.0
        self.reweight(weights)

    def reweight(self, weights: Floats) -> None:
        self.weights, self.total = weights, float(weights.sum())

    def _scaled(self, points: Floats) -> Floats:
        return (points[:, 0] - self.origin) / self.width

    def _filter(self, x: Floats, weights: Floats, y: Floats) -> Floats:
        work, lam = np.empty((6, len(x))), max(self.lam, self.total * math.exp(_ROUGHEST))
        filter_spline(x, weights, y, 1 / lam, work)
        return work[:3]

    def smooth(self, y: Floats) -> tuple[Floats, Floats]:
        """The fit at the points, and its variance for σ = 1; times the weight, the leverage."""
        heights, _, variances = self._filter(self.knots, self.weights, y)
        return heights, variances

    def df(self, variances: Floats) -> float:
        """The degrees of freedom: the sum of the leverages."""
        return float(self.weights @ variances)

    def curve(self, y: Floats, new: Floats) -> Floats:
        """The fit at new points: a cubic between two knots, a line past the last."""
        heights, slopes, _ = self._filter(self.knots, self.weights, y)
        spline = CubicHermiteSpline(self.knots, heights, slopes)
        x = self._scaled(new)
        order, fit = np.argsort(x), np.empty(len(x))  # SciPy finds sorted points far faster
        fit[order] = continue_straight(spline, x[order], 0, 1)
        return fit

    def variance(self, new: Floats) -> Floats:
        """The posterior variance for σ = 1, found by adding new points as knots of no weight."""
        x = np.r_[self._scaled(new), self.knots]
        weights = np.r_[np.zeros(len(new)), self.weights]
        order, variances = np.argsort(x), np.empty(len(x))
        variances[order] = self._filter(x[order], weights[order], np.zeros(len(x)))[2]
        return variances[: len(new)]

    def _set(self, level: float) -> None:
        self.lam = self.total * math.exp(level)

    def _solve(self, excess: Callable[[], float], start: float) -> None:
        """Walk from `start` to the nearest λ at which `excess`, positive when too rough, is 0."""

        @cache
        def excess_at(level: float) -> float:
            self._set(level)
            found = excess()
            return 0.0 if abs(found) < 1e-8 else found  # which ends the search

        here = min(max(start, _ROUGHEST), _SMOOTHEST)
        step = 0.25 if excess_at(here) > 0 else -0.25
        while (there := min(max(here + step, _ROUGHEST), _SMOOTHEST)) != here:
            if excess_at(here) * excess_at(there) <= 0:
                return self._set(brentq(excess_at, here, there, xtol=1e-7))
            here, step = there, min(max(2 * step, -2), 2)
        return self._set(here)

    def match_df(self, df: float) -> None:
        """Set λ so that the leverages add up to `df`."""
        if df == 2 or df == len(self.knots):
            self.lam = np.inf if df == 2 else 0.0
            return

        def excess() -> float:  # df - 1 goes nearly as λ^(-1/4), so this is close to linear
            return 4 * np.log((self.df(self.smooth(self.knots)[1]) - 1) / (df - 1))

        self._solve(excess, start=-np.log(64 * (df - 1) ** 4))  # right for evenly spread x

    def match_likelihood(self, y: Floats, dispersion: float, max_df: float) -> None:
        """Move λ to the nearest maximum of the restricted likelihood (REML), up to `max_df`.

        There the penalty, which equals Σ w f (y - f), is σ² times the df beyond a line.
        """
        y = y - np.polyval(np.polyfit(self.knots, y, 1, w=np.sqrt(self.weights)), self.knots)

        def excess() -> float:
            fit, variances = self.smooth(y)
            df, penalty = self.df(variances), float(self.weights @ (fit * (y - fit)))
            return max(df - 2 - penalty / (dispersion + 1e-300), df - max_df)

        self._solve(excess, np.log(max(self.lam / self.total, 1e-300)))

    def minimise(self, y: Floats, score: Callable[[Floats, Floats], float]) -> None:
        """Set λ to minimise `score(fit, variances)`, which often has several dips."""
        size, levels, scores, df = len(y), [], [], 0.0

        def score_at(level: float) -> float:
            nonlocal df
            self._set(level)
            fit, variances = self.smooth(y)
            df = self.df(variances)
            return score(fit, variances)

        level = _SMOOTHEST
        while level > _ROUGHEST and df < (size - 1e-3 if size < 1000 else size / 2):
            levels.append(level)
            scores.append(score_at(level))
            level -= 4.0 if df < 2.01 or df > 200 else 1.0 if size < 1000 else 2.0
        best = int(np.argmin(scores))
        bounds = levels[min(best + 1, len(levels) - 1)], levels[max(best - 1, 0)]
        self._set(minimize_scalar(score_at, bounds=bounds, options={"xatol": 1e-3}).x)
