"""Checks that the bases, smoothers and GAMs share."""

import warnings
from collections.abc import Hashable, Iterable
from numbers import Real
from typing import Any

import numpy as np

from helpers.columns import Floats


class ExtrapolationWarning(UserWarning):
    """A polynomial piece was continued past the data, where nothing holds it down."""


def check_number(
    name: str, value: Any, low: float, high: float = np.inf, whole: bool = False
) -> None:
    """Refuse a parameter that is not a number from `low` to `high`."""
    is_number = isinstance(value, Real) and not isinstance(value, bool)
    if not (is_number and low <= value <= high) or (whole and value % 1 != 0):
        kind = "a whole number" if whole else "a number"
        limits = f"of at least {low}" if high == np.inf else f"from {low} to {high}"
        raise ValueError(f"{name} must be {kind} {limits}, not {value!r}.")


def check_distinct(name: Hashable, found: int, needed: float, purpose: str) -> None:
    """Refuse a column with too few different values to determine the fit."""
    if found < needed:
        note = " (it is constant, or there is 1 sample)" if found == 1 else ""
        raise ValueError(
            f"Column {name!r} has {found} distinct value(s){note}, but {purpose} needs at least "
            f"{np.ceil(needed):.0f}."
        )


def warn_if_outside(names: Iterable[Hashable], new: Floats, seen: Floats) -> None:
    """Warn about each column of `new` that leaves the range of that column of `seen`."""
    for name, x, known in zip(names, new.T, seen.T, strict=True):
        if x.min() < known.min() or x.max() > known.max():
            message = f"Column {name!r} has values outside the range of the data: extrapolating."
            warnings.warn(message, ExtrapolationWarning, stacklevel=3)
