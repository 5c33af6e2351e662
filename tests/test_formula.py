import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose
from patsy import PatsyError

import helpers
from helpers import bs, cut, ns, poly  # noqa: F401  (the formulas use them)


def test_the_wage_quartic_equals_r(wage):
    fit = smf.ols("wage ~ poly(age, degree=4)", wage).fit()
    assert_allclose(fit.params, [111.70361, 447.06785, -478.31581, 125.52169, -77.91118], 0, 6e-6)
    assert fit.rsquared == pytest.approx(0.0862647, abs=6e-8)
    se = fit.get_prediction(pd.DataFrame({"age": [18, 30, 45, 60, 80]})).se_mean
    assert_allclose(se, [5.29827, 1.41377, 1.10773, 1.83071, 13.62964], 0, 6e-6)
    raw = smf.ols("wage ~ poly(age, 4, raw=True)", wage).fit()
    assert_allclose(raw.params, [-184.15418, 21.245521, -0.56385931, 0.0068106877, -3.2038304e-5])


def test_the_natural_spline_gam_equals_r(wage):
    fit = smf.ols("wage ~ ns(year, 4) + ns(age, 5) + education", wage).fit()
    assert fit.ssr == pytest.approx(3_691_918.69, abs=0.006)
    assert fit.rsquared == pytest.approx(0.2930184, abs=6e-8)


@pytest.mark.parametrize(
    "term", ["poly(age, 3)", "cut(age, 4)", "bs(age, df=6)", "ns(age, 4):ns(year, 2)"]
)
def test_knots_are_remembered_at_predict(term, wage):
    fit = smf.ols(f"wage ~ {term}", wage).fit()
    for rows in (slice(0, 1), slice(10, 30)):
        assert_allclose(fit.predict(wage[rows]), fit.fittedvalues[rows])


def test_a_prefixed_term_raises_rather_than_forget_its_knots(wage):
    with pytest.raises(PatsyError, match="write ns.* with no prefix"):
        smf.ols("wage ~ helpers.ns(age, df=4)", wage)


def test_outside_a_formula_a_term_returns_its_columns(wage):
    expected = helpers.NaturalSplineBasis(df=4).fit_transform(wage[["age"]])
    assert_allclose(ns(wage["age"].to_numpy(), df=4), expected)


def test_a_row_with_a_gap_is_dropped(toy):
    toy["x"] = toy["i"].where(toy["i"] != 5)
    fit = smf.ols("y ~ bs(x, df=5)", toy).fit()
    assert fit.nobs == 39
    assert_allclose(fit.fittedvalues.iloc[[0, -1]], [0.3099201, 0.5217585], atol=1e-6)
    assert np.isnan(fit.predict(toy)).tolist() == (toy["i"] == 5).tolist()
