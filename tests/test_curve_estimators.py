"""What all the bases, smoothers and GAMs promise alike: scikit-learn's contract, and invariance."""

import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.base import clone
from sklearn.compose import make_column_transformer
from sklearn.inspection import partial_dependence
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import parametrize_with_checks

from helpers import (
    BSplineBasis,
    GAMClassifier,
    GAMRegressor,
    Loess,
    NaturalSplineBasis,
    PolynomialBasis,
    SmoothingSpline,
    StepBasis,
)

pytestmark = pytest.mark.filterwarnings("ignore::helpers.ExtrapolationWarning")


def first_column(X):
    is_table = np.asarray(X).ndim == 2
    return (X.iloc[:, :1] if hasattr(X, "iloc") else np.asarray(X)[:, :1]) if is_table else X


class SplineOfFirstColumn(SmoothingSpline):
    """The checks pass many columns, and a smoothing spline takes one."""

    def fit(self, X, y, sample_weight=None):
        return super().fit(first_column(X), y, sample_weight)

    def predict(self, X):
        return super().predict(first_column(X))


def checks_that_cannot_apply(estimator):
    if isinstance(estimator, PolynomialBasis | StepBasis | BSplineBasis | NaturalSplineBasis):
        too_few = getattr(estimator, "degree", 1) == 3 or getattr(estimator, "n_bins", 3) is None
        return {"check_estimators_dtypes": "its columns have 3 distinct values"} if too_few else {}
    reasons = {"check_sample_weight_equivalence_on_dense_data": "it has more columns than rows"}
    if isinstance(estimator, SmoothingSpline):
        several = [
            "check_n_features_in",
            "check_n_features_in_after_fitting",
            "check_regressors_train",
        ]
        flat = ["check_fit1d", "check_fit2d_predict1d"]
        return dict.fromkeys(several, "it needs several columns") | dict.fromkeys(
            flat, "a flat array is the one predictor"
        )
    return reasons


@pytest.mark.filterwarnings("ignore")
@parametrize_with_checks(
    [
        PolynomialBasis(),
        PolynomialBasis(degree=2),
        StepBasis(),
        StepBasis(n_bins=3),
        BSplineBasis(),
        BSplineBasis(degree=2),
        NaturalSplineBasis(),
        SplineOfFirstColumn(df=3),
        Loess(),
        GAMRegressor(),
        GAMRegressor(family="poisson"),
        GAMClassifier(),
    ],
    expected_failed_checks=checks_that_cannot_apply,
    xfail_strict=True,
)
def test_scikit_learn_checks_pass(estimator, check):
    check(estimator)


def on_basis(basis):
    return make_pipeline(basis, LinearRegression())


CURVES = {
    "poly": on_basis(PolynomialBasis(4)),
    "cut": on_basis(StepBasis(4)),
    "bs": on_basis(BSplineBasis(df=6)),
    "ns": on_basis(NaturalSplineBasis(df=4)),
    "spline": SmoothingSpline(),
    "spline_loocv": SmoothingSpline(criterion="loocv"),
    "loess": Loess(),
    "robust": Loess(robust=True),
    "s": GAMRegressor("s(x, df=4)"),
    "s_chosen": GAMRegressor("s(x)"),
    "lo": GAMRegressor("lo(x)"),
    "gam_ns": GAMRegressor("ns(x, df=4)"),
}


@pytest.fixture(params=CURVES)
def model(request):
    return clone(CURVES[request.param])


@pytest.fixture(params=range(2))
def sample(request):
    rng = np.random.default_rng(request.param)
    x = np.r_[0, 997, rng.integers(0, 997, 148)].astype(float)
    return pd.DataFrame({"x": x}), pd.Series(np.sin(x / 150) + rng.normal(0, 0.3, 150), name="y")


def fitted(model, X, y, **weights):
    return model.fit(X, y, **weights).predict(X)


@pytest.mark.parametrize(("scale", "shift"), [(1, 1.7e9), (1e-9, 0), (1e12, 0), (-1, 0)])
def test_the_units_of_x_change_nothing(model, sample, scale, shift):
    X, y = sample
    assert_allclose(fitted(model, scale * X + shift, y), fitted(model, X, y), atol=1e-5)


@pytest.mark.parametrize(("scale", "shift"), [(1, 1e8), (1e-12, 0), (-1e12, 0)])
def test_the_fit_follows_the_units_of_y(model, sample, scale, shift):
    X, y = sample
    moved = fitted(model, X, scale * y + shift)
    assert_allclose((moved - shift) / scale, fitted(model, X, y), atol=1e-5)


def test_the_order_of_the_rows_changes_nothing(model, sample):
    X, y = sample
    order = np.random.default_rng(0).permutation(len(y))
    shuffled = fitted(model, X.iloc[order], y.iloc[order])
    assert_allclose(shuffled, fitted(model, X, y)[order], atol=1e-6)


@pytest.mark.parametrize("zone", [None, "Europe/Rome"])
def test_dates_fit_as_their_numbers_do(model, sample, zone):
    X, y = sample
    dates = (pd.Timestamp("2024-01-01", tz=zone) + pd.to_timedelta(X["x"], "D")).to_frame()
    assert_allclose(fitted(model, dates, y), fitted(clone(model), X, y), atol=1e-6)
    finer = dates["x"].dt.as_unit("ns").to_frame()
    assert_allclose(model.predict(finer), model.predict(dates))


