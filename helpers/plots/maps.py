"""Models of two predictors, seen from above."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.colors import LinearSegmentedColormap, to_rgba_array

from helpers.columns import Floats
from helpers.plots.axes import literal, points, predictors, prepare, require, shown

_TWO_CLASSES = LinearSegmentedColormap.from_list("two_classes", ["#7db7d8", "white", "#edb180"])


def _tints(classes: Any, strength: Any) -> Floats:
    """Each class's colour, mixed with white so that text and points stand out on it."""
    palette = to_rgba_array([f"C{k}" for k in range(np.max(classes) + 1)])[:, :3]
    return 1 - (1 - palette[classes]) * np.asarray(strength)[..., None]


def node_colours(model: Any, nodes: pd.DataFrame) -> Floats:
    """A tint for each node of a tree: of its class, or deeper for a higher mean."""
    values = model.node_values_[nodes.index]
    if hasattr(model, "classes_"):
        return _tints(values.argmax(axis=1), 0.3 * values.max(axis=1) ** 2)
    return _tints(0, 0.04 + 0.42 * (values[:, 0] - values.min()) / (np.ptp(values) or 1))


def node_labels(model: Any, nodes: pd.DataFrame) -> list[str]:
    """Each node's class and its share, or its mean with enough digits to tell nodes apart."""
    values = model.node_values_[nodes.index]
    if hasattr(model, "classes_"):
        return [f"{model.classes_[shares.argmax()]} ({shares.max():.0%})" for shares in values]
    digits = 2 - int(np.floor(np.log10(np.ptp(values) or abs(values.max()) or 1)))
    return [f"{v:.{max(digits, 0)}f}" if digits < 7 else f"{v:.3g}" for v in values[:, 0]]


def partition(
    model: Any, X: Any, y: Any = None, *, max_depth: int | None = None, ax: Axes | None = None
) -> Axes:
    """Draw a tree's leaves as rectangles over the two columns of X, with the data if y is given.

    Cuts below `max_depth` are left out.

    Examples
    --------
    >>> from helpers import ClassificationTree, load_olive
    >>> X, y = load_olive()[["eicosenoic", "linoleic"]], load_olive()["region"]
    >>> ax = partition(ClassificationTree().fit(X, y), X, y)
    """
    model = require(model, "node_values_", "tree")
    (across, x), (up, z) = predictors(X, 2)
    nodes, names = model.to_frame(), [across.name, up.name]
    splits = nodes[(nodes["left"] >= 0) & (max_depth is None or nodes["depth"] < max_depth)]
    if others := [name for name in splits["column"] if name not in names]:
        raise ValueError(f"The tree also splits on {others[0]!r}, which is not a column of X.")
    ax = prepare(ax, *names)
    limits = np.array([[np.nanmin(values), np.nanmax(values)] for values in (x, z)])
    boxes = {0: limits + np.diff(limits) * [-0.03, 0.03]}
    for node in splits.itertuples():
        side, box = names.index(node.column), boxes.pop(node.Index)
        boxes[node.left], boxes[node.right] = box.copy(), box.copy()
        boxes[node.left][side, 1] = boxes[node.right][side, 0] = np.clip(node.cut, *box[side])
    corners = np.array(list(boxes.values()))
    sides = []
    for side, (column, axis) in enumerate([(across, ax.xaxis), (up, ax.yaxis)]):
        values = shown(column.decode(corners[:, side, [[0, 1, 1, 0], [0, 0, 1, 1]][side]].ravel()))
        axis.update_units(values)
        sides.append(np.reshape(axis.convert_units(values), (-1, 4)))
    colours = node_colours(model, nodes.loc[list(boxes)])
    leaves = PolyCollection(list(np.dstack(sides)), facecolors=colours, zorder=0)
    ax.add_collection(leaves).set(edgecolor="#444444", linewidth=0.8)
    ax.set(xlim=(sides[0].min(), sides[0].max()), ylim=(sides[1].min(), sides[1].max()))
    if y is not None:
        classes = y if hasattr(model, "classes_") else None
        points(across.decode(x), up.decode(z), classes, ax=ax)
    return ax


def probability_map(
    model: Any, X: Any, y: Any = None, *, colorbar: bool = True, ax: Axes | None = None
) -> Axes:
    """Draw a classifier's probabilities and boundary over the two columns of X.

    With more than two classes, the colour is that of the likeliest. In place of a model, pass
    known probabilities, one for each row of a full grid X. The data are drawn if y is given.

    Examples
    --------
    >>> from helpers import load_mnist_27
    >>> truth = load_mnist_27().true_p
    >>> ax = probability_map(truth["p"], truth[["x_1", "x_2"]])
    """
    model = getattr(model, "best_estimator_", model)
    (across, x), (up, z) = predictors(X, 2)
    if hasattr(model, "predict_proba"):
        xs, zs = (np.linspace(np.nanmin(values), np.nanmax(values), 150) for values in (x, z))
        grid = pd.MultiIndex.from_product([up.decode(zs), across.decode(xs)]).to_frame(index=False)
        grid = grid.iloc[:, ::-1]
        shares = model.predict_proba(grid if hasattr(X, "iloc") else grid.to_numpy())
        shares, title = shares.reshape(len(zs), len(xs), -1), f"probability of {model.classes_[-1]}"
    elif np.shape(model) == x.shape:
        known = pd.Series(np.asarray(model), index=[z, x]).unstack()
        xs, zs, title = known.columns.to_numpy(), known.index.to_numpy(), "probability"
        shares = np.dstack([1 - known, known])
    else:
        raise ValueError("Pass a classifier with predict_proba, or one probability a row of X.")
    ax = prepare(ax, across.name, up.name)
    two, best = shares.shape[2] <= 2, shares.argmax(axis=2)
    edges = [
        shown(column.decode(at[[0, -1]] + (at[1] - at[0]) * np.array([-0.5, 0.5])))
        for column, at in ((across, xs), (up, zs))
    ]
    image = ax.imshow(
        shares[..., -1] if two else _tints(best, 0.3 * shares.max(axis=2) ** 2),
        extent=(*edges[0], *edges[1]),
        cmap=_TWO_CLASSES,
        clim=(0, 1),
        origin="lower",
        aspect="auto",
        interpolation="none",
    )
    at = shown(across.decode(xs)), shown(up.decode(zs))
    for height in [shares[..., -1]] if two else [1.0 * (best == k) for k in np.unique(best)]:
        if np.nanmin(height) < 0.5 < np.nanmax(height):
            ax.contour(*at, height, levels=[0.5], colors="#333333", linewidths=1)
    if two and colorbar and len(ax.images) == 1:
        ax.figure.colorbar(image, ax=ax, label=literal(title)).outline.set_visible(False)
    return ax if y is None else points(across.decode(x), up.decode(z), y, ax=ax)
