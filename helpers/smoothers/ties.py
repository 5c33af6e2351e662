"""Rows that share their x. A smoother needs only their total weight and their mean y."""

import numpy as np

from helpers.columns import Floats


class Ties:
    """The distinct rows of `x` in order (`points`), and which of them each row is (`index`).

    Values within `tolerance` times the range (less its outer tenths, where strays lie) differ by
    rounding error only, and count as one.
    """

    def __init__(self, x: Floats, tolerance: float = 1e-11) -> None:
        order = np.argsort(x[:, 0]) if x.shape[1] == 1 else np.lexsort(x.T[::-1])
        ordered = x[order]
        middle = ordered[len(x) // 10 : len(x) - len(x) // 10]
        moved = np.abs(np.diff(ordered, axis=0)) > tolerance * np.ptp(middle, axis=0)
        is_first = np.r_[True, moved.any(axis=1)]
        self.points = ordered[is_first]
        self.index = np.empty_like(order)
        self.index[order] = np.cumsum(is_first) - 1

    def total(self, values: Floats) -> Floats:
        """Add up the rows' values at each point."""
        return np.bincount(self.index, values).astype(float, copy=False)
