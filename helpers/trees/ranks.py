"""Predictors as ranks. A split depends only on order, so each column is sorted just once."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from helpers.columns import Column, Floats, Ints
from helpers.threads import for_each
from helpers.trees.compiled import inner, kernel

# A key is rank << 32 | place, where the place is a row's position in its node. Sorting keys
# sorts the rows by value.
PLACE = 2**32 - 1
FEW_VALUES = 32


class Ranked(NamedTuple):
    """The training columns, one in each line of these arrays."""

    ranks: Ints  # of each row's value; a missing value ranks last
    values: Floats  # the value that has each rank
    n_values: Ints  # how many there are, which is also the rank of a missing value
    nominal: NDArray[np.bool_]  # categories without an order, to be split into subsets
    binned: NDArray[np.bool_]  # searched value by value rather than row by row
    common: Ints  # in a sparse column, the rank that most rows share; otherwise -1
    line: Ints  # the column's line in `keys`, or -1 if it has none
    keys: Ints  # sorted


def rank_columns(
    X: Floats, columns: list[Column], n_tried: int, plain: bool, n_jobs: int | None
) -> Ranked:
    """Rank the columns of `X`, of which `n_tried` will be searched at each node.

    Columns can be treated as sparse only if the rows are `plain`: few classes, equal weights.
    """
    n, p = X.shape
    ranks, values = np.empty((p, n), np.uint32), np.empty((p, n + 1))
    keys, n_values = np.empty((p, n), np.int64), np.array([len(c.levels) for c in columns])
    nominal = np.array([bool(column.levels) and not column.ordered for column in columns])

    def rank(j: int) -> None:
        if nominal[j]:  # a level keeps its number, even if these rows lack some levels
            ranks[j] = np.fmin(X[:, j], n_values[j])
        else:
            x = np.fmin(X[:, j], np.inf)  # which makes NaN infinite
            n_values[j] = _rank(x, x.argsort(), ranks[j], values[j], keys[j])

    for_each(rank, range(p), n, n_jobs)
    binned = nominal | (n_values <= FEW_VALUES)
    low, high = keys[:, n // 8] >> 32, keys[:, -1 - n // 8] >> 32
    common = np.where(plain & ~nominal & (low == high), low, -1)
    # Keeping a column in order costs a little at every node. Sorting costs some eight times
    # as much, but only where the column is tried, which in a wide forest is seldom.
    kept = ~binned & (common < 0) & (p <= 8 * n_tried)
    line = np.where(kept, kept.cumsum() - 1, -1)
    keys = keys if kept.all() else keys[kept]
    return Ranked(ranks, values, n_values, nominal, binned, common, line, keys)


@kernel
def _rank(x: Floats, order: Ints, ranks: Ints, values: Floats, keys: Ints) -> int:
    """Fill in one column's ranks, values and keys, and count its distinct finite values."""
    rank, last = -1, np.nan
    for i, row in enumerate(order):
        rank += x[row] != last
        values[rank] = last = x[row]
        ranks[row], keys[i] = rank, rank << 32 | row
    return rank + (last < np.inf)


@inner
def sort_rows(cases: NDArray, ranks: Ints, n_values: int, room: Ints, starts: Ints) -> int:
    """Sort the keys of a node in the two lines of `room`, and say in which they end up."""
    n = len(cases)
    keys, spare = room[0, :n], room[1, :n]
    for i in range(n):
        keys[i] = np.int64(ranks[cases[i]["row"]]) << 32 | i
    if n <= 48:  # a key's position is the number of smaller keys
        for i in range(n):
            smaller = 0
            for other in range(n):
                smaller += keys[other] < keys[i]
            spare[smaller] = keys[i]
        return 1
    shift = 32
    while n_values:  # radix sort, on one byte of the rank at a time
        starts[:] = 0
        for i in range(n):
            starts[(keys[i] >> shift & 255) + 1] += 1
        for byte in range(255):
            starts[byte + 1] += starts[byte]
        for i in range(n):
            byte = keys[i] >> shift & 255
            spare[starts[byte]] = keys[i]
            starts[byte] += 1
        keys, spare, shift, n_values = spare, keys, shift + 8, n_values >> 8
    return shift // 8 % 2


@inner
def partition(keys: Ints, moves: Ints, n_left: int, out: Ints) -> None:
    """Deal `keys` to two children, left one first, keeping each in order.

    `moves` holds twice each row's place in its child, plus one if that is the left.
    """
    to_left, to_right = np.int64(0), np.int64(n_left)
    for key in keys:
        move = np.int64(moves[key & PLACE])
        left = move & 1  # arithmetic on this beats a branch that the processor cannot predict
        out[(to_right + (to_left - to_right & -left)) & PLACE] = key & ~PLACE | move >> 1
        to_left, to_right = to_left + left, to_right + 1 - left
