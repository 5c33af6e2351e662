"""The inner loops of loess: one that fits each window afresh, one that slides along x."""

import numpy as np
from numba import njit

from helpers.columns import Floats, Ints


@njit(cache=True, nogil=True, fastmath={"reassoc", "contract"}, error_model="numpy")
def _dot(a: Floats, b: Floats, size: int) -> float:
    total = 0.0
    for i in range(size):
        total += a[i] * b[i]
    return total


@njit(cache=True)
def _add(total: Floats, factor: float, b: Floats, size: int) -> None:
    for i in range(size):
        total[i] += factor * b[i]


@njit(cache=True, nogil=True, error_model="numpy")
def fit_directly(
    x: Floats, data: Floats, targets: Floats, radii: Floats, ranges: Ints, products: Ints
) -> Floats:
    """Weighted least squares around each target, by Gram-Schmidt.

    `data` holds each point's weight, y, and the variance of their product. The points within a
    target's radius lie in its row of `ranges`. The design is a constant and `products` of an
    offset from the target with an earlier column; a column that the window cannot determine is
    left out. Returns three rows: the fit, the weight that a point at the target would get, and
    the variance of the fit.
    """
    w, y, noise = data[0], data[1], data[2] / data[0]
    out = np.zeros((3, len(targets)))
    design = np.empty((len(products), len(x)))
    spread, response, row = np.empty(len(x)), np.empty(len(x)), np.empty(len(x))
    near, squares = np.empty(len(x), np.uint32), np.empty(len(x))
    at_target = np.empty(len(products))
    for t in range(len(targets)):
        size, shrink = 0, 1 / radii[t]
        for i in range(ranges[t, 0], ranges[t, 1]):
            square = 0.0
            for j in range(x.shape[1]):
                square += ((x[i, j] - targets[t, j]) * shrink) ** 2
            near[size], squares[size] = i, square
            size += square < 1  # an `if` here would be mispredicted half the time
        for i in range(size):
            tricube, point = (1 - squares[i] * np.sqrt(squares[i])) ** 3, near[i]
            design[0, i] = root = np.sqrt(tricube * w[point])
            response[i], row[i], spread[i] = root * y[point], 0.0, tricube * noise[point]
        for k in range(1, len(products)):
            j, earlier = products[k]
            for i in range(size):
                design[k, i] = design[earlier, i] * (x[near[i], j] - targets[t, j]) * shrink
        for k in range(len(products)):
            column, at_target[k] = design[k], k == 0
            before = _dot(column, column, size)
            for j in range(k):
                shared = _dot(column, design[j], size)
                at_target[k] -= shared * at_target[j]
                _add(column, -shared, design[j], size)
            after = _dot(column, column, size)
            scale = 1 / np.sqrt(after) if after > 1e-18 * before else 0.0
            at_target[k] *= scale
            for i in range(size):
                column[i] *= scale
            coefficient = _dot(column, response, size)
            _add(response, -coefficient, column, size)
            _add(row, at_target[k], column, size)
            out[0, t] += at_target[k] * coefficient
            out[1, t] += at_target[k] ** 2
        for i in range(size):
            spread[i] *= row[i]
        out[2, t] = _dot(spread, row, size)
    return out


@njit(cache=True, nogil=True, error_model="numpy")
def sliding_sums(
    x: Floats, values: Floats, targets: Floats, radii: Floats, edges: Ints, power: int, count: int
) -> tuple[Floats, Floats, Floats]:
    """Σ value · (1 - |u|³)^power · z^k over each window, for k below `count`.

    On either side of a target the weight is a polynomial in x, so these sums follow from
    running sums of powers of z, up to the window's start, middle and end (`edges`). z is x
    measured from a nearby centre; the sums start afresh before the target strays far from it.
    Returns the sums, the same without weights (a yardstick for rounding), and each target's z.
    """
    n_powers = 3 * power + count
    sums, plain = np.zeros((len(targets), count)), np.empty((len(targets), count))
    where, running = np.empty(len(targets)), np.empty((3, n_powers))
    weight, reached = np.empty(3 * power + 4), np.empty(3, np.int64)
    centre = scale = 0.0
    for t in range(len(targets)):
        if t == 0 or targets[t] - centre > scale / 6 or edges[t, 0] < reached[0]:
            centre, scale = targets[t], radii[t]
            running[:], reached[:] = 0.0, edges[t, 0]
        for edge in range(3):
            for i in range(reached[edge], edges[t, edge]):
                z, term = (x[i] - centre) / scale, values[i]
                for k in range(n_powers):
                    running[edge, k] += term
                    term *= z
            reached[edge] = max(reached[edge], edges[t, edge])
        where[t] = z = (targets[t] - centre) / scale
        for side in range(2):
            cube = (1 - 2 * side) * (scale / radii[t]) ** 3
            c0, c1, c2, c3 = 1 - cube * z**3, 3 * cube * z**2, -3 * cube * z, cube
            weight[:] = 0.0
            weight[3] = 1.0  # the coefficients, after three zeros that spare the loop a test
            for factor in range(1, power + 1):
                for k in range(3 * factor + 3, 2, -1):
                    weight[k] = (
                        c0 * weight[k]
                        + c1 * weight[k - 1]
                        + c2 * weight[k - 2]
                        + c3 * weight[k - 3]
                    )
            for k in range(count):
                total = 0.0
                for j in range(3 * power + 1):
                    total += weight[j + 3] * (running[side + 1, j + k] - running[side, j + k])
                sums[t, k] += total
                plain[t, k] = running[2, k]
    return sums, plain, where
