"""Fitting an additive model: backfitting inside, local scoring outside."""

import warnings
from functools import partial
from typing import Any

import numpy as np
from scipy.sparse.linalg import LinearOperator, gcrotmk
from sklearn.exceptions import ConvergenceWarning
from statsmodels.genmod.families import Gaussian

from helpers.columns import Floats
from helpers.gam.effects import Curve, LeastSquares
from helpers.smoothers.spline_smoother import SplineSmoother
from helpers.threads import for_each


def _sum_of(curves: list[Curve]) -> Any:
    return sum(curve.values[curve.ties.index] for curve in curves)


def sweep(curves: list[Curve], linear: LeastSquares, y: Floats, weights: Floats) -> None:
    """Refit all the lines at once, then smooth each curve's partial residuals in turn."""
    residuals = linear.residuals(y - _sum_of(curves))
    for curve in curves:
        before = curve.values
        curve.smooth(curve.partial_means(weights * residuals))
        residuals -= (curve.values - before)[curve.ties.index]


def backfit(
    curves: list[Curve], linear: LeastSquares, y: Floats, weights: Floats, max_sweeps: int
) -> bool:
    """Find the curves that a sweep leaves unchanged, and say whether that succeeded.

    Plain sweeps crawl when predictors are correlated. A sweep is linear in the curves, so GMRES
    can combine the sweeps made so far, and reaches the same answer in a few.
    """
    ends = np.cumsum([len(curve.values) for curve in curves])

    def change(values: Floats, response: Floats) -> Floats:
        for curve, part in zip(curves, np.split(values, ends[:-1]), strict=True):
            curve.values = part
        sweep(curves, linear, response, weights)
        return np.concatenate([curve.values for curve in curves]) - values

    start = np.concatenate([curve.values for curve in curves])
    first = change(start, y)
    operator = LinearOperator((ends[-1],) * 2, lambda v: -change(v, np.zeros(len(y))), dtype=float)
    size = np.average(linear.residuals(y) ** 2 + 1e-12 * y**2, weights=weights)
    enough = 1e-8 * np.sqrt(ends[-1] * size)
    # One cycle of this is GMRES, and it takes memory only for the sweeps that it needs.
    step, _ = gcrotmk(operator, first, rtol=1e-10, atol=enough, m=max_sweeps, k=0, maxiter=1)
    left = np.linalg.norm(change(start + step, y))
    return bool(left <= 100 * enough + 1e-8 * np.linalg.norm(first))


class AdditiveFit:
    """The coefficients of `design` and the `curves` that together fit y, by local scoring.

    Each round linearises the link, sets every spline's λ for the new weights, and backfits.
    """

    def __init__(
        self, design: Floats, curves: list[Curve], y: Floats, weights: Floats, family: Any
    ) -> None:
        self.design, self.curves, self.family = design, curves, family
        self.y, self.prior_weights = y, weights
        self.gaussian = isinstance(family, Gaussian)
        self.coef, self.dispersion = np.zeros(design.shape[1]), 1.0
        self.coef[0] = family.link(np.average(y, weights=weights))
        self.link = family.link(family.starting_mu(y))
        self.rounds, self.separated = 0, np.zeros(len(y), dtype=bool)
        asked = design.shape[1] + sum(curve.term.options.get("df", 1) - 1 for curve in curves)
        if asked > len(y):
            raise ValueError(
                f"The terms need {asked:g} degrees of freedom, but X has {len(y)} rows."
            )
        # The most df that one s(x) may choose, so that some are left to measure the noise.
        self.share = 0.8 * (len(y) - asked) / max(len(curves), 1)

    def mean(self, link: Floats) -> Floats:
        """The expected outcome, kept far enough from its limits to give usable weights."""
        return link if self.gaussian else self.family.fitted(link.clip(-30, 30))

    def _deviance(self, link: Floats) -> float:
        return float(self.family.deviance(self.y, self.mean(link), self.prior_weights))

    def _choose_smoothness(self, response: Floats, curve: Curve) -> None:
        curve.reweight(self.weights)
        if not isinstance(smoother := curve.smoother, SplineSmoother):
            return
        if "df" in curve.term.options:
            smoother.match_df(curve.term.options["df"] + 1)
        elif self.rounds == 1:  # start rough: a fine pattern is invisible from the smooth side
            smoother.match_df(2 + min(len(curve.values) - 2, self.share, 80) / 3)
        else:
            target = curve.partial_means(self.weights * (response - self.link))
            smoother.match_likelihood(target, self.dispersion, 2 + self.share)

    def _round(self, thorough: bool, max_sweeps: int) -> tuple[Floats, bool]:
        mean, response, settled = self.mean(self.link), self.y, True
        self.weights = self.prior_weights * self.family.weights(mean)
        if not self.gaussian:
            response = self.link + (self.y - mean) * self.family.link.deriv(mean)
        self.linear = LeastSquares(self.design, self.weights)
        for_each(partial(self._choose_smoothness, response), self.curves, len(response))
        unexplained = response - self.design @ self.coef
        if thorough and self.curves:
            settled = backfit(self.curves, self.linear, unexplained, self.weights, max_sweeps)
        else:
            sweep(self.curves, self.linear, unexplained, self.weights)
        bends = _sum_of(self.curves)
        self.coef = self.coef + self.linear.solve(unexplained - bends)
        link = self.design @ self.coef + bends
        self.residuals, self.deviance = response - link, self._deviance(link)
        self.df_resid = len(link) - self.linear.rank - sum(curve.df for curve in self.curves)
        if self.gaussian:
            self.dispersion = self.deviance / self.df_resid if self.df_resid > 1e-6 else np.nan
        return link, settled

    def run(self, max_iter: int) -> None:
        """Go on until the deviance stops changing."""
        splines = [curve.term for curve in self.curves if curve.term.function == "s"]
        once = self.gaussian and all("df" in term.options for term in splines)
        tiny = 1e-3 * self._deviance(np.full(len(self.y), self.coef[0]))
        pace, moved, before = 1.0, np.zeros(len(self.y)), np.inf
        for self.rounds in range(1, max_iter + 1):
            # While weights or λ are still moving, one sweep a round is usually enough.
            link, settled = self._round(once or self.rounds > 12, max_iter)
            earlier, moved = moved, link - self.link
            done = once or abs(self.deviance - before) <= 1e-9 * (self.deviance + tiny)
            if done or np.isnan(self.dispersion):
                break
            if not self.gaussian and self.rounds > 2:  # shorten steps that swing to and fro
                swings = (moved + earlier / 2) @ (self.weights * earlier) < 0
                pace = pace / 2 if swings else min(1.0, 1.5 * pace)
            self.link = self.link + pace * moved
            before = self.deviance if pace == 1 else self._deviance(self.link)
        self.link = link
        if not self.gaussian:  # where the best fit lies at infinity, the link never slows down
            certain = self.family.variance(self.mean(link)) < (1e-2 if done else 1e-6)
            self.separated = certain & (abs(moved) > 0.1)
        if not (done and settled or self.separated.any()):
            warnings.warn(
                f"Backfitting did not converge in max_iter={max_iter} steps. Raise max_iter, or "
                "simplify terms that describe the same thing.",
                ConvergenceWarning,
                stacklevel=3,
            )
