import numpy as np
import pytest

import helpers
from helpers import plots


def test_the_tuning_curve_shows_scores_errors_and_the_choice(toy):
    grid = {"cp": [0.5, 0, 0.05]}
    search = helpers.tune(helpers.RegressionTree(), toy["i"], toy["y"], grid, random_state=0)
    ax = plots.tuning_curve(search)
    results = search.results_.sort_values("cp")
    curve, _, (whiskers,) = ax.containers[0]
    assert curve.get_xydata() == pytest.approx(results[["cp", "score"]].to_numpy())
    assert np.ptp(whiskers.get_segments(), axis=1)[:, 1] == pytest.approx(2 * results["se"].values)
    assert ax.lines[-1].get_xdata() == [search.best_params_["cp"]]


def test_a_second_parameter_makes_separate_curves(toy):
    grid = {"criterion": ["gini", "entropy"], "max_depth": [1, 2]}
    search = helpers.tune(helpers.ClassificationTree(), toy["i"], toy["step"], grid, cv=2)
    legend = [text.get_text() for text in plots.tuning_curve(search).get_legend().texts]
    assert sorted(legend) == ["1 SE from the best", "chosen", "max_depth = 1", "max_depth = 2"]


def test_the_out_of_bag_curve_ends_at_the_forests_error(toy):
    forest = helpers.RegressionForest(30, random_state=0).fit(toy["i"], toy["y"])
    assert plots.oob_curve(forest).lines[0].get_xydata()[-1] == pytest.approx(
        [30, forest.oob_error_]
    )


@pytest.mark.parametrize("shuffled", [False, True])
def test_the_predictor_that_matters_has_the_top_and_longest_bar(toy, shuffled):
    X = toy[["i", "e"]]
    forest = helpers.ClassificationForest(50, random_state=0).fit(X, toy["step"])
    ax = plots.importance(forest, *[X, toy["step"]] * shuffled)
    assert [label.get_text() for label in ax.get_yticklabels()] == ["e", "i"]
    assert ax.patches[1].get_width() > ax.patches[0].get_width()


@pytest.mark.parametrize(
    "plot",
    [plots.tree, plots.oob_curve, plots.importance, plots.tuning_curve, plots.partial_effects],
)
def test_a_model_of_the_wrong_kind_or_not_yet_fitted_is_refused(toy, plot):
    for model in helpers.Loess().fit(toy["i"], toy["y"]), helpers.RegressionTree():
        with pytest.raises(ValueError, match="needs a fitted"):
            plot(model)
