"""Tables as people have them, read through a model that takes every kind of column."""

import datetime
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from helpers import GAMClassifier, GAMRegressor
from helpers.columns import MAX_LEVELS, Column


def fit_on(values, y):
    X = pd.DataFrame({"x": values})
    return GAMRegressor("x").fit(X, y).predict(X)


@pytest.mark.parametrize(
    "pattern",
    ["{},5", "{}%", " {}.2", "${},200", "({})", "{}.5 kg", "1e-{}", "2024-01-1{}", "1{}/02/2024"],
)
@pytest.mark.parametrize("distinct", [3, 10])
def test_numbers_and_dates_kept_as_text_are_not_taken_for_categories(pattern, distinct, toy):
    with pytest.raises(ValueError, match="'x' holds numbers or dates as text") as error:
        fit_on([pattern.format(i % distinct) for i in toy["i"]], toy["y"])
    assert repr(pattern.format(0)) in str(error.value)


@pytest.mark.parametrize("kind", [str, int])
def test_the_stray_word_in_a_numeric_column_is_shown(kind, toy):
    with pytest.raises(ValueError, match=r"'x'.*'n\.a\.'"):
        fit_on([kind(i % 5) for i in range(39)] + ["n.a."], toy["y"])


def test_an_id_column_is_refused(toy):
    with pytest.raises(ValueError, match="'x' has 40 different values.*'P1'"):
        fit_on([f"P{i}" for i in toy["i"]], toy["y"])


@pytest.mark.parametrize("twin", ["Yes", "yes ", " YES"])
def test_two_spellings_of_a_label_are_refused(twin, toy):
    labels = ["yes", "no"] * 19 + [twin, "no"]
    with pytest.raises(ValueError, match="'x' has both"):
        fit_on(labels, toy["y"])
    with pytest.raises(ValueError, match="'y' has both"):
        GAMClassifier("i").fit(toy, labels)


@pytest.mark.parametrize("dtype", ["category", "str", object])
@pytest.mark.parametrize(
    "labels", [["a", "A"], ["18-25", "26-40"], ["1. Yes", "2. No"], [True, False]]
)
def test_ordinary_labels_give_group_means(labels, dtype, toy):
    x = pd.Series(labels * 20).astype(dtype)
    assert_allclose(fit_on(x, toy["y"]), toy["y"].groupby(x).transform("mean"))


def test_a_declared_category_is_trusted(toy):
    x = (toy["i"] % 4).astype(str).astype("category")
    assert_allclose(fit_on(x, toy["y"]), toy["y"].groupby(x).transform("mean"))


@pytest.mark.parametrize(
    "convert",
    [
        lambda i: i.astype(object),
        lambda i: i.astype("Int64"),
        lambda i: i.astype("float32"),
        lambda i: i.map(Decimal),
        lambda i: pd.to_timedelta(i, "h"),
        lambda i: pd.to_datetime(i, unit="D").dt.to_period("D"),
        lambda i: i.map(lambda day: datetime.date(1500, 1, 1) + datetime.timedelta(day)),
    ],
)
def test_every_way_to_hold_numbers_gives_the_same_line(convert, toy):
    line = np.polyval(np.polyfit(toy["i"], toy["y"], 1), toy["i"])
    assert_allclose(fit_on(convert(toy["i"]), toy["y"]), line)


@pytest.mark.parametrize(
    "values",
    [
        pd.array([None, *range(39)], "Int64"),
        pd.to_datetime([None, *["2024-01-01", "2024-02-01", "2024-03-01"] * 13]),
        [None, *"abc" * 13],
    ],
)
def test_a_gap_of_any_type_is_counted(values, toy):
    with pytest.raises(ValueError, match="'x' has 1 missing"):
        fit_on(values, toy["y"])


def test_levels_are_matched_by_label_and_an_unseen_one_is_named(toy):
    gam = GAMRegressor("x").fit(pd.DataFrame({"x": list("ab") * 20}), [0, 1] * 20)
    reordered = pd.DataFrame({"x": pd.Categorical(["a", "b"], ["c", "b", "a"])})
    assert_allclose(gam.predict(reordered), [0, 1], atol=1e-12)
    with pytest.raises(ValueError, match="'x' has the level 'c'"):
        gam.predict(pd.DataFrame({"x": ["a", "c"]}))


def test_a_column_must_keep_its_kind_at_predict(toy):
    gam = GAMRegressor("x").fit(pd.DataFrame({"x": pd.to_datetime(toy["i"], unit="D")}), toy["y"])
    with pytest.raises(ValueError, match="'x' held dates at fit, but now has 3"):
        gam.predict(pd.DataFrame({"x": [3]}))


def test_too_many_levels_are_refused():
    with pytest.raises(ValueError, match=f"the limit is {MAX_LEVELS}"):
        fit_on(pd.Categorical(range(MAX_LEVELS + 1)), np.zeros(MAX_LEVELS + 1))


@pytest.mark.parametrize(
    ("y", "weights", "message"),
    [
        (pd.Series([np.nan, np.nan, *range(38)], name="sales"), None, "'sales' has 2 missing"),
        ([np.inf, *range(39)], None, "'y' has 1 infinite"),
        (["1,5"] * 40, None, "'y' must hold numbers, but has '1,5'"),
        (np.arange(40) * 1e200, None, "'y' has values of size 4e.201"),
        (range(39), None, "39 values, but X has 40 rows"),
        (range(40), [-1] + [1] * 39, "must not be negative"),
        (range(40), [np.nan] + [1] * 39, "'sample_weight' has 1 missing"),
    ],
)
def test_a_bad_outcome_or_weight_is_named(y, weights, message, toy):
    with pytest.raises(ValueError, match=message):
        GAMRegressor("i").fit(toy, y, weights)


def test_a_repeated_column_name_is_refused(toy):
    with pytest.raises(ValueError, match="'i' occurs twice"):
        GAMRegressor("i").fit(toy[["i", "i"]], toy["y"])


def test_fitting_leaves_the_table_alone(wage):
    before = wage.copy()
    GAMRegressor("s(age) + education").fit(wage, wage["wage"], wage["age"] % 3)
    pd.testing.assert_frame_equal(wage, before)


@pytest.mark.parametrize(
    "values",
    [
        pd.date_range("2024-03-30", periods=3, freq="D", tz="Europe/Rome"),
        pd.to_datetime(["1850-01-01 12:00:00.25", "2024-01-01 00:00:00.00"]),
        pd.to_timedelta([1.5, 90], "s"),
        ["b", "a", "b"],
    ],
)
def test_decoding_undoes_encoding(values):
    values = pd.Series(values, name="x")
    column = Column.learn(values)
    assert column.decode(column.encode(values)).tolist() == values.tolist()
