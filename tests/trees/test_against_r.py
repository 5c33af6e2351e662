"""R's recorded answers, and the places where we differ from R on purpose."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from helpers import (
    ClassificationForest,
    ClassificationTree,
    RegressionForest,
    RegressionTree,
    load_mnist_27,
    load_olive,
    load_polls_2008,
)


def each_case(name, suboptimal=False):
    recorded = json.loads((Path(__file__).parents[1] / "reference" / f"{name}.json").read_text())
    cases = [case for case in recorded["cases"] if ("suboptimal" in case) == suboptimal]
    return pytest.mark.parametrize("case", cases, ids=lambda case: case["set"])


def our_tree(case, X, y):
    names = {"minsplit": "min_samples_split", "minbucket": "min_samples_leaf"}
    names |= {"maxdepth": "max_depth", "cp": "cp"}
    settings = {ours: case[theirs] for theirs, ours in names.items() if theirs in case}
    if "split" in case:
        settings["criterion"] = "entropy"
    kind = RegressionTree if y.dtype.kind in "if" else ClassificationTree
    weights = 1 + np.arange(1, len(y) + 1) % 3 if "weighted" in case else None
    return kind(**settings).fit(X, y, weights)


@each_case("trees")
def test_a_tree_has_the_splits_and_predictions_of_rpart(case, r_table):
    X, y = r_table(case)
    tree = our_tree(case, X, y)
    nodes = tree.to_frame()
    splits = nodes[nodes["left"] >= 0]
    theirs = zip(case["split_columns"], case["split_sizes"], strict=True)
    assert sorted(zip(splits["column"], splits["n"], strict=True)) == sorted(theirs)
    numeric = splits["column"].isin(X.select_dtypes("number").columns)
    assert_allclose(np.sort(splits["cut"][numeric]), case["cuts"], 1e-9)
    assert sorted(nodes["n"][nodes["left"] < 0]) == case["leaf_sizes"]
    predict = getattr(tree, "predict_proba", tree.predict)
    assert_allclose(predict(X.iloc[case["rows"]]).ravel("F"), case["predictions"], 1e-9, 1e-12)
    assert_allclose(tree.impurity_decrease_, [case["importance"].get(c, 0) for c in X], 1e-9)


@each_case("trees")
def test_the_cp_table_is_rparts_with_exact_break_even_points(case, r_table):
    ours, theirs = our_tree(case, *r_table(case)).cp_table_, case["cp_table"]
    assert ours["n_splits"].tolist() == theirs["nsplit"]
    assert_allclose(ours["rel_error"], theirs["rel error"], 1e-9, 1e-12)
    break_even = -np.diff(theirs["rel error"]) / np.diff(theirs["nsplit"])
    assert_allclose(ours["cp"], [*break_even, theirs["CP"][-1]], 1e-7)


@each_case("trees", suboptimal=True)
def test_where_rpart_prunes_otherwise_our_subtree_costs_less(case, r_table):
    X, y = r_table(case)
    tree, theirs = our_tree(case, X, y), case["cp_table"]
    error = (tree.predict(X) != y).sum() / (len(y) - y.value_counts().max())
    cost = error + case["cp"] * (tree.get_n_leaves() - 1)
    assert cost < theirs["rel error"][-1] + case["cp"] * theirs["nsplit"][-1] - 1e-6
    assert_allclose(tree.cp_table_["rel_error"][:-1], theirs["rel error"])


def our_forests(case, X, y, **changes):
    kind = RegressionForest if y.dtype.kind in "if" else ClassificationForest
    settings = {"min_samples_split": case["nodesize"] + 1} if "nodesize" in case else {}
    settings |= {"max_features": case.get("mtry"), **changes}
    return [kind(random_state=seed, **settings).fit(X, y) for seed in range(3)]


def distance(found, spread):
    """How many of R's standard deviations the mean of our figures lies from the mean of R's."""
    return np.abs(np.mean(found, axis=0) - spread["mean"]) / np.maximum(spread["sd"], 1e-12)


@each_case("forests")
def test_a_forest_lies_within_the_spread_of_randomforest(case, r_table):
    X, y = r_table(case)
    changes = {}
    if "nodesize" in case and y.dtype == "category":
        # R counts distinct rows here, and 63.2% of bootstrap draws are distinct.
        changes["min_samples_split"] = round((case["nodesize"] + 0.5) / 0.632)
    forests = our_forests(case, X, y, **changes)
    assert distance([f.oob_error_ for f in forests], case["oob_error"]) < 3
    rises = [f.permutation_importance(X, y)["importance"] for f in forests]
    assert distance(rises, case["permutation"]).max() < 3
    # In a classification forest R lets categories lose ties, so there we compare the numbers.
    fair = (X.dtypes.map(pd.api.types.is_numeric_dtype) | (y.dtype.kind in "if")).to_numpy()
    assert distance([f.impurity_decrease_ for f in forests], case["impurity"])[fair].max() < 3


def test_the_olives_need_two_cuts():
    olive = load_olive()
    acids = olive.drop(columns=["region", "area"])
    tree = ClassificationTree().fit(acids, olive["region"])
    assert set(tree.to_frame()["question"]) == {"eicosenoic < 0.065", "linoleic < 10.535", ""}
    assert tree.score(acids, olive["region"]) == 1


def test_the_polls_give_the_figures_of_the_chapter(recorded):
    polls, in_r = load_polls_2008(), recorded("trees")["full_polls"]
    day, margin = polls[["day"]], polls["margin"]
    tree = RegressionTree().fit(day, margin)
    assert tree.to_frame().query("depth < 3")["cut"].dropna().tolist()[:3] == [-39.5, -86.5, -117.5]
    assert tree.get_n_leaves() == 8
    assert tree.cp_table_["n_splits"].tolist() == [0, 1, 2, 4, 5, 6, 7]
    cps = [0.343198, 0.130884, 0.039085, 0.037818, 0.024140, 0.013111, 0.01]
    assert_allclose(tree.cp_table_["cp"], cps, atol=5e-7)
    full = RegressionTree(cp=0, min_samples_split=2).fit(day, margin)
    assert_allclose(full.predict(day), margin, atol=1e-15)
    assert full.get_n_leaves() == in_r["leaves"] == 128
    assert full.prune(0.01).get_n_leaves() == 15
    assert_allclose(full.prune(0.01).predict(day), in_r["pruned"], 1e-9)


def test_the_digits_give_the_figures_of_the_chapter():
    train, test, _ = load_mnist_27()
    X, new = train[["x_1", "x_2"]], test[["x_1", "x_2"]]
    tree = ClassificationTree().fit(X, train["y"])
    assert (tree.get_n_leaves(), tree.score(new, test["y"])) == (7, 0.81)
    forest = ClassificationForest(random_state=0).fit(X, train["y"])
    assert forest.score(new, test["y"]) == pytest.approx(0.822, abs=0.015)
    assert_allclose(forest.impurity_decrease_, [233, 161], atol=3)


def test_a_gap_follows_the_heavier_side_where_rpart_asks_a_surrogate(other_data, recorded):
    air = other_data("airquality").dropna(subset="Ozone")
    tree = RegressionTree(max_depth=1).fit(air[["Temp", "Wind"]], air["Ozone"])
    windy_and_calm = tree.predict(pd.DataFrame({"Temp": np.nan, "Wind": [15, 3]}))
    in_r = recorded("trees")["by_surrogate"]
    assert in_r[0] > in_r[1]
    assert_allclose(windy_and_calm, [in_r[1]] * 2)


def test_a_value_on_a_cut_goes_right_in_a_tree_and_left_in_a_forest():
    X, y = np.repeat([[0.0], [2.0]], 30, axis=0), np.repeat([0.0, 1.0], 30)
    assert RegressionTree().fit(X, y).predict([[1.0]]) == 1
    assert RegressionForest(10).fit(X, y).predict([[1.0]]) == 0


def test_a_tie_between_classes_goes_to_the_first_in_sorted_order():
    y = pd.Categorical(["yes", "no"] * 5, categories=["yes", "no"])
    assert ClassificationTree().fit(np.zeros((10, 1)), y).predict([[0]]) == "no"


def test_a_leaf_size_leaves_the_split_size_alone(toy):
    # Given only minbucket = 15, rpart would ask for 45 rows to split.
    assert RegressionTree(min_samples_leaf=15).fit(toy[["i"]], toy["step"]).get_n_leaves() == 2


def test_a_lone_root_shows_the_cp_that_was_asked_for(toy):
    table = RegressionTree(cp=0.9).fit(toy[["i"]], toy["e"]).cp_table_
    assert table.to_numpy().tolist() == [[0.9, 0, 1]]
