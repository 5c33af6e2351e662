"""The door through which every estimator takes in X, y and weights."""

from collections.abc import Hashable, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sklearn.base import is_classifier
from sklearn.utils.validation import check_array, check_is_fitted, column_or_1d

from helpers.columns import Column, Floats, check_labels


class Sample(NamedTuple):
    """Checked training rows as numbers. A classifier's `y` indexes its `classes_`."""

    X: Floats
    y: Floats
    weights: Floats


class CellError(ValueError, TypeError):
    """A cell holds a list or the like. scikit-learn expects a TypeError for that."""


def as_frame(X: Any) -> pd.DataFrame:
    """A Series is a table of one column. An array's columns are named x0, x1, ..."""
    if isinstance(X, pd.Series):
        X = X.to_frame("x0" if X.name is None else X.name)
    if not isinstance(X, pd.DataFrame):
        array = check_array(X, dtype=None, ensure_all_finite=False)
        if array.dtype.kind == "U":  # NumPy turns a list of mixed rows into text
            array = np.asarray(X, dtype=object)
        X = pd.DataFrame(array, columns=[f"x{j}" for j in range(array.shape[1])], copy=False)
    if X.empty:
        raise ValueError(f"X is empty: it has {len(X)} rows and {X.shape[1]} columns.")
    if X.columns.has_duplicates:
        raise ValueError(f"Column {X.columns[X.columns.duplicated()][0]!r} occurs twice in X.")
    return X


def as_column(X: Any) -> Any:
    """For a model of one predictor, a flat list or array can only mean that predictor."""
    return (
        X
        if isinstance(X, pd.Series | pd.DataFrame) or np.asarray(X).ndim != 1
        else np.asarray(X)[:, None]
    )


def _has_names(X: Any) -> bool:
    return isinstance(X, pd.DataFrame) or (isinstance(X, pd.Series) and X.name is not None)


def _native(values: pd.Series) -> pd.Series:
    """Numbers and dates kept as Python objects are still numbers and dates."""
    if isinstance(values.dtype, pd.PeriodDtype):
        return values.dt.to_timestamp()
    if values.dtype != object:
        return values
    holds = pd.api.types.infer_dtype(values)
    if holds in ("integer", "floating", "mixed-integer-float", "decimal"):
        return pd.to_numeric(values)
    if holds.startswith("mixed") and (
        odd := [v for v in values if np.iterable(v) and not isinstance(v, str)]
    ):
        raise CellError(
            f"Column {values.name!r} holds {odd[0]!r}, but an argument must be a string or number."
        )
    return pd.to_datetime(values) if holds in ("date", "datetime") else values


def _check_finite(name: Hashable, numbers: Floats, missing: bool = False) -> Floats:
    if not np.isfinite(numbers).all():
        if count := np.isinf(numbers).sum():
            raise ValueError(f"Column {name!r} has {count} infinite (inf) value(s).")
        if not missing:
            raise ValueError(
                f"Column {name!r} has {np.isnan(numbers).sum()} missing (NaN) value(s). "
                "Drop those rows or fill them in."
            )
    return numbers


def _encode(columns: list[Column], values: list[pd.Series], rows: int, missing: bool) -> Floats:
    matrix = np.empty((rows, len(columns)), order="F")
    for j, column in enumerate(columns):
        matrix[:, j] = _check_finite(column.name, column.encode(values[j]), missing)
    return matrix


def _as_series(values: Any, default_name: str, rows: int) -> pd.Series:
    if isinstance(values, pd.DataFrame) and values.shape[1] == 1:
        values = values.iloc[:, 0]
    if not isinstance(values, pd.Series):
        kept = np.asarray(values, dtype=object) if isinstance(values, list) else values
        values = pd.Series(column_or_1d(kept, warn=True, input_name=default_name)).infer_objects()
    if len(values) != rows:
        raise ValueError(f"{default_name} has {len(values)} values, but X has {rows} rows.")
    return _native(values.rename(default_name) if values.name is None else values)


def _numbers(values: pd.Series) -> Floats:
    if values.dtype.kind not in "biuf":
        odd = values[pd.to_numeric(values.astype(str), errors="coerce").isna()].dropna().tolist()
        raise ValueError(
            f"Column {values.name!r} must hold numbers, but has {(odd or values.tolist())[0]!r} "
            f"(its type is {values.dtype})."
        )
    numbers = _check_finite(values.name, np.array(values, dtype=float))
    if (size := np.abs(numbers).max()) and not 1e-100 < size < 1e100:  # squares would not fit
        raise ValueError(f"Column {values.name!r} has values of size {size:.0e}. Rescale it.")
    return numbers


