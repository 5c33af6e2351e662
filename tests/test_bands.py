"""95% bands must cover a smooth truth 92-98% of the time, averaged along the curve.

Conditions: 200 data sets of 200 rows, x uniform on [0, 1], independent normal noise of constant
standard deviation 0.5, a truth of one sine wave, and 50 evenly spaced points from 0.02 to 0.98.
The spline and s(x) choose their own df. Loess has span 0.5 and degree 2, and lo() has span 0.25
and degree 1; a span too wide for the truth would be biased and cover less.
"""

import numpy as np
import pandas as pd
import pytest

from helpers import GAMRegressor, Loess, SmoothingSpline

GRID = np.linspace(0.02, 0.98, 50)


def truth(x):
    return np.sin(2 * np.pi * x)


def samples():
    rng = np.random.default_rng(0)
    for _ in range(200):
        table = pd.DataFrame({"x": rng.random(200), "z": rng.random(200)})
        yield table, truth(table["x"]) + rng.normal(0, 0.5, 200)


@pytest.mark.filterwarnings("ignore::helpers.ExtrapolationWarning")
@pytest.mark.parametrize("model", [SmoothingSpline(), Loess(0.5), Loess(0.5, robust=True)], ids=str)
def test_a_smoother_covers_the_truth(model):
    bands = [model.fit(X["x"], y).predict(GRID[:, None], return_std=True) for X, y in samples()]
    assert 0.92 <= np.mean([abs(fit - truth(GRID)) < 1.96 * se for fit, se in bands]) <= 0.98


@pytest.mark.filterwarnings("ignore::helpers.ExtrapolationWarning")
@pytest.mark.parametrize("term", ["s(x)", "s(x, df=7)", "lo(x, span=0.25)", "ns(x, df=5)"])
def test_a_gam_term_covers_the_centred_truth(term):
    covered = []
    for X, y in samples():
        band = GAMRegressor(f"{term} + s(z, 3)").fit(X, y + X["z"] ** 2).partial_effect("x", GRID)
        centred = truth(GRID) - truth(X["x"]).mean()
        covered.append((band["lower"] < centred) & (centred < band["upper"]))
    assert 0.92 <= np.mean(covered) <= 0.98
