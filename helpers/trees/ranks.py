"""Predictors as ranks. A split depends only on order, so each column is sorted just once."""

from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

from helpers.columns import Column, Floats, Ints

# The inner loops work in arrays that they are handed and allocate nothing. That lets us turn
# off Numba's reference counting (_nrt), over which threads would otherwise contend.
_compiler: Any = partial(njit, cache=True, error_model="numpy", _nrt=False, no_cfunc_wrapper=True)
kernel = _compiler(nogil=True)  # called from Python
inner = _compiler(no_cpython_wrapper=True)  # called only from other compiled functions

# A key is rank << 32 | row, so that sorting keys sorts rows by value, and ties by row.
ROW = 2**32 - 1
FEW_VALUES = 32


class Ranked(NamedTuple):
    """The training columns, one in each line of these arrays."""

    ranks: Ints  # of each row's value; a missing value ranks last
    values: Floats  # the value that has each rank
    n_values: Ints  # how many there are, which is also the rank of a missing value
    nominal: NDArray[np.bool_]  # categories without an order, to be split into subsets
    binned: NDArray[np.bool_]  # searched value by value rather than row by row
    line: Ints  # the column's line in `keys`, or 0 if it is sorted afresh at each node
    keys: Ints  # line 0 lists the rows; the others hold sorted keys


def rank_columns(X: Floats, columns: list[Column], n_tried: int) -> Ranked:
    """Rank the columns of `X`, of which `n_tried` will be searched at each node."""
    n, p = X.shape
    ranks, values = np.empty((p, n), np.uint32), np.empty((p, n + 1))
    n_values = np.empty(p, np.int64)
    nominal = np.array([bool(column.levels) and not column.ordered for column in columns])
    for j in range(p):
        if nominal[j]:  # a level keeps its number, even if these rows lack some levels
            n_values[j] = len(columns[j].levels)
            ranks[j] = np.fmin(X[:, j], n_values[j])
        else:
            distinct, ranks[j] = np.unique(np.fmin(X[:, j], np.inf), return_inverse=True)
            n_values[j] = len(distinct) - (distinct[-1] == np.inf)  # fmin made NaN infinite
            values[j, : len(distinct)] = distinct
    binned = nominal | (n_values <= FEW_VALUES)

    # Keeping a column in order costs a little at every node. Sorting costs some eight times
    # as much, but only where the column is tried, which in a wide forest is seldom.
    presorted = np.flatnonzero(~binned & (p <= 8 * n_tried))
    line, keys = np.zeros(p, np.int64), np.tile(np.arange(n), (len(presorted) + 1, 1))
    for at, column in enumerate(presorted, start=1):
        line[column] = at
        keys[at] |= ranks[column].astype(np.int64) << 32
        keys[at].sort()
    return Ranked(ranks, values, n_values, nominal, binned, line, keys)


@inner
def sort_rows(rows: Ints, ranks: Ints, n_values: int, room: Ints, starts: Ints) -> int:
    """Sort the keys of `rows` in the two lines of `room`, and say in which they end up."""
    n = len(rows)
    keys, spare = room[0, :n], room[1, :n]
    for i in range(n):
        keys[i] = np.int64(ranks[rows[i] & ROW]) << 32 | rows[i]
    if n <= 48:  # a key's place is the number of smaller keys
        for i in range(n):
            place = 0
            for other in range(n):
                place += keys[other] < keys[i]
            spare[place] = keys[i]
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
def partition(keys: Ints, goes_left: NDArray[np.uint8], spare: Ints) -> int:
    """Move the rows that go left to the front, keeping both sides in order, and count them."""
    n_left = 0
    for i in range(len(keys)):
        key = keys[i]
        # Writing to both sides is quicker than a branch that the processor cannot predict.
        keys[n_left & ROW] = spare[(i - n_left) & ROW] = key
        n_left += int(goes_left[key & ROW])
    right = keys[n_left:]
    for i in range(len(right)):
        right[i] = spare[i]
    return n_left
