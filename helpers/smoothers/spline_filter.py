"""The smoothing spline in linear time, by an information filter.

The spline is the posterior mean of a curve whose slope is a random walk with variance 1/λ per
unit of x. All that the points on one side of a knot say about the height and slope there fits
in six numbers, a *belief*: the precision matrix [[a, -b], [-b, c]], its determinant d, and the
precision times the mean, (u, v). One belief is carried in from each end, and the two are
multiplied at every knot. a, b, c and d are only ever added to, so no digits cancel, however
close the knots are; that is where banded solvers fail.
"""

from numba import njit

from helpers.columns import Floats

Belief = tuple[float, float, float, float, float, float]


@njit(cache=True, error_model="numpy")
def _step(belief: Belief, weight: float, y: float, gap: float, drift: float) -> Belief:
    """Take in the point at this knot, then move on to the next one, `gap` away."""
    a, b, c, d, u, v = belief
    a, d, u = a + weight, d + weight * c, u + weight * y
    # The random walk adds this variance to the slope, the covariance and the height.
    slope = drift * gap
    both, height = slope * gap * 0.5, slope * gap * gap * (1 / 3)
    keep = 1 / (1 + d * (both * both * (1 / 3)) + a * height + 2 * b * both + c * slope)
    u, v = (
        (1 + b * both + c * slope) * u + (a * both + b * slope) * v,
        (b * height + c * both) * u + (1 + a * height + b * both) * v,
    )
    b, c = b + gap * a + d * both, c + gap * (2 * b + gap * a) + d * height
    return (a + d * slope) * keep, b * keep, c * keep, d * keep, u * keep, (v - gap * u) * keep


@njit(cache=True, error_model="numpy")
def _combine(left: Belief, right: Belief, weight: float, y: float) -> tuple[float, float, float]:
    """The height, the slope and the height's variance, given both sides and the point itself."""
    al, bl, cl, dl, ul, vl = left
    ar, br, cr, dr, ur, vr = right
    a, b, c, u, v = al + ar + weight, br - bl, cl + cr, ul + ur + weight * y, vl - vr
    scale = 1 / (dl + dr + al * cr + ar * cl + 2 * bl * br + weight * c)
    return (c * u - b * v) * scale, (a * v - b * u) * scale, c * scale


@njit(cache=True)
def _store(work: Floats, i: int, belief: Belief) -> None:
    work[0, i], work[1, i], work[2, i], work[3, i], work[4, i], work[5, i] = belief


@njit(cache=True)
def _load(work: Floats, i: int) -> Belief:
    return work[0, i], work[1, i], work[2, i], work[3, i], work[4, i], work[5, i]


@njit(cache=True, nogil=True, error_model="numpy")
def filter_spline(x: Floats, w: Floats, y: Floats, drift: float, work: Floats) -> None:
    """Fill the first three of the six rows of `work` with heights, slopes and variances."""
    last = len(x) - 1
    left = right = (0.0, 0.0, 0.0, 0.0, 0.0, 0.0)
    # Both ends advance in one loop, since the processor can then work on the two at once.
    for i in range(last + 1):
        j = last - i
        if i < j:  # leave the beliefs here until the other side comes by
            _store(work, i, left)
            _store(work, j, right)
        else:
            from_right, from_left = (_load(work, i), _load(work, j)) if i > j else (right, left)
            work[0, i], work[1, i], work[2, i] = _combine(left, from_right, w[i], y[i])
            work[0, j], work[1, j], work[2, j] = _combine(from_left, right, w[j], y[j])
        if i < last:
            left = _step(left, w[i], y[i], x[i + 1] - x[i], drift)
            right = _step(right, w[j], y[j], x[j] - x[j - 1], drift)
