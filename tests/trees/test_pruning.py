"""Pruning against a list of all the subtrees."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from helpers import ClassificationTree, RegressionTree


def subtrees(nodes, at=0):
    """The risk and the number of splits of every subtree."""
    found = [(nodes["risk"][at], 0)]
    if nodes["right"][at] >= 0:
        left, right = subtrees(nodes, at + 1), subtrees(nodes, nodes["right"][at])
        found += [(a + b, m + n + 1) for a, m in left for b, n in right]
    return found


@pytest.mark.parametrize("n_classes", [0, 2, 4])
@pytest.mark.parametrize("seed", range(6))
def test_the_pruned_tree_is_the_smallest_of_the_cheapest_subtrees(seed, n_classes, mixed):
    X, y = mixed(seed, n_classes)
    y = np.random.default_rng(seed).permutation(y) if seed % 2 else y  # noise prunes unevenly
    kind = ClassificationTree if n_classes else RegressionTree
    full = kind(cp=0, min_samples_split=4, max_depth=4).fit(X, y)
    risks, sizes = np.transpose(subtrees(full.to_frame()))
    steps = full.cp_table_["cp"]
    for cp in [*steps, *steps * 0.999, 0.01, 1]:
        costs = risks / risks[0] + cp * sizes
        tree = full.prune(cp)
        predicted = tree.predict(X)
        risk = np.sum(predicted != y if n_classes else (predicted - y) ** 2)
        assert tree.get_n_leaves() - 1 == sizes[costs < costs.min() + 1e-12].min()
        assert risk / risks[0] + cp * (tree.get_n_leaves() - 1) == pytest.approx(costs.min())
        assert tree.cp_table_["rel_error"].iloc[-1] == pytest.approx(risk / risks[0])


@pytest.mark.parametrize("kind", [RegressionTree, ClassificationTree])
@pytest.mark.parametrize("seed", range(3))
def test_pruning_gives_the_tree_that_a_refit_gives(kind, seed, mixed):
    X, y = mixed(seed, 3)
    full = kind(cp=0, min_samples_split=5).fit(X, y)
    before = full.to_text()
    for cp in full.cp_table_["cp"][::3]:
        pruned, refit = full.prune(cp), kind(cp=cp, min_samples_split=5).fit(X, y)
        assert (pruned.to_text(), pruned.get_params()) == (refit.to_text(), refit.get_params())
        assert_allclose(pruned.cp_table_, refit.cp_table_, atol=1e-12)
        assert_allclose(pruned.feature_importances_, refit.feature_importances_)
    assert full.to_text() == before


def test_a_poor_split_is_kept_for_the_good_ones_below_it():
    X = pd.DataFrame([(0, 0), (0, 1), (1, 0), (1, 1)] * 20 + [(0, 0)], columns=["a", "b"])
    tree = RegressionTree(cp=0.3).fit(X, X["a"] ^ X["b"])
    assert_allclose(tree.cp_table_, [[1 / 3, 0, 1], [0.3, 3, 0]], atol=1e-12)


def test_a_split_that_mends_no_error_is_pruned(toy):
    tree = ClassificationTree().fit(toy[["i"]], (toy["i"] > 20) & (toy["i"] % 3 == 0))
    assert tree.get_n_leaves() == 1
    assert_allclose(tree.predict_proba([[1], [40]]), [[0.825, 0.175]] * 2)


def test_pruning_cannot_grow_a_tree_back(toy):
    with pytest.raises(ValueError, match="cut at cp=0.01. Refit"):
        RegressionTree().fit(toy[["i"]], toy["y"]).prune(0.001)
