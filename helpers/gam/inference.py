"""What a fitted GAM can tell: partial effects, standard errors and tests."""

from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from pandas.api.types import is_list_like
from scipy import stats
from sklearn.utils.validation import check_is_fitted

from helpers.columns import Floats
from helpers.gam.backfitting import AdditiveFit
from helpers.gam.effects import Effect, quadratic_form
from helpers.tables import encode_frame


def _test(fit: AdditiveFit, gain: Any, df: Any, prefix: str = "") -> dict[str, Any]:
    """Test drops in deviance: by F where the dispersion is estimated, otherwise by chi-square."""
    df = np.where(np.asarray(df) > 0.01, df, np.nan)
    if not fit.gaussian:
        return {f"{prefix}chi2": gain, f"{prefix}p": stats.chi2.sf(gain, df)}
    ratio = gain / df / fit.dispersion
    return {f"{prefix}F": ratio, f"{prefix}p": stats.f.sf(ratio, df, fit.df_resid)}


class GAMInference:
    """The tables that `GAMRegressor` and `GAMClassifier` share."""

    _x: Floats
    _effects: list[Effect]
    _fit: AdditiveFit

    def _slots(self, effect: Effect) -> NDArray[np.intp]:
        start = 1 + sum(len(e.means) for e in self._effects[: self._effects.index(effect)])
        return start + np.arange(len(effect.means))

    def _evaluate(
        self, effects: list[Effect], x: Floats, with_variance: bool, intercept: bool = False
    ) -> tuple[Floats, Floats]:
        """The sum of some terms. As in R, its variance is that of the lines plus each curve's."""
        slots = np.concatenate([np.arange(int(intercept)), *map(self._slots, effects)])
        blocks = [effect.design(x[:, effect.positions]).T for effect in effects]
        design = np.vstack([np.ones((int(intercept), len(x))), *blocks]).T
        curves = [(effect.curve, x[:, effect.positions]) for effect in effects if effect.curve]
        value = design @ self._fit.coef[slots] + sum(curve.at(at) for curve, at in curves)
        if not with_variance:
            return value, np.empty(0)
        variance = quadratic_form(design, self._fit.linear.inverse[np.ix_(slots, slots)])
        variance += sum(curve.variance(at) for curve, at in curves)
        return value, self._fit.dispersion * variance

    def _find(self, name: Any) -> Effect:
        check_is_fitted(self)
        names = tuple(name) if isinstance(name, tuple | list) else (name,)
        found = [e for e in self._effects if name == e.term.label or names == e.term.names]
        found = found or [e for e in self._effects if set(names) <= set(e.term.names)]
        if len(found) != 1:
            labels = [effect.term.label for effect in self._effects]
            raise ValueError(f"{name!r} does not pick out one of the terms {labels}.")
        return found[0]

    def _table(self, effect: Effect, x: Floats, /, **results: Floats) -> pd.DataFrame:
        shown = zip(effect.columns, effect.positions, strict=True)
        table = pd.DataFrame({column.name: column.decode(x[:, j]) for column, j in shown})
        # A predictor that is itself called "effect" or "se" makes way for the result.
        return table.rename(columns={name: f"{name}_" for name in results}).assign(**results)

    def partial_effect(self, name: Any, at: Any = None) -> pd.DataFrame:
        """One centred term on the link scale, with its standard error and 95% band.

        `name` is a column, a pair of columns or a term's label. `at` gives the values, and is by
        default the levels or an even grid over the data.
        """
        effect = self._find(name)
        if at is None:
            steps = {1: 100, 2: 30}.get(len(effect.columns), 3)
            axes = [
                np.linspace(x.min(), x.max(), len(column.levels) or steps)
                for column, x in zip(effect.columns, self._x[:, effect.positions].T, strict=True)
            ]
            values = np.array([axis.ravel() for axis in np.meshgrid(*axes, indexing="ij")]).T
        else:
            if not isinstance(at, pd.DataFrame):
                at = pd.DataFrame(list(at) if is_list_like(at) else [at], columns=effect.term.names)
            values = encode_frame(effect.columns, at)
        x = np.zeros((len(values), self._x.shape[1]))
        x[:, effect.positions] = values
        value, variance = self._evaluate([effect], x, True)
        se = np.sqrt(variance)
        margin = stats.norm.ppf(0.975) * se
        return self._table(
            effect, x, effect=value, se=se, lower=value - margin, upper=value + margin
        )

    def partial_residuals(self, name: Any) -> pd.DataFrame:
        """For each training row, one term's effect plus the working residual."""
        effect = self._find(name)
        value, _ = self._evaluate([effect], self._x, False)
        return self._table(effect, self._x, residual=value + self._fit.residuals)

    @property
    def term_df_(self) -> pd.Series:
        df = [len(e.means) + (e.curve.df if e.curve else 0.0) for e in self._effects]
        return pd.Series(df, pd.Index([e.term.label for e in self._effects], name="term"))

    @property
    def residuals_(self) -> Floats:
        fit = self._fit
        return fit.family.resid_dev(fit.y, fit.mean(fit.link), fit.prior_weights)

    @property
    def aic_(self) -> float:
        fit, rows = self._fit, len(self._x)
        scale = fit.deviance / rows if fit.gaussian else 1.0
        each = fit.family.loglike_obs(fit.y, fit.mean(fit.link), fit.prior_weights, scale)
        return float(2 * (rows - fit.df_resid + fit.gaussian - each.sum()))

    def summary(self) -> pd.DataFrame:
        """Two approximate tests for each term, given all the others.

        ``linear_`` tests its least-squares columns (for ``s()`` and ``lo()``, the slope), and
        ``nonlinear_`` the curve beyond them: R's "Anova for Nonparametric Effects".
        """
        check_is_fitted(self)
        fit, rows = self._fit, []
        for effect in self._effects:
            slots, bend, bend_df = self._slots(effect), np.nan, np.nan
            coef, covariance = fit.coef[slots], fit.linear.inverse[np.ix_(slots, slots)]
            if curve := effect.curve:
                lost = fit.linear.residuals(curve.values[curve.ties.index])
                bend, bend_df = fit.weights @ (lost * (lost + 2 * fit.residuals)), curve.df
            linear = _test(fit, coef @ np.linalg.pinv(covariance) @ coef, len(slots), "linear_")
            rows.append(
                linear | {"nonlinear_df": bend_df} | _test(fit, bend, bend_df, "nonlinear_")
            )
        return self.term_df_.to_frame("df").join(pd.DataFrame(rows, self.term_df_.index))


