"""Choosing a model's parameters by resampling."""

import copy
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import clone, is_classifier
from sklearn.metrics import check_scoring
from sklearn.model_selection import KFold, ParameterGrid, StratifiedKFold
from sklearn.pipeline import Pipeline
from sklearn.utils import _safe_indexing as take
from sklearn.utils.parallel import Parallel, delayed

from helpers.columns import Floats, Ints
from helpers.tables import read_new
from helpers.trees.forest import as_seed, progress
from helpers.trees.tree import TreeModel, whole_number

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
    scorer = None if scoring is None else check_scoring(model, scoring)
    weights = None if sample_weight is None else np.asarray(sample_weight)
    for name, values in (("y", y), ("sample_weight", weights)):
        if values is not None and len(values) != np.shape(X)[0]:
            raise ValueError(f"{name} has {len(values)} values, but X has {np.shape(X)[0]} rows.")

    splits = _resamples(cv, X, y, groups, is_classifier(model), seed)
    families = _families(models)
    jobs = (delayed(_score)(families, X, y, weights, *split, scorer) for split in splits)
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
        best_estimator_=_fit(models[best], X, y, weights),
        results_=results,
        scores_=scores,
    )


def _candidates(grid: Any) -> list[dict[str, Any]]:
    def listed(values: Any) -> Any:
        return values.tolist() if hasattr(values, "tolist") else values

    try:
        parts = [grid] if isinstance(grid, Mapping) else grid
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


def _resamples(cv: Any, X: Any, y: Any, groups: Any, classify: bool, seed: int) -> list:
    n = len(y)
    if cv is None:
        draws = np.random.default_rng(seed).integers(n, size=(N_BOOTSTRAPS, n))
        splits = [(rows, np.flatnonzero(np.bincount(rows, minlength=n) == 0)) for rows in draws]
    elif np.isscalar(cv):
        folds = StratifiedKFold if classify else KFold
        splits = list(
            folds(whole_number("cv", cv, 2, n), shuffle=True, random_state=seed).split(X, y)
        )
    else:
        splits = list(cv.split(X, y, groups) if hasattr(cv, "split") else cv)
    return [(np.sort(train), test) for train, test in splits if len(test)]


def _families(models: list[Any]) -> list[tuple[Any, dict[int, dict[str, Any]]]]:
    """Group the trees or forests that are truncations of one model, so as to fit it only once.

    Each family is that model and, by candidate number, how to cut it back.
    """
    families: dict[Any, tuple[Any, dict[int, dict[str, Any]]]] = {}
    for i, model in enumerate(models):
        shape, stops = model._settings() if isinstance(model, TreeModel) else (i, {})
        largest, members = families.setdefault(shape, (clone(model), {}))
        vars(largest).update({name: min(v, getattr(largest, name)) for name, v in stops.items()})
        members[i] = stops
    return list(families.values())


def _fit(model: Any, X: Any, y: Any, weights: NDArray | None) -> Any:
    step = f"{model.steps[-1][0]}__" if isinstance(model, Pipeline) else ""
    return clone(model).fit(X, y, **({} if weights is None else {f"{step}sample_weight": weights}))


def _score(
    families: list, X: Any, y: Any, weights: NDArray | None, train: Ints, test: Ints, scorer: Any
) -> Floats:
    """Every candidate's score on one resample."""
    fit_weights, test_weights = (None, None) if weights is None else (weights[train], weights[test])
    training, X, y = (take(X, train), take(y, train), fit_weights), take(X, test), take(y, test)
    scores, truth = {}, np.ravel(y)
    for model, members in families:
        fitted = _fit(model, *training)
        encoded = read_new(fitted, X, missing=True) if isinstance(fitted, TreeModel) else None
        for i, stops in members.items():
            member = copy.copy(fitted)._cut_back(**stops) if stops else fitted
            if scorer is not None:
                options = {} if weights is None else {"sample_weight": test_weights}
                scores[i] = scorer(member, X, y, **options)
                continue
            predicted = member._labels(member._predict(encoded)) if stops else member.predict(X)
            if is_classifier(model):
                scores[i] = np.average(np.ravel(predicted) == truth, weights=test_weights)
            else:
                scores[i] = (
                    np.average((np.ravel(predicted) - truth) ** 2, weights=test_weights) ** 0.5
                )
    return np.array([scores[i] for i in sorted(scores)])
