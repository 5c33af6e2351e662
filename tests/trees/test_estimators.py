"""What trees and forests promise alike: scikit-learn's contract, and invariance."""

import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone, is_classifier
from sklearn.compose import make_column_transformer
from sklearn.inspection import partial_dependence
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import Pipeline
from sklearn.utils.estimator_checks import parametrize_with_checks

from helpers import ClassificationForest, ClassificationTree, RegressionForest, RegressionTree


def checks_that_cannot_apply(estimator):
    check = "check_sample_weight_equivalence_on_dense_data"
    if hasattr(estimator, "n_estimators"):
        return {check: "repeating rows changes the bootstrap samples"}
    if estimator.min_samples_split > 2:
        return {check: "node sizes count rows and not weights, as in rpart"}
    return {}


@pytest.mark.filterwarnings("ignore")
@parametrize_with_checks(
    [
        RegressionTree(),
        RegressionTree(min_samples_split=2),
        ClassificationTree(),
        ClassificationTree(min_samples_split=2, criterion="entropy"),
        RegressionForest(10),
        ClassificationForest(10),
    ],
    expected_failed_checks=checks_that_cannot_apply,
    xfail_strict=True,
)
def test_scikit_learn_checks_pass(estimator, check):
    check(estimator)


@pytest.fixture
def sample(model, mixed):
    return mixed(0, 3 if is_classifier(model) else 0)


def answers(model, X):
    return getattr(model, "predict_proba", model.predict)(X)


def fitted(model, X, y, weights=None):
    return answers(clone(model).fit(X, y, weights), X)


@pytest.mark.parametrize(("scale", "shift"), [(1, 1.7e9), (2.0**-900, 0), (2.0**900, -5)])
def test_the_units_of_x_change_nothing(model, sample, scale, shift):
    X, y = sample
    X["smooth"] = np.round(X["smooth"] * 1000)  # so that midpoints are exact in any of these units
    moved = X.assign(**{name: X[name] * scale + shift for name in ("smooth", "tied", "few")})
    assert_allclose(fitted(model, moved, y), fitted(model, X, y))


@pytest.mark.parametrize("model", [RegressionTree(0), RegressionForest(9, random_state=0)], ids=str)
@pytest.mark.parametrize(("scale", "shift"), [(1, 1e9), (1e-60, 0), (1e60, 0)])
def test_the_fit_follows_the_units_of_y(model, sample, scale, shift):
    X, y = sample
    assert_allclose(
        (fitted(model, X, scale * y + shift) - shift) / scale, fitted(model, X, y), 0, 1e-5
    )


@pytest.mark.parametrize("scale", [1e-20, 0.1, 1e20])
def test_only_the_ratios_of_weights_matter(model, sample, scale):
    weights = 1 + np.arange(200) % 3
    assert_allclose(fitted(model, *sample, scale * weights), fitted(model, *sample, weights))


def test_rows_of_weight_zero_are_as_good_as_absent(model, sample):
    (X, y), kept = sample, np.arange(200) % 3 > 0
    assert_allclose(fitted(model, X, y, kept), answers(model.fit(X[kept], y[kept]), X))


TREES = [
    RegressionTree(0.002, 2),
    ClassificationTree(0, 2),
    ClassificationTree(0, 2, criterion="entropy"),
]


@pytest.mark.parametrize("model", TREES, ids=str)
@pytest.mark.parametrize("seed", range(3))
def test_the_order_of_the_rows_changes_no_tree(model, sample, seed):
    (X, y), order = sample, np.random.default_rng(seed).permutation(200)
    assert clone(model).fit(X.iloc[order], y[order]).to_text() == clone(model).fit(X, y).to_text()


@pytest.mark.parametrize("model", TREES, ids=str)
@pytest.mark.parametrize("seed", range(3))
def test_whole_weights_act_as_repeated_rows_in_a_tree(model, sample, seed):
    (X, y), weights = sample, np.random.default_rng(seed).integers(0, 4, 200)
    rows = np.repeat(range(200), weights)
    assert_allclose(
        fitted(model, X, y, weights), answers(clone(model).fit(X.iloc[rows], y[rows]), X)
    )


def test_a_row_is_predicted_alike_alone_and_in_a_crowd(model, sample):
    X, y = sample
    alone = np.concatenate([answers(model.fit(X, y), X[:1]), answers(model, X[1:])])
    crowd = np.tile(range(200), 101)
    assert_allclose(answers(model, X.iloc[crowd]), alone[crowd], 1e-12)


def test_a_pickled_model_predicts_alike(model, sample):
    X, y = sample
    assert_array_equal(answers(pickle.loads(pickle.dumps(model.fit(X, y))), X), answers(model, X))


@pytest.mark.parametrize("as_array", [False, True])
def test_grid_search_tunes_it_inside_a_pipeline(model, sample, as_array):
    X, y = sample
    X = (
        X.assign(group=X["group"].cat.codes, grade=X["grade"].cat.codes).to_numpy()
        if as_array
        else X
    )
    columns = make_column_transformer(("passthrough", [0, 2]), remainder="passthrough")
    steps = [("columns", columns.set_output(transform="default" if as_array else "pandas"))]
    pipeline = Pipeline([*steps, ("model", model)])
    split = [(np.arange(150), np.arange(150, 200))]
    search = GridSearchCV(pipeline, {"model__min_samples_split": [500, 40]}, cv=split).fit(X, y)
    order = [0, 2, 1, 3, 4]
    X = X[:, order] if as_array else X.iloc[:, order]
    by_hand = [clone(model).set_params(min_samples_split=size) for size in (500, 40)]
    scores = [each.fit(X[:150], y[:150]).score(X[150:], y[150:]) for each in by_hand]
    assert_allclose(search.cv_results_["mean_test_score"], scores)


@pytest.mark.parametrize("name", ["smooth", "group", 0])
def test_partial_dependence_is_the_mean_prediction_with_one_column_fixed(model, mixed, name):
    X, y = mixed(0, 2, gaps=0)
    X = X[["smooth", "tied"]].set_axis([0, 1], axis=1) if name == 0 else X
    given = X.to_numpy() if name == 0 else X
    options = {"categorical_features": ["group"]} if name == "group" else {"grid_resolution": 4}
    found = partial_dependence(model.fit(given, y), given, [name], **options)
    for value, average in zip(found["grid_values"][0], found["average"][0], strict=True):
        X[name] = pd.Series(value, X.index)
        assert average == pytest.approx(np.ravel(answers(model, X).mean(axis=0))[-1])
