"""The table checks, tried the way a reader meets them: by running your-own-data.ipynb."""

import html
import re

import matplotlib.pyplot as plt
import nbformat
import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm

from helpers import checkup
from helpers.datasets import COURSE

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


@pytest.fixture
def run(tmp_path):
    """Run the notebook on a file's text, with the reader's edits, and return its variables."""

    def run(text, outcome, **edits):
        (tmp_path / "mine.csv").write_text(text, encoding="utf-8")
        notebook = nbformat.read(COURSE / "notebooks" / "your-own-data.ipynb", 4)
        code = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "code")
        for name, value in {
            "PATH": str(tmp_path / "mine.csv"),
            "OUTCOME": outcome,
            **edits,
        }.items():
            place = re.search(rf"(?m)^(?:{name} = (.*)| +{name}=(.*?),  #)", code)
            start, end = place.span(place.lastindex)
            code = code[:start] + repr(value) + code[end:]
        exec(code, variables := {})
        for number in plt.get_fignums():
            plt.figure(number).draw_without_rendering()
        return variables

    plt.switch_backend("agg")
    changed = ["display.precision", "display.max_rows", "display.html.use_mathjax"]
    with plt.rc_context(), pd.option_context({name: pd.get_option(name) for name in changed}):
        yield run
    plt.close("all")


@pytest.fixture
def patients():
    """A messy table, whose risk is high at both ends of the dose."""
    rng, n = np.random.default_rng(0), 300
    dose = rng.uniform(-2, 2, n).round(3)
    ill = rng.random(n) < 1 / (1 + np.exp(3 - 2.5 * dose**2))
    return pd.DataFrame(
        {
            "row": np.arange(n) + 1,
            "patient_id": rng.integers(1000, 1100, n),
            "code": [f"P{k}" for k in range(n)],
            "dose ($\\mg$) <b>": np.where(rng.random(n) < 0.05, np.nan, dose),
            'ward\'s "`name`"': ["attic", *rng.choice(["east", "west", None], n - 1)],
            "seen": pd.Timestamp("2024-01-01") + pd.to_timedelta(rng.integers(0, 300, n), "D"),
            "smoker": rng.random(n) < 0.3,
            "rare flag": np.arange(n) == 7,
            "country": "NZ",
            "notes": np.nan,
            "days in bed": ill * rng.integers(1, 9, n),
            "ill": pd.Series(ill).where(np.arange(n) % 50 > 0),
        }
    )


@pytest.mark.parametrize("labels", [("no", "yes"), (0, 1), (False, True)])
def test_a_messy_table_with_two_classes_gives_its_true_story(run, patients, labels):
    patients["ill"] = patients["ill"].map(dict(zip([False, True], labels, strict=True)))
    found = run(patients.to_csv(index=False), "ill")
    assert found["review"].query("problem != ''")["problem"].to_dict() == {
        "row": "ID or row number",
        "patient_id": "ID or row number",
        "code": "ID or free text",
        "country": "constant",
        "notes": "empty",
        "days in bed": "likely leak",
    }
    assert found["y"].cat.categories.tolist() == list(map(str, labels))
    assert len(found["y"]) == 294 and found["X"]["seen"].dtype.kind == "M"
    brier = found["scores"]["Brier score"]
    assert brier[["GAM", "tree", "forest"]].max() < 0.7 * brier[["baseline", "linear"]].min()
    assert found["leading"][0].startswith("dose")
    assert {'ward\'s "`name`"', "smoker", "rare flag"} < set(found["X"])


def test_the_linear_models_error_is_that_of_least_squares_on_the_same_folds(run, other_data):
    cars = other_data("cars")
    found = run(cars.to_csv(index=False), "dist")
    x, y = cars["speed"].to_numpy(), cars["dist"].to_numpy()
    expected = [
        np.mean((np.polyval(np.polyfit(x[train], y[train], 1), x[test]) - y[test]) ** 2) ** 0.5
        for train, test in found["folds"].split(x)
    ]
    assert found["errors"]["linear"].tolist() == pytest.approx(expected)


def test_the_brier_score_is_that_of_logistic_regression_on_the_same_folds(run, other_data):
    trial = other_data("kyphosis")
    found = run(trial.to_csv(index=False), "Kyphosis")
    y = (trial.pop("Kyphosis") == "present").to_numpy(float)
    x = sm.add_constant(trial.to_numpy(float))
    expected = [
        np.mean((sm.Logit(y[train], x[train]).fit(disp=False).predict(x[test]) - y[test]) ** 2)
        for train, test in found["folds"].split(x, y)
    ]
    assert found["errors"]["linear"].tolist() == pytest.approx(expected, rel=1e-5)


def test_a_small_table_of_noise_is_called_noise(run):
    noise = pd.DataFrame(np.random.default_rng(0).normal(size=(24, 5)), columns=list("abcdy"))
    assert "No model clearly beats the baseline" in run(noise.to_csv(index=False), "y")["verdict"]


ROWS = "".join(f"{18 + k % 17},{k * 7 % 11 + k / 8},{'ab'[k % 2]}\n" for k in range(40))
CLEAN = "age,wage,job\n" + ROWS
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")
UNSAID = {"parse_dates": ["job"]}  # with no word on whether the day or the month comes first


