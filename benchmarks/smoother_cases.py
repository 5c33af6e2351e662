"""Bases, smoothers and GAMs. In every table the outcome is the column `y`."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import pygam
from scipy.interpolate import make_smoothing_spline
from sklearn.preprocessing import SplineTransformer
from statsmodels.gam.api import BSplines, GLMGam
from statsmodels.nonparametric.smoothers_lowess import lowess

import helpers
from benchmarks.harness import Case, Growth, Py, R

Data = Callable[[], pd.DataFrame]
FIVE = " + ".join(f"s({name}, 4)" for name in "xbcde")
WAGE = "s(year, 4) + s(x, 5) + education"


def simulated(rows: int, skewed: bool = False) -> pd.DataFrame:
    """Five predictors, uniform or else skewed and correlated, of which three matter."""
    random = np.random.default_rng(1)
    table = pd.DataFrame(random.random((rows, 5)), columns=list("xbcde"))
    y = np.sin(6 * table["x"]) + table["b"] ** 2 + table["c"] + random.normal(size=rows)
    return (np.exp(3 * table + 2 * random.random((rows, 1))) if skewed else table).assign(y=y)


def evenly_spaced(rows: int) -> pd.DataFrame:
    """SciPy's solver fails on this many random x."""
    return simulated(rows).sort_values("x").assign(x=np.linspace(0, 1, rows))


def wages(copies: int = 1, high: bool = False) -> pd.DataFrame:
    wage = pd.concat([helpers.load_wage()] * copies, ignore_index=True)
    y = (wage["wage"] > 150).astype(int) if high else wage["wage"]
    return wage[["year", "education"]].assign(x=wage["age"], y=y)


def fit(model: Any, data: pd.DataFrame, columns: str = "x") -> Any:
    return model.fit(data[list(columns)] if columns else data, data["y"])


def smooth(model: Any, data: pd.DataFrame, columns: str = "x", **options: bool) -> Any:
    return fit(model, data, columns).predict(data, **options)


def spline(name: str, data: Data, target: float = 2) -> Case:
    peers = {"smooth.spline": R("stats", "smooth.spline(d$x, d$y)", "predict(fit, d$x)$y")}
    ours = Py(lambda d: (fit(helpers.SmoothingSpline(), d), d), lambda r: r[0].predict(r[1]))
    return Case(f"Smoothing spline by GCV, {name}", data, ours, peers, target, 0.01)


def loess(name: str, data: Data, columns: str = "x", degree: int = 2, **case: Any) -> Case:
    formula = f"y ~ {' + '.join(columns)}, d, span = 0.3, degree = {degree}"
    call = f"loess({formula}, surface = 'direct', statistics = 'none')"
    peers: dict[str, Py | R] = {"loess": R("stats", call, "fitted(fit)")}
    if degree == 1:
        peers["statsmodels"] = Py(lambda d: lowess(d["y"], d["x"], 0.3, 0, return_sorted=False))
    ours = Py(lambda d: smooth(helpers.Loess(0.3, degree), d, columns))
    return Case(f"Exact loess, span 0.3, {name}", data, ours, peers, **case)


def loess_errors(name: str, data: Data) -> Case:
    call = "predict(loess(y ~ x, d, surface = 'direct'), d[1:100, ], se = TRUE)$se.fit"
    ours = Py(lambda d: fit(helpers.Loess(), d).predict(d[:100], return_std=True)[1])
    return Case(f"Loess standard errors, {name}", data, ours, {"loess": R("stats", call)}, 2, 1e-3)


def gam(name: str, data: Data, terms: str, binary: bool = False, **case: Any) -> Case:
    """The answer is the deviance. bam and pyGAM fit other bases, with about as many df."""
    family, model = (
        ("binomial", helpers.GAMClassifier) if binary else ("gaussian", helpers.GAMRegressor)
    )
    fixed = terms.replace(", 4)", ", k = 5, fx = TRUE)").replace(", 5)", ", k = 6, fx = TRUE)")
    bam = f"bam(y ~ {fixed}, {family}, d, discrete = TRUE, nthreads = 2)"
    peers = {
        "gam": R("gam", f"gam(y ~ {terms}, {family}, d)", "deviance(fit)"),
        "bam": R("mgcv", bam, "deviance(fit)"),
        **case.pop("more", {}),
    }
    ours = Py(lambda d: fit(model(terms), d, "").deviance_)
    return Case(name, data, ours, peers, tolerance=0.01, **case)


