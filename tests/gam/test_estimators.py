import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose
from scipy.stats import spearmanr
from sklearn.exceptions import ConvergenceWarning

from helpers import GAMClassifier, GAMRegressor, Loess, SmoothingSpline, anova, ns  # noqa: F401

pytestmark = pytest.mark.filterwarnings("error")


def make(terms, family):
    return GAMClassifier(terms) if family == "binomial" else GAMRegressor(terms, family)


def fit_wage(terms, wage):
    return GAMRegressor(terms).fit(wage, wage["wage"])


@pytest.mark.parametrize("case", range(18))
def test_fits_equal_r(case, recorded, any_data):
    r = recorded("gam")["cases"][case]
    table = any_data(r["set"])
    weights = 1 + np.arange(1, len(table) + 1) % 3 if r["weighted"] else None
    gam = make(r["terms"], r["family"]).fit(table, table[r["outcome"]], weights)
    # R interpolates lo(). It also thins the knots of s() above 49 distinct values and meets df
    # only to about 1e-4, which shows in the deviance of small or sharply bent data.
    exact = "lo(" not in r["terms"]
    inexact_knots = r["set"] in ("mcycle", "boston", "faithful", "kyphosis")
    assert gam.deviance_ == pytest.approx(r["deviance"], 1e-5 if exact > inexact_knots else 1e-3)
    assert gam.df_resid_ == pytest.approx(r["df_resid"], abs=1e-3 if exact else 0.2)
    link, se = gam._link(table[:6], return_std=True)
    gap = 0.01 if exact else 0.25  # in standard errors
    assert_allclose((link - r["link"]) / r["link_se"], 0, atol=gap)
    assert_allclose(se, r["link_se"], 1e-3 if exact else 0.03)
    nonlinear = gam.summary().filter(regex="nonlinear_(F|chi2)").iloc[:, 0].dropna()
    assert_allclose(nonlinear, r["nonlinear"], 5e-3 if exact else 0.05)
    if weights is None:  # R centres terms without the weights
        effect = gam.partial_effect(gam.terms_[0].label, table[:6])
        assert_allclose((effect["effect"] - r["first_term"]) / r["first_term_se"], 0, atol=gap)
        assert_allclose(effect["se"], r["first_term_se"], 1e-3 if exact else 0.05)
        assert gam.aic_ == pytest.approx(r["aic"], abs=0.3)


def test_wage_figures_equal_r(wage):
    base = "s(age, 5) + education"
    models = [fit_wage(first + base, wage) for first in ("", "year + ", "s(year, 4) + ")]
    assert models[2].deviance_ == pytest.approx(3_689_770, rel=1e-5)
    assert models[2].aic_ == pytest.approx(29_887.75, abs=0.01)
    summary = models[2].summary()
    assert_allclose(summary["nonlinear_F"][:2], [1.086, 32.38], 5e-4)
    assert summary.loc["education", "linear_F"] == pytest.approx(216.423, rel=1e-4)
    table = anova(*models)
    assert_allclose(table["F"][1:], [14.477, 1.098], 5e-4)
    assert_allclose(table["p"][1:], [0.000145, 0.3486], 4e-3)
    assert_allclose(anova(*models[::-1])["p"][1:], table["p"][:0:-1])


def test_the_logistic_wage_model_equals_r(wage):
    rest = wage[wage["education"] != "1. < HS Grad"]
    gam = GAMClassifier("year + s(age, 5) + education").fit(rest, rest["wage"] > 250)
    assert gam.deviance_ == pytest.approx(602.459, rel=1e-5)


@pytest.mark.parametrize(
    ("name", "outcome", "terms", "family"),
    [
        ("wage", "wage", "s(year) + s(age) + education", "gaussian"),
        ("mcycle", "accel", "s(times)", "gaussian"),
        ("kyphosis", "Kyphosis", "s(Age) + s(Start)", "binomial"),
        ("quakes", "stations", "s(mag)", "poisson"),
    ],
)
def test_chosen_df_are_close_to_mgcv(name, outcome, terms, family, recorded, any_data):
    table, expected = any_data(name), recorded("gam")["chosen"][name]
    gam = make(terms, family).fit(table, table[outcome])
    assert_allclose(gam.term_df_[: len(expected)], expected, atol=0.3)


