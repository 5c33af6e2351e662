"""A tree as a diagram: every box gets the room that its text needs, so none can overlap."""

import re
import textwrap
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.font_manager import FontProperties
from matplotlib.text import Text
from matplotlib.textpath import text_to_path

from helpers.columns import Floats
from helpers.plots.axes import GREY, literal, prepare, require
from helpers.plots.maps import node_colours, node_labels

MAX_ENDS = 32
# Lengths are in ems, multiples of the font size, so the whole diagram scales with its font.
_FONT_SIZE, _LINE, _PAD, _GAP, _DROP = 10, 1.25, 0.4, 0.6, 2.2


class _FittedText(Text):
    """Text that shrinks with the axes, whose size is not known until they are drawn."""

    axes: Any
    room: Floats

    def draw(self, renderer: Any) -> None:
        available = self.axes.bbox.size / renderer.points_to_pixels(1)
        self.set_fontsize(min(_FONT_SIZE, *(available / self.room)))
        super().draw(renderer)


def _wrap(question: str) -> list[str]:
    """Break a question into lines, if possible between levels and never after "<"."""
    width, glue = max(20, int(3 * len(question) ** 0.5)), "\N{NO-BREAK SPACE}"
    parts = re.split(r"(?<=,) |(?<= in) |(?<= is) ", question.replace("< ", "<" + glue))
    text = " ".join(part.replace(" ", glue) if len(part) <= width else part for part in parts)
    lines = textwrap.wrap(text, width, break_on_hyphens=False, max_lines=8, placeholder=" …")
    return [line.replace(glue, " ") for line in lines] or [""]


def _width(line: str) -> float:
    return text_to_path.get_text_width_height_descent(line, FontProperties(size=1), False)[0]


def _place(nodes: pd.DataFrame, node: int) -> tuple[dict[int, float], Floats]:
    """Positions in a subtree, relative to its root, and its left and right edge at each depth."""
    half = nodes.at[node, "width"] / 2
    if nodes.at[node, "end"]:
        return {node: 0.0}, np.array([[-half, half]])
    (left, left_edges), (right, right_edges) = (
        _place(nodes, nodes.at[node, side]) for side in ("left", "right")
    )
    both = min(len(left_edges), len(right_edges))
    shift = max(2.5, (np.max(left_edges[:both, 1] - right_edges[:both, 0]) + _GAP) / 2)
    left_edges, right_edges = left_edges - shift, right_edges + shift
    shared = np.c_[left_edges[:both, 0], right_edges[:both, 1]]
    x = {k: v - shift for k, v in left.items()} | {k: v + shift for k, v in right.items()}
    return x | {node: 0.0}, np.vstack(
        [[-half, half], shared, left_edges[both:], right_edges[both:]]
    )


def tree(model: Any, *, max_depth: int | None = None, ax: Axes | None = None) -> Axes:
    """Draw a fitted tree: its questions, and each leaf's prediction and number of rows.

    Branches below `max_depth` are folded into boxes marked "…". By default that is the greatest
    depth at which at most 32 ends remain.

    Examples
    --------
    >>> from helpers import RegressionTree, load_polls_2008
    >>> ax = tree(RegressionTree().fit(load_polls_2008()["day"], load_polls_2008()["margin"]))
    >>> ax.texts[0].get_text()
    'day < -39.5'
    """
    model = require(model, "node_values_", "tree")
    nodes = model.to_frame()
    if max_depth is None:
        ends = 1 + nodes[nodes["left"] >= 0].groupby("depth").size().cumsum()
        max_depth = int((ends <= MAX_ENDS).sum())
    if max_depth < 0:
        raise ValueError(f"max_depth must not be negative, but is {max_depth}.")
    nodes = nodes[nodes["depth"] <= max_depth].copy()
    nodes["end"] = (nodes["left"] < 0) | (nodes["depth"] == max_depth)
    lines = [
        [*_wrap(label), f"n = {node.n:,}", *"…" * (node.left >= 0)]
        if node.end
        else _wrap(node.question)
        for node, label in zip(nodes.itertuples(), node_labels(model, nodes), strict=True)
    ]
    nodes["text"] = [literal("\n".join(text)) for text in lines]
    nodes["width"] = [max(map(_width, text)) + 2 * _PAD for text in lines]
    nodes["height"] = [len(text) * _LINE + 2 * _PAD for text in lines]
    nodes["colour"] = list(node_colours(model, nodes))

    x, edges = _place(nodes, 0)
    heights = nodes.groupby("depth")["height"].max().to_numpy()
    bottoms = np.cumsum(heights + _DROP) - _DROP
    room = np.array([np.ptp(edges), bottoms[-1]]) + 1
    ax = prepare(ax, size=np.maximum(room * _FONT_SIZE / 72 * [1.15, 1] + 0.1, 1.5))
    ax.set_axis_off()
    # A small tree in large axes hangs from the top, and is not stretched to fill them.
    room = np.maximum(room, 0.8 * np.array(ax.bbox.size) / ax.figure.dpi * 72 / _FONT_SIZE)

    def spot(across: float, down: float) -> Floats:
        return [0.5, 1] + np.array([across - (edges.min() + edges.max()) / 2, -down - 0.5]) / room

    def write(text: str, where: Floats, **style: Any) -> None:
        label = _FittedText(
            where[0], where[1], text, ha="center", va="center", size=_FONT_SIZE, **style
        )
        label.room = room
        ax.add_artist(label).set(transform=ax.transAxes, clip_on=False, in_layout=False)

    middles, branches = bottoms - heights / 2, []
    for node in nodes.itertuples():
        here = spot(x[node.Index], middles[node.depth])
        box = {"boxstyle": f"round,pad={_PAD}", "linewidth": 0.8, "edgecolor": GREY}
        write(node.text, here, bbox=box | {"facecolor": node.colour if node.end else "white"})
        for child, answer in [] if node.end else [(node.left, "yes"), (node.right, "no")]:
            fork = bottoms[node.depth] + _DROP * 0.45
            corner = spot(x[child], fork)
            below = spot(x[child], middles[node.depth + 1])
            branches.append([here, spot(x[node.Index], fork), corner, below])
            write(
                answer, corner, color="#555555", bbox={"boxstyle": "square,pad=0.1", "color": "w"}
            )
    ax.add_collection(
        LineCollection(branches, colors=GREY, linewidths=1, transform=ax.transAxes), autolim=False
    )
    return ax
