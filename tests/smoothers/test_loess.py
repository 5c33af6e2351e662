import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from helpers import ExtrapolationWarning, Loess

SETS = "wage polls_2008 mcycle cars boston faithful carseats quakes iris".split()  # noqa: SIM905
MODELS = {
    "default": Loess(),
    "linear": Loess(span=0.4, degree=1),
    "constant": Loess(span=0.5, degree=0),
    "wide": Loess(span=2),
    "robust": Loess(robust=True),
}
SHAPES = {
    "uniform": lambda rng, n: rng.random(n),
    "skewed": lambda rng, n: rng.lognormal(0, 2, n),
    "clusters": lambda rng, n: rng.integers(0, 3, n) + rng.normal(0, 1e-3, n),
    "ties": lambda rng, n: rng.integers(0, 200, n) / 10,
    "outlier": lambda rng, n: np.r_[rng.random(n - 1), 50],
}


def smoother_row(x, weights, target, span, degree):
    """What each y contributes to the fit at `target`, straight from the definition."""
    u = (x - target) / np.sort(abs(x - target))[int(len(x) * span) - 1]
    root = np.sqrt(weights * np.clip(1 - abs(u) ** 3, 0, None) ** 3)
    design = np.vander(u, degree + 1, increasing=True) * root[:, None]
    lengths = np.linalg.norm(design, axis=0)
    return np.linalg.pinv(design / lengths)[0] / lengths[0] * root


def assert_equals_r(X, y, at, expected):
    for key, model in MODELS.items():
        fit, se = model.fit(X, y).predict(at, return_std=True)
        assert_allclose(fit, expected[key]["fit"], 1e-8, err_msg=key)
        # On many rows, R approximates the residual degrees of freedom.
        assert_allclose(se, expected[key]["se"], 1e-4 if len(y) > 1000 else 1e-7, err_msg=key)
        assert model.df_ == pytest.approx(expected[key]["df"])
    weighted = Loess().fit(X, y, 1 + np.arange(1, len(y) + 1) % 3)
    assert_allclose(weighted.predict(at), expected["weighted"]["fit"], 1e-8)


@pytest.mark.filterwarnings("ignore::helpers.ExtrapolationWarning")
@pytest.mark.parametrize("name", SETS)
def test_one_predictor_equals_r(name, recorded, any_data):
    r = recorded("smoothers")["one_predictor"][name]
    x, y = (any_data(name)[column] for column in r["columns"])
    assert_equals_r(x, y, np.c_[r["at"]], r["loess"])


@pytest.mark.parametrize("name", ["boston", "quakes", "carseats", "iris"])
def test_several_predictors_equal_r(name, recorded, any_data):
    r, table = recorded("smoothers")["several"][name], any_data(name)
    X = table[r["columns"][:-1]]
    assert_equals_r(X, table[r["columns"][-1]], X[:6], r["loess"])


def test_the_wage_curve_equals_r(wage):
    fit = Loess(span=0.5).fit(wage["age"], wage["wage"]).predict(np.c_[[18, 30, 45, 60, 80]])
    assert_allclose(fit, [56.59171, 102.32775, 120.01260, 118.04124, 79.06201], 0, 6e-6)


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize(("span", "degree"), [(0.125, 2), (0.5, 1), (0.75, 2)])
def test_running_sums_equal_a_fresh_fit_in_every_window(shape, span, degree):
    rng = np.random.default_rng(1)
    x, weights = SHAPES[shape](rng, 400), rng.uniform(0.5, 2, 400)
    y = np.sin(x) + rng.normal(size=400)
    smoother = np.array([smoother_row(x, weights, t, span, degree) for t in x])
    leftover = np.sqrt(weights)[:, None] * (np.eye(400) - smoother) / np.sqrt(weights)
    variance = weights @ (y - smoother @ y) ** 2 / np.sum(leftover**2)
    fit, se = Loess(span, degree).fit(x[:, None], y, weights).predict(x[:, None], True)
    assert_allclose(fit, smoother @ y, atol=1e-7)
    assert_allclose(se, np.sqrt(variance * (smoother**2 @ (1 / weights))), 1e-6)


@pytest.mark.parametrize("span", [0.75, 0.2])
@pytest.mark.parametrize("unit", [1, 0.1])
def test_heavy_ties_give_the_group_means(span, unit, toy):
    x = toy[["i"]] % 4
    model = Loess(span=span).fit(x * unit, x["i"] + toy["e"])
    assert_allclose(model.predict(unit * np.c_[[0, 1, 2, 3]]), [0.05, 1.04, 1.97, 3.01])
    assert model.predict([[1.5 * unit]]) == pytest.approx((1.04 + 1.97) / 2)


def test_past_the_data_it_extrapolates_with_a_warning(toy):
    model = Loess().fit(toy["i"], toy["y"])
    with pytest.warns(ExtrapolationWarning, match="'i'"):
        assert model.predict(pd.DataFrame({"i": [45]})) == pytest.approx(2.1104192)


@pytest.mark.parametrize("order", ["C", "F"])
@pytest.mark.parametrize("robust", [False, True])
def test_a_plane_is_fitted_exactly(order, robust, toy):
    X = np.array(np.c_[np.sin(toy["i"]), np.cos(1.7 * toy["i"])], order=order)
    assert_allclose(Loess(robust=robust).fit(X, X @ [1, 2]).predict(X), X @ [1, 2], atol=1e-10)


def test_the_robust_fit_ignores_a_wild_value(toy):
    wild = toy["y"].mask(toy["i"] == 20, 1e3)
    clean = Loess(robust=True).fit(toy["i"], toy["y"]).predict(toy["i"])
    assert_allclose(Loess(robust=True).fit(toy["i"], wild).predict(toy["i"]), clean, atol=0.15)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"span": 0.05}, "Raise the span"),
        ({"span": -1}, "span must be"),
        ({"degree": 3}, "degree must be a whole number from 0 to 2"),
    ],
)
def test_impossible_settings_are_named(settings, message, toy):
    with pytest.raises(ValueError, match=message):
        Loess(**settings).fit(toy["i"], toy["y"])


def test_too_many_predictors_are_refused():
    X = np.random.default_rng(0).random((30, 500))
    with pytest.raises(ValueError, match="number of predictors.* 1 to 10"):
        Loess().fit(X, X[:, 0])
