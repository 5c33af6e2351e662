import pickle

import numpy as np
import pandas as pd
import pytest
from joblib import parallel_config
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone, is_classifier
from sklearn.dummy import DummyRegressor
from sklearn.model_selection import GridSearchCV, GroupKFold, KFold, ParameterGrid
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from helpers import (
    ClassificationForest,
    ClassificationTree,
    GAMRegressor,
    RegressionForest,
    RegressionTree,
    SmoothingSpline,
    load_olive,
    tune,
)

FOLDS = KFold(3, shuffle=True, random_state=0)
TREE_GRID = {"cp": [0.02, 0, 0.005], "min_samples_split": [60, 20], "min_samples_leaf": [None, 5]}
FOREST_GRID = {"min_samples_split": [30, 2, 1000], "max_features": [1, 1.0]}
TREE_MODELS = [
    RegressionTree(),
    ClassificationTree(),
    RegressionForest(10, random_state=0),
    ClassificationForest(10, random_state=0),
]


@pytest.fixture
def workers(wage):
    return wage[["age", "year", "education", "jobclass"]][:400], wage["wage"][:400]


@pytest.mark.parametrize(
    ("model", "grid"),
    [
        *zip(TREE_MODELS, [TREE_GRID, TREE_GRID, FOREST_GRID, FOREST_GRID], strict=True),
        (GAMRegressor(), {"terms": ["age + education", "s(age, 4) + education"]}),
        (make_pipeline(RegressionTree()), {"regressiontree__cp": [0, 0.1]}),
    ],
    ids=str,
)
@pytest.mark.parametrize("named", [False, True])
def test_the_scores_are_those_of_a_refit_for_every_candidate(model, grid, named, workers):
    X, y = workers
    y = pd.qcut(y, 3, ["low", "middle", "high"]) if is_classifier(model) else y
    scoring = "accuracy" if is_classifier(model) else "neg_root_mean_squared_error"
    ours = tune(model, X, y, grid, FOLDS, scoring if named else None)
    theirs = GridSearchCV(model, grid, scoring=scoring, cv=FOLDS).fit(X, y)
    scores = np.transpose([theirs.cv_results_[f"split{k}_test_score"] for k in range(3)])
    assert_allclose(ours.scores_, scores if named else np.abs(scores))
    assert_allclose(ours.results_["se"], scores.std(axis=1, ddof=1) / 3**0.5, atol=1e-12)
    assert abs(ours.best_score_) == pytest.approx(abs(theirs.best_score_))
    refit = clone(model).set_params(**ours.best_params_).fit(X, y)
    assert_array_equal(pickle.loads(pickle.dumps(ours)).predict(X), refit.predict(X))


@pytest.mark.parametrize("model", [RegressionTree(), make_pipeline(RegressionTree())], ids=str)
def test_weights_count_in_fitting_and_in_scoring(model, workers):
    (X, y), weights, expected = workers, np.arange(400) % 3, []
    for train, test in FOLDS.split(X):
        tree = RegressionTree().fit(X.iloc[train], y[train], weights[train])
        errors = tree.predict(X.iloc[test]) - y[test]
        expected.append(np.average(errors**2, weights=weights[test]) ** 0.5)
    assert_allclose(tune(model, X, y, {}, FOLDS, sample_weight=weights).scores_, [expected])


def test_a_scorer_of_ones_own_sees_each_candidate_whole(workers):
    model, grid = RegressionForest(10, random_state=0), {"min_samples_split": [2, 50]}
    everything = [(np.arange(400), np.arange(400))]
    search = tune(model, *workers, grid, everything, lambda forest, X, y: -forest.oob_error_)
    refits = [clone(model).set_params(**params).fit(*workers) for params in ParameterGrid(grid)]
    assert_allclose(search.results_["score"], [-forest.oob_error_ for forest in refits])


def test_a_subclass_is_fitted_in_its_own_way(toy):
    class Shifted(RegressionTree):
        def fit(self, X, y):
            return super().fit(X, y + 100)

    assert tune(Shifted(), toy[["step"]], toy["step"], {}, cv=4).best_score_ == pytest.approx(100)


def seen_by_tune(toy, **options):
    """The values of `i` that each resample is fitted to and scored on."""
    seen = []

    class Spy(DummyRegressor):
        def fit(self, X, y):
            self.rows_ = list(X["i"])
            return super().fit(X, y)

    def scorer(spy, X, y):
        seen.append((spy.rows_, list(X["i"])))
        return 0

    tune(Spy(), toy, toy["y"], {}, scoring=scorer, **options)
    return seen


def test_the_default_is_25_bootstraps_scored_on_the_rows_left_out(toy):
    seen = seen_by_tune(toy, random_state=0)
    assert len(seen) == 25
    for train, test in seen:
        assert (len(train), sorted([*set(train), *test])) == (40, list(toy["i"]))
    assert seen == seen_by_tune(toy, random_state=0) != seen_by_tune(toy, random_state=1)


def test_folds_of_sorted_rows_are_shuffled(toy):
    folds = [test for _, test in seen_by_tune(toy, cv=5, random_state=0)]
    assert sorted(np.concatenate(folds)) == list(toy["i"])
    assert np.ptp(folds, axis=1).min() > 10


def test_groups_and_masks_choose_the_rows(toy):
    early, late = list(range(1, 21)), list(range(21, 41))
    assert sorted(seen_by_tune(toy, cv=GroupKFold(2), groups=toy["step"])) == [
        (early, late),
        (late, early),
    ]
    assert seen_by_tune(toy, cv=[(toy["step"] == 1, toy["step"] == 0)]) == [(late, early)]