def test_a_constant_outcome_is_fitted_by_that_constant(model, sample):
    assert_allclose(fitted(model, sample[0], np.full(150, 3.0)), 3)


def test_a_pickled_model_predicts_alike(model, sample):
    X, y = sample
    assert_allclose(fitted(model, X, y), pickle.loads(pickle.dumps(model)).predict(X), 0)


@pytest.mark.parametrize(
    ("column", "message"),
    [
        (np.ones(40), "'x' has 1 distinct"),
        (np.arange(40) % 2, "'x' has 2 distinct.*needs at least"),
        (np.full(40, np.nan), "'x' has 40 missing"),
        (np.r_[np.nan, np.nan, 2:40], "'x' has 2 missing"),
        (np.r_[np.inf, 1:40], "'x' has 1 infinite"),
        ([f"{i},5" for i in range(40)], "'x' holds numbers or dates as text, such as '0,5'"),
        (["a", "b"] * 20, "'x' holds categories"),
    ],
)
def test_a_bad_column_is_named(model, toy, column, message):
    with pytest.raises(ValueError, match=message):
        model.fit(pd.DataFrame({"x": column}), toy["y"])


@pytest.mark.parametrize(
    "model",
    [
        SmoothingSpline(df=5),
        SmoothingSpline(lam=0.01),
        Loess(span=1),
        GAMRegressor("s(x, 4)"),
        GAMRegressor("lo(x)"),
        GAMRegressor("s(x, 4)", family="poisson"),
        GAMRegressor("s(x)", family="poisson"),
    ],
    ids=str,
)
def test_whole_weights_act_as_repeated_rows(model, sample):
    X, y = sample[0], np.round(np.exp(sample[1] + 1))
    weights = np.random.default_rng(0).integers(0, 4, 150)
    rows = np.repeat(range(150), weights)
    repeated = clone(model).fit(X.iloc[rows], y.iloc[rows]).predict(X)
    assert_allclose(fitted(model, X, y, sample_weight=weights), repeated, atol=1e-4)


@pytest.mark.parametrize("name", ["spline", "loess", "robust", "s_chosen"])
@pytest.mark.parametrize("scale", [1e-9, 1e9])
def test_only_the_ratios_of_weights_matter(name, scale, sample):
    (X, y), weights = sample, np.random.default_rng(0).uniform(0.5, 2, 150)
    plain = clone(CURVES[name]).fit(X, y, weights).predict(X, return_std=True)
    scaled = clone(CURVES[name]).fit(X, y, scale * weights).predict(X, return_std=True)
    assert_allclose(scaled, plain, atol=1e-5)


@pytest.mark.parametrize("model", [Loess(), GAMRegressor(), PolynomialBasis()], ids=str)
def test_columns_are_matched_by_name(model, toy):
    model.fit(toy[["i", "e"]], toy["y"])
    apply = getattr(model, "predict", None) or model.transform
    assert_allclose(apply(toy[["step", "e", "i"]]), apply(toy[["i", "e"]]), 0)
    with pytest.raises(ValueError, match="no column 'e'"):
        apply(toy[["i", "step"]])


@pytest.mark.parametrize("as_array", [False, True])
@pytest.mark.parametrize(
    ("model", "grid"),
    [
        (SmoothingSpline(), {"df": [2, 6]}),
        (Loess(), {"degree": [0, 2]}),
        (GAMRegressor(), {"terms": ["x0", "s(x0)"]}),
    ],
    ids=str,
)
def test_grid_search_finds_the_curve(model, grid, sample, as_array):
    X, y = sample
    step = make_column_transformer(("passthrough", [0]))
    name = type(model).__name__.lower()
    ((key, values),) = grid.items()
    folds = KFold(3, shuffle=True, random_state=0)
    search = GridSearchCV(make_pipeline(step, model), {f"{name}__{key}": values}, cv=folds)
    assert search.fit(X.to_numpy() if as_array else X, y).best_index_ == 1


def test_bases_in_a_column_transformer_give_the_gam(wage):
    columns = make_column_transformer(
        (NaturalSplineBasis(df=4), ["year"]), (BSplineBasis(df=5), ["age"])
    )
    gam = GAMRegressor("ns(year, 4) + bs(age, 5)")
    assert_allclose(fitted(on_basis(columns), wage, wage["wage"]), fitted(gam, wage, wage["wage"]))


@pytest.mark.parametrize("classify", [False, True])
def test_partial_dependence_of_a_gam_is_its_partial_effect(classify, wage):
    X, kind = (
        wage[["age", "education"]].astype({"age": float}),
        GAMClassifier if classify else GAMRegressor,
    )
    gam = kind("s(age, 4) + education").fit(X, wage["wage"] > 120)
    method = "decision_function" if classify else "auto"
    found = partial_dependence(gam, X, ["age"], response_method=method, grid_resolution=5)
    effect = gam.partial_effect("age", found["grid_values"][0])["effect"]
    assert_allclose(found["average"][0], effect + gam.intercept_)


@pytest.mark.parametrize("model", [SmoothingSpline(), Loess()], ids=str)
def test_partial_dependence_of_a_smoother_is_its_curve(model, sample):
    X, y = sample
    found = partial_dependence(model.fit(X, y), X, ["x"], grid_resolution=5)
    assert_allclose(found["average"][0], model.predict(found["grid_values"][0][:, None]))
