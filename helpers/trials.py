"""Scoring every candidate model on one resample, for `tune`."""

import copy
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.base import clone, is_classifier
from sklearn.metrics import check_scoring
from sklearn.pipeline import Pipeline
from sklearn.utils import _safe_indexing as take

from helpers.columns import Floats, Ints, UnseenLevelError
from helpers.trees.forest import ClassificationForest, RegressionForest
from helpers.trees.tree import ClassificationTree, RegressionTree

# Not their subclasses, which may fit or predict in a way of their own.
_TREE_MODELS = (RegressionTree, ClassificationTree, RegressionForest, ClassificationForest)


def fit_copy(model: Any, X: Any, y: Any, weights: Floats | None) -> Any:
    """Fit a clone of `model`. In a pipeline, the weights go to the last step."""
    step = f"{model.steps[-1][0]}__" if isinstance(model, Pipeline) else ""
    return clone(model).fit(X, y, **({} if weights is None else {f"{step}sample_weight": weights}))


class Trial:
    """The candidates and the data, in one object that joblib can send to a worker."""

    def __init__(self, models: list, X: Any, y: Any, weights: Floats | None, scoring: Any) -> None:
        self.models, self.X, self.y, self.weights = models, X, y, weights
        self.scorer = None if scoring is None else check_scoring(models[0], scoring)
        self.classify = is_classifier(models[0])
        # Trees or forests that are truncations of one model: that model, and how to cut it back.
        self.families: dict[Any, tuple[Any, dict[int, dict]]] = {}
        if type(models[0]) not in _TREE_MODELS:
            return
        # Reading once is quick, and tells a resample of the levels and classes that it lacks.
        reader = clone(models[0])
        self.sample = reader._read(X, y, None)
        for i, model in enumerate(models):
            shape, stops = model._settings()
            # A user's own scorer may ask for what a truncated forest lacks, such as `oob_error_`.
            if (key := i if callable(scoring) else repr(shape)) not in self.families:
                self.families[key] = (copy.copy(reader).set_params(**model.get_params()), {})
            largest, members = self.families[key]
            vars(largest).update({k: min(v, getattr(largest, k)) for k, v in stops.items()})
            members[i] = stops

    def scores(self, train: Ints, test: Ints) -> Floats:
        """Each candidate's score on the rows `test`, when it is fitted to the rows `train`."""
        if self.families:
            return self._tree_scores(train, test)
        weights = None if self.weights is None else self.weights[train]
        X, y = take(self.X, train), take(self.y, train)
        try:
            return np.array([self._score(fit_copy(m, X, y, weights), test) for m in self.models])
        except UnseenLevelError as error:
            raise ValueError(
                f"{error} It is so rare that one resample has none of it to learn from. "
                "Merge it with another level, or drop its rows."
            ) from error

    def _tree_scores(self, train: Ints, test: Ints) -> Floats:
        (X, y, ones), scores = self.sample, np.empty(len(self.models))
        weights, new = ones if self.weights is None else self.weights, np.asfortranarray(X[test])
        for largest, members in self.families.values():
            fitted = copy.copy(largest)._grow(X[train], y[train], weights[train])
            for i, stops in members.items():
                member = copy.copy(fitted)._cut_back(**stops)
                if self.scorer is None:
                    scores[i] = self._default_score(member._predict(new), y[test], test)
                else:
                    scores[i] = self._score(member, test)
        return scores

    def _score(self, fitted: Any, test: Ints) -> float:
        X, y = take(self.X, test), take(self.y, test)
        if self.scorer is None:
            return self._default_score(np.ravel(fitted.predict(X)), np.ravel(y), test)
        options = {} if self.weights is None else {"sample_weight": self.weights[test]}
        return self.scorer(fitted, X, y, **options)

    def _default_score(self, predicted: NDArray, truth: NDArray, test: Ints) -> float:
        weights = None if self.weights is None else self.weights[test]
        if self.classify:
            return np.average(predicted == truth, weights=weights)
        return np.average((predicted - truth) ** 2, weights=weights) ** 0.5
