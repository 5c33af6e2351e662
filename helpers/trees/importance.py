"""Permutation importance: how much worse a tree predicts once a column is shuffled."""

import numpy as np

from helpers.columns import Floats, Ints
from helpers.tables import Sample
from helpers.trees.bagging import loss_of
from helpers.trees.compiled import kernel
from helpers.trees.predictor import Grove, descend, list_left_out, uniform


def rises(grove: Grove, counts: Ints, seeds: Ints, sample: Sample, classify: bool) -> Floats:
    """The rise in each tree's mean loss on the rows that it left out, as (trees, columns)."""
    n, p = sample.X.shape
    own = sample._replace(X=sample.X.T.copy())  # each thread shuffles columns of its own
    room = np.empty((3, n), np.uint32), np.empty(n), np.empty(n), np.empty((n + 1, 2), np.int64)
    losses = np.full((len(seeds), p + 1), np.nan)
    _losses(grove, counts, seeds, own, classify, room, losses)
    return np.nan_to_num(losses[:, :p] - losses[:, p:])[~counts.all(axis=1)]


@kernel
def _losses(
    grove: Grove,
    counts: Ints,
    seeds: Ints,
    sample: Sample,
    classify: bool,
    room: tuple,
    out: Floats,
) -> None:
    """Fill in each tree's loss with each column that it uses shuffled and, last, with none."""
    (columns, y, weights), (lists, kept, predicted, waiting) = sample, room
    for tree in range(len(seeds)):
        size = list_left_out(counts[tree], lists[0])
        rows, shuffled, moving = lists[0, :size], lists[1, :size], lists[2, :size]
        for i in range(size):
            other = int(uniform(~seeds[tree], len(y) + i) * (i + 1))  # after the bootstrap's draws
            shuffled[i], shuffled[other], moving[i] = shuffled[other], rows[i], rows[i]
        end = grove.roots[tree + 1] if tree + 1 < len(seeds) else len(grove.nodes)
        for at in range(grove.roots[tree], end):
            j = grove.nodes[at]["column"]  # a leaf's -1 stands for no column
            if not np.isnan(out[tree, j]):
                continue
            for i in range(len(rows)):
                kept[i] = columns[j, rows[i]]
            for i in range(len(rows) if j >= 0 else 0):
                columns[j, shuffled[i]] = kept[i]
            descend(grove, grove.roots[tree], columns, moving, np.int64(0), waiting, predicted)
            loss = weight = 0.0
            for i, row in enumerate(rows):
                columns[j, row] = kept[i]
                loss += weights[row] * loss_of(predicted[row], y[row], classify)
                weight += weights[row]
            out[tree, j] = loss / max(weight, 1e-300)