@pytest.mark.parametrize("family", ["gaussian", "binomial", "poisson"])
def test_without_smoothers_it_is_a_glm(family, wage):
    wage["y"] = (wage["wage"] > 120) * 1 if family == "binomial" else wage["wage"] // 20
    weights, terms = 1 + np.arange(3000) % 3, "education + year + ns(age, 3)"
    gam = make(terms, family).fit(wage, wage["y"], weights)
    glm = smf.glm(
        f"y ~ {terms}", wage, family=getattr(sm.families, family.title())(), var_weights=weights
    ).fit()
    assert_allclose(gam.coef_, glm.params[1:], 1e-6)
    assert_allclose(gam.fitted_, glm.fittedvalues, 1e-6)
    assert_allclose(gam.residuals_, glm.resid_deviance, atol=1e-6)
    assert gam.aic_ == pytest.approx(glm.aic + 2 * (family == "gaussian"))  # R counts σ
    assert gam.summary().loc["year", "linear_p"] == pytest.approx(glm.pvalues["year"], rel=0.05)
    if family != "binomial":
        assert_allclose(gam.predict(wage, True)[1], glm.get_prediction().se_mean, 1e-4)


def test_one_spline_term_is_the_smoothing_spline(toy):
    at = pd.DataFrame({"i": [-5, 2.5, 20, 60]})
    expected = SmoothingSpline(df=5).fit(toy["i"], toy["y"]).predict(at, return_std=True)
    assert_allclose(GAMRegressor("s(i, 4)").fit(toy, toy["y"]).predict(at, True), expected, 1e-6)


def test_correlated_terms_each_smooth_their_own_partial_residuals():
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.normal(size=(500, 1)) + rng.normal(0, 0.2, (500, 3)), columns=list("abc"))
    y = np.sin(2 * X["a"]) + X["b"] ** 2 + rng.normal(size=500)
    gam = GAMRegressor("s(a, 8) + s(b, 8) + s(c, 8)").fit(X, y)
    effects = {name: gam.partial_effect(name, X[name])["effect"] for name in X}
    assert_allclose(gam.intercept_ + sum(effects.values()), gam.predict(X))
    for name, effect in effects.items():
        partial = gam.partial_residuals(name)["residual"]
        assert_allclose(SmoothingSpline(df=9).fit(X[name], partial).predict(X), effect, atol=1e-5)
        assert effect.mean() == pytest.approx(0, abs=1e-10)


def test_a_surface_is_recovered_in_any_units():
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.uniform(-1, 1, (600, 2)), columns=["a", "b"])
    y = X["a"] * X["b"] + rng.normal(0, 0.1, 600)
    gam = GAMRegressor("lo(a, b, span=0.2)").fit(X, y)
    surface = gam.partial_effect(("a", "b"))
    assert np.std(surface["effect"] - surface["a"] * surface["b"]) < 0.04
    assert_allclose(GAMRegressor(gam.terms).fit(X * [1, 1e4], y).fitted_, gam.fitted_, atol=1e-8)


def test_an_offset_changes_nothing(toy):
    gam = GAMRegressor("s(i, df=4)").fit(toy[["i"]] + 1e6, toy["y"])
    assert gam.deviance_ == pytest.approx(4.0833, abs=1e-3)


def test_columns_outside_the_terms_are_ignored(toy):
    messy = toy.assign(id=[f"row {i}" for i in toy["i"]], empty=np.nan)
    gam = GAMRegressor("s(i, 3)").fit(messy, toy["y"])
    assert_allclose(gam.predict(toy[["i"]]), gam.fitted_)


@pytest.mark.parametrize("terms", ["s(i, df=4)", "s(i)", "lo(i)", "i", "ns(i, 3)"])
def test_separation_finishes_with_one_warning(terms, toy):
    with pytest.warns(ConvergenceWarning, match="Separation.*i") as caught:
        gam = GAMClassifier(terms).fit(toy, toy["step"])
    assert len(caught) == 1
    assert_allclose(gam.predict_proba(toy)[:, 1], toy["step"], atol=1e-3)


def test_a_level_with_one_outcome_is_named(wage):
    with pytest.warns(ConvergenceWarning, match="level '1. < HS Grad' of education") as caught:
        gam = GAMClassifier("year + s(age, 5) + education").fit(wage, wage["wage"] > 250)
    assert len(caught) == 1
    assert gam.deviance_ == pytest.approx(602.459, rel=1e-3)


@pytest.mark.parametrize(
    "twin", [lambda t: 2 * t["i"], lambda t: t["i"] + t["e"], lambda t: (t["i"] - 20) ** 2]
)
def test_redundant_terms_are_named(twin, toy):
    with pytest.warns(UserWarning, match=r"redundant terms: .*s\(twin"):
        gam = GAMRegressor("s(i, 4) + s(twin, 4)").fit(toy.assign(twin=twin(toy)), toy["y"])
    assert gam.deviance_ < 4.0833


