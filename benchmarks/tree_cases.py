"""Trees, forests and tuning. In every table the outcome is the column `y`."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor

import helpers
from benchmarks.harness import Case, Growth, Py, R

Data = Callable[[], pd.DataFrame]


def polls() -> pd.DataFrame:
    return helpers.load_polls_2008().rename(columns={"margin": "y"})


def digits() -> pd.DataFrame:
    return helpers.load_mnist_27().train


def olives() -> pd.DataFrame:
    return helpers.load_olive().drop(columns="area").rename(columns={"region": "y"})


def wages() -> pd.DataFrame:
    return helpers.load_wage().drop(columns=["logwage", "region"]).rename(columns={"wage": "y"})


def simulated(rows: int, columns: int = 20, classes: int = 0, values: int = 0) -> pd.DataFrame:
    """Friedman's function of five uniform columns, among others that are noise."""
    random = np.random.default_rng(1)
    X = random.random((rows, columns)).round(9)
    X = np.floor(X * values) / values if values else X
    a, b, c, d, e = X.T[:5]
    y = 10 * np.sin(np.pi * a * b) + 20 * (c - 0.5) ** 2 + 10 * d + 5 * e + random.normal(size=rows)
    table = pd.DataFrame(X).add_prefix("x")
    return table.assign(y=pd.qcut(y, classes, list(range(classes))) if classes else y)


def sparse(rows: int) -> pd.DataFrame:
    """Thirty columns that are zero in 95% of the rows, which makes very deep trees."""
    random = np.random.default_rng(1)
    X = random.normal(size=(rows, 30)).round(9) * (random.random((rows, 30)) < 0.05)
    return pd.DataFrame(X).add_prefix("x").assign(y=X[:, :3].sum(axis=1) + random.normal(size=rows))


def fit(model: Any, data: pd.DataFrame) -> Any:
    return model.fit(data.drop(columns="y"), data["y"])


def our_forest(data: pd.DataFrame, trees: int) -> Any:
    classify = data["y"].dtype == "category"
    kind = helpers.ClassificationForest if classify else helpers.RegressionForest
    return fit(kind(trees, random_state=1), data)


def scikit_forest(data: pd.DataFrame, trees: int, oob: bool = False) -> Any:
    options = {"oob_score": oob, "n_jobs": -1, "random_state": 1}
    if data["y"].dtype == "category":
        return fit(RandomForestClassifier(trees, **options), data)
    return fit(
        RandomForestRegressor(trees, max_features=1 / 3, min_samples_split=6, **options), data
    )


def ranger(trees: int, options: str = "") -> str:
    mtry = "if (is.factor(d$y)) NULL else max(1, (ncol(d) - 1) %/% 3)"
    X = "d[names(d) != 'y']"
    return f"ranger(x = {X}, y = d$y, num.trees = {trees}, mtry = {mtry}, verbose = FALSE{options})"


def small_forest(name: str, data: Data, ranger_options: str = "") -> Case:
    """The answer is the out-of-bag error."""
    last = "if (is.factor(d$y)) fit$err.rate[500, 1] else fit$mse[500]"
    peers = {
        "ranger": R("ranger", ranger(500, ranger_options), "fit$prediction.error"),
        "randomForest": R("randomForest", "randomForest(y ~ ., d)", last),
    }
    ours = Py(partial(our_forest, trees=500), lambda forest: forest.oob_error_)
    return Case(f"Forest, 500 trees, {name}", data, ours, peers, tolerance=0.1)


def error(predicted: Any, y: pd.Series) -> float:
    return np.mean(predicted != y if y.dtype == "category" else (predicted - y) ** 2)


