import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone

import helpers

MODELS = [
    helpers.RegressionTree(cp=0.002),
    helpers.ClassificationTree(cp=0.002),
    helpers.RegressionForest(24, random_state=0),
    helpers.ClassificationForest(24, random_state=0),
]


@pytest.fixture(params=MODELS, ids=lambda model: type(model).__name__)
def model(request):
    return clone(request.param)


@pytest.fixture(scope="session")
def r_table(any_data):
    """The X and y of one of R's recorded cases."""

    def table(case):
        digits = case["set"] == "mnist_27_train"
        data = helpers.load_mnist_27().train if digits else any_data(case["set"])
        if "ordered" in case:
            data[case["ordered"]] = data[case["ordered"]].cat.as_ordered()
        return data[case["columns"]], data[case["outcome"]]

    return table


@pytest.fixture(scope="session")
def mixed():
    """A seeded table with every kind of column and some gaps, and an outcome that uses them."""

    def table(seed, n_classes=0, n=200, gaps=0.1):
        rng = np.random.default_rng(seed)
        smooth, tied, few = rng.normal(size=n), rng.integers(0, 60, n), rng.integers(0, 4, n)
        group, grade = rng.integers(0, 6, n), rng.integers(0, 5, n)
        y = np.sin(2 * smooth) + tied / 40 + few % 2 + rng.normal(size=6)[group] + grade / 3
        y += rng.normal(0, 0.5, n)
        X = pd.DataFrame({"smooth": smooth, "tied": tied, "few": few})
        X["group"] = pd.Categorical.from_codes(group, list("abcdef"))
        X["grade"] = pd.Categorical.from_codes(grade, list("EDCBA"), ordered=True)
        y = pd.qcut(y, n_classes, labels=False) if n_classes else y
        return X.mask(rng.random(X.shape) < gaps), y

    return table
