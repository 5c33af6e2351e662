import numpy as np
import pandas as pd
import pytest
from matplotlib.dates import num2date
from sklearn.linear_model import LogisticRegression

import helpers
from helpers import plots


@pytest.fixture
def olives():
    olive = helpers.load_olive()
    return olive[["eicosenoic", "linoleic"]], olive["region"]


def test_each_rectangle_of_the_olive_partition_holds_one_region(olives):
    X, y = olives
    ax = plots.partition(helpers.ClassificationTree().fit(X.iloc[:, ::-1], y), X, y)
    inside = [y[path.contains_points(X)] for path in ax.collections[0].get_paths()]
    assert sorted((len(oils), oils.nunique()) for oils in inside) == [(98, 1), (151, 1), (323, 1)]


def test_a_partition_that_would_hide_a_split_is_refused(olives):
    X, y = olives
    with pytest.raises(ValueError, match="also splits on 'linoleic'"):
        plots.partition(
            helpers.ClassificationTree().fit(X, y), X.set_axis([X.columns[0], 1], axis=1)
        )


def test_the_boundary_of_a_logistic_regression_is_its_line():
    train = helpers.load_mnist_27().train
    X = train[["x_1", "x_2"]]
    model = LogisticRegression().fit(X, train["y"])
    boundary = plots.probability_map(model, X).collections[0].get_paths()[0].vertices
    assert boundary @ model.coef_[0] + model.intercept_ == pytest.approx(0, abs=1e-4)


def test_known_probabilities_land_in_place_whatever_the_row_order():
    grid = pd.DataFrame({"a": [1, 0, 1, 0], "b": [5, 5, 7, 7]})
    image = plots.probability_map([0.2, 0.1, 0.4, 0.3], grid).images[0]
    assert image.get_array().tolist() == [[0.1, 0.2], [0.3, 0.4]]
    assert list(image.get_extent()) == [-0.5, 1.5, 4, 8]


def test_three_classes_get_three_colours_and_a_legend_as_typed(olives):
    X, y = olives
    y = y.cat.rename_categories(["<b>", "_north", "south"])
    ax = plots.probability_map(helpers.ClassificationTree().fit(X, y), X, y)
    assert len(np.unique(ax.images[0].get_array().data.reshape(-1, 3), axis=0)) == 3
    assert [text.get_text() for text in ax.get_legend().texts] == ["<b>", "_north", "south"]


@pytest.mark.parametrize("plot", [plots.partition, plots.probability_map])
def test_a_map_shows_dates_as_dates(toy, plot):
    X = toy[["e"]].assign(when=pd.date_range("2024-03-01", periods=40))
    ax = plot(helpers.ClassificationTree().fit(X, toy["step"]), X, toy["step"])
    ax.figure.draw_without_rendering()
    assert [num2date(limit).month for limit in ax.get_ylim()] == [2, 4]
    assert "Apr" in [label.get_text() for label in ax.get_yticklabels()]


def test_a_partition_can_stop_at_a_depth(olives):
    X, y = olives
    ax = plots.partition(helpers.ClassificationTree().fit(X, y), X, max_depth=1)
    sizes = [path.contains_points(X).sum() for path in ax.collections[0].get_paths()]
    assert sizes == [98 + 151, 323]
