"""Local regression on sorted, distinct points: the windows, and which inner loop fits them."""

from itertools import combinations_with_replacement

import numpy as np
from joblib import Parallel, delayed
from scipy.spatial.distance import cdist

from helpers.columns import Floats
from helpers.smoothers.local_fits import fit_directly, sliding_sums
from helpers.smoothers.ties import Ties


def _spread(x: Floats) -> float:
    """The standard deviation without the outer tenths, by which R makes predictors comparable."""
    trim = int(np.ceil(len(x) / 10))
    middle = np.sort(x)[trim:-trim]
    return float(middle.std(ddof=1) if len(middle) > 1 and np.ptp(middle) else x.std(ddof=1))


class LocalSmoother:
    """Smooths any y given at `points`. A window holds the nearest `span` of the `rows`."""

    def __init__(self, points: Floats, weights: Floats, rows: Floats, span: float, degree: int):
        predictors = range(points.shape[1])
        self.origin = points[0]
        self.scale = np.array([_spread(x) for x in rows.T]) if len(predictors) > 1 else 1.0
        self.points, self.rows = self._scaled(points), self._scaled(rows)
        self.weights, self.degree = weights, degree
        self.size = min(int(len(rows) * span + 1e-5), len(rows))
        self.stretch = np.sqrt(max(span, 1.0))
        # Each design column is the offset in one predictor times an earlier column.
        terms = [t for d in range(degree + 1) for t in combinations_with_replacement(predictors, d)]
        self.products = np.array([(t[-1] if t else 0, terms.index(t[:-1])) for t in terms])

    def reweight(self, weights: Floats) -> None:
        self.weights = weights

    def _scaled(self, x: Floats) -> Floats:
        return np.ascontiguousarray((x - self.origin) / self.scale)

    def _radii(self, targets: Floats) -> Floats:
        if targets.shape[1] == 1:
            x, t = self.rows[:, 0], targets[:, 0]
            first = np.searchsorted((x[: -self.size] + x[self.size :]) / 2, t)
            radii = np.maximum(t - x[first], x[first + self.size - 1] - t)
            after = np.searchsorted(x, t).clip(1, len(x) - 1)
            nearest = np.minimum(abs(t - x[after - 1]), abs(x[after] - t))
        else:
            squares = cdist(targets, self.rows, "sqeuclidean")
            squares.partition(self.size - 1)
            radii, nearest = np.sqrt(squares[:, self.size - 1]), np.sqrt(squares.min(axis=1))
        # Points on the rim get no weight, whatever the rounding, unless there are no others.
        radii = radii * self.stretch
        on_rim = nearest >= radii * (1 - 1e-9)
        return np.where(on_rim, radii * (1 + 1e-9) + 1e-100, radii * (1 - 1e-12))

    def _directly(self, data: Floats, targets: Floats) -> Floats:
        def fit(part: Floats) -> Floats:
            radii, x = self._radii(part), self.points[:, 0]
            low, high = np.searchsorted(x, part[:, 0] - radii), part[:, 0] + radii
            ranges = np.c_[low, np.searchsorted(x, high, side="right")]
            return fit_directly(self.points, data, part, radii, ranges, self.products)

        # In pieces, which bound the memory, use every core and let Ctrl-C through.
        per_target = len(self.rows) if targets.shape[1] > 1 else self.size
        step = max(2_000_000 // per_target, 16)
        parts = [targets[start : start + step] for start in range(0, len(targets), step)]
        if len(parts) == 1:
            return fit(targets)
        return np.hstack(Parallel(-1, require="sharedmem")(map(delayed(fit), parts)))

    def _by_sliding(self, data: Floats, targets: Floats) -> Floats:
        """As `fit_directly`, but NaN where running sums would leave too few digits."""
        x, t, radii, k = self.points[:, 0], targets[:, 0], self._radii(targets), self.degree + 1
        edges = np.searchsorted(x, [t - radii, t, t + radii]).T.copy()
        pairs = np.add.outer(range(k), range(k))
        sums, plain, z = sliding_sums(x, data[0], t, radii, edges, 3, 2 * k - 1)
        gram, at_target = sums[:, pairs], np.vander(z, k, increasing=True)
        trusted = np.linalg.det(gram) > 1e-9 * plain[:, ::2].prod(axis=1) + 1e-200
        gram[~trusted] = np.eye(k)
        row = np.linalg.solve(gram, at_target[:, :, None])[:, :, 0]
        moments = sliding_sums(x, data[0] * data[1], t, radii, edges, 3, k)[0]
        out = np.zeros((3, len(t)))
        out[0], out[1] = np.einsum("tk,tk->t", row, moments), np.einsum("tk,tk->t", row, at_target)
        if data[2].any():
            squared = sliding_sums(x, data[2], t, radii, edges, 6, 2 * k - 1)[0]
            out[2] = np.einsum("tj,tjk,tk->t", row, squared[:, pairs], row)
            trusted &= out[2] > 1e-7 * (row**2 * plain[:, ::2]).sum(axis=1)
        return np.where(trusted, out, np.nan)

    def _fit(self, y: Floats, targets: Floats, noise: Floats | None = None) -> Floats:
        data = np.array([self.weights, y, np.zeros(len(y)) if noise is None else noise])
        out = np.full((3, len(targets)), np.nan)
        if targets.shape[1] == 1 and min(len(targets), len(self.points), self.size) > 40:
            out = self._by_sliding(data, targets)
        if (left := np.isnan(out[0])).any():
            out[:, left] = self._directly(data, targets[left])
        return out

    def at(self, y: Floats, new: Floats, noise: Floats | None = None) -> Floats:
        """Three rows: the fit at new points, the weight of a point there, and the variance.

        The last needs `noise`, the variance of weight times y at each point.
        """
        ties = Ties(new, tolerance=0)
        return self._fit(y, self._scaled(ties.points), noise)[:, ties.index]

    def smooth(self, y: Floats) -> tuple[Floats, Floats]:
        """The fit at the points, and what times the weight is the leverage."""
        fit, own_weight, _ = self._fit(y, self.points)
        return fit, own_weight

    def curve(self, y: Floats, new: Floats) -> Floats:
        """The fit at new points."""
        return self.at(y, new)[0]

    def variance(self, new: Floats) -> Floats:
        """The counterpart of a spline's posterior variance: a little more than the fit's own."""
        return self.at(np.zeros(len(self.points)), new)[1]
