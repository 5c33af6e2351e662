"""A figure's plotted numbers as text, because nbval compares text and skips pictures."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.category import StrCategoryLocator
from matplotlib.collections import Collection, PathCollection, QuadMesh
from matplotlib.contour import ContourSet
from matplotlib.figure import Figure
from matplotlib.image import AxesImage
from matplotlib.legend import Legend
from matplotlib.lines import Line2D
from matplotlib.patches import FancyArrowPatch, Patch
from matplotlib.text import Text
from matplotlib.ticker import FixedLocator

SIDES: Any = ("left", "center", "right")
# Data are full of values like 0.125, which noise in the last bit would round either way.
# The nudge moves the boundaries of rounding to places where data have no reason to be.
_NUDGE = 0.00271828


def _numbers(values: np.ndarray, span: float) -> str:
    """The range of `values`, and a randomly weighted sum that moves if any one of them does."""
    known = np.isfinite(values)
    if not known.any():
        return "missing"
    low, high = values[known].min(), values[known].max()
    span = max(span or high - low, 1e-6 * abs(high), 1e-9)
    digits = 3 - int(np.floor(np.log10(span) + _NUDGE))
    draws = np.random.default_rng(0).random(len(values)) - 0.5
    check = np.sum((draws + np.sign(draws) / 2)[known] * (values[known] - low))
    rounded = (np.round(v * 10.0**digits + _NUDGE) / 10.0**digits + 0.0 for v in (low, high, check))
    return "{:.12g} to {:.12g} (check {:.12g})".format(*rounded)


def _midpoints(contour: Any) -> Any:
    """Where a level grazes the grid, noise reorders a contour's pieces and adds empty ones."""
    start, end = contour.vertices[:-1], contour.vertices[1:]
    real = (contour.codes[1:] != contour.MOVETO) & ~np.isclose(start, end, 1e-11, 1e-11).all(1)
    middles = (start + end)[real] / 2
    return middles[np.argsort(middles @ [1, np.e])]


def _vertices(artist: Any) -> Any:
    """An artist's points, one a row, as they were given: before any layout or projection."""
    if hasattr(artist, "get_data_3d") or hasattr(artist, "_offsets3d"):
        return np.ma.column_stack(getattr(artist, "_offsets3d", None) or artist.get_data_3d())
    if hasattr(artist, "_faces") or hasattr(artist, "_segments3d"):
        return np.ma.vstack(
            list(artist._faces if hasattr(artist, "_faces") else artist._segments3d)
        )
    if isinstance(artist, Line2D):
        return artist.get_xydata()
    if isinstance(artist, PathCollection):
        return artist.get_offsets()
    if isinstance(artist, QuadMesh):
        return np.reshape(artist.get_coordinates(), (-1, 2))
    if isinstance(artist, AxesImage):
        return np.reshape(artist.get_extent(), (2, 2)).T
    if isinstance(artist, Patch) and not isinstance(artist, FancyArrowPatch):
        return artist.get_patch_transform().transform(artist.get_path().vertices)
    if isinstance(artist, ContourSet):  # labels cut gaps in contours, to suit the layout
        levels = [path for path in artist.get_paths() if len(path) and not artist.labelTexts]
        return np.vstack([np.empty((0, 2)), *map(_midpoints, levels)])
    paths = artist.get_paths() if isinstance(artist, Collection) else []
    return np.vstack([np.empty((0, 2)), *(path.vertices for path in paths)])


def describe(ax: Axes, artists: Iterable[Any]) -> list[str]:
    """One line for each kind of artist, rounded to about a thousandth of the axes' ranges."""
    words: list[str] = []
    kinds: dict[str, dict[str, list[Any]]] = defaultdict(lambda: defaultdict(list))
    for artist in artists:
        if isinstance(artist, Text | Legend):
            words += [text.get_text() for text in artist.findobj(Text) if text.get_text()]
            continue
        series = kinds[type(artist).__name__]
        for name, values in zip("xyz", np.transpose(_vertices(artist)), strict=False):
            series[name].append(values)
        if isinstance(artist, Collection | AxesImage) and artist.get_array() is not None:
            series["value"].append(artist.get_array())
        elif isinstance(artist, PathCollection) and ax.name != "3d":
            series["colour"].append(artist.get_facecolor())
        if isinstance(artist, PathCollection) and ax.name != "3d" and len(artist.get_sizes()) > 1:
            series["size"].append(artist.get_sizes())
    lines = [f"text: {words}"] if words else []
    for kind, series in kinds.items():
        parts = []
        for name, arrays in series.items():
            values = np.ma.filled(np.ma.hstack([np.ma.ravel(a) for a in arrays]) * 1.0, np.nan)
            span = 0.0
            if axis := getattr(ax, f"{name}axis", None):
                scale = axis.get_transform().transform
                values, span = scale(values), np.ptp(scale(getattr(ax, f"get_{name}lim")()))
            parts.append(f"{name} {_numbers(values, span)}")
        lines.append(f"{kind}, {sum(map(len, series['x']))} points: {'; '.join(parts)}")
    return lines


def contents(ax: Axes) -> list[Any]:
    """What has been drawn on `ax`, without its frame, ticks and titles."""
    drawn = [*ax.lines, *ax.collections, *ax.patches, *ax.images, *ax.texts, *ax.artists]
    return drawn + [*ax.tables] + ([ax.get_legend()] if ax.get_legend() else [])


def summarize(figure: Figure) -> str:
    """The text that a notebook stores beside a figure. It changes when the plotted numbers do.

    Examples
    --------
    >>> figure = Figure()
    >>> _ = figure.subplots().plot([1, 2, 3], [1, 4, 9])
    >>> print(summarize(figure))
    Figure
    Axes
      Line2D, 3 points: x 1 to 3 (check -2.648); y 1 to 9 (check -9.863)
    """
    lines = [" | ".join(["Figure", *(text.get_text() for text in figure.texts)])]
    insets: list[Any] = [inset for parent in figure.axes for inset in parent.child_axes]
    for ax in figure.axes + insets:
        names = [ax.get_title(side) for side in SIDES]
        for axis in (ax.xaxis, ax.yaxis):
            names.append(axis.get_label_text())
            if isinstance(axis.get_major_locator(), FixedLocator | StrCategoryLocator):
                names += axis.get_major_formatter().format_ticks(list(axis.get_majorticklocs()))
        lines.append(" | ".join(["Axes", *filter(None, names)]))
        lines += [
            "  " + line for line in describe(ax, (a for a in contents(ax) if a.get_visible()))
        ]
    return "\n".join(lines)
