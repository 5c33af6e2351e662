"""The inner loops of a forest: bootstrap samples, votes, and out-of-bag errors."""

import numpy as np

from helpers.columns import Floats, Ints
from helpers.trees.compiled import inner, kernel
from helpers.trees.predictor import uniform


@kernel
def draw_samples(seeds: Ints, cumulative: Floats, counts: Ints) -> None:
    """Count each row's draws for each tree, by its `cumulative` chance if that is not empty."""
    n = counts.shape[1]
    for tree in range(len(seeds)):
        for draw in range(n):
            u = uniform(~seeds[tree], draw)  # a stream apart from that of the tree's root
            row, last = (0, n - 1) if len(cumulative) else (int(u * n), 0)
            while row < last:
                middle = (row + last) // 2
                row, last = (row, middle) if u < cumulative[middle] else (middle + 1, last)
            counts[tree, row] += 1


@kernel
def add_votes(values: Floats, votes: Floats) -> None:
    """Count the trees' classes, given as (trees, rows), in `votes`, which is (rows, classes)."""
    for tree in range(len(values)):
        for row in range(len(votes)):
            votes[row, np.uint32(values[tree, row])] += 1


@inner
def loss_of(value: float, y: float, classify: bool) -> float:
    """A mistake counts one, and a number costs its squared error."""
    return 1.0 * (value != y) if classify else (value - y) ** 2


@kernel
def track_error(
    values: Floats, y: Floats, weights: Floats, votes: Floats, verdict: Floats, curve: Floats
) -> None:
    """Add trees' out-of-bag values to each row's `verdict`, noting the error after each tree.

    `votes` has a column for each class, and then one that counts the trees.
    """
    classify = votes.shape[1] > 1
    for tree in range(len(values)):
        loss = weight = 0.0
        for row in range(len(y)):
            value = values[tree, row]
            if not np.isnan(value):
                votes[row, -1] += 1
                if classify:
                    votes[row, int(value)] += 1
                    lead = votes[row, int(value)] - votes[row, int(verdict[row])]
                    if lead > 0 or (lead == 0 and value < verdict[row]):
                        verdict[row] = value
                else:
                    verdict[row] += (value - verdict[row]) / votes[row, -1]
            if votes[row, -1]:
                loss += weights[row] * loss_of(verdict[row], y[row], classify)
                weight += weights[row]
        curve[tree] = loss / weight if weight else np.nan
