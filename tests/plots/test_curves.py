import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from matplotlib.dates import num2date
from scipy.special import logit
from sklearn.linear_model import LinearRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import helpers
from helpers import plots, poly  # noqa: F401 (the formulas use poly)


def band_at(ax, x):
    corners = ax.collections[-1].get_paths()[0].vertices
    return np.unique(corners[corners[:, 0] == x, 1])


def test_the_curve_and_band_of_a_formula_are_those_of_r(wage):
    ax = plots.fit(smf.ols("wage ~ poly(age, degree=4)", wage).fit(), wage["age"], wage["wage"])
    assert ax.lines[0].get_ydata()[[0, -1]] == pytest.approx([51.93145, 81.57105])
    assert band_at(ax, 80) == pytest.approx(81.57105 + 13.62964 * np.r_[-1.96, 1.96], abs=0.02)
    assert (ax.get_xlabel(), ax.get_ylabel()) == ("age", "wage")
    assert len(ax.collections[0].get_offsets()) == 3000


@pytest.mark.parametrize(
    "model",
    [
        helpers.SmoothingSpline(df=5),
        helpers.Loess(),
        helpers.GAMRegressor(),
        make_pipeline(StandardScaler(), helpers.Loess()),
    ],
)
@pytest.mark.parametrize("as_given", [lambda X: X, lambda X: X.to_numpy()])
def test_a_smoothers_band_is_its_fit_plus_or_minus_196_errors(toy, model, as_given):
    X = as_given(toy[["i"]])
    ax = plots.fit(model.fit(X, toy["y"]), X)
    centre, se = model.predict(X[-1:], return_std=True)
    assert band_at(ax, 40) == pytest.approx(centre + se * [-1.96, 1.96], abs=1e-4)


def test_a_classifiers_band_is_symmetric_on_the_logit_scale(wage):
    rich = (wage["wage"] > 150).map({True: "yes", False: "no"}).rename("rich")
    ax = plots.fit(helpers.GAMClassifier("s(age, 4)").fit(wage["age"], rich), wage["age"], rich)
    assert logit(band_at(ax, 80)).mean() == pytest.approx(logit(ax.lines[0].get_ydata()[-1]))
    assert ax.get_ylabel() == "P(rich = yes)"


@pytest.mark.parametrize(
    "model", [helpers.RegressionTree(), helpers.RegressionForest(5, random_state=0)]
)
def test_trees_and_forests_step_exactly_at_their_cuts(model):
    polls = helpers.load_polls_2008()
    model.fit(polls["day"], polls["margin"])
    x, y = plots.fit(model, polls["day"]).lines[0].get_data()
    assert ((np.diff(x) == 0) | (np.diff(y) == 0)).all()
    assert y[0::2] == pytest.approx(model.predict(x[0::2, None] + 1e-9))
    assert y[1::2] == pytest.approx(model.predict(x[1::2, None] - 1e-9))


def test_the_steps_of_a_pipeline_are_upright(toy):
    model = make_pipeline(helpers.StepBasis(3), LinearRegression()).fit(toy["i"], toy["y"])
    x, y = plots.fit(model, toy["i"]).lines[0].get_data()
    assert x[1:][abs(np.diff(y)) > 1e-9] == pytest.approx([14, 27], abs=0.01)


@pytest.mark.parametrize("model", [helpers.Loess(), helpers.RegressionTree()])
@pytest.mark.parametrize("zone", [None, "UTC"])
def test_dates_stay_dates_and_names_stay_text(toy, model, zone):
    when = pd.Series(pd.date_range("2024-03-01", periods=40, tz=zone), name=r"<b>$\oops$")
    ax = plots.fit(model.fit(when, toy["y"]), when, toy["y"])
    ax.figure.draw_without_rendering()  # as mathematics, the name would raise
    assert num2date(ax.lines[0].get_xydata()[0, 0]).date().isoformat() == "2024-03-01"
    assert "Apr" in [label.get_text() for label in ax.get_xticklabels()]


def test_a_fit_of_two_columns_or_of_categories_is_refused(wage):
    model = helpers.RegressionTree().fit(wage[["age", "race"]], wage["wage"])
    with pytest.raises(ValueError, match="1 column"):
        plots.fit(model, wage[["age", "race"]])
    with pytest.raises(ValueError, match="'race' must hold numbers"):
        plots.fit(model, wage["race"])


def test_a_basis_shows_its_functions_and_only_real_knots(wage):
    age = wage["age"]
    lines = plots.basis(helpers.BSplineBasis(knots=[25, 40]).fit(age), age).lines
    assert [line.get_xdata()[0] for line in lines[5:]] == [18, 25, 40, 80]
    assert sum(line.get_ydata()[-1] for line in lines[:5]) == pytest.approx(1)
    assert len(plots.basis(helpers.PolynomialBasis(3).fit(age), age).lines) == 3


def test_partial_effects_share_a_scale_and_name_the_levels(wage):
    gam = helpers.GAMRegressor("age + jobclass").fit(wage, wage["wage"])
    slopes = smf.ols("wage ~ jobclass + age", wage).fit().params.to_numpy()
    age, job = plots.partial_effects(gam, residuals=True)
    x, y = age.lines[-1].get_data()
    assert y == pytest.approx(slopes[2] * (x - wage["age"].mean()))
    assert np.diff(job.containers[0][0].get_ydata().astype(float)) == pytest.approx(slopes[1])
    assert [t.get_text() for t in job.get_xticklabels()] == ["1. Industrial", "2. Information"]
    assert age.get_ylim() == job.get_ylim()
    assert len(job.collections[0].get_offsets()) == 3000


@pytest.mark.parametrize("projection", [None, "3d"])
def test_a_term_of_two_columns_is_drawn_over_both(wage, projection):
    gam = helpers.GAMRegressor("lo(year, age)").fit(wage, wage["wage"])
    ax = plt.figure().add_subplot(projection=projection)
    plots.partial_effect(gam, ("year", "age"), ax=ax)
    assert (ax.get_xlabel(), ax.get_ylabel()) == ("year", "age")
    assert "x 2003 to 2009" in plots.summarize(ax.figure)
    assert "y 18 to 80" in plots.summarize(ax.figure)


def test_residuals_are_the_outcome_less_the_fit(toy):
    line = np.polyval(np.polyfit(toy["i"], toy["y"], 1), toy["i"])
    gam = helpers.GAMRegressor("i").fit(toy, toy["y"])
    for ax in plots.residuals(gam), plots.residuals(gam, toy, toy["y"]):
        assert ax.collections[0].get_offsets().data == pytest.approx(np.c_[line, toy["y"] - line])
    with pytest.raises(ValueError, match="X and y"):
        plots.residuals(helpers.Loess().fit(toy["i"], toy["y"]), toy["i"])
