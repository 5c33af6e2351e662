"""Checks that the estimators share."""

import warnings
from collections.abc import Hashable, Iterable
from numbers import Real
from typing import Any

import numpy as np
from sklearn.utils import check_random_state

from helpers.columns import Floats


class ExtrapolationWarning(UserWarning):
    """A polynomial piece was continued past the data, where nothing holds it down."""


def check_number(
    name: str, value: Any, low: float, high: float = np.inf, whole: bool = False
) -> Any:
    """Give back a parameter if it is a number from `low` to `high`. 5.0 counts as whole."""
    is_number = isinstance(value, Real) and not isinstance(value, bool)
    if not (is_number and low <= value <= high) or (whole and value % 1 != 0):
        kind = "a whole number" if whole else "a number"
        limits = f"of at least {low}" if high == np.inf else f"from {low} to {high}"
        raise ValueError(f"{name} must be {kind} {limits}, not {value!r}.")
    return int(value) if whole else float(value)


def as_seed(random_state: Any) -> int:
    """One whole number from a seed, a generator or None."""
    if isinstance(random_state, np.random.Generator):
        return int(random_state.integers(2**32))
    if random_state is None or isinstance(random_state, np.random.RandomState):
        return int(check_random_state(random_state).randint(2**31 - 1))
    return check_number("random_state", random_state, 0, whole=True)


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