def _classes(model: Any, values: pd.Series) -> Floats:
    if values.dtype.kind == "f":
        _check_finite(values.name, np.asarray(values, dtype=float))
    codes, found = pd.factorize(values)
    _check_finite(values.name, np.where(codes < 0, np.nan, 0))
    labels = found.tolist()
    if not isinstance(values.dtype, pd.CategoricalDtype):
        check_labels(values.name, labels)
    kinds = {isinstance(label, str) for label in labels}
    if len(kinds) > 1 or any(isinstance(v, float) and v % 1 for v in labels):
        raise ValueError(
            f"Unknown label type: column {values.name!r} is continuous or mixes text with "
            f"numbers ({labels[:3]}). Classes must be all text or all whole numbers."
        )
    as_array = np.array(labels, dtype=object if True in kinds else None)
    model.classes_, order = np.unique(as_array, return_inverse=True)
    return order[codes].astype(float)


def read_weights(sample_weight: Any, rows: int) -> Floats:
    """A checked weight for each row, by default one."""
    if sample_weight is None:
        return np.ones(rows)
    weights = _numbers(_as_series(sample_weight, "sample_weight", rows))
    if weights.min() < 0 or not weights.any():
        raise ValueError("sample_weight must not be negative, and not all weights zero.")
    return weights


def read_training(
    model: Any,
    X: Any,
    y: Any,
    sample_weight: Any = None,
    *,
    categories: bool = False,
    missing: bool = False,
    use: Sequence[Hashable] | None = None,
) -> Sample:
    """Check the arguments of `fit`, and note on `model` the columns and classes that it saw.

    `categories` and `missing` say what the model accepts in X, and `use` picks its columns.
    Rows of weight zero are left out.
    """
    frame = as_frame(X)
    if y is None and model.__sklearn_tags__().target_tags.required:
        raise ValueError("fit requires y to be passed, but the target y is None.")
    target = np.zeros(len(frame))
    if y is not None:
        outcome = _as_series(y, "y", len(frame))
        model.outcome_name_ = outcome.name
        target = _classes(model, outcome) if is_classifier(model) else _numbers(outcome)
    weights = read_weights(sample_weight, len(frame))
    if not (kept := weights > 0).all():
        frame, target, weights = frame[kept], target[kept], weights[kept]

    values = _pick(frame, list(frame) if use is None else use)
    model.columns_ = [Column.learn(column) for column in values]
    for column in model.columns_:
        if column.levels and not categories:
            raise ValueError(
                f"Column {column.name!r} holds categories, such as {column.levels[0]!r}, but "
                f"{type(model).__name__} needs numbers or dates."
            )
    model._names_in, model._by_name = list(frame), _has_names(X)
    model.n_features_in_ = frame.shape[1]
    vars(model).pop("feature_names_in_", None)
    if model._by_name and all(isinstance(name, str) for name in frame):
        model.feature_names_in_ = np.array(model._names_in, dtype=object)
    return Sample(_encode(model.columns_, values, len(frame), missing), target, weights)


def _pick(frame: pd.DataFrame, names: Sequence[Hashable]) -> list[pd.Series]:
    for name in names:
        if name not in frame:
            raise ValueError(f"X has no column {name!r}. Its columns are {list(frame)}.")
    return [_native(frame[name]) for name in names]


def read_new(model: Any, X: Any, *, missing: bool = False) -> Floats:
    """Read rows to predict: by name where both tables have names, otherwise by position."""
    check_is_fitted(model)
    frame = as_frame(as_column(X) if model.n_features_in_ == 1 else X)
    if not (_has_names(X) and model._by_name):
        if frame.shape[1] != model.n_features_in_:
            raise ValueError(
                f"X has {frame.shape[1]} features, but {type(model).__name__} is expecting "
                f"{model.n_features_in_} features as input."
            )
        frame = frame.set_axis(model._names_in, axis="columns")
    return encode_frame(model.columns_, frame, missing)


def encode_frame(columns: list[Column], frame: pd.DataFrame, missing: bool = False) -> Floats:
    """Find these columns in `frame` by name, and turn them into numbers."""
    names = [column.name for column in columns]
    if len(names) > 3 and names == list(frame) and all(c.kind == "numbers" for c in columns):
        # Going column by column is slow in a wide table, and plain numbers have no need of it.
        plain = all(kind == np.float64 for kind in set(frame.dtypes))
        if plain and np.isfinite(numbers := frame.to_numpy()).all():
            return np.array(numbers, order="F")
    return _encode(columns, _pick(frame, names), len(frame), missing)
