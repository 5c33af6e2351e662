"""Choosing a model's parameters by resampling."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone, is_classifier
from sklearn.model_selection import KFold, ParameterGrid, StratifiedKFold
from sklearn.utils.parallel import Parallel, delayed

from helpers.checks import as_seed, check_number
from helpers.columns import Floats, Ints
from helpers.tables import read_weights
from helpers.threads import progress
from helpers.trials import Trial, fit_copy

N_BOOTSTRAPS = 25
# Which way is simpler: +1 if a larger value smooths more, -1 if it makes the model more flexible.
_SIMPLER = dict.fromkeys(
    ["cp", "ccp_alpha", "min_samples_split", "min_samples_leaf", "min_impurity_decrease"]
    + ["n_neighbors", "radius", "span", "lam", "alpha", "l2_regularization"],
    1,
) | dict.fromkeys(
    ["df", "degree", "n_bins", "n_knots", "n_components", "max_depth", "max_leaf_nodes"]
    + ["max_features", "n_estimators", "max_iter", "learning_rate", "C", "gamma", "k"],
    -1,
)


@dataclass
class Tuned:
    """What `tune` found. It predicts with the chosen model, refitted to all the rows.

    Attributes
    ----------
    results_ : DataFrame
        A row for each candidate: its parameters, its mean `score`, and the `se` of that.
    scores_ : ndarray
        The scores, as (candidates, resamples).
    """

    best_params_: dict[str, Any]
    best_score_: float
    metric_: str
    greater_is_better_: bool = field(repr=False)
    best_index_: int = field(repr=False)
    best_estimator_: Any = field(repr=False)
    results_: pd.DataFrame = field(repr=False)
    scores_: Floats = field(repr=False)

    def predict(self, X: Any, **options: Any) -> Any:
        """The chosen model's predictions."""
        return self.best_estimator_.predict(X, **options)

    def predict_proba(self, X: Any) -> Floats:
        """The chosen classifier's probabilities."""
        return self.best_estimator_.predict_proba(X)


def tune(
    model: Any,
    X: Any,
    y: Any,
    grid: Mapping[str, Any] | list[Mapping[str, Any]],
    cv: Any = None,
    scoring: str | Callable | None = None,
    rule: str = "best",
    random_state: Any = None,
    *,
    sample_weight: Any = None,
    groups: Any = None,
    n_jobs: int | None = None,
) -> Tuned:
    """Score every combination of parameters on the same resamples, and refit the best.

    Parameters
    ----------
    model : estimator
        Any scikit-learn estimator or pipeline.
    X, y : array-like
        The predictors and the outcome.
    grid : dict
        The values to try for each parameter.
    cv : int, splitter or list of (train, test), optional
        By default 25 bootstrap samples, each scored on the rows that it left out, as in R's
        caret. A number gives that many shuffled folds, stratified for a classifier.
    scoring : str or callable, optional
        A scikit-learn scorer. By default, RMSE or accuracy.
    rule : {"best", "one_se"}
        Take the simplest model among those that tie for the best score, or among those within
        one standard error of it. For a parameter of unknown meaning, earlier counts as simpler.
    random_state : int, optional
        Seeds the resamples, and the model if it has no seed of its own.
    sample_weight, groups : array-like, optional
        Weights for both fitting and scoring; groups for a splitter that needs them.
    n_jobs : int, optional
        How many resamples joblib runs at once, on whichever backend is active.

    Examples
    --------
    >>> from helpers import RegressionTree
    >>> x = pd.DataFrame({"x": range(60)})
    >>> tune(RegressionTree(), x, x["x"] // 30, {"cp": [0, 0.1, 1]}, random_state=1).best_params_
    {'cp': 0.1}
    """
    if rule not in ("best", "one_se"):
        raise ValueError(f"rule must be 'best' or 'one_se', not {rule!r}.")
    candidates, seed = _candidates(grid), as_seed(random_state) % 2**32
    unseeded = [
        k for k, v in model.get_params().items() if k.endswith("random_state") and v is None
    ]
    model = clone(model).set_params(**dict.fromkeys(unseeded, seed))
    models = [clone(model).set_params(**clone(params, safe=False)) for params in candidates]
    if len(y) != np.shape(X)[0]:
        raise ValueError(f"y has {len(y)} values, but X has {np.shape(X)[0]} rows.")
    weights = None if sample_weight is None else read_weights(sample_weight, len(y))
    splits = _resamples(cv, X, y, weights, groups, is_classifier(model), seed)
    trial = Trial(models, X, y, weights, scoring)
    jobs = (delayed(trial.scores)(train, test) for train, test in splits)
    done = Parallel(n_jobs, return_as="generator")(jobs)
    scores = np.column_stack(list(progress(done, len(splits), "Tuning")))

    greater = scoring is not None or is_classifier(model)
    results = pd.DataFrame(candidates)
    results["score"] = scores.mean(axis=1)
    results["se"] = pd.DataFrame(scores).sem(axis=1)
    merit = results["score"] * (1 if greater else -1)
    if merit.isna().all():
        raise ValueError("No candidate could be scored on every resample: the scores are NaN.")
    slack = np.nan_to_num(results["se"][merit.idxmax()]) if rule == "one_se" else 0.0
    good = np.flatnonzero(merit >= merit.max() - slack - 1e-10 * abs(merit.max()))
    best = int(max(good, key=lambda i: _simplicity(candidates[i])))
    metric = scoring if isinstance(scoring, str) else "score"
    return Tuned(
        best_params_=candidates[best],
        best_score_=float(results["score"][best]),
        metric_=metric if scoring is not None else "accuracy" if greater else "RMSE",
        greater_is_better_=greater,
        best_index_=best,
        best_estimator_=fit_copy(models[best], X, y, weights),
        results_=results,
        scores_=scores,
    )


