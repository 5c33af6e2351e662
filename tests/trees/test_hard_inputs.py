"""Inputs that break other tools, and the limits of ours."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone

from helpers import ClassificationForest, ClassificationTree, RegressionForest, RegressionTree

both_trees = pytest.mark.parametrize("kind", [RegressionTree, ClassificationTree])


@both_trees
@pytest.mark.parametrize(("scale", "shift"), [(1, 1.7e9), (1e-9, 0), (4e306, 0), (1e-300, 0)])
def test_a_step_is_cut_midway_in_any_units(kind, scale, shift, toy):
    tree = kind().fit(toy[["i"]] * scale + shift, toy["step"])
    assert_allclose(tree.cuts("i"), [20.5 * scale + shift], 1e-15)
    shown = float(tree.to_frame()["question"][0].removeprefix("i < "))
    assert 20 * scale + shift < shown < 21 * scale + shift


def test_a_step_on_a_large_outcome_is_found(toy):
    tree = RegressionTree().fit(toy[["i"]], toy["step"] + 1e9)
    assert tree.to_text().splitlines()[1:] == [
        "  i < 20.5: n = 20, 1000000000 *",
        "  i >= 20.5: n = 20, 1000000001 *",
    ]


@pytest.mark.parametrize("low", [0.0, 1.0, np.nextafter(1, 2), -1e308])
def test_neighbouring_floats_are_told_apart(model, low, toy):
    X = np.where(toy[["step"]], np.nextafter(low, np.inf), low)
    assert_array_equal(model.fit(X, toy["step"]).predict(X), toy["step"])


@pytest.mark.parametrize("zone", [None, "Europe/Rome"])
def test_dates_fit_as_their_numbers_do(model, zone, toy):
    dates = (pd.Timestamp("2024-01-01", tz=zone) + pd.to_timedelta(toy["i"], "D")).to_frame()
    as_numbers = clone(model).fit(toy[["i"]], toy["i"] // 7).predict(toy[["i"]])
    assert_array_equal(model.fit(dates, toy["i"] // 7).predict(dates), as_numbers)


def test_a_cut_in_dates_is_shown_as_a_date(toy):
    dates = pd.DataFrame({"day": pd.date_range("2024-01-01", periods=40, freq="2D")})
    assert "day < 2024-02-09: n = 20" in RegressionTree().fit(dates, toy["step"]).to_text()


@pytest.mark.parametrize("value", [3.0, np.nan, "same", None])
def test_constant_or_empty_columns_are_never_split(model, value, toy):
    X = pd.DataFrame({"a": [value] * 40, "b": 1})
    assert not model.fit(X, toy["step"]).feature_importances_.any()
    assert len(set(model.predict(X))) == 1


@pytest.mark.parametrize("rows", [1, 2, 40])
def test_a_constant_outcome_is_predicted(model, rows, toy):
    model.fit(toy[["i"]][:rows], np.full(rows, 3))
    assert_array_equal(model.predict(toy[["i"]]), 3)


def test_past_the_data_the_prediction_is_flat(model, toy):
    model.fit(toy[["i"]], toy["i"] // 7)
    assert_array_equal(model.predict([[-1e300], [1e300]]), model.predict([[1], [40]]))


def test_columns_are_matched_by_name(model, toy):
    expected = model.fit(toy[["i", "e"]], toy["step"]).predict(toy[["i", "e"]])
    assert_array_equal(model.predict(toy[["y", "e", "i"]]), expected)
    for order in "CF":
        assert_array_equal(model.predict(np.array(toy[["i", "e"]], order=order)), expected)
    with pytest.raises(ValueError, match="no column 'e'"):
        model.predict(toy[["i", "y"]])


@pytest.mark.parametrize("dtype", ["category", "str", object])
def test_categories_are_split_into_subsets_and_an_unseen_one_is_named(model, dtype, toy):
    X = (toy[["i"]] % 4).map("abcd".__getitem__).astype(dtype)
    assert_array_equal(model.fit(X, toy["i"] % 2).predict(X), toy["i"] % 2)
    if hasattr(model, "to_frame"):
        assert set(model.to_frame()["condition"][1:]) == {"i in {a, c}", "i in {b, d}"}
    with pytest.raises(ValueError, match="'i' has the level 'z'"):
        model.predict(pd.DataFrame({"i": ["a", "z"]}).astype(dtype))


@pytest.mark.parametrize(
    "model",
    [ClassificationTree(0, 2, max_depth=100), ClassificationForest(9, random_state=0)],
    ids=str,
)
@pytest.mark.parametrize(
    ("levels", "classes"), [(20, 5), (40, 5), (1000, 2), (1000, 5), (20, 1000), (1000, 50)]
)
def test_many_levels_and_classes_are_fitted(model, levels, classes):
    i = np.arange(10_000)
    X, y = pd.DataFrame({"g": pd.Categorical(i % levels)}), i % classes
    shared = min(levels, classes)
    assert_array_equal(clone(model).fit(X, y).predict(X) % shared, y % shared)


@pytest.mark.parametrize(
    ("column", "message"),
    [
        ([f"{i},5" for i in range(40)], "'x' holds numbers or dates as text, such as '0,5'"),
        ([f"{i % 4}%" for i in range(40)], "'x' holds numbers or dates as text, such as '0%'"),
        ([f" {i}.2" for i in range(40)], "'x' holds numbers or dates as text, such as ' 0.2'"),
        ([f"{i % 4} kg" for i in range(40)], "'x' holds numbers or dates as text, such as '0 kg'"),
        (["0.14", "−0.5"] * 20, "'x' holds numbers or dates as text, such as '−0.5'"),
        ([f"id{i}" for i in range(40)], "'x' has 40 different values.*'id0'"),
        (np.r_[np.inf, -np.inf, 2:40], "'x' has 2 infinite"),
    ],
)
def test_a_bad_column_is_named(model, column, message, toy):
    with pytest.raises(ValueError, match=message):
        model.fit(pd.DataFrame({"e": toy["e"], "x": column}), toy["step"])


@pytest.mark.parametrize(("value", "word"), [(np.nan, "missing"), (np.inf, "infinite")])
def test_a_bad_outcome_is_named_and_counted(model, value, word, toy):
    with pytest.raises(ValueError, match=f"'step' has 3 {word}"):
        model.fit(toy[["i"]], toy["step"].astype(float).mask(toy["i"] < 4, value))


def test_infinity_is_refused_at_predict(model, toy):
    with pytest.raises(ValueError, match="'i' has 1 infinite"):
        model.fit(toy[["i"]], toy["step"]).predict([[np.inf]])


@pytest.mark.parametrize("dtype", [float, "Int64", "category", "datetime64[s]"])
@pytest.mark.parametrize("late", [False, True])
def test_a_gap_seen_only_at_predict_follows_most_rows(model, dtype, late, toy):
    X = (toy[["i"]] > (32 if late else 8)).astype(int)
    model.fit(X.astype(dtype), X["i"])
    assert model.predict(X.astype(dtype).shift()[:1]) == (0 if late else 1)


@both_trees
@pytest.mark.parametrize("factors", [(1, 2), (2, 1), (-1, 1), (1, -0.1)])
def test_a_tie_goes_to_the_first_column(kind, factors, toy):
    assert kind().fit(np.outer(toy["i"], factors), toy["step"]).feature_importances_[0] == 1


@pytest.mark.parametrize("model", [ClassificationTree(), ClassificationForest(20)], ids=str)
@pytest.mark.parametrize("labels", [("yes", "no"), (True, False), (7, -2), ("<b>", "$a$")])
@pytest.mark.parametrize("dtype", [None, object, "category"])
def test_labels_come_back_as_typed(model, labels, dtype, toy):
    y = pd.Series([labels[step] for step in toy["step"]], dtype=dtype)
    model.fit(toy[["step"]], y)
    assert model.predict([[0], [1]]).tolist() == list(labels)
    assert model.predict_proba([[0]]).tolist() == [[c == labels[0] for c in model.classes_]]


def test_text_shows_names_labels_and_counts_as_they_are():
    X = pd.DataFrame({"<b>$": ["{x}"] * 30 + ["$y$"] * 10})
    assert ClassificationTree().fit(X, ["yes"] * 30 + ["no"] * 10).to_text().splitlines() == [
        "all rows: n = 40, yes (75%)",
        "  <b>$ is $y$: n = 10, no (100%) *",
        "  <b>$ is {x}: n = 30, yes (100%) *",
    ]


def test_the_deepest_tree_allowed_is_grown():
    tree = RegressionTree(0, 2, max_depth=100).fit(np.c_[:400], np.arange(400) % 2)
    assert tree.get_depth() == 100


def test_a_forest_may_be_as_deep_as_it_has_rows():
    forest = ClassificationForest(2, random_state=0).fit(np.c_[:3000], np.arange(3000) % 2)
    assert (forest.predict_trees(np.c_[:3000]) == np.arange(3000) % 2)[
        forest.inbag_counts_ > 0
    ].all()


def test_too_many_levels_or_classes_are_refused(model):
    many = pd.Series(range(1001), name="many", dtype="category")
    with pytest.raises(ValueError, match="'many' has 1001 levels; the limit is 1000"):
        model.fit(many, np.arange(1001) % 2)
    if hasattr(model, "predict_proba"):
        with pytest.raises(ValueError, match="'many' has 1001 classes; the limit is 1000"):
            model.fit(np.c_[:1001], many)


@pytest.mark.parametrize(
    ("kind", "name", "values"),
    [
        (RegressionTree, "cp", [-0.1, np.nan, "0.1", None]),
        (RegressionTree, "max_depth", [-1, 101, 2.5, None]),
        (RegressionTree, "min_samples_split", [0, 0.1, np.inf, 10**30, True]),
        (RegressionTree, "min_samples_leaf", [0, 0.1]),
        (ClassificationTree, "criterion", ["information", None]),
        (RegressionForest, "n_estimators", [0, 10**7, 1.5]),
        (RegressionForest, "max_features", [0, 3, 2.0, -0.5, "auto", [1]]),
        (RegressionForest, "random_state", [-1, "one", 0.5]),
        (RegressionForest, "n_jobs", [0, 10**6]),
    ],
)
def test_a_bad_parameter_is_named(kind, name, values, toy):
    for value in values:
        with pytest.raises(ValueError, match=name):
            kind(**{name: value}).fit(toy[["i", "e"]], toy["step"])


@pytest.mark.parametrize("seed", range(25))
def test_tiny_odd_tables_give_predictions_within_the_outcomes(model, seed, mixed):
    rng = np.random.default_rng(seed)
    X, y = mixed(seed, 4, gaps=rng.choice([0, 0.5, 0.95]))
    n = rng.integers(1, 60)
    weights = rng.choice([1e-25, 1e-9, 1, 1e9], n) if seed % 2 else None
    model.set_params(min_samples_split=2).fit(X[:n], y[:n], weights)
    predicted = model.predict(X[:n])
    assert y[:n].min() - 1e-9 <= predicted.min() <= predicted.max() <= y[:n].max() + 1e-9
