"""Plots of a fitted model, drawn to a PNG. Pictures have no answer to compare."""

import io
from collections.abc import Callable
from functools import partial
from typing import Any

import matplotlib.pyplot as plt
import pandas as pd
import seaborn as sns
from sklearn.inspection import DecisionBoundaryDisplay
from sklearn.tree import DecisionTreeRegressor, plot_tree

import helpers
from benchmarks.harness import Case, Py, R
from benchmarks.smoother_cases import WAGE, wages
from benchmarks.tree_cases import digits, fit, our_forest, scikit_forest
from helpers import plots

plt.switch_backend("agg")


def picture(draw: Callable[[Any, pd.DataFrame], Any], model: Callable = lambda d: None) -> Py:
    """Time `draw(fitted model, data)` and the saving, but not the fit."""

    def run(ready: tuple) -> None:
        draw(*ready)
        plt.gcf().set_size_inches(7, 4)
        plt.gcf().savefig(io.BytesIO(), dpi=100)
        plt.close("all")

    return Py(run, lambda _: 0, lambda data: (model(data), data))


def in_r(package: str, model: str, draw: str) -> R:
    return R(package, f"png(tempfile(), 700, 400); {draw}; dev.off()", "0", f"model <- {model}")


def cases(size: str, copies: int) -> list[Case]:
    def case(name: str, data: Callable, ours: Py, peers: dict[str, Py | R]) -> Case:
        return Case(f"Plot of {name}, {size}", data, ours, peers, tolerance=None)

    def many_digits() -> pd.DataFrame:
        return pd.concat([digits()] * copies, ignore_index=True)

    def their_map(model: Any, d: pd.DataFrame) -> None:
        DecisionBoundaryDisplay.from_estimator(model, d[["x_1", "x_2"]], grid_resolution=150)

    def our_curve(_: Any, d: pd.DataFrame) -> None:
        plots.fit(helpers.Loess(2 / 3, 1).fit(d["x"], d["y"]), d["x"], d["y"])

    def our_tree(d: pd.DataFrame) -> Any:
        return fit(helpers.RegressionTree(cp=0, max_depth=4), d[["x", "year", "y"]])

    def their_tree(d: pd.DataFrame) -> Any:
        return fit(DecisionTreeRegressor(max_depth=4), d[["x", "year", "y"]])

    pay, rpart = partial(wages, copies), "rpart(y ~ x + year, d, cp = 0, maxdepth = 4)"
    curve: dict[str, Py | R] = {
        "R": in_r("stats", "NULL", "plot(d$x, d$y); lines(lowess(d$x, d$y))")
    }
    if copies == 1:  # it takes minutes on more
        curve["seaborn"] = picture(lambda _, d: sns.regplot(d, x="x", y="y", lowess=True))
    return [
        case("the data and a loess curve", pay, picture(our_curve), curve),
        case(
            "a GAM's effects",
            pay,
            picture(
                lambda m, _: plots.partial_effects(m), partial(fit, helpers.GAMRegressor(WAGE))
            ),
            {
                "gam": in_r(
                    "gam",
                    f"gam(y ~ {WAGE}, data = d)",
                    "par(mfrow = c(1, 3)); plot(model, se = TRUE)",
                )
            },
        ),
        case(
            "a tree of depth 4",
            pay,
            picture(lambda model, _: plots.tree(model), our_tree),
            {
                "scikit-learn": picture(lambda model, _: plot_tree(model), their_tree),
                "rpart": in_r("rpart", rpart, "plot(model); text(model, use.n = TRUE)"),
            },
        ),
        case(
            "a forest's probabilities",
            many_digits,
            picture(
                lambda m, d: plots.probability_map(m, d[["x_1", "x_2"]]),
                partial(our_forest, trees=500),
            ),
            {"scikit-learn": picture(their_map, partial(scikit_forest, trees=500))},
        ),
    ]


CASES = [*cases("course size", 1), *cases("100 × course size", 100)]
