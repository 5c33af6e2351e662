"""Grown trees as flat arrays, and the way that rows travel down them."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from helpers.columns import Floats, Ints
from helpers.trees.ranks import ROW, inner, kernel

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
BLOCK = 256  # rows that travel together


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
    grove: Grove, root: int, columns: Floats, rows: Ints, min_split: int, room: Ints, out: Floats
) -> None:
    """Set `out[row]` to one tree's value for `rows`, taking small nodes for leaves.

    A block of rows goes down level by level. Their steps do not wait for one another and
    need no unpredictable branch, which is several times faster than one row at a time.
    """
    nodes = grove.nodes
    for start in range(0, len(rows), BLOCK):
        block = rows[start : start + BLOCK]
        for i in range(len(block)):
            room[i] = root << 32 | block[i]
        moving = len(block) if nodes[root]["column"] >= 0 and nodes[root]["n"] >= min_split else 0
        for i in range(len(block) - moving):
            out[block[i]] = nodes[root]["value"]
        while moving:
            still_moving = 0
            for i in range(moving):
                at, row = room[i] >> 32 & ROW, room[i] & ROW
                node = nodes[at]
                x = columns[np.uint32(node["column"]), row]
                if np.isnan(x):
                    left = int(node["missing_left"])
                elif node["subset"]:
                    left = int(grove.subsets[int(node["cut"]), int(x) >> 3]) >> (int(x) & 7) & 1
                else:
                    left = int(x < node["cut"])
                at = (left * (at + 1) + (1 - left) * np.int64(node["right"])) & ROW
                node = nodes[at]
                out[row], room[still_moving & ROW] = node["value"], at << 32 | row
                still_moving += int((node["column"] >= 0) & (node["n"] >= min_split))
            moving = still_moving


@kernel
def _predict(
    grove: Grove, columns: Floats, counts: Ints, min_split: int, rows: Ints, room: Ints, out: Floats
) -> None:
    for tree in range(len(grove.roots)):
        size = len(rows)
        if len(counts):
            size = 0
            for row in range(len(rows)):
                rows[size], out[tree, row] = row, np.nan
                size += int(counts[tree, row] == 0)
        descend(grove, grove.roots[tree], columns, rows[:size], min_split, room, out[tree])


def predict_each(grove: Grove, X: Floats, min_split: int = 0, counts: Ints | None = None) -> Floats:
    """Each tree's values, as (trees, rows). With `counts`, rows in a tree's sample get NaN."""
    out, rows = np.empty((len(grove.roots), len(X))), np.arange(len(X))
    counts = np.empty((0, 0), np.uint32) if counts is None else counts
    room = np.empty(BLOCK, np.int64)
    _predict(grove, np.ascontiguousarray(X.T), counts, min_split, rows, room, out)
    return out
