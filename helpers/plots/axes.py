"""What all plots share: axes, the user's names and values, and the data in the background."""

from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from helpers.columns import Column, Floats
from helpers.tables import as_frame

GREY = "#8c8c8c"
Z_95 = 1.959964


def literal(name: Any) -> str:
    """Text that matplotlib shows as typed, and does not take for mathematics."""
    return str(name).replace("$", r"\$")


def prepare(ax: Axes | None, x: Any = None, y: Any = None, size: Any = None) -> Axes:
    """The given axes or new ones, with labels where they have none yet."""
    ax = ax or plt.subplots(figsize=size)[1]
    for axis, name in ((ax.xaxis, x), (ax.yaxis, y)):
        if name is not None and not axis.get_label_text():
            axis.set_label_text(literal(name))
    return ax


def require(model: Any, attribute: str, kind: str) -> Any:
    """The model, or the one that a search chose, provided that it is of the right `kind`."""
    for candidate in (model, getattr(model, "best_estimator_", None)):
        if hasattr(candidate, attribute):
            return candidate
    raise ValueError(f"This plot needs a fitted {kind}, but got this {type(model).__name__}.")


def predictors(X: Any, count: int) -> list[tuple[Column, Floats]]:
    """The `count` columns of X that span a plot's axes, each with its values as numbers."""
    frame = as_frame(np.reshape(X, (-1, 1)) if np.ndim(X) == 1 and not hasattr(X, "iloc") else X)
    if frame.shape[1] != count:
        raise ValueError(f"This plot needs X with {count} column(s), but X has {list(frame)}.")
    found = []
    for _, values in frame.infer_objects().items():
        column = Column.learn(values)
        if column.levels or values.nunique() < 2:
            raise ValueError(f"Column {column.name!r} must hold numbers or dates that vary.")
        found.append((column, column.encode(values)))
    return found


def shown(values: Any) -> Any:
    """Values that matplotlib can place. It has no axis for durations, so they become days."""
    values = pd.Index(values)
    return values / pd.Timedelta(days=1) if values.dtype.kind == "m" else values


def points(x: Any, y: Any, classes: Any = None, *, ax: Axes | None = None, **style: Any) -> Axes:
    """Draw data as a background: grey, or with a colour and a shape for each of `classes`.

    The more points there are, the smaller and fainter they get. `style` goes to `scatter`.

    Examples
    --------
    >>> points(pd.Series([1, 2], name="age"), [3, 4]).get_xlabel()
    'age'
    """
    ax = prepare(ax, getattr(x, "name", None), getattr(y, "name", None))
    x, y = shown(x), shown(y)
    crowding = np.clip(len(x) / 150, 1, 1000)
    if classes is None:
        faint: Any = {"s": 20 / crowding**0.3, "alpha": 0.75 / crowding**0.25, "color": GREY}
        style = {"linewidths": 0, "zorder": 0.9} | faint | style
        ax.scatter(x, y, **style)
        return ax
    style = {"s": 30 / crowding**0.3, "edgecolors": "white", "linewidths": 0.3} | style
    codes, labels = pd.factorize(np.asarray(classes), sort=True)
    marks = [
        ax.scatter(x[codes == k], y[codes == k], color=f"C{k}", marker="o^sDv"[k % 5], **style)
        for k in range(len(labels))
    ]
    title = literal(getattr(classes, "name", None) or "")
    ax.legend(marks, map(literal, labels), title=title, loc="upper right", markerscale=1.4)
    return ax