@pytest.mark.parametrize("cps", [[0, 0.01, 0.1], [0.1, 0, 0.01], np.array([0.01, 0.1, 0])])
@pytest.mark.parametrize("kind", [RegressionTree, ClassificationTree])
def test_a_tie_goes_to_the_simplest_model(kind, cps, toy):
    X = np.outer(toy["i"], [1, 2])
    assert tune(kind(), X, toy["step"], {"cp": cps}, random_state=0).best_params_ == {"cp": 0.1}


@pytest.mark.parametrize(
    ("model", "name", "values", "simplest"),
    [
        (RegressionTree(), "cp", np.linspace(0, 0.1, 21), max),
        (SmoothingSpline(), "df", range(2, 9), min),
    ],
)
def test_one_se_takes_the_simplest_model_near_the_best(model, name, values, simplest, wage):
    search = tune(model, wage[["age"]], wage["wage"], {name: values}, FOLDS, rule="one_se")
    best = search.results_.loc[search.results_["score"].idxmin()]
    near = search.results_[search.results_["score"] <= best["score"] + best["se"]]
    assert search.best_params_[name] == simplest(near[name]) != best[name]


@pytest.mark.parametrize("model", TREE_MODELS, ids=str)
@pytest.mark.parametrize("dtype", ["category", "str"])
@pytest.mark.parametrize("scoring", [None, "neg_mean_absolute_error"])
@pytest.mark.parametrize("rare", ["a", "c", "e"])
def test_a_level_that_a_resample_lacks_follows_most_rows(model, dtype, scoring, rare):
    X = pd.DataFrame({"g": ["b"] * 40 + ["d"] * 10 + [rare]}, dtype=dtype)
    y = np.repeat([0, 1, 0], [40, 10, 1])
    search = tune(model, X, y, {}, [(np.arange(50), [0, 49, 50])], scoring)
    assert search.best_score_ == (1 if is_classifier(model) and not scoring else 0)
    with pytest.raises(ValueError, match="'g' has the level 'new'"):
        search.predict(pd.DataFrame({"g": ["new"]}))


def test_a_gam_says_which_level_is_too_rare(toy):
    X = toy[["i"]].assign(g=["a", "b"] * 19 + ["a", "rare"])
    with pytest.raises(ValueError, match="'g' has the level 'rare'.*one resample has none"):
        tune(GAMRegressor(), X, toy["y"], {"terms": ["i + g"]}, cv=5)


@pytest.mark.parametrize("model", TREE_MODELS[1::2], ids=str)
def test_a_class_that_a_resample_lacks_keeps_its_place(model):
    X, y = np.c_[[0] * 20 + [1] * 21], np.array(["yes"] * 20 + ["no"] * 20 + ["maybe"])
    split = [(np.arange(40), [0, 20, 40])]
    assert tune(model, X, y, {}, split).best_score_ == pytest.approx(2 / 3)
    chances = tune(model, X, y, {}, split, "roc_auc_ovr")
    assert chances.best_score_ == pytest.approx((0.5 + 0.75 + 1) / 3)
    assert chances.predict_proba([[0]]).tolist() == [[0, 0, 1]]


@pytest.mark.parametrize("backend", ["threading", "loky"])
def test_a_seed_gives_the_same_search_on_any_backend(backend, workers):
    arguments = (RegressionForest(5), *workers, {"min_samples_split": [5, 50]}, 4)
    with parallel_config(backend, n_jobs=2):
        shared = tune(*arguments, random_state=1)
    assert_array_equal(shared.scores_, tune(*arguments, random_state=1).scores_)
    assert arguments[0].random_state is None


def test_one_neighbour_is_best_for_the_olives_until_they_are_scaled():
    olive = load_olive()
    X, y, ks = olive.drop(columns=["region", "area"]), olive["region"], [1, 7, 15]
    raw = tune(KNeighborsClassifier(), X, y, {"n_neighbors": ks}, random_state=1)
    assert (raw.best_params_, raw.metric_) == ({"n_neighbors": 1}, "accuracy")
    assert raw.best_score_ == pytest.approx(0.97, abs=0.015)
    scaled = make_pipeline(StandardScaler(), KNeighborsClassifier(1))
    assert tune(scaled, X, y, {}, random_state=1).best_score_ > 0.99


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"grid": [0, 0.1]}, "grid must look like"),
        ({"grid": {"cp": 0.1}}, "grid must look like"),
        ({"grid": {"cp": []}}, "non-empty"),
        ({"grid": []}, "grid must look like"),
        ({"grid": {"minsplit": [2]}}, "Invalid parameter 'minsplit'"),
        ({"grid": {"cp": [0.1, -1]}}, "cp must be"),
        ({"rule": "oneSE"}, "rule must be"),
        ({"cv": 41}, "cv must be a whole number from 2 to 40"),
        ({"cv": "boot"}, "cv must be"),
        ({"cv": []}, "No resample"),
        ({"y": np.ones(39)}, "y has 39 values"),
        ({"y": np.r_[np.nan, 1:40]}, "'y' has 1 missing"),
        ({"X": pd.DataFrame({"x": [f"{i},5" for i in range(40)]})}, "'x' holds numbers"),
        ({"sample_weight": -np.ones(40)}, "sample_weight must not be negative"),
        ({"scoring": lambda model, X, y: np.nan}, "scores are NaN"),
    ],
)
def test_a_bad_argument_is_named(options, message, toy):
    with pytest.raises(ValueError, match=message):
        tune(RegressionTree(), **{"X": toy[["i"]], "y": toy["y"], "grid": {}} | options)
