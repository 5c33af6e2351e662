"""Checks on a table fresh from a file, for the notebook "Your own data"."""

import re
from collections.abc import Sequence
from warnings import WarningMessage

import numpy as np
import pandas as pd

from helpers import RegressionTree
from helpers.columns import Column, IdentifierError

MIN_ROWS, MIN_CLASS, MAX_LEVELS, LEAK = 20, 5, 50, 0.99
_ID_NAME = re.compile(r"(?i:(^|[\W_])(id|row_?names?))$|[a-z]I[dD]$|^Unnamed: 0$")
_MONTH = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_CLEAR_DATE = (  # 2024-01-31, 31 Jan 2024 or Jan 31, 2024; the day and a time are optional
    rf"(\d{{4}}[-/](0\d|1[0-2])([-/]\d\d)?|(\d+[ -])?{_MONTH}( \d+,?)?[ -]\d{{4}})([ T]\d+:.*)?"
)
_SEPARATORS = {";": "semicolons", "\t": "tabs", "|": "bars", ",": "commas"}
_TOTAL = r"(?i)\s*((grand|sub)?[ -]?totals?|sum|mean|average)\W*"


def check_reading(table: pd.DataFrame, outcome: str, warned: Sequence[WarningMessage] = ()) -> None:
    """Raise a ValueError that names the cause if `read_csv` seems to have misread a file.

    `warned` holds the warnings of `read_csv`, which tell of the lines that it skipped.

    Examples
    --------
    >>> check_reading(pd.DataFrame({"age;wage": ["18;75"]}), "wage")
    Traceback (most recent call last):
    ValueError: The columns are separated by semicolons. Set sep=';'.
    """
    skipped = [str(w.message).strip() for w in warned if w.category is pd.errors.ParserWarning]
    if outcome not in table:
        top = [table.index.names, *table.head(20).to_records().tolist()]
        fields = {f.strip(' "') for row in top for v in row for f in re.split("[,;\t|]", str(v))}
        if outcome in fields:
            raise ValueError("A title row stands above the column names. Set skiprows= to skip it.")
        for sign, name in _SEPARATORS.items():
            if "".join(table).count(sign) >= table.shape[1]:
                raise ValueError(f"The columns are separated by {name}. Set sep={sign!r}.")
        raise ValueError(
            f"There is no column {outcome!r} among {list(table)}. Check its spelling or, if "
            "those words are a title row, set skiprows=."
        )
    # Where the first row is too long, pandas silently turns its first fields into an index.
    if skipped or not table.index.equals(pd.RangeIndex(len(table))):
        raise ValueError(
            f"A row does not fit the header ({[*skipped, 'the first row'][0]}). Look for decimal "
            "commas, text with commas outside quotes, a stray quote, or a title row (skiprows=)."
        )
    if table.columns.has_duplicates:
        raise ValueError(f"Two columns are named {table.columns[table.columns.duplicated()][0]!r}.")
    for name, values in table.select_dtypes(exclude="number").items():
        text = values.dropna().astype(str)
        totals = text[text.str.fullmatch(_TOTAL)]
        if len(totals) == 1 and totals.index[0] >= len(table) - 3:
            raise ValueError(f"Column {name!r} ends in a {totals.item()!r} row. Set skipfooter=.")
    if table.astype(str).eq(list(table)).all(axis=1).any():
        raise ValueError("The header row is repeated among the data. Delete it from the file.")


def read_outcome(values: pd.Series) -> pd.Series:
    """The known values of an outcome: numbers, or categories if there are just two.

    Examples
    --------
    >>> read_outcome(pd.Series([0, 1, None] * 10)).value_counts().to_dict()
    {'0': 10, '1': 10}
    """
    values = values.dropna()
    kind, counts = Column.learn(values).kind, values.value_counts()
    if len(values) < MIN_ROWS:
        raise ValueError(f"{values.name!r} is known in {len(values)} rows; {MIN_ROWS} are needed.")
    if len(counts) > 2 and kind == "numbers":
        return values
    if len(counts) != 2 or counts.min() < MIN_CLASS:
        raise ValueError(
            f"{values.name!r} must hold numbers, or two classes of at least {MIN_CLASS} rows each, "
            f"but has {len(counts)} value(s): {counts.head().to_dict()}. To study one class "
            f"against the rest, set table[{values.name!r}] to True for it and False for the others."
        )
    return values.convert_dtypes().astype(str).astype("category")


