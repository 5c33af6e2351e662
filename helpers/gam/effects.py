"""A term bound to data: its least-squares columns and, for s() and lo(), the curve beyond them."""

import numpy as np

from helpers.bases import BSplineBasis, NaturalSplineBasis, PolynomialBasis, StepBasis
from helpers.checks import check_distinct, check_number, warn_if_outside
from helpers.columns import Column, Floats
from helpers.gam.terms import Term
from helpers.smoothers.local_smoother import LocalSmoother
from helpers.smoothers.loess import make_local_smoother
from helpers.smoothers.spline_smoother import SplineSmoother
from helpers.smoothers.ties import Ties

BASES = {b.prefix: b for b in (PolynomialBasis, StepBasis, BSplineBasis, NaturalSplineBasis)}


class LeastSquares:
    """Weighted least squares on fixed columns, set up once to be applied to many responses."""

    def __init__(self, design: Floats, weights: Floats) -> None:
        self.design, self.weighted = design, design.T * weights
        gram = self.weighted @ design
        lengths = np.sqrt(gram.diagonal() + 1e-300)[:, None]
        sizes, directions = np.linalg.eigh(gram / lengths / lengths.T)
        determined = sizes > 1e-13 * sizes[-1]
        root = directions[:, determined] / lengths / np.sqrt(sizes[determined])
        self.inverse, self.rank = root @ root.T, int(determined.sum())

    def solve(self, y: Floats) -> Floats:
        return self.inverse @ (self.weighted @ y)

    def residuals(self, y: Floats) -> Floats:
        return y - self.design @ self.solve(y)


def quadratic_form(rows: Floats, matrix: Floats) -> Floats:
    """The variance of each row's combination of coefficients whose covariance is `matrix`."""
    return np.einsum("ij,ij->i", rows @ matrix, rows)


class Curve:
    """What a smoother finds beyond the straight line, which least squares fits with the rest."""

    smoother: SplineSmoother | LocalSmoother

    def __init__(self, term: Term, x: Floats) -> None:
        self.term, self.ties = term, Ties(x)
        points = self.ties.points
        self.values, self.target = np.zeros(len(points)), np.zeros(len(points))
        self.centre, self.range = points.mean(axis=0), np.array([x.min(axis=0), x.max(axis=0)])
        check_distinct(term.names[0], len(points), 3, term.label)
        if term.function == "lo":  # R's gam counts distinct points, not rows, in the span
            span, degree = term.options.get("span", 0.5), term.options.get("degree", 1)
            check_number(f"degree in {term.label}", degree, 1, 2, whole=True)
            self.smoother = make_local_smoother(term.names, points, points, span, degree)
        else:
            df = term.options.get("df", 1)
            check_number(f"df in {term.label}", df, 1)
            check_distinct(term.names[0], len(points), df + 1, term.label)
            self.smoother = SplineSmoother(points, np.ones(len(points)))

    def _with_constant(self, x: Floats) -> Floats:
        return np.vstack([np.ones(len(x)), (x - self.centre).T]).T

    def reweight(self, weights: Floats) -> None:
        """Use these row weights from now on."""
        self.smoother.reweight(self.ties.total(weights))
        self.line = LeastSquares(self._with_constant(self.ties.points), self.smoother.weights)

    def partial_means(self, weighted_residuals: Floats) -> Floats:
        """The mean partial residual at each point: this curve and what no term explains."""
        return self.values + self.ties.total(weighted_residuals) / self.smoother.weights

    def smooth(self, target: Floats) -> None:
        """Become the smooth of `target`, less its line."""
        fit, variances = self.smoother.smooth(target)
        self.target, self.slope = target, self.line.solve(fit)
        self.values = fit - self.line.design @ self.slope
        self.df = max(float(self.smoother.weights @ variances) - self.line.rank, 0.0)

    def at(self, x: Floats) -> Floats:
        if self.term.function == "lo":
            warn_if_outside(self.term.names, x, self.range)
        return self.smoother.curve(self.target, x) - self._with_constant(x) @ self.slope

    def variance(self, x: Floats) -> Floats:
        of_line = quadratic_form(self._with_constant(x), self.line.inverse)
        return np.maximum(self.smoother.variance(x) - of_line, 0)


class Effect:
    """One term of a GAM. It reads the columns at `positions` of the encoded table."""

    def __init__(self, term: Term, columns: list[Column], X: Floats, weights: Floats) -> None:
        self.term = term
        self.positions = [[column.name for column in columns].index(name) for name in term.names]
        self.columns = [columns[j] for j in self.positions]
        x = X[:, self.positions]
        for column, values in zip(self.columns, x.T, strict=True):
            check_distinct(column.name, 1 + (np.ptp(values) > 0), 2, f"the term {term.label}")
            if column.levels and term.function:
                raise ValueError(
                    f"Column {column.name!r} holds categories, such as {column.levels[0]!r}, so "
                    f"{term.label} cannot be fitted. Write the column's name alone."
                )
        self.basis = BASES[term.function](**term.options) if term.function in BASES else None
        self.knots = self.basis.learn(self.columns[0], x[:, 0]) if self.basis else np.empty(0)
        self.curve = Curve(term, x) if term.function in ("s", "lo") else None
        self.means = np.zeros(1)
        self.means = weights @ self.design(x) / weights.sum()

    def design(self, x: Floats) -> Floats:
        """The term's least-squares columns, centred on the training rows."""
        if self.basis:
            x = self.basis.expand(self.term.names[0], x[:, 0], self.knots)
        elif levels := self.columns[0].levels:
            x = (x == np.arange(1, len(levels))).astype(float)
        return x - self.means

    def coefficient_names(self) -> list[str]:
        if self.basis:
            return [f"{self.term.label}[{k + 1}]" for k in range(len(self.means))]
        name, levels = self.term.label, self.columns[0].levels
        return [f"{name}[{level}]" for level in levels[1:]] or list(map(str, self.term.names))
