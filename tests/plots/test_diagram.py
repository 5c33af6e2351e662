from itertools import combinations

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest

import helpers
from helpers import plots


def assert_tidy(ax):
    ax.figure.draw_without_rendering()
    boxes = [text.get_bbox_patch().get_window_extent() for text in ax.texts]
    assert not any(a.overlaps(b) for a, b in combinations(boxes, 2))
    assert all(ax.bbox.contains(*corner) for box in boxes for corner in box.corners())


def wordy_tree(seed):
    rng = np.random.default_rng(seed)
    levels = [f"Western Municipal Ward {name}" for name in "ABCDEFGH"]
    X = pd.DataFrame(
        {
            "median household income after housing costs": rng.normal(3e4, 1e4, 400),
            "WWWW_MMMM_WWWW_MMMM_WWWW_MMMM": rng.random(400),
            "district of residence": rng.choice(levels, 400),
        }
    )
    y = rng.normal(size=400) + rng.normal(size=8)[pd.factorize(X.iloc[:, 2])[0]]
    tree = helpers.RegressionTree(cp=0).fit(X, y)
    return tree.prune(tree.cp_table_.query("n_splits >= 14")["cp"].iloc[0] * 1.0001)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("size", [None, (7, 4), (3, 5)])
def test_no_boxes_overlap_at_15_leaves_with_long_names_and_subsets(seed, size):
    tree = wordy_tree(seed)
    ax = plots.tree(tree, ax=size and plt.subplots(figsize=size)[1])
    assert sum("n = " in text.get_text() for text in ax.texts) == tree.get_n_leaves() >= 15
    assert_tidy(ax)


def test_the_olive_tree_reads_as_its_rule_with_yes_on_the_left():
    olive = helpers.load_olive()
    tree = helpers.ClassificationTree().fit(olive[["eicosenoic", "linoleic"]], olive["region"])
    x = {" ".join(t.get_text().split()): t.get_position()[0] for t in plots.tree(tree).texts[::-1]}
    assert x["Northern Italy (100%) n = 151"] < x["linoleic < 10.535"] < x["Sardinia (100%) n = 98"]
    assert x["yes"] < x["eicosenoic < 0.065"] < x["no"] == x["Southern Italy (100%) n = 323"]


def test_a_huge_tree_is_folded_without_losing_rows():
    rng = np.random.default_rng(0)
    tree = helpers.RegressionTree(cp=0).fit(rng.random((5000, 2)), rng.random(5000))
    ax = plots.tree(tree)
    ends = [text.get_text().split("\n") for text in ax.texts if "n = " in text.get_text()]
    assert 16 < len(ends) <= 32 and any(end[-1] == "…" for end in ends)
    assert sum(int(end[1][4:].replace(",", "")) for end in ends) == 5000
    assert_tidy(ax)


def test_a_single_leaf_and_odd_labels_are_shown_as_typed(toy):
    labels = np.where(toy["i"] > 10, r"<b>$\x$", "no")
    ax = plots.tree(helpers.ClassificationTree().fit(0 * toy["i"], labels))
    assert [t.get_text().replace(r"\$", "$") for t in ax.texts] == ["<b>$\\x$ (75%)\nn = 40"]
    assert_tidy(ax)