def gam_errors(name: str, data: Data) -> Case:
    ours = Py(lambda d: smooth(helpers.GAMRegressor(WAGE), d, "", return_std=True)[1])
    peer = R("gam", f"predict(gam(y ~ {WAGE}, data = d), se.fit = TRUE)$se.fit")
    return Case(f"GAM with standard errors, {name}", data, ours, {"gam": peer}, tolerance=0.01)


def by_pygam(data: pd.DataFrame) -> float:
    X = data[list("xbcde")].to_numpy()
    return np.sum((data["y"] - pygam.LinearGAM(n_splines=8).fit(X, data["y"]).predict(X)) ** 2)


def by_statsmodels(data: pd.DataFrame) -> float:
    smoother = BSplines(data[list("xbcde")], df=[6] * 5, degree=[3] * 5)
    return GLMGam(data["y"], np.ones(len(data)), smoother, alpha=[0.01] * 5).fit().deviance


def bases(size: str, data: Data) -> list[Case]:
    """The answer is the root of the largest leverage, which depends only on the columns' span."""

    def reach(columns: Any) -> float:
        return np.linalg.norm(np.linalg.qr(np.c_[np.ones(len(columns)), columns]).Q, axis=1).max()

    def in_python(basis: Any) -> Py:
        return Py(basis.fit_transform, reach, lambda d: d[["x"]])

    def case(basis: Any, call: str, **more: Py) -> Case:
        ours = in_python(basis)
        peers: dict[str, Py | R] = {"R": R("splines", call, "sqrt(max(hat(fit)))"), **more}
        return Case(f"{type(basis).__name__}, {size}", data, ours, peers)

    # scikit-learn's B-splines run past the boundary: other columns, but the same span.
    theirs = SplineTransformer(5, knots="quantile", include_bias=False)
    return [
        case(helpers.PolynomialBasis(4), "poly(d$x, 4)"),
        case(helpers.StepBasis(4), "model.matrix(~ cut(d$x, 4))[, -1]"),
        case(helpers.BSplineBasis(6), "bs(d$x, 6)", **{"scikit-learn": in_python(theirs)}),
        case(helpers.NaturalSplineBasis(5), "ns(d$x, 5)"),
    ]


OTHER_GAMS = {"pyGAM": Py(by_pygam), "statsmodels": Py(by_statsmodels)}
CASES = [
    spline("100,000 distinct x (R thins its knots)", partial(simulated, 100_000), target=3),
    Case(
        "Smoothing spline, given λ, 10,000 evenly spaced x",
        partial(evenly_spaced, 10_000),
        Py(lambda d: smooth(helpers.SmoothingSpline(lam=0.01), d)),
        {
            "smooth.spline": R("stats", "fitted(smooth.spline(d$x, d$y, lambda = 0.01))"),
            "SciPy": Py(lambda d: make_smoothing_spline(d["x"], d["y"], lam=0.01)(d["x"])),
        },
        tolerance=1e-3,
    ),
    spline("Wage", wages),
    loess("10,000 points", partial(simulated, 10_000), target=20),
    loess("degree 1, 10,000 skewed points", partial(simulated, 10_000, True), degree=1),
    loess("Wage", wages),
    loess("two predictors, 5,000 points", partial(simulated, 5000), "xb"),
    loess_errors("Wage", wages),
    gam(
        "GAM, five s() terms, 50,000 rows",
        partial(simulated, 50_000),
        FIVE,
        target=10,
        against="gam",
        more=OTHER_GAMS,
    ),
    gam("GAM, five skewed, correlated terms, 20,000 rows", partial(simulated, 20_000, True), FIVE),
    gam("GAM, Wage", wages, WAGE),
    gam("Logistic GAM, Wage", partial(wages, high=True), WAGE, binary=True),
    gam("Logistic GAM, 100 × Wage", partial(wages, 100, True), WAGE, binary=True),
    gam_errors("Wage", wages),
    gam_errors("100 × Wage", partial(wages, 100)),
    *bases("Wage", wages),
    *bases("300,000 rows", partial(simulated, 300_000)),
    Growth("Smoothing spline", simulated, lambda d: fit(helpers.SmoothingSpline(), d)),
    Growth("Loess", simulated, lambda d: smooth(helpers.Loess(0.3), d)),
    Growth("GAM", simulated, lambda d: fit(helpers.GAMRegressor(FIVE), d, "")),
]