def anova(*models: Any) -> pd.DataFrame:
    """Test nested GAMs, each against the one before, as R's ``anova``. The tests are approximate.

    Examples
    --------
    >>> from helpers import GAMRegressor, load_wage
    >>> wage = load_wage()
    >>> terms = ["s(age, 5) + education", "year + s(age, 5) + education"]
    >>> anova(*(GAMRegressor(t).fit(wage, wage["wage"]) for t in terms))["F"].round(1).tolist()
    [nan, 14.5]
    """
    if len(models) < 2 or not all(hasattr(model, "deviance_") for model in models):
        raise ValueError("anova compares two or more fitted GAMs: anova(smaller, larger).")
    fits = [model._fit for model in models]
    for fit in fits[1:]:
        same_rows = np.array_equal([fit.y, fit.prior_weights], [fits[0].y, fits[0].prior_weights])
        if not same_rows or type(fit.family) is not type(fits[0].family):
            raise ValueError("anova needs models with the same family, outcome, rows and weights.")
    for one, other in pairwise({column.name for column in m.columns_} for m in models):
        if one - other and other - one:
            raise ValueError(f"anova needs nested models, not one of {one} and one of {other}.")
    table = pd.DataFrame(
        [(fit.df_resid, fit.deviance) for fit in fits],
        pd.Index([" + ".join(term.label for term in m.terms_) for m in models], name="terms"),
        ["df_resid", "deviance"],
    )
    table[["df", "drop"]] = -table.diff().to_numpy()
    largest = min(fits, key=lambda fit: fit.df_resid)
    return table.assign(**_test(largest, table["drop"] * np.sign(table["df"]), abs(table["df"])))
