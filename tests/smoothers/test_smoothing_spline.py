import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.interpolate import BSpline, CubicSpline

from helpers import SmoothingSpline

SETS = "wage polls_2008 mcycle cars boston faithful carseats quakes iris".split()  # noqa: SIM905


def penalised_least_squares(x, y, weights, lam, knots, at):
    """The textbook solution on B-splines for x in [0, 1]: the fit and its posterior variance."""
    basis = BSpline(np.pad(knots, 3, "edge"), np.eye(len(knots) + 2), 3)
    middles, half = (knots[1:] + knots[:-1]) / 2, np.diff(knots) / 2
    penalty = sum(
        basis(nodes, 2).T * half @ basis(nodes, 2)
        for nodes in (middles - half / 3**0.5, middles + half / 3**0.5)
    )
    design = BSpline.design_matrix(x, basis.t, 3)
    covariance = np.linalg.inv((design.T * weights @ design).toarray() + lam * penalty)
    fit = basis(at) @ covariance @ (design.T @ (weights * y))
    return fit, np.sum(basis(at) @ covariance * basis(at), axis=1)


@pytest.mark.parametrize("name", SETS)
def test_fits_equal_r(name, recorded, any_data):
    r = recorded("smoothers")["one_predictor"][name]
    x, y = (any_data(name)[column] for column in r["columns"])
    weights = 1 + np.arange(1, len(y) + 1) % 3
    fits = {
        "df": SmoothingSpline(df=6).fit(x, y),
        "lam": SmoothingSpline(lam=1e-3).fit(x, y),
        "gcv": SmoothingSpline().fit(x, y),
        "weighted": SmoothingSpline(df=6).fit(x, y, weights),
        "weighted_gcv": SmoothingSpline().fit(x, y, weights),
    }
    if x.is_unique:
        fits["loocv"] = SmoothingSpline(criterion="loocv").fit(x, y)
    for key, model in fits.items():
        expected = r["spline"][key]
        assert_allclose(model.predict(r["at"]), expected["fit"], 0, 1e-3 * y.std(), err_msg=key)
        assert model.df_ == pytest.approx(expected["df"], abs=0.01)
    assert fits["gcv"].gcv_ == pytest.approx(r["spline"]["gcv"]["score"], rel=1e-5)


@pytest.mark.parametrize("name", SETS)
def test_with_ties_leave_one_out_scores_no_worse_than_the_choice_of_r(name, recorded, any_data):
    r = recorded("smoothers")["one_predictor"][name]
    x, y = (any_data(name)[column] for column in r["columns"])
    ours = SmoothingSpline(criterion="loocv").fit(x, y).loocv_
    assert ours <= r["spline"]["loocv"]["score"] * (1 + 1e-5)


def test_wage_figures_equal_r(wage):
    x, y = wage["age"], wage["wage"]
    fit = SmoothingSpline(df=16).fit(x, y).predict([18, 30, 45, 60, 80])
    assert_allclose(fit, [59.052, 103.121, 120.960, 121.258, 88.611], 0, 1e-3 * y.std())
    assert SmoothingSpline().fit(x, y).df_ == pytest.approx(6.5, abs=0.05)
    assert SmoothingSpline(criterion="loocv").fit(x, y).df_ == pytest.approx(6.8, abs=0.05)


@pytest.mark.parametrize("seed", range(6))
def test_fit_and_standard_error_solve_the_penalised_problem(seed):
    rng = np.random.default_rng(seed)
    x = np.r_[0, 1, rng.integers(0, 31, 20 + seed) / 30]
    y, weights, at = rng.normal(size=len(x)), rng.uniform(0.2, 5, len(x)), np.arange(1, 60, 6) / 60
    lam = 10.0 ** (seed - 5)
    model = SmoothingSpline(lam=lam).fit(x, y, weights)
    fit, variance = penalised_least_squares(x, y, weights, lam, np.union1d(x, at), at)
    assert_allclose(model.predict(at, True), [fit, model.sigma_ * np.sqrt(variance)], 1e-7, 1e-9)


def test_a_knot_at_each_of_many_points_keeps_its_digits():
    rng = np.random.default_rng(0)
    x = np.r_[0, 1, rng.random(200_000)]
    y, at = np.sin(6 * x) + rng.normal(size=len(x)), np.linspace(0, 1, 11)
    model = SmoothingSpline(df=8).fit(x, y)
    fit, _ = penalised_least_squares(x, y, np.ones(len(x)), model.lam_, np.linspace(0, 1, 150), at)
    assert model.df_ == pytest.approx(8)
    assert_allclose(model.predict(at), fit, atol=1e-5)


