"""A tree's splits in the data's own words."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from helpers.columns import Column, Floats
from helpers.trees.predictor import Grove


def rounded(value: float, tolerance: float, digits: int) -> str:
    """`value` to `digits` significant digits, or as many more as bring it within `tolerance`."""
    while abs((shown := float(f"{value:.{digits}g}")) - value) > tolerance:
        digits += 1
    return repr(shown).removesuffix(".0")


def walk(
    tree: Grove, columns: list[Column], gaps: Floats, incomplete: set[int]
) -> Iterator[tuple[int, int, str]]:
    """Each node's parent, depth and condition, which names only what can reach the node.

    `gaps` is the room around each cut, and the columns in `incomplete` had missing values.
    """
    levels = {j: np.arange(len(column.levels)) for j, column in enumerate(columns)}
    waiting = [(0, -1, 0, "all rows", levels, incomplete)]
    while waiting:
        at, parent, depth, condition, levels, incomplete = waiting.pop()
        yield parent, depth, condition
        node = tree.nodes[at]
        if (j := node["column"]) < 0:
            continue
        column, cut = columns[j], node["cut"]
        goes_left = levels[j] < cut
        if node["subset"]:
            goes_left = np.unpackbits(tree.subsets[int(cut)], bitorder="little")[levels[j]] == 1
        for child, left in ((node["right"], False), (at + 1, True)):
            here, takes_missing = levels[j][goes_left == left], node["missing_left"] == left
            if cut == np.inf or (column.levels and len(here) in (0, len(goes_left))):
                text = f"{column.name} is {'missing' if takes_missing else 'not missing'}"
            else:
                text = _condition(column, left, cut, gaps[at], here)
                text += " or missing" if takes_missing and j in incomplete else ""
            reach = (levels | {j: here}, incomplete if takes_missing else incomplete - {j})
            waiting.append((child, at, depth + 1, text, *reach))


def _condition(column: Column, left: bool, cut: float, gap: float, levels: NDArray) -> str:
    if column.levels:
        names = ", ".join(str(column.levels[level]) for level in levels)
        return f"{column.name} is {names}" if len(levels) == 1 else f"{column.name} in {{{names}}}"
    shown = rounded(cut, gap / 10, 5) if column.kind == "numbers" else str(column.decode(cut)[0])
    return f"{column.name} {'<' if left else '>='} {shown.removesuffix(' 00:00:00')}"