@pytest.mark.parametrize(
    ("text", "edits", "cause"),
    [
        (CLEAN.replace(",", ";"), {}, "semicolons"),
        (CLEAN.replace(",", "\t"), {}, "tabs"),
        (EUROPEAN, {}, "semicolons"),
        (EUROPEAN, {"sep": ";"}, "decimal="),
        (CLEAN.replace(".", ","), {}, "decimal commas"),
        (CLEAN.replace("20,3.25", "20,3,25"), {}, "decimal commas"),
        ("Survey of pay\n" + CLEAN, {}, "title row"),
        ("Survey of pay,,\n,,\n" + CLEAN, {}, "title row"),
        ("Pay, by age\nExported on Monday\n\n" + CLEAN, {}, "title row"),
        ("Survey of pay\n" + EUROPEAN, {}, "title row"),
        (ROWS, {}, "no column 'wage'"),
        (CLEAN + "1000,300,Total\n", {}, "'Total' row"),
        (CLEAN + CLEAN, {}, "header row is repeated"),
        (CLEAN.replace("\n20,", "\n?,"), {}, r"'age' holds numbers or dates as text, such as '\?'"),
        (CLEAN.replace(",a", ",01/02/2024").replace(",b", ",03/02/2024"), {}, "parse_dates="),
        (CLEAN.replace(",a", ",01/02/2024").replace(",b", ",01/03/2024"), UNSAID, "as text"),
        (CLEAN.replace("20,3.25,a", '20,3.25,"a'), {}, "line 4.*stray quote"),
        (CLEAN.replace("20,3.25,a", '20,3.25,"a" team'), {}, "line 4.*stray quote"),
        (CLEAN.replace("job", "age "), {}, "Two columns are named 'age'"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_a_misread_file_ends_in_its_cause(run, text, edits, cause):
    with pytest.raises(ValueError, match=cause):
        run(text, "wage", **edits)


def test_the_options_that_the_messages_name_repair_the_reading(run):
    found = run("Survey\n" + EUROPEAN, "wage", sep=";", decimal=",", skiprows=1)
    assert found["y"].tolist() == [k * 7 % 11 + k / 8 for k in range(40)]


def test_the_date_options_decide_which_number_is_the_month(run):
    text = CLEAN.replace(",a", ",01/02/2024").replace(",b", ",01/03/2024")
    found = run(text, "wage", parse_dates=["job"], date_format="%d/%m/%Y")
    assert found["X"]["job"].dt.month.tolist() == [2, 3] * 20


def test_a_level_called_none_is_no_gap(run):
    found = run(CLEAN.replace(",a\n", ",None\n").replace(",b\n", ",NA\n", 3), "wage")
    assert found["X"]["job"].value_counts().to_dict() == {"None": 20, "b": 17}


def test_the_order_of_the_columns_changes_no_score(run, other_data):
    trial = other_data("kyphosis")
    first, second = (run(t.to_csv(index=False), "Kyphosis") for t in (trial, trial.iloc[:, ::-1]))
    pd.testing.assert_frame_equal(first["errors"], second["errors"])


def test_names_in_sentences_stay_text(run):
    name = "<b>`` $x$ *a* _b_ [c](d)\n\n# {{< meta lang >}} &amp;"
    written = run(CLEAN, "wage")["named"]([name]).removeprefix("<code>").removesuffix("</code>")
    assert html.unescape(written) == name
    assert re.sub(r"&#\d+;", "", written).isalnum()


@pytest.mark.parametrize(
    ("values", "cause"),
    [
        (list("abc") * 10, "has 3 value"),
        ([1.0] * 30, "has 1 value"),
        ([0] * 28 + [1] * 2, "at least 5 rows"),
        (range(8), "known in 8 rows"),
    ],
)
def test_an_outcome_that_cannot_be_modelled_is_refused(values, cause):
    with pytest.raises(ValueError, match=cause):
        checkup.read_outcome(pd.Series(values, name="y"))


@pytest.mark.parametrize(
    "text", ["2024-02-01", "2024/02/01", "1 Feb 2024", "February 1, 2024", "2024-02", "Feb 2024"]
)
def test_dates_that_can_mean_one_thing_are_read(text):
    assert checkup.parse_dates(pd.Series([text, None]))[0] == pd.Timestamp(2024, 2, 1)


def test_only_the_true_leaks_of_the_course_data_are_flagged(wage):
    wage.loc[::9, "logwage"] = np.nan
    for y in wage["wage"], (wage["wage"] > 250).astype("category"):
        review = checkup.review_columns(wage.drop(columns="wage"), y)
        assert list(review.index[review["problem"] == "likely leak"]) == ["logwage"]


def test_a_column_cut_from_the_outcome_is_a_leak(other_data):
    shops = other_data("carseats")
    sales = shops.pop("Sales")
    cuts = {
        "high": sales > 8,
        "band": pd.cut(sales, [-1, 4, 12, 20], labels=["low", "fair", "good"]),
        "bonus paid": pd.Series("yes", sales.index).where(sales > 3).mask(sales > 12, "twice"),
    }
    review = checkup.review_columns(shops.assign(best=sales == sales.max(), **cuts), sales)
    assert list(review.index[review["problem"] != ""]) == list(cuts)
