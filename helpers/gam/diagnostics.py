"""The two ways in which a GAM can fit well and still have effects that mean nothing."""

import warnings

import numpy as np
from numpy.typing import NDArray
from sklearn.exceptions import ConvergenceWarning

from helpers.columns import Floats
from helpers.gam.effects import Effect, LeastSquares


def warn_if_redundant(effects: list[Effect], x: Floats) -> None:
    """Name the terms that the others almost reproduce. Cubics stand in for the curves."""
    x = x[:: 1 + len(x) // 5000]
    own = [effect.design(x[:, effect.positions]) for effect in effects]
    own = [block - block.mean(axis=0) for block in own]
    offered = [
        np.hstack([block, block * block, block * block * block]) if effect.curve else block
        for effect, block in zip(effects, own, strict=True)
    ]
    redundant = []
    for j, block in enumerate(own):
        columns = np.hstack([np.ones((len(x), 1)), *offered[:j], *offered[j + 1 :]])
        others = LeastSquares(columns, np.ones(len(x)))
        left, spare = (others.residuals(block) ** 2).sum(axis=0), len(x) - others.rank
        if spare > 2 and np.any(left / spare < 0.02 * block.var(axis=0) * (np.ptp(block, 0) > 0)):
            redundant.append(effects[j].term.label)
    if redundant:
        warnings.warn(
            f"Nearly redundant terms: {', '.join(redundant)}. The other terms can almost "
            "reproduce each, so their separate effects cannot be trusted. Drop one.",
            stacklevel=3,
        )


def warn_if_separated(effects: list[Effect], x: Floats, separated: NDArray[np.bool_]) -> None:
    """Name the levels, or else the terms, that predict the `separated` rows perfectly."""
    if not separated.any():
        return
    causes = [
        f"level {level!r} of {effect.term.label}"
        for effect in effects
        for code, level in enumerate(effect.columns[0].levels)
        if not separated.all() and separated[x[:, effect.positions[0]] == code].all()
    ]
    warnings.warn(
        f"Separation: the outcome of {separated.sum()} rows is predicted perfectly by "
        f"{', '.join(causes or [effect.term.label for effect in effects])}. The effect there is "
        "infinite, so its size and standard error mean nothing.",
        ConvergenceWarning,
        stacklevel=3,
    )
