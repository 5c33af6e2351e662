"""Fitted curves, their bands, and what they leave over."""

import inspect
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from scipy.special import expit
from sklearn.base import is_classifier
from sklearn.pipeline import Pipeline

from helpers.columns import Column
from helpers.plots.axes import GREY, Z_95, literal, points, predictors, prepare, require, shown


def _rows(column: Column, numbers: Any, X: Any) -> Any:
    """New rows for a model, with a column name only if X has one."""
    rows = column.decode(numbers).to_frame(index=False)
    return rows if hasattr(X, "iloc") else rows.to_numpy()


def _predict(model: Any, rows: Any, band: bool) -> tuple[Any, Any]:
    """The fit or the last class's probability, and 95% limits if wanted and the model has them."""
    if hasattr(model, "get_prediction"):  # statsmodels
        return model.predict(rows), model.get_prediction(rows).conf_int().T if band else None
    final = model[-1] if isinstance(model, Pipeline) else model
    method = "decision_function" if is_classifier(model) else "predict"
    known = inspect.signature(getattr(final, method, final.predict)).parameters
    if band and "return_std" in known:
        centre, se = getattr(model, method)(rows, return_std=True)
        curves = np.array([centre, centre - Z_95 * se, centre + Z_95 * se])
        curves = expit(curves) if is_classifier(model) else curves
        return curves[0], curves[1:]
    return model.predict_proba(rows)[:, -1] if is_classifier(model) else model.predict(rows), None


def _curve(ax: Axes, x: Any, y: Any, limits: Any, **style: Any) -> None:
    (line,) = ax.plot(shown(x), np.asarray(y), **style)
    if limits is not None:
        ax.fill_between(shown(x), *limits, color=line.get_color(), alpha=0.22, linewidth=0)


def fit(
    model: Any, X: Any, y: Any = None, *, band: bool = True, ax: Axes | None = None, **style: Any
) -> Axes:
    """Draw a model of one predictor over the range of X, and the data too if y is given.

    Smoothers, GAMs and statsmodels formula results get a pointwise 95% band. Trees and forests
    step exactly at their cuts. A classifier shows its last class's probability. `style`, such
    as `color` and `label`, goes to `plot`.

    Examples
    --------
    >>> from helpers import Loess, load_polls_2008
    >>> day, margin = load_polls_2008()["day"], load_polls_2008()["margin"]
    >>> ax = fit(Loess(span=0.3).fit(day, margin), day, margin)
    """
    model = getattr(model, "best_estimator_", model)
    ((column, x),) = predictors(X, 1)
    low, high = np.nanmin(x), np.nanmax(x)
    grid = at = np.linspace(low, high, 300)
    if hasattr(model, "cuts"):
        cuts = model.cuts(model.columns_[0].name)
        edges = np.r_[low, cuts[(low < cuts) & (cuts < high)], high]
        grid, at = np.repeat(edges, 2)[1:-1], np.repeat((edges[:-1] + edges[1:]) / 2, 2)
    curve, limits = _predict(model, _rows(column, at, X), band)
    jumps = np.abs(np.diff(np.ravel(curve))) > 1e-9 * np.ptp(curve)
    if grid is at and jumps.mean() < 0.1:  # any other step function: look closer at its jumps
        grid = np.union1d(grid, np.linspace(grid[:-1][jumps], grid[1:][jumps], 20))
        curve, limits = _predict(model, _rows(column, grid, X), band)
    outcome = getattr(model, "outcome_name_", getattr(y, "name", None))
    if not hasattr(model, "get_prediction") and is_classifier(model):
        outcome = f"P({outcome or 'y'} = {model.classes_[-1]})"
        y = None if y is None else np.asarray(y) == model.classes_[-1]
    ax = prepare(ax, column.name, outcome)
    if y is not None:
        points(column.decode(x), np.asarray(y, dtype=float).ravel(), ax=ax)
    _curve(ax, column.decode(grid), curve, limits, **style)
    return ax


def basis(transformer: Any, X: Any, *, ax: Axes | None = None) -> Axes:
    """Draw each function of a fitted basis over the range of X, with dotted lines at the knots.

    Examples
    --------
    >>> from helpers import BSplineBasis
    >>> x = pd.Series(range(50), name="x")
    >>> ax = basis(BSplineBasis(df=6).fit(x), x)
    """
    ((column, x),) = predictors(X, 1)
    grid = np.linspace(np.nanmin(x), np.nanmax(x), 600)
    ax = prepare(ax, column.name, "basis function")
    ax.plot(shown(column.decode(grid)), np.asarray(transformer.transform(_rows(column, grid, X))))
    has_knots = getattr(transformer, "prefix", "poly") != "poly"
    knots = np.ravel(transformer.knots_ if has_knots else [])
    for knot in shown(column.decode(knots[np.isfinite(knots)])):
        ax.axvline(knot, color=GREY, linestyle=":", linewidth=1, zorder=0)
    return ax


def _surface(ax: Axes, effect: pd.DataFrame, title: str) -> None:
    table = effect.pivot(index=effect.columns[1], columns=effect.columns[0], values="effect")
    x, y = np.meshgrid(shown(table.columns), shown(table.index))
    if hasattr(ax, "plot_surface"):
        ax.plot_surface(x, y, table.to_numpy(), cmap="viridis", linewidth=0.2, edgecolor="white")
        ax.set(zlabel=literal(title))
    else:
        ax.figure.colorbar(ax.contourf(x, y, table, levels=12), ax=ax, label=literal(title))