def parse_dates(values: pd.Series) -> pd.Series:
    """Turn text such as 2024-01-31 or 31 Jan 2024 into dates. The ambiguous 01/02/2024 stays.

    Examples
    --------
    >>> parse_dates(pd.Series(["2024-01-31"])).dt.month.tolist()
    [1]
    """
    if values.dtype.kind != "O" or values.dtype == "category":
        return values
    if not values.dropna().astype(str).str.fullmatch(_CLEAR_DATE, case=False).all():
        return values
    return pd.to_datetime(values, format="mixed", utc=True).dt.tz_localize(None)


def _explained_alone(values: pd.Series, y: pd.Series) -> float:
    """The share of the variance of y's ranks that a small tree, or a rank correlation, explains."""
    x, ranks = values.dropna(), y[values.notna()].rank()
    if ranks.nunique() < 2:  # the column is filled in for one outcome only
        return float(len(x) >= MIN_CLASS)
    tree = RegressionTree(cp=0, min_samples_split=10, max_depth=4).fit(x, ranks)
    # Each split is chosen from many, so it is charged three degrees of freedom.
    spare = max(len(x) - 1 - 3 * (tree.get_n_leaves() - 1), 1)
    share = 1 - (1 - tree.score(x, ranks)) * (len(x) - 1) / spare
    return max(0, share, 0 if tree.columns_[0].levels else x.rank().corr(ranks) ** 2)


def _cut_from(values: pd.Series, y: pd.Series) -> bool:
    """Whether each value stands for its own range of y, as in high = y > 8."""
    groups = y.groupby(values, dropna=False, observed=True).agg(["min", "max", "size"])
    groups = groups.sort_values("min")
    apart = not (groups["min"] <= groups["max"].shift()).any()
    return apart and (groups["size"] >= MIN_CLASS).sum() > 1  # smaller groups fall apart by chance


def _review(values: pd.Series, y: pd.Series) -> tuple[str, float, str]:
    try:
        column = Column.learn(values)
    except IdentifierError:
        return "text", np.nan, "ID or free text"
    if values.nunique() < 2:
        return column.kind, np.nan, "constant" if values.count() else "empty"
    counts_rows = column.kind == "numbers" and set(values - values.index) in ({0}, {1})
    if counts_rows or _ID_NAME.search(str(values.name)):
        return column.kind, np.nan, "ID or row number"
    if len(column.levels) > MAX_LEVELS:
        return column.kind, np.nan, f"over {MAX_LEVELS} levels"
    alone = _explained_alone(values, y)
    if alone >= LEAK or _cut_from(values, y):
        return column.kind, alone, "likely leak"
    return column.kind, alone, "mostly gaps" if values.isna().mean() > 0.5 else ""


def review_columns(X: pd.DataFrame, y: pd.Series) -> pd.DataFrame:
    """For each column: what it holds, how much of `y` it explains alone, and any problem.

    Examples
    --------
    >>> from helpers import load_wage
    >>> review_columns(load_wage()[["age", "logwage"]], load_wage()["wage"])["problem"].tolist()
    ['', 'likely leak']
    """
    y = y.cat.codes if y.dtype == "category" else y
    rows = [_review(values, y) for _, values in X.items()]
    review = pd.DataFrame(rows, X.columns, ["holds", "explains alone", "problem"])
    review.insert(1, "gaps", X.isna().sum())
    review.insert(2, "distinct", X.nunique())
    return review
