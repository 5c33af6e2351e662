"""Cost-complexity pruning of a tree whose nodes are in depth-first order.

A tree is given by `right`, each node's right child (-1 in a leaf), and by each node's risk.
"""

import numpy as np
import pandas as pd

from helpers.columns import Floats, Ints
from helpers.trees.compiled import kernel
from helpers.trees.splitter import TIE


def savings(right: Ints, risk: Floats) -> Floats:
    """The fall in risk from each node to its children, as a share of the root's risk."""
    fall = np.where(right < 0, 0.0, risk - np.append(risk[1:], 0.0) - risk[right])
    return np.where(fall > TIE * risk, fall, 0.0) / (risk[0] or 1.0)


def critical_cp(right: Ints, saving: Floats) -> Floats:
    """For each node, the cp from which the optimal subtree no longer splits it."""
    critical = np.zeros(len(right))
    _critical_cp(right.astype(np.int64), saving, np.empty(len(right), np.int64), critical)
    return critical


@kernel
def _critical_cp(right: Ints, saving: Floats, end: Ints, critical: Floats) -> None:
    # A branch pays its way while cp is below its mean saving per split. Going up from the
    # leaves, find each node's best mean: take in the splits below that beat it, until none do.
    for node in range(len(right) - 1, -1, -1):
        end[node] = node + 1 if right[node] < 0 else end[right[node]]
        mean, before = saving[node], -1.0
        while mean > before:
            total, splits, below = saving[node], 1, node + 1
            while below < end[node]:
                if critical[below] > mean:
                    total, splits, below = total + saving[below], splits + 1, below + 1
                else:
                    below = end[below]
            mean, before = total / splits, mean
        critical[node] = before
    for node in range(len(right)):  # no split outlives its parent
        if right[node] >= 0:
            critical[node + 1] = min(critical[node + 1], critical[node])
            critical[right[node]] = min(critical[right[node]], critical[node])


def cp_table(critical: Floats, saving: Floats, cp: float) -> pd.DataFrame:
    """The nested optimal subtrees, each with the smallest cp that gives it, down to `cp`."""
    order = np.argsort(-critical, kind="stable")[: np.count_nonzero(critical)]
    steps = np.append(critical[order], cp)
    n_splits = np.flatnonzero(np.append(True, steps[:-1] > steps[1:] * (1 + TIE)))
    error = np.maximum(1 - np.append(0.0, saving[order].cumsum()), 0.0)
    return pd.DataFrame({"cp": steps[n_splits], "n_splits": n_splits, "rel_error": error[n_splits]})