def partial_effect(
    gam: Any, name: Any, *, residuals: bool = False, ax: Axes | None = None, **style: Any
) -> Axes:
    """Draw one term of a GAM with its 95% band, and its partial residuals if asked.

    `name` is a column, a pair of columns or a term's label. A pair is drawn as contours, or as
    a surface if `ax` has ``projection="3d"``.

    Examples
    --------
    >>> from helpers import GAMRegressor, load_wage
    >>> gam = GAMRegressor("s(age, df=5) + education").fit(load_wage(), load_wage()["wage"])
    >>> ax = partial_effect(gam, "age", residuals=True)
    """
    gam = require(gam, "terms_", "GAM")
    effect = gam.partial_effect(name)
    title = f"effect on {gam.outcome_name_}"
    if is_classifier(gam):
        title = f"effect on log-odds of {gam.classes_[-1]}"
    elif gam.family == "poisson":
        title = f"effect on log {gam.outcome_name_}"
    if effect.shape[1] > 5:
        ax = prepare(ax, *effect.columns[:2])
        _surface(ax, effect, title)
        return ax
    x, (centre, _, *limits) = effect.iloc[:, 0], effect.iloc[:, 1:].to_numpy().T
    ax = prepare(ax, x.name, title)
    column = next(column for column in gam.columns_ if column.name == x.name)
    ax.axhline(0, color=GREY, linewidth=0.6, zorder=0)
    if residuals:
        at, left_over = (values for _, values in gam.partial_residuals(name).items())
        if column.levels:
            at = column.encode(at) + np.random.default_rng(0).uniform(-0.25, 0.25, len(at))
        points(at, left_over, ax=ax)
    if column.levels:
        ax.errorbar(column.encode(x), centre, limits[1] - centre, fmt="o", capsize=3, **style)
        labels = [literal(level) for level in column.levels]
        slant: Any = {"rotation": 35, "ha": "right", "rotation_mode": "anchor"}
        ax.set_xticks(range(len(labels)), labels, **slant if len("".join(labels)) > 20 else {})
        ax.tick_params(axis="x", labelsize=np.clip(90 / len(labels), 4, 8.5))
        ax.set_xlim(-0.5, len(labels) - 0.5)
    else:
        _curve(ax, x, centre, limits, **style)
    return ax


def partial_effects(gam: Any, *, residuals: bool = False, ax: Any = None, **style: Any) -> Any:
    """Draw every term of a GAM on a common scale. `ax` and the result hold one Axes a term.

    Examples
    --------
    >>> from helpers import GAMRegressor, load_wage
    >>> gam = GAMRegressor("year + s(age, df=5)").fit(load_wage(), load_wage()["wage"])
    >>> len(partial_effects(gam))
    2
    """
    gam = require(gam, "terms_", "GAM")
    count = len(gam.terms_)
    if ax is None:
        rows, columns = -(-count // 3), min(count, 3)
        figure = plt.figure(figsize=(7.5, 0.9 + 2.6 * rows))
        ax = [figure.add_subplot(rows, columns, k + 1) for k in range(count)]
    axes = np.ravel(ax)
    if len(axes) != count:
        raise ValueError(f"The model has {count} terms, but ax holds {len(axes)} Axes.")
    curves = [panel for panel, term in zip(axes, gam.terms_, strict=True) if len(term.names) == 1]
    for panel in curves[1:]:
        panel.sharey(curves[0])
    for panel, term in zip(axes, gam.terms_, strict=True):
        partial_effect(gam, term.label, residuals=residuals, ax=panel, **style)
        if panel in curves and not panel.get_subplotspec().is_first_col():
            panel.set_ylabel("")
    return axes


def residuals(model: Any, X: Any = None, y: Any = None, *, ax: Axes | None = None) -> Axes:
    """Draw residuals against fitted values, with their mean in bins of equal counts.

    A GAM needs no X and y: it has its deviance residuals. Other regression models do.

    Examples
    --------
    >>> from helpers import GAMRegressor, load_wage
    >>> ax = residuals(GAMRegressor("s(age, df=5)").fit(load_wage(), load_wage()["wage"]))
    """
    if X is None and y is None and hasattr(model, "residuals_"):
        fitted, left_over = np.asarray(model.fitted_), np.asarray(model.residuals_)
    elif X is None or y is None or hasattr(model, "classes_"):
        raise ValueError("Pass a GAM alone, or a regression model with X and y.")
    else:
        fitted = np.asarray(model.predict(X))
        left_over = np.ravel(y) - fitted
    ax = points(fitted, left_over, ax=prepare(ax, "fitted value", "residual"))
    ax.axhline(0, color="#444444", linewidth=0.8)
    table = pd.DataFrame({"fitted": fitted, "residual": left_over})
    # Rounding lets fitted values that differ only by noise share a bin.
    rank = np.round(table["fitted"] / (np.ptp(fitted) or 1), 9).rank(pct=True)
    means = table.groupby(np.ceil(rank * min(20, len(table) ** 0.4))).mean()
    ax.plot(means["fitted"], means["residual"], "o-", markersize=4, linewidth=1.5)
    return ax