def test_the_leave_one_out_shortcut_equals_brute_force(toy):
    x, y = np.ceil(toy["i"] / 2), toy["y"]
    errors = [
        y[k] - SmoothingSpline(lam=0.01).fit(x.drop(k), y.drop(k)).predict([x[k]])[0]
        for k in range(40)
    ]
    assert SmoothingSpline(lam=0.01).fit(x, y).loocv_ == pytest.approx(np.mean(np.square(errors)))


def test_the_two_limits_are_the_line_and_the_spline_through_the_means(toy):
    x, y, at = np.ceil(toy["i"] / 2), toy["y"], np.linspace(1, 20, 50)
    line = np.polyval(np.polyfit(x, y, 1), at)
    through = CubicSpline(x.unique(), y.groupby(x).mean(), bc_type="natural")(at)
    for settings, expected in [
        ({"df": 2}, line),
        ({"lam": np.inf}, line),
        ({"df": 20}, through),
        ({"lam": 0}, through),
    ]:
        assert_allclose(SmoothingSpline(**settings).fit(x, y).predict(at), expected, atol=1e-8)


@pytest.mark.parametrize(("scale", "shift"), [(1, 0), (1e-3, 0), (100, 0), (1, 1.7e9)])
def test_gcv_does_not_depend_on_the_units(scale, shift, toy):
    x = scale * toy["i"] + shift
    model = SmoothingSpline().fit(x, toy["y"])
    assert model.df_ == pytest.approx(5.616, abs=1e-3)
    assert np.sum((toy["y"] - model.predict(x)) ** 2) == pytest.approx(3.8645, abs=1e-3)


@pytest.mark.parametrize("jitter", [0, 1e-13, 1e-8])
def test_ties_and_near_ties_equal_r(jitter, toy):
    x = np.ceil(toy["i"] / 2) + jitter * (toy["i"] % 2)
    fit = SmoothingSpline(df=5).fit(x, toy["y"]).predict(x)
    assert_allclose(fit[[0, 19, 39]], [0.5449, -0.1137, 0.2606], atol=1e-3)


def test_one_stray_x_does_not_turn_the_others_into_ties(toy):
    x = toy["i"].mask(toy["i"] == 40, 10**13)
    without = SmoothingSpline(df=5).fit(x[:39], toy["y"][:39]).predict(x[:39])
    assert_allclose(SmoothingSpline(df=6).fit(x, toy["y"]).predict(x[:39]), without, atol=1e-4)


def test_past_the_data_the_curve_is_a_line_and_the_band_widens(toy):
    fit, se = SmoothingSpline(df=5).fit(toy["i"], toy["y"]).predict([40, 50, 60], return_std=True)
    assert fit[2] == pytest.approx(3.4733, abs=1e-3)
    assert fit[1] == pytest.approx((fit[0] + fit[2]) / 2)
    assert se[0] < se[1] < se[2]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"df": 5, "lam": 1}, r"SmoothingSpline\(df=5\)"),
        ({"df": 1}, "df must be a number of at least 2"),
        ({"df": 41}, "'i' has 40 distinct.*at least 41"),
        ({"lam": -1}, "lam must be"),
        ({"lam": np.nan}, "lam must be"),
        ({"criterion": "aic"}, "'gcv' or 'loocv'"),
    ],
)
def test_impossible_settings_are_named(settings, message, toy):
    with pytest.raises(ValueError, match=message):
        SmoothingSpline(**settings).fit(toy["i"], toy["y"])


def test_a_second_predictor_is_refused(toy):
    with pytest.raises(ValueError, match="one column"):
        SmoothingSpline().fit(toy[["i", "e"]], toy["y"])


def test_gcv_takes_the_lowest_of_several_dips():
    x = np.linspace(0, 1, 150)
    y = np.sin(5 * x) + 0.3 * np.sin(130 * x) + np.random.default_rng(0).normal(0, 0.25, 150)
    scores = np.array([SmoothingSpline(df=df).fit(x, y).gcv_ for df in range(3, 120)])
    assert np.sum(np.diff(np.sign(np.diff(scores))) > 0) > 1
    assert SmoothingSpline().fit(x, y).gcv_ <= scores.min()