def large_forest(name: str, data: Data, trees: int = 20, target: float = 2) -> Case:
    """The answer is the error on the last fifth of the rows, which are not fitted."""

    def contender(grow: Callable) -> Py:
        return Py(
            lambda parts: (grow(parts[0], trees), parts[1]),
            lambda done: error(done[0].predict(done[1].drop(columns="y")), done[1]["y"]),
            lambda d: (d[: len(d) * 4 // 5], d[len(d) * 4 // 5 :]),
        )

    split = "test <- tail(d, nrow(d) / 5); d <- head(d, -nrow(test))"
    loss = """p <- predict(fit, test)$predictions
              mean(if (is.factor(p)) p != test$y else (p - test$y)^2)"""
    peers: dict[str, Py | R] = {
        "scikit-learn": contender(scikit_forest),
        "ranger": R("ranger", ranger(trees), loss, split),
    }
    return Case(f"Forest, {trees} trees, {name}", data, contender(our_forest), peers, target, 0.15)


def prediction(name: str, data: Data, trees: int, rows: int) -> Case:
    """Fit on the first `rows` and predict them all. The answer is the error."""

    def contender(grow: Callable) -> Py:
        return Py(
            lambda ready: (ready[0].predict(ready[1]), ready[2]),
            lambda done: error(*done),
            lambda d: (grow(d[:rows], trees), d.drop(columns="y"), d["y"]),
        )

    setup = f"new <- d; d <- head(d, {rows}); a <- {ranger(trees)}"
    loss = "mean(if (is.factor(fit)) fit != new$y else (fit - new$y)^2)"
    peers: dict[str, Py | R] = {
        "scikit-learn": contender(scikit_forest),
        "ranger": R("ranger", "predict(a, new, verbose = FALSE)$predictions", loss, setup),
    }
    return Case(f"Forest predict, {name}", data, contender(our_forest), peers, tolerance=0.15)


def one_tree(name: str, data: Data, cp: float) -> Case:
    """The answer is the training error relative to the root's."""

    def grow(d: pd.DataFrame) -> Any:
        classify = d["y"].dtype == "category"
        return fit((helpers.ClassificationTree if classify else helpers.RegressionTree)(cp), d)

    call = f"rpart(y ~ ., d, cp = {cp}, xval = 0, maxsurrogate = 0, maxcompete = 0)"
    ours = Py(grow, lambda tree: tree.cp_table_["rel_error"].iloc[-1])
    peers = {"rpart": R("rpart", call, "min(fit$cptable[, 'rel error'])")}
    return Case(f"One tree, {name}, cp {cp:g}", data, ours, peers, tolerance=0.01)


def importance(name: str, data: Data, trees: int) -> Case:
    def run(d: pd.DataFrame) -> pd.Series:
        return our_forest(d, trees).permutation_importance(d.drop(columns="y"), d["y"])[
            "importance"
        ]

    peer = R("ranger", ranger(trees, ", importance = 'permutation'"), "fit$variable.importance")
    name = f"Forest with permutation importance, {trees} trees, {name}"
    return Case(name, data, Py(run), {"ranger": peer}, tolerance=0.2)


def tuning(model: Any, grid: dict) -> Py:
    return Py(
        lambda d: helpers.tune(model, d.drop(columns="y"), d["y"], grid, random_state=1),
        lambda search: search.results_["score"],
    )


CASES = [
    small_forest("polls", polls),
    small_forest("digits", digits),
    small_forest("Wage with its categories", wages, ", respect.unordered.factors = 'order'"),
    large_forest("50,000 × 20", partial(simulated, 62_500), target=4),
    large_forest("200,000 × 5, two classes", partial(simulated, 250_000, 5, classes=2), 6),
    large_forest("1,000 × 1,000, two classes", partial(simulated, 1250, 1000, classes=2), 200),
    large_forest("20,000 × 30 with 4 values each", partial(simulated, 25_000, 30, values=4)),
    large_forest("20,000 × 20, 20 classes", partial(simulated, 25_000, classes=20)),
    large_forest("20,000 × 30, mostly zeros", partial(sparse, 25_000)),
    prediction("100,000 rows, 100 trees", partial(simulated, 100_000), 100, 5000),
    importance("olives", olives, 500),
    importance("50,000 × 8", partial(simulated, 50_000, 8, classes=3), 20),
    one_tree("50,000 × 20", partial(simulated, 50_000), 1e-4),
    one_tree("20,000 × 20, 10 classes", partial(simulated, 20_000, classes=10), 1e-3),
    one_tree("Wage with its categories", wages, 1e-3),
    Case(
        "Tuning node size, digits, 6 values × 25 resamples",
        digits,
        tuning(helpers.ClassificationForest(), {"min_samples_split": range(2, 53, 10)}),
        {
            "caret": R(
                "caret",
                """sapply(seq(1, 51, 10), function(size) train(y ~ ., d, method = "rf",
                   tuneGrid = data.frame(mtry = 1), nodesize = size)$results$Accuracy)""",
            )
        },
        target=10,
        tolerance=0.04,
    ),
    Case(
        "Tuning cp, digits, 30 values × 25 resamples",
        digits,
        tuning(helpers.ClassificationTree(), {"cp": np.linspace(0, 0.1, 30)}),
        {
            "caret": R(
                "caret",
                "train(y ~ ., d, method = 'rpart', tuneGrid = data.frame(cp = 0:29 / 290))",
                "fit$results$Accuracy",
            )
        },
        target=5,
        tolerance=0.04,
    ),
    Growth("Tree", partial(simulated, columns=10), partial(fit, helpers.RegressionTree(cp=1e-4))),
    Growth("Forest of 4", partial(simulated, columns=10), partial(our_forest, trees=4)),
]