def _candidates(grid: Any) -> list[dict[str, Any]]:
    def listed(values: Any) -> Any:
        return values.tolist() if hasattr(values, "tolist") else values

    try:
        parts: Any = [grid] if isinstance(grid, Mapping) else grid or None
        return list(ParameterGrid([{k: listed(v) for k, v in part.items()} for part in parts]))
    except (TypeError, AttributeError) as error:
        raise ValueError(f"grid must look like {{'cp': [0, 0.01]}}. {error}") from error


def _simplicity(params: dict[str, Any]) -> list[float]:
    """A key that is larger for simpler models. None, as in max_depth=None, means no limit."""
    names = {name.rpartition("__")[2]: value for name, value in params.items()}
    return [
        sign * value if isinstance(value := names.get(name), int | float | np.number) else -np.inf
        for name, sign in _SIMPLER.items()
    ]


def _resamples(
    cv: Any, X: Any, y: Any, weights: Floats | None, groups: Any, classify: bool, seed: int
) -> list[tuple[Ints, Ints]]:
    """Row numbers to fit and to score, without the rows of weight zero."""
    n = len(y)
    if cv is None:
        draws = np.random.default_rng(seed).integers(n, size=(N_BOOTSTRAPS, n))
        cv = [(rows, np.bincount(rows, minlength=n) == 0) for rows in draws]
    elif np.isscalar(cv):
        folds = StratifiedKFold if classify else KFold
        cv = folds(check_number("cv", cv, 2, n, whole=True), shuffle=True, random_state=seed)
    numbers = np.arange(n) if weights is None else np.where(weights > 0, np.arange(n), -1)
    splits = []
    for train, test in cv.split(X, y, groups) if hasattr(cv, "split") else cv:
        train, test = np.sort(numbers[train]), numbers[test]
        splits.append((train[train >= 0], test[test >= 0]))
    if not (splits := [(train, test) for train, test in splits if len(train) and len(test)]):
        raise ValueError(f"No resample of these {n} row(s) has both rows to fit and rows to score.")
    return splits
