"""How well a model does, and which predictors it relies on."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from sklearn.base import is_classifier

from helpers.plots.axes import GREY, literal, prepare, require


def tuning_curve(search: Any, *, ax: Axes | None = None) -> Axes:
    """Draw the result of `tune`: each score ± one standard error, with the choice ringed.

    The first parameter that varies runs along the axis, and the others make separate curves.

    Examples
    --------
    >>> from helpers import RegressionTree, load_polls_2008, tune
    >>> day, margin = load_polls_2008()["day"], load_polls_2008()["margin"]
    >>> ax = tuning_curve(tune(RegressionTree(), day, margin, {"cp": [0, 0.01, 0.1]}, cv=5))
    """
    results = require(search, "results_", "result of tune").results_
    names = [name for name in results if name in search.best_params_]
    first, *others = [name for name in names if results[name].map(str).nunique() > 1] or names[:1]
    x = results[first]
    x = x if x.dtype.kind in "iuf" and x.notna().all() else x.map(literal)
    ax = prepare(ax, first, search.metric_)
    curves = [", ".join(f"{n} = {results.at[row, n]}" for n in others) for row in results.index]
    for label, rows in results.groupby(np.array(curves), sort=False):
        rows = rows.sort_values(first) if x.dtype.kind in "iuf" else rows
        style: Any = {"markersize": 4, "linewidth": 1.5, "elinewidth": 0.8, "label": literal(label)}
        ax.errorbar(x[rows.index], rows["score"], rows["se"], fmt="o-", **style)
    sign = 1 if search.greater_is_better_ else -1
    best = results.loc[(sign * results["score"]).idxmax()]
    limit = best["score"] - sign * best["se"]
    ax.axhline(limit, color=GREY, linestyle=":", linewidth=1.2, label="1 SE from the best")
    chosen = x.iloc[search.best_index_], results["score"].iloc[search.best_index_]
    ax.plot(*chosen, "o", markersize=12, fillstyle="none", color="#222222", label="chosen")
    ax.legend(loc="lower right", bbox_to_anchor=(1, 1), ncols=2, borderaxespad=0)
    return ax


def oob_curve(forest: Any, *, ax: Axes | None = None, **style: Any) -> Axes:
    """Draw a forest's out-of-bag error against its number of trees. `style` goes to `plot`.

    Examples
    --------
    >>> from helpers import RegressionForest, load_polls_2008
    >>> day, margin = load_polls_2008()["day"], load_polls_2008()["margin"]
    >>> ax = oob_curve(RegressionForest(50).fit(day, margin))
    """
    forest = require(forest, "oob_curve_", "forest")
    error = "error rate" if is_classifier(forest) else "mean squared error"
    ax = prepare(ax, "number of trees", f"out-of-bag {error}")
    ax.plot(np.arange(1, len(forest.oob_curve_) + 1), forest.oob_curve_, **style)
    return ax


def importance(
    model: Any, X: Any = None, y: Any = None, *, top: int = 20, ax: Axes | None = None, **style: Any
) -> Axes:
    """Draw the `top` predictors by their decrease in impurity, or by permutation given X and y.

    In place of a model, pass a table with the columns `importance` and, optionally, `se`.
    Whiskers reach one standard error. `style` goes to `barh`.

    Examples
    --------
    >>> importance(pd.DataFrame({"importance": [1, 3]}, ["a", "b"])).get_yticklabels()[-1]
    Text(0, 1, 'b')
    """
    if isinstance(model, pd.DataFrame):
        table, title = model, "importance"
    elif X is not None:
        model = require(model, "permutation_importance", "forest")
        table, title = model.permutation_importance(X, y), "rise in error when shuffled"
    else:
        model = require(model, "impurity_decrease_", "tree or forest")
        names = [column.name for column in model.columns_]
        table = pd.DataFrame({"importance": model.feature_importances_}, names)
        title = "share of the decrease in impurity"
    table = table.nlargest(top, "importance")[::-1]
    ax = prepare(ax, title, size=(7, 1 + 0.3 * len(table)))
    rows = np.arange(len(table))
    ax.barh(rows, table["importance"], 0.65, xerr=table.get("se"), error_kw={"lw": 1}, **style)
    ax.set_yticks(rows, [literal(name) for name in table.index])
    ax.tick_params(axis="y", length=0)
    return ax
