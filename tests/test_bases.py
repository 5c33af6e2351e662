import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.linear_model import LinearRegression
from sklearn.pipeline import make_pipeline

from helpers import (
    BSplineBasis,
    ExtrapolationWarning,
    NaturalSplineBasis,
    PolynomialBasis,
    StepBasis,
)

AGES = pd.DataFrame({"age": [18, 30, 45, 60, 80]})


def regress(basis, x, y):
    return make_pipeline(basis, LinearRegression()).fit(x, y)


def rss(basis, x, y):
    return np.sum((y - regress(basis, x, y).predict(x)) ** 2)


@pytest.mark.filterwarnings("ignore::helpers.ExtrapolationWarning")
@pytest.mark.parametrize("name", ["wage", "mcycle", "cars", "boston", "faithful", "quakes"])
def test_columns_equal_r_inside_and_past_the_data(name, recorded, any_data):
    r = recorded("bases")["sets"][name]
    x = any_data(name)[r["column"]]
    bases = {
        "poly": PolynomialBasis(4),
        "poly_14": PolynomialBasis(14),
        "bs": BSplineBasis(df=6),
        "bs_linear": BSplineBasis(df=3, degree=1),
        "bs_knots": BSplineBasis(knots=r["knots"]),
        "ns": NaturalSplineBasis(df=5),
        "ns_1": NaturalSplineBasis(df=1),
        "ns_2": NaturalSplineBasis(df=2),
        "ns_knots": NaturalSplineBasis(knots=r["knots"]),
    }
    for key, basis in bases.items():
        assert_allclose(basis.fit(x).transform(np.c_[r["at"]]), r[key], 1e-7, 1e-9, err_msg=key)
    assert StepBasis(4).fit_transform(x).sum(axis=0).tolist() == r["cut"][1:]


@pytest.mark.parametrize(
    ("basis", "expected"),
    [
        (PolynomialBasis(4), [51.93145, 103.67560, 119.32598, 116.57566, 81.57105]),
        (BSplineBasis(knots=[25, 40, 60]), [60.49371, 103.74092, 119.39567, 116.40394, 77.09986]),
        (
            NaturalSplineBasis(knots=[25, 40, 60]),
            [54.75954, 103.68326, 119.51632, 115.84366, 92.97381],
        ),
    ],
)
def test_wage_curves_equal_r(basis, expected, wage):
    assert_allclose(regress(basis, wage[["age"]], wage["wage"]).predict(AGES), expected, 0, 6e-6)


@pytest.mark.parametrize(
    ("basis", "expected"),
    [
        (StepBasis(4), 4_895_717.4),
        (PolynomialBasis(14), 4_756_158.5),
        (NaturalSplineBasis(df=14), 4_751_149.9),
    ],
)
def test_wage_residual_sums_of_squares_equal_r(basis, expected, wage):
    assert rss(basis, wage[["age"]], wage["wage"]) == pytest.approx(expected, abs=0.06)


@pytest.mark.parametrize("offset", [1980, 1.7e9])
def test_a_quartic_does_not_mind_an_offset(offset, toy):
    assert rss(PolynomialBasis(4), toy[["i"]] + offset, toy["y"]) == pytest.approx(4.0591518)


def test_a_natural_spline_on_ties_equals_r(toy):
    x = toy[["i"]] ** 2 // 100
    fit = regress(NaturalSplineBasis(df=4), x, toy["y"]).predict(x)
    assert_allclose(fit[[0, 19, 39]], [0.7639096, -0.3756722, 0.5770674], atol=1e-6)


@pytest.mark.parametrize("kind", [BSplineBasis, NaturalSplineBasis])
@pytest.mark.parametrize("sign", [1, -1])
def test_quantile_knots_that_meet_the_boundary_still_give_a_full_basis(kind, sign, toy):
    columns = kind(df=6).fit_transform(sign * toy[["i"]].clip(upper=12))
    assert np.linalg.matrix_rank(np.c_[np.ones(40), columns]) == 7
    assert sign < 0 or columns[-1].any()


def test_b_splines_continue_their_cubic_with_a_warning(toy):
    model = regress(BSplineBasis(df=5), toy[["i"]], toy["y"])
    with pytest.warns(ExtrapolationWarning, match="'i'"):
        assert model.predict(pd.DataFrame({"i": [45]})) == pytest.approx(1.6029272)


def test_knots_and_breaks_can_be_dates(toy):
    days = pd.Timestamp("2024-01-01") + pd.to_timedelta(toy["i"], "D")
    edges = ["2024-01-01", "2024-01-11", "2024-03-01"]
    assert_allclose(
        NaturalSplineBasis(knots=edges[1:2]).fit_transform(days),
        NaturalSplineBasis(knots=[10]).fit_transform(toy["i"]),
        atol=1e-9,
    )
    assert StepBasis(breaks=edges).fit_transform(days).sum() == 30


def test_each_of_several_columns_gets_its_own_named_block(wage):
    basis = NaturalSplineBasis(df=2).set_output(transform="pandas")
    both = basis.fit_transform(wage[["age", "year"]])
    assert list(both) == ["age_ns1", "age_ns2", "year_ns1", "year_ns2"]
    assert_allclose(both.iloc[:, 2:], basis.fit_transform(wage[["year"]]))


@pytest.mark.parametrize(
    ("basis", "message"),
    [
        (PolynomialBasis(0), "degree must be a whole number"),
        (PolynomialBasis(2.5), "degree must be a whole number"),
        (PolynomialBasis(10**9), "from 1 to 25"),
        (BSplineBasis(df=2), "df must be a whole number of at least 3"),
        (BSplineBasis(df=10**9), "'i' has 40 distinct"),
        (BSplineBasis(df=5, knots=[10]), "df or knots, not both"),
        (BSplineBasis(knots=[10, 50]), "inside the range of column 'i'"),
        (NaturalSplineBasis(knots=["ten"]), "knots for column 'i' must be numbers"),
        (StepBasis(n_bins=3, breaks=[0, 20, 40]), "not both"),
        (StepBasis(breaks=[10, 20, 30]), "'i' has 20 value.* outside the breaks"),
        (StepBasis(breaks=[0, 20, 20, 40]), "different edges"),
    ],
)
def test_impossible_settings_are_named(basis, message, toy):
    with pytest.raises(ValueError, match=message):
        basis.fit(toy[["i"]])


def test_the_outer_bins_go_on_for_ever():
    steps = StepBasis(3).fit(np.c_[0:10])
    assert steps.transform([[-1e9], [1e9]]).tolist() == [[0, 0], [0, 1]]
