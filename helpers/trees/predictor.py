"""Grown trees as flat arrays, and the way that rows travel down them."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from helpers.columns import Floats, Ints
from helpers.trees.compiled import inner, kernel

NODE = np.dtype(
    [
        ("cut", "f8"),  # x < cut goes left; for a subset split, its line in `subsets`
        ("value", "f8"),  # the mean, or the number of the commonest class
        ("column", "i4"),  # -1 in a leaf
        ("right", "i4"),  # nodes are in depth-first order, so the left child is the next one
        ("n", "i4"),
        ("subset", "?"),
        ("missing_left", "?"),
    ],
    align=True,
)


class Grove(NamedTuple):
    """One or more trees."""

    nodes: NDArray
    roots: Ints
    subsets: NDArray[np.uint8]  # one bit for each level: does it go left?


@inner
def uniform(seed: int, index: int) -> float:
    """Random number `index` of the stream `seed`, in [0, 1), by the SplitMix64 generator."""
    z = np.uint64(seed) + np.uint64(index + 4) * np.uint64(0x9E3779B97F4A7C15)
    z = (z ^ z >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ z >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return np.int64((z ^ z >> np.uint64(31)) >> np.uint64(11)) / 2.0**53


@inner
def descend(
    grove: Grove, at: int, columns: Floats, rows: Ints, min_split: int, waiting: Ints, out: Floats
) -> None:
    """Set `out[row]` to the value below node `at` for `rows`, taking small nodes for leaves.

    The rows go down together, and each split moves those that go left to the front. That needs
    no branch that the processor could mispredict, as sending one row at a time would.
    """
    start, end, n_waiting = 0, len(rows), 0
    while True:
        node, here = grove.nodes[at], rows[start:end]
        if node["column"] < 0 or node["n"] < min_split:
            for i in range(len(here)):
                out[here[i]] = node["value"]
            if not n_waiting:
                return
            n_waiting -= 1
            at, start, end = waiting[n_waiting, 0], end, waiting[n_waiting, 1]
            continue
        column, cut, missing_left = columns[node["column"]], node["cut"], node["missing_left"]
        subset, n_left = node["subset"], np.uint64(0)
        for i in range(len(here)):
            row = here[i]
            x = column[row]
            left = not x >= cut if missing_left else x < cut
            if subset and not np.isnan(x):
                left = grove.subsets[int(cut), int(x) >> 3] >> (int(x) & 7) & 1 == 1
            here[i], here[n_left] = here[n_left], row
            n_left += np.uint64(left)
        middle = start + int(np.int64(n_left))
        waiting[n_waiting, 0], waiting[n_waiting, 1] = node["right"], end
        n_waiting += start < middle < end
        at, end = (at + 1, middle) if n_left else (int(np.int64(node["right"])), end)


@inner
def list_left_out(counts: Ints, rows: Ints) -> int:
    """List in `rows` those that a tree did not draw, and count them."""
    size = 0
    for row in range(len(counts)):
        rows[size] = row
        size += counts[row] == 0
    return size


@kernel
def _predict(
    grove: Grove, columns: Floats, counts: Ints, min_split: int, rows: Ints, room: Ints, out: Floats
) -> None:
    for tree in range(len(grove.roots)):
        some = rows[: list_left_out(counts[tree % len(counts)], rows)]
        descend(grove, grove.roots[tree], columns, some, min_split, room, out[tree])


def predict_each(grove: Grove, X: Floats, min_split: int = 0, counts: Ints | None = None) -> Floats:
    """Each tree's values, as (trees, rows). With `counts`, rows in a tree's sample get NaN."""
    n = len(X)
    out, rows = np.full((len(grove.roots), n), np.nan), np.empty(n, np.uint32)
    counts = np.zeros((1, n), np.uint32) if counts is None else counts
    room = np.empty((n + 1, 2), np.int64)
    _predict(grove, np.ascontiguousarray(X.T), counts, min_split, rows, room, out)
    return out
