"""The fast search against one that tries every split and measures it from the definition."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from helpers import ClassificationForest, ClassificationTree, RegressionForest, RegressionTree


def impurity(y, weights, criterion):
    if criterion == "rss":
        return weights @ (y - np.average(y, weights=weights)) ** 2
    shares = np.bincount(y, weights) / weights.sum()
    shares = shares[shares > 0]
    return weights.sum() * (
        1 - shares @ shares if criterion == "gini" else -shares @ np.log(shares)
    )


def gain(left, y, weights, criterion):
    sides = sum(impurity(y[side], weights[side], criterion) for side in (left, ~left))
    return impurity(y, weights, criterion) - sides


def all_splits(column):
    is_category = column.dtype == "category"
    x = column.cat.codes.to_numpy() if is_category else column.to_numpy()
    gaps = column.isna().to_numpy()
    if is_category and not column.cat.ordered:
        levels = np.unique(x)[1:]
        subsets = (s for size in range(len(levels)) for s in combinations(levels, size + 1))
        return [np.isin(x, subset) for subset in subsets]
    cuts = [(x <= value) & ~gaps for value in np.unique(x[~gaps])]
    return cuts + [left | gaps for left in cuts if gaps.any()]


def best_gain(X, y, weights, criterion, min_leaf=1):
    splits = [left for name in X for left in all_splits(X[name])]
    allowed = [left for left in splits if min(left.sum(), (~left).sum()) >= min_leaf]
    return max((gain(left, y, weights, criterion) for left in allowed), default=0)


def tree_for(criterion, **settings):
    settings = {"cp": 0, "min_samples_split": 2} | settings
    if criterion == "rss":
        return RegressionTree(**settings)
    return ClassificationTree(criterion=criterion, **settings)


OUTCOMES = [("rss", 0), ("gini", 2), ("entropy", 2), ("gini", 3), ("entropy", 4), ("gini", 12)]


@pytest.mark.parametrize("weighting", ["none", "whole", "fractional"])
@pytest.mark.parametrize("gaps", [0, 0.15])
@pytest.mark.parametrize(("criterion", "n_classes"), OUTCOMES)
def test_every_split_is_the_best_of_all(criterion, n_classes, gaps, weighting, mixed):
    X, y = mixed(n_classes, n_classes, n=90, gaps=gaps)
    drawn = np.random.default_rng(1).uniform(0.1, 3, 90)
    weights = {"none": np.ones(90), "whole": np.ceil(drawn), "fractional": drawn}[weighting]
    tree = tree_for(criterion, max_depth=4).fit(X, y, weights)
    nodes, leaves, gains = tree.to_frame(), tree.apply(X), dict.fromkeys(X, 0.0)
    waiting = [(0, np.arange(90))]
    while waiting:
        at, rows = waiting.pop()
        assert nodes["n"][at] == len(rows)
        if (right := nodes["right"][at]) >= 0:
            left, here = leaves[rows] < right, (y[rows], weights[rows], criterion)
            assert gain(left, *here) == pytest.approx(best_gain(X.iloc[rows], *here))
            gains[nodes["column"][at]] += gain(left, *here)
            waiting += [(at + 1, rows[left]), (right, rows[~left])]
    assert len(nodes) > 5
    assert_allclose(tree.impurity_decrease_, list(gains.values()))


@pytest.mark.parametrize("name", ["smooth", "tied", "few", "grade"])
@pytest.mark.parametrize("min_leaf", [1, 45, 80, 101])
def test_the_best_cut_respects_the_leaf_size(name, min_leaf, mixed):
    X, y = mixed(0)
    tree = tree_for("rss", max_depth=1, min_samples_leaf=min_leaf).fit(X[[name]], y)
    best = best_gain(X[[name]], y, np.ones(200), "rss", min_leaf)
    assert tree.impurity_decrease_ == pytest.approx([best])


@pytest.mark.parametrize(("criterion", "n_classes"), [("rss", 0), ("gini", 2), ("gini", 5)])
@pytest.mark.parametrize("seed", range(3))
def test_a_forest_splits_its_bootstrap_sample_at_its_best(criterion, n_classes, seed, mixed):
    X, y = mixed(seed, n_classes)
    kind = ClassificationForest if n_classes else RegressionForest
    stump = kind(1, max_features=5, min_samples_split=200, random_state=seed).fit(X, y)
    rows = np.repeat(range(200), stump.inbag_counts_[0])
    best = best_gain(X.iloc[rows], y[rows], np.ones(200), criterion)
    assert stump.impurity_decrease_.sum() == pytest.approx(best)


@pytest.mark.parametrize("n", [40, 200, 700])
def test_a_wide_forest_that_sorts_at_each_node_finds_the_same_cuts(n):
    rng = np.random.default_rng(n)
    x, y = np.where(rng.random(n) < 0.1, np.nan, rng.normal(size=n)), rng.normal(size=n)
    copies = np.tile(x[:, None], 12)
    sorting, presorted = (RegressionForest(4, k, random_state=0).fit(copies, y) for k in (1, 12))
    assert_allclose(sorting.predict_trees(copies), presorted.predict_trees(copies))


@pytest.mark.parametrize("seed", range(3))
def test_beyond_ten_levels_a_forest_comes_close_to_the_best_subset(seed):
    rng = np.random.default_rng(seed)
    codes = rng.integers(0, 12, 600)
    y = np.array([rng.choice(4, p=p) for p in rng.dirichlet(np.ones(4), 12)[codes]])
    X = pd.DataFrame({"level": pd.Categorical(codes)})
    stump = ClassificationForest(1, min_samples_split=600, random_state=0).fit(X, y)
    rows = np.repeat(range(600), stump.inbag_counts_[0])
    best = best_gain(X.iloc[rows], y[rows], np.ones(600), "gini")
    assert 0.97 * best < stump.impurity_decrease_[0] < best + 1e-9
    exact = tree_for("gini", max_depth=1).fit(X.iloc[rows], y[rows])
    assert exact.impurity_decrease_ == pytest.approx([best])


@pytest.mark.parametrize("gaps_like", [0, 1])
@pytest.mark.parametrize("values", [4, 100])
def test_missing_values_learn_their_side(gaps_like, values):
    x = np.r_[np.arange(100) * values // 100, np.full(10, np.nan)]
    y = np.where(np.isnan(x), gaps_like, x >= values / 4)
    tree = RegressionTree().fit(x[:, None], y)
    assert tree.get_n_leaves() == 2
    assert_allclose(tree.predict(x[:, None]), y)


def test_being_missing_can_be_the_split(toy):
    tree = RegressionTree().fit(toy[["e"]].mask(toy["step"] == 1, axis=0), toy["step"])
    assert tree.to_frame()["condition"].tolist()[1:] == ["e is not missing", "e is missing"]


@pytest.mark.parametrize(("weight", "expected"), [(1, 0), (5, 1)])
def test_a_level_that_a_node_has_not_seen_follows_the_heavier_side(weight, expected):
    sizes = [30, 10, 20, 20]
    X = pd.DataFrame({"x": np.repeat([0, 0, 1, 1], sizes), "g": np.repeat(list("abac"), sizes)})
    y, weights = np.repeat([0, 1, 9, 9], sizes), np.repeat([1, weight, 1, 1], sizes)
    tree = RegressionTree(cp=0).fit(X, y, weights)
    assert tree.predict(pd.DataFrame({"x": [0], "g": ["c"]})) == expected


@pytest.mark.parametrize(("criterion", "n_classes"), OUTCOMES)
@pytest.mark.parametrize("filler", [0.0, -9.0, np.nan])
def test_sparse_columns_give_the_tree_that_the_general_search_gives(
    criterion, n_classes, filler, mixed
):
    X, y = mixed(0, n_classes, n=600)
    rare = np.random.default_rng(0).random((600, 3)) < 0.1
    X = X[["smooth", "tied", "few"]].where(rare, filler)
    # One row of another weight turns the short cut off; two copies of it mean the same.
    rows, weights = np.r_[0, :600], np.r_[2, np.ones(599)]
    sparse, general = (
        tree_for(criterion).fit(X.iloc[rows], y[rows]),
        tree_for(criterion).fit(X, y, weights),
    )
    same = ["question", "prediction", "risk"]
    pd.testing.assert_frame_equal(sparse.to_frame()[same], general.to_frame()[same])
    assert sparse.get_n_leaves() > 10
