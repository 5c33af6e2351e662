"""Permutation importance: how much worse a tree predicts once a column is shuffled."""

import numpy as np

from helpers.columns import Floats, Ints
from helpers.tables import Sample
from helpers.trees.bagging import loss_of
from helpers.trees.predictor import BLOCK, Grove, descend
from helpers.trees.ranks import kernel


def rises(grove: Grove, counts: Ints, seeds: Ints, sample: Sample, classify: bool) -> list[Floats]:
    """For each tree that left some rows out, the rise in its mean loss on them, by column."""
    found, ends, room = [], [*grove.roots[1:], len(grove.nodes)], np.empty(BLOCK, np.int64)
    for root, end, drawn, seed in zip(grove.roots, ends, counts, seeds, strict=True):
        if not len(rows := np.flatnonzero(drawn == 0)):
            continue
        unseen = Sample(sample.X.T.take(rows, axis=1), sample.y[rows], sample.weights[rows])
        used = np.unique(grove.nodes["column"][root:end]).astype(np.int64)  # -1 comes first
        shuffle, losses = np.random.default_rng(seed).permutation(len(rows)), np.zeros(len(used))
        _losses(
            grove, root, unseen, classify, shuffle, used, room, np.empty((2, len(rows))), losses
        )
        rise = np.zeros(sample.X.shape[1])
        rise[used[1:]] = (losses[1:] - losses[0]) / unseen.weights.sum()
        found.append(rise)
    return found


@kernel
def _losses(
    grove: Grove,
    root: int,
    unseen: Sample,
    classify: bool,
    shuffle: Ints,
    used: Ints,
    room: Ints,
    spare: Floats,
    losses: Floats,
) -> None:
    """One tree's total loss with each of the `used` columns shuffled in turn (-1: none)."""
    (columns, y, weights), kept, predicted = unseen, spare[0], spare[1]
    for turn in range(len(used)):
        column = columns[used[turn]]
        for row in range(len(y)):
            kept[row] = column[row]
        for row in range(len(y) if used[turn] >= 0 else 0):
            column[row] = kept[shuffle[row]]
        descend(grove, root, columns, shuffle, np.int64(0), room, predicted)
        for row in range(len(y)):
            column[row] = kept[row]
            losses[turn] += weights[row] * loss_of(predicted[row], y[row], classify)