@pytest.mark.parametrize("family", ["gaussian", "poisson"])
def test_stopping_early_warns(family, any_data):
    boston = any_data("boston")
    gam = GAMRegressor("s(lstat, 6) + s(rm, 6) + s(age, 6)", family, max_iter=2)
    with pytest.warns(ConvergenceWarning, match="did not converge"):
        gam.fit(boston, boston["medv"])


@pytest.mark.parametrize("seed", range(12))
def test_default_terms_converge_on_ordinary_data(seed):
    rng = np.random.default_rng(seed)
    family = ["gaussian", "binomial", "poisson"][seed % 3]
    X = np.c_[rng.normal(size=300), rng.lognormal(size=300), rng.integers(0, 8, 300)]
    link = np.sin(2 * X[:, 0]) + np.log(X[:, 1]) / 2
    draws = rng.normal(link), rng.logistic(link) > 0, rng.poisson(np.exp(link))
    gam = make(None, family).fit(X, draws[seed % 3])
    assert spearmanr(gam._link(X, False), link).statistic > 0.8


def test_the_second_label_is_the_one_that_is_modelled(toy):
    labels = np.where(toy["i"] + 30 * toy["e"] < 20, "yes", "no")
    gam = GAMClassifier("i").fit(toy, labels)
    assert gam.classes_.tolist() == ["no", "yes"]
    assert gam.predict(toy.iloc[[0, -1]]).tolist() == ["yes", "no"]
    assert gam.predict_proba(toy)[0, 1] > 0.9


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (GAMRegressor("s(agee)"), "no column 'agee'"),
        (GAMRegressor("s(education)"), "'education' holds categories"),
        (GAMRegressor("s(year, 7)"), "'year' has 7 distinct.*at least 8"),
        (GAMRegressor("age + region"), "'region' has 1 distinct"),
        (GAMRegressor("s(age, 0.5)"), "df in s.* at least 1"),
        (GAMRegressor("age", family="binomial"), "use GAMClassifier"),
        (GAMRegressor("age", family="poisson"), "'year'.*must not be negative"),
        (GAMClassifier("age"), "'year' has 7 class"),
    ],
)
def test_impossible_models_are_named(model, message, wage):
    with pytest.raises(ValueError, match=message):
        model.fit(wage, wage["year"] - 2005)


def test_anova_refuses_models_of_other_rows(wage):
    with pytest.raises(ValueError, match="same family, outcome, rows"):
        anova(fit_wage("age", wage), fit_wage("age + year", wage[1:]))


def test_anova_refuses_models_that_are_not_nested(wage):
    with pytest.raises(ValueError, match="nested"):
        anova(fit_wage("year", wage), fit_wage("s(age, 4)", wage))


def test_a_perfect_fit_converges(toy):
    assert GAMRegressor("s(i, 4) + y").fit(toy, toy["y"]).deviance_ == pytest.approx(0, abs=1e-20)


def test_more_parameters_than_rows_are_refused(toy):
    with pytest.raises(ValueError, match="45 degrees of freedom, but X has 40 rows"):
        GAMRegressor("s(i, 35) + s(e, 9)").fit(toy, toy["y"])


@pytest.mark.parametrize("columns", [["i"], ["i", "e"]])
def test_one_lo_term_is_the_exact_loess(columns, toy):
    gam = GAMRegressor(f"lo({', '.join(columns)}, span=0.4)").fit(toy, toy["y"])
    exact = Loess(span=0.4, degree=1).fit(toy[columns], toy["y"]).predict(toy)
    # They may differ by a straight part, which a GAM fits by least squares.
    assert_allclose(
        sm.OLS(gam.fitted_ - exact, sm.add_constant(toy[columns])).fit().resid, 0, 0, 1e-8
    )


def test_each_linear_test_allows_for_all_the_other_terms(wage):
    terms = ["education", "age", "maritl"]
    given_the_rest = sm.stats.anova_lm(smf.ols("wage ~" + "+".join(terms), wage).fit(), typ=2)
    summary = fit_wage(" + ".join(terms), wage).summary()
    assert_allclose(summary["linear_F"], given_the_rest["F"][terms])


def test_terms_are_centred_with_the_weights(toy):
    gam = GAMRegressor("s(i, 4)").fit(toy, toy["y"], toy["i"])
    assert toy["i"] @ gam.partial_effect("i", toy["i"])["effect"] == pytest.approx(0, abs=1e-8)
