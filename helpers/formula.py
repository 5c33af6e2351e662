"""The four bases as terms of statsmodels formulas, under their R names."""

import inspect
import traceback
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from helpers.bases import Basis, BSplineBasis, NaturalSplineBasis, PolynomialBasis, StepBasis
from helpers.columns import Floats


class _Remembered:
    """What patsy calls a stateful transform: it keeps the knots of the fit for `predict`."""

    def __init__(self, kind: type[Basis]) -> None:
        self.kind = kind
        self.chunks: list[pd.Series] = []

    def memorize_chunk(self, x: Any, *args: Any, **options: Any) -> None:
        self.basis = self.kind(*args, **options)
        self.chunks.append(pd.Series(x).dropna())

    def memorize_finish(self) -> None:
        self.basis.fit(pd.concat(self.chunks))
        self.chunks.clear()

    def transform(self, x: Any, *args: Any, **options: Any) -> Floats:
        # A gap stays a gap, so that statsmodels drops its row as it does for any other term.
        x = pd.Series(x)
        known = x.notna().to_numpy()
        columns = np.full((len(x), len(self.basis.get_feature_names_out())), np.nan)
        if known.any():
            columns[known] = self.basis.transform(x[known])
        return columns


def _formula_term(kind: type[Basis]) -> Callable[..., Floats]:
    def term(x: Any, *args: Any, **options: Any) -> Floats:
        # A formula calls this function itself only when it did not recognise it, and would
        # then choose new knots at predict.
        callers = (frame.f_globals.get("__name__", "") for frame, _ in traceback.walk_stack(None))
        if any(module.startswith(("patsy.", "formulaic.")) for module in callers):
            raise ValueError(
                f"In a formula write {kind.prefix}(x, ...) with no prefix, after `from helpers "
                f"import {kind.prefix}`. Only then are the knots remembered at predict."
            )
        state = _Remembered(kind)
        state.memorize_chunk(x, *args, **options)
        state.memorize_finish()
        return state.transform(x)

    x = inspect.Parameter("x", inspect.Parameter.POSITIONAL_OR_KEYWORD)
    vars(term).update(
        __patsy_stateful_transform__=partial(_Remembered, kind),
        __signature__=inspect.Signature([x, *inspect.signature(kind).parameters.values()]),
    )
    term.__name__ = term.__qualname__ = kind.prefix
    term.__doc__ = f"""`{kind.__name__}` in a statsmodels formula, with the same arguments.

    Examples
    --------
    >>> import statsmodels.formula.api as smf
    >>> from helpers import load_wage
    >>> len(smf.ols("wage ~ {kind.prefix}(age, 4)", load_wage()).fit().fittedvalues)
    3000
    """
    return term


poly = _formula_term(PolynomialBasis)
cut = _formula_term(StepBasis)
bs = _formula_term(BSplineBasis)
ns = _formula_term(NaturalSplineBasis)
