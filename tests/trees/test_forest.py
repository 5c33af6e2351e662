"""A forest's figures, worked out again from its trees and their samples."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from helpers import ClassificationForest, RegressionForest

both_kinds = pytest.mark.parametrize("kind", [RegressionForest, ClassificationForest])


def test_a_regression_forest_is_the_mean_of_its_trees(mixed):
    X, y = mixed(0)
    forest = RegressionForest(30, random_state=0).fit(X, y)
    assert_allclose(forest.predict(X), forest.predict_trees(X).mean(axis=0))


def test_probabilities_are_shares_of_the_votes(mixed):
    X, y = mixed(0, 3)
    forest = ClassificationForest(30, min_samples_split=20, random_state=0).fit(X, y)
    shares = (forest.predict_trees(X)[:, :, None] == range(3)).mean(axis=0)
    assert_allclose(forest.predict_proba(X), shares)
    assert_array_equal(forest.predict(X), shares.argmax(axis=1))


@both_kinds
@pytest.mark.parametrize("weights", [None, np.arange(200) % 4], ids=["plain", "weighted"])
def test_the_out_of_bag_curve_uses_only_trees_that_did_not_draw_a_row(kind, weights, mixed):
    X, y = mixed(1, 3)
    forest = kind(20, random_state=0).fit(X, y, weights)
    values, unseen = forest.predict_trees(X), forest.inbag_counts_ == 0
    voters = unseen.cumsum(axis=0)
    if kind is RegressionForest:
        losses = ((values * unseen).cumsum(axis=0) / np.maximum(voters, 1) - y) ** 2
    else:
        votes = (values[:, :, None] == range(3)) & unseen[:, :, None]
        losses = votes.cumsum(axis=0).argmax(axis=2) != y
    curve = np.average(losses, 1, (voters > 0) * (1 if weights is None else weights))
    assert_allclose(forest.oob_curve_, curve)
    assert forest.oob_error_ == pytest.approx(curve[-1])


def test_rows_are_drawn_in_proportion_to_their_weights(mixed):
    weights = np.arange(200) % 4
    counts = RegressionForest(200, random_state=0).fit(*mixed(0), weights).inbag_counts_
    assert set(counts.sum(axis=1)) == {150}
    assert_allclose([counts[:, weights == w].mean() for w in range(4)], [0, 0.5, 1, 1.5], 0.04)


def test_a_deep_tree_reproduces_the_rows_that_it_drew(mixed):
    X, y = mixed(0)
    forest = RegressionForest(50, 5, min_samples_split=2, random_state=0).fit(X, y)
    drawn = forest.inbag_counts_ > 0
    assert_array_equal(np.isclose(forest.predict_trees(X), y, 1e-12), drawn)
    assert drawn.mean() == pytest.approx(1 - (1 - 1 / 200) ** 200, abs=0.01)


def test_columns_are_drawn_afresh_at_every_split():
    X = np.random.default_rng(0).random((200, 4))
    one_tree = RegressionForest(1, max_features=1, random_state=0).fit(X, X[:, 0])
    assert one_tree.impurity_decrease_.all()


def test_copies_of_a_column_share_its_importance(toy):
    forest = RegressionForest(max_features=2, random_state=0).fit(
        toy[["i"]].assign(j=toy["i"]), toy["y"]
    )
    assert_allclose(forest.feature_importances_, 0.5, atol=0.05)


@both_kinds
def test_the_node_size_is_counted_in_draws(kind, toy):
    X, y = toy[["i"]], toy["step"]
    assert len(kind(1, min_samples_split=40, random_state=0).fit(X, y).cuts("i")) == 1
    assert len(kind(1, min_samples_split=41, random_state=0).fit(X, y).cuts("i")) == 0


@pytest.mark.parametrize(
    ("kind", "wanted", "tried"),
    [(RegressionForest, None, 10), (ClassificationForest, None, 5)]
    + [
        (RegressionForest, *pair)
        for pair in [("sqrt", 5), ("log2", 4), (0.5, 15), (1.0, 30), (1, 1)]
    ],
)
def test_max_features_is_read_as_in_r_and_scikit_learn(kind, wanted, tried):
    assert kind(1, wanted).fit(np.eye(30), np.arange(30) % 2).max_features_ == tried


@both_kinds
def test_a_seed_gives_the_same_forest_on_any_number_of_threads(kind, mixed):
    X, y = mixed(0, 3)

    def figures(n_jobs, seed):
        forest = kind(40, random_state=seed, n_jobs=n_jobs).fit(X, y)
        rises = forest.permutation_importance(X, y).to_numpy().ravel()
        return np.r_[
            forest.predict(X), forest.oob_curve_, forest.impurity_decrease_, rises
        ].tolist()

    assert figures(1, 0) == figures(2, 0) == figures(7, 0) == figures(None, 0) != figures(1, 1)


@both_kinds
def test_a_smaller_forest_is_the_start_of_a_larger_one(kind, mixed):
    X, y = mixed(0, 3)
    small, large = (kind(n, random_state=0).fit(X, y) for n in (7, 40))
    assert_array_equal(small.predict_trees(X), large.predict_trees(X)[:7])


def test_shuffling_the_only_useful_column_costs_twice_the_variance():
    X = pd.DataFrame(np.random.default_rng(0).random((500, 2)), columns=["useful", "noise"])
    X["constant"], y = 1, X["useful"]
    table = RegressionForest(100, 3, random_state=0).fit(X, y).permutation_importance(X, y)
    assert_allclose(table["importance"], [2 * y.var(), 0, 0], 0.03, 1e-4)
    assert 0 < table["se"]["useful"] < 0.002


@both_kinds
def test_permutation_importance_takes_only_the_training_rows(kind, mixed):
    X, y = mixed(0, 3)
    forest = kind(5, random_state=0).fit(X, y, np.arange(200) % 4)
    assert list(forest.permutation_importance(X[X.columns[::-1]], y).index) == list(X)
    for rows, outcome in [(X[::-1], y[::-1]), (X[:50], y[:50]), (X, y[::-1])]:
        with pytest.raises(ValueError, match="the X and y that the forest was fitted on"):
            forest.permutation_importance(rows, outcome)


def test_a_factor_and_its_numeric_copy_are_equally_important(mixed):
    X, y = mixed(0, 2, gaps=0)
    X = X[["smooth"]].assign(number=X["few"] % 2, factor=(X["few"] % 2).astype("category"))
    _, number, factor = ClassificationForest(2000, 2, random_state=0).fit(X, y).impurity_decrease_
    assert factor == pytest.approx(number, rel=0.1)
