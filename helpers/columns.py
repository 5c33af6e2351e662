"""One column of a table: what it holds, and its translation to and from numbers."""

import re
from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.integer]

MAX_LEVELS = 1000
_EPOCH = pd.Timestamp(0).as_unit("s")
_SECOND = np.timedelta64(1, "s")
_NUMBER_OR_DATE = re.compile(
    r"[\s(+\-−$€£]*[.,]?\d[\d\s.,']*(e[+-]?\d+)?[\s)%$€£-]*"  # 1,5  12%  $1,200  (3.2)
    r"|\s*\d+([.,]\d+|\s)\s*[^\W\d]{1,4}\s*"  # 3.2kg  12 kg
    r"|\s*\d+([-/.:])\w+\3\d+([ T].*)?",  # 2024-01-31  31/Jan/2024  12:30:00
    re.IGNORECASE,
)


class IdentifierError(ValueError):
    """A column has too many different labels to be a category."""


class UnseenLevelError(ValueError):
    """A row to predict has a level that no training row had."""


def _kind(values: pd.Series) -> str:
    if values.dtype.kind == "c":
        raise ValueError(f"Complex data not supported: column {values.name!r}.")
    kinds = dict.fromkeys("biuf", "numbers") | {"M": "dates", "m": "durations"}
    return kinds.get(values.dtype.kind, "categories")


def _as_categories(values: pd.Series) -> pd.Categorical:
    return values.array if isinstance(values.dtype, pd.CategoricalDtype) else pd.Categorical(values)


def check_labels(name: Hashable, labels: list[Any]) -> None:
    """Refuse two spellings of one label, which would quietly become two groups."""
    seen: dict[str, Any] = {}
    for label in labels:
        text = str(label).strip()
        first = seen.setdefault(text.casefold() if len(text) > 1 else text, label)
        if first is not label:
            raise ValueError(
                f"Column {name!r} has both {first!r} and {label!r}. Spell them alike or, "
                "if they do differ, use .astype('category')."
            )


def _check_text(values: pd.Series, levels: list[Any]) -> None:
    """Refuse text that is unlikely to be meant as categories."""
    numbers = [v for v in levels[:MAX_LEVELS] if _NUMBER_OR_DATE.fullmatch(str(v))]
    if numbers and 2 * len(numbers) >= min(len(levels), MAX_LEVELS):
        unread = pd.to_numeric(pd.Series(levels, dtype=str), errors="coerce").isna()
        raise ValueError(
            f"Column {values.name!r} holds numbers or dates as text, such as "
            f"{levels[unread.argmax()]!r}. "
            "Convert it (read_csv has decimal=, thousands=, na_values= and parse_dates=) or, "
            "if these are labels, use .astype('category')."
        )
    if len(levels) > max(10, values.count() / 2):
        raise IdentifierError(
            f"Column {values.name!r} has {len(levels)} different values in {len(values)} rows, "
            f"such as {levels[0]!r}, like an ID or free text. Drop it, convert it to numbers or, "
            "if these are groups, use .astype('category')."
        )
    check_labels(values.name, levels)


@dataclass(frozen=True)
class Column:
    """A predictor as it was at fit time, so that new rows are read the same way."""

    name: Hashable
    kind: str = "numbers"  # or "dates", "durations", "categories"
    levels: tuple[Any, ...] = ()
    ordered: bool = False
    time_zone: Any = None

    @classmethod
    def learn(cls, values: pd.Series) -> "Column":
        """Note what `values` holds. The levels of a category are those that occur."""
        kind = _kind(values)
        if kind != "categories":
            return cls(values.name, kind, time_zone=getattr(values.dtype, "tz", None))
        groups = _as_categories(values)
        occur = np.bincount(groups.codes.astype(int) + 1, minlength=len(groups.categories) + 1)[1:]
        levels = [v for v, count in zip(groups.categories.tolist(), occur, strict=True) if count]
        if not isinstance(values.dtype, pd.CategoricalDtype):
            _check_text(values, levels)
        if len(levels) > MAX_LEVELS:
            raise IdentifierError(
                f"Column {values.name!r} has {len(levels)} levels; the limit is {MAX_LEVELS}."
            )
        return cls(values.name, kind, tuple(levels), bool(groups.ordered))

    def encode(self, values: pd.Series) -> Floats:
        """Levels become 0, 1, ..., times become seconds (dates since 1970), gaps become NaN."""
        if self.kind == "categories":
            groups, known = _as_categories(values), {v: k for k, v in enumerate(self.levels)}
            codes = [known.get(level, -1) for level in groups.categories.tolist()]
            numbers = np.array([*codes, np.nan])[groups.codes]
            if (numbers < 0).any():
                level = values[numbers < 0].tolist()[0]
                raise UnseenLevelError(
                    f"Column {self.name!r} has the level {level!r}, unseen at fit."
                )
            return numbers
        if _kind(values) != self.kind:
            if values.isna().all():
                return np.full(len(values), np.nan)
            raise ValueError(
                f"Column {self.name!r} held {self.kind} at fit, but now has "
                f"{values.dropna().tolist()[0]!r}."
            )
        if self.kind == "dates":
            if values.dt.tz is None and self.time_zone:
                values = values.dt.tz_localize(self.time_zone)
            values = (values.dt.tz_convert(None) if values.dt.tz else values) - _EPOCH
        return np.asarray(values if self.kind == "numbers" else values / _SECOND, dtype=float)

    def decode(self, numbers: ArrayLike) -> pd.Index:
        """Undo `encode`, to show values as the user knows them."""
        numbers = np.atleast_1d(np.asarray(numbers, dtype=float))
        if self.kind == "categories":
            return pd.Index(self.levels)[numbers.astype(int)].rename(self.name)
        if self.kind == "numbers":
            return pd.Index(numbers, name=self.name)
        times = pd.Index(np.round(numbers * 1e6).astype("timedelta64[us]"), name=self.name)
        if self.kind == "durations":
            return times
        dates = times + _EPOCH
        return dates.tz_localize("UTC").tz_convert(self.time_zone) if self.time_zone else dates
