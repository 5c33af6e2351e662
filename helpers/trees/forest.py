"""Random forests, with the defaults of R's randomForest."""

import zlib
from contextlib import closing
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import ClassifierMixin, RegressorMixin
from sklearn.utils.validation import check_is_fitted

from helpers.checks import as_seed, check_number
from helpers.columns import Floats, Ints
from helpers.tables import Sample, as_frame, read_new
from helpers.threads import in_threads
from helpers.trees import bagging, importance
from helpers.trees.base import TreeModel
from helpers.trees.grower import Rules, grow
from helpers.trees.predictor import Grove, predict_each
from helpers.trees.ranks import rank_columns
from helpers.trees.splitter import FEW_CLASSES


def _fingerprint(X: Floats) -> int:
    return zlib.crc32(np.fmin(X.T, np.inf, order="C").data)


class _Forest(TreeModel):
    n_estimators: int
    max_features: int | float | str | None
    min_samples_split: int
    random_state: Any
    n_jobs: int | None

    def _settings(self) -> tuple[tuple, dict[str, Any]]:
        n_trees = check_number("n_estimators", self.n_estimators, 1, 10**6, whole=True)
        split = check_number("min_samples_split", self.min_samples_split, 1, 10**9, whole=True)
        return (n_trees, self.max_features, self.random_state), {"min_samples_split": split}

    def _cut_back(self, min_samples_split: int) -> Self:
        """Predict as if grown with this larger node size."""
        self._min_split = min_samples_split
        return self

    def _n_tried(self, p: int) -> int:
        wanted = self.max_features
        if wanted is None:
            return max(1, int(np.sqrt(p)) if self._n_classes else p // 3)
        if isinstance(wanted, str) and wanted in ("sqrt", "log2"):
            return max(1, int(np.sqrt(p) if wanted == "sqrt" else np.log2(p)))
        if isinstance(wanted, float | np.floating):  # so 2.0 is refused, as 1.0 means all
            return max(1, int(p * check_number("max_features, as a float,", wanted, 0, 1)))
        return check_number("max_features", wanted, 1, p, whole=True)

    def _samples(self, seeds: Ints) -> Ints:
        counts, weights = np.zeros((len(seeds), len(self._y)), np.uint32), self._weights
        cumulative = weights.cumsum() / weights.sum() if np.ptp(weights) else np.empty(0)
        bagging.draw_samples(seeds, cumulative, counts)
        return counts

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Grow the trees. As in R, `sample_weight` is a row's relative chance of being drawn."""
        self._grow(*self._read(X, y, sample_weight))
        if sample_weight is not None:
            self._kept = np.asarray(sample_weight).ravel() > 0
        return self

    def _grow(self, X: Floats, y: Floats, weights: Floats) -> Self:
        (n_trees, *_), stops = self._settings()
        n, p = X.shape
        split = stops["min_samples_split"]
        rules = Rules(self._n_classes, self._n_tried(p), split, forest=True)
        plain, ones = self._n_classes <= FEW_CLASSES, np.ones(n)  # the weights act in the draws
        data = rank_columns(X, self.columns_, rules.n_tried, plain, self.n_jobs)
        self._y, self._weights, self._fingerprint = y, weights, _fingerprint(X)
        self._kept = np.ones(n, bool)

        # Batches depend on the data alone, so that sums run in one order on any number of threads.
        random = np.random.default_rng(as_seed(self.random_state))
        all_seeds = random.bit_generator.random_raw(n_trees).astype(np.int64) & (2**53 - 1)
        size = max(1, min(2**15 // n, n_trees // 4))
        batches = [all_seeds[start : start + size] for start in range(0, n_trees, size)]
        stop = np.zeros(1, np.int64)

        def grow_batch(seeds: Ints) -> tuple[Grove, Floats, Floats]:
            counts = self._samples(seeds)
            grove, gains, _ = grow(data, y, ones, counts, seeds, rules, stop)
            return grove, gains, np.empty(0) if stop[0] else predict_each(grove, X, 0, counts)

        groves, curves, decrease = [], [], np.zeros(p)
        votes, verdict = np.zeros((n, self._n_classes + 1)), np.zeros(n)
        with closing(in_threads(grow_batch, batches, self.n_jobs, "Growing", stop)) as results:
            for grove, gains, values in results:
                groves.append(grove)
                curves.append(np.empty(len(values)))
                bagging.track_error(values, y, weights, votes, verdict, curves[-1])
                decrease += gains
        self._groves, self._batches, self.max_features_ = groves, batches, rules.n_tried
        self.oob_curve_, self.impurity_decrease_ = np.concatenate(curves), decrease / n_trees
        self.oob_error_ = float(self.oob_curve_[-1])
        return self._cut_back(**stops)

    def _average(self, X: Floats) -> Floats:
        """The trees' mean as a single column, or each class's share of their votes."""

        def average(rows: Floats) -> Floats:
            rows, total = np.asfortranarray(rows), np.zeros((len(rows), self._n_classes or 1))
            for grove in self._groves:
                values = predict_each(grove, rows, self._min_split)
                if self._n_classes:
                    bagging.add_votes(values, total)
                else:
                    total[:, 0] += (values - origin).sum(axis=0)
            return origin + total / len(self.oob_curve_)

        origin = 0.0 if self._n_classes else self._y[0]
        pieces = np.array_split(X, 1 if len(X) < 128 else 2 * (len(X) // 2**14 + 1))
        return np.concatenate(list(in_threads(average, pieces, self.n_jobs, "Predicting")))

    def _predict(self, X: Floats) -> Floats:
        average = self._average(X)
        return average.argmax(axis=1).astype(float) if self._n_classes else average[:, 0]

    @property
    def inbag_counts_(self) -> Ints:
        """How often each tree drew each training row, as (trees, rows). Zero is out of bag."""
        check_is_fitted(self)
        counts = np.zeros((len(self.oob_curve_), len(self._kept)), np.int64)
        counts[:, self._kept] = self._samples(np.concatenate(self._batches))
        return counts

    def predict_trees(self, X: Any) -> NDArray:
        """Each tree's own predictions, as an array of (trees, rows)."""
        X = read_new(self, X, missing=True)
        return self._labels(np.vstack([predict_each(g, X, self._min_split) for g in self._groves]))

    def permutation_importance(self, X: Any, y: Any) -> pd.DataFrame:
        """How much a tree's out-of-bag error rises when a column is shuffled.

        `X` and `y` must be the training data, in the same order. Returns, for each column, the
        mean rise over the trees in MSE or error rate (`importance`) and its standard error (`se`).
        """
        X = self._training_rows(X, y)

        def rises(batch: int) -> Floats:
            seeds, classify = self._batches[batch], self._n_classes > 0
            rows = Sample(X, self._y, self._weights)
            return importance.rises(
                self._groves[batch], self._samples(seeds), seeds, rows, classify
            )

        batches = in_threads(rises, range(len(self._batches)), self.n_jobs, "Shuffling")
        names = [column.name for column in self.columns_]
        table = pd.DataFrame(np.vstack(list(batches)), columns=names)
        return pd.DataFrame({"importance": table.mean(), "se": table.sem()})

    def _training_rows(self, X: Any, y: Any) -> Floats:
        check_is_fitted(self)
        kept, y = self._kept, np.ravel(y)
        if len(as_frame(X)) == len(y) == len(kept):
            X = read_new(
                self, X[kept] if hasattr(X, "iloc") else as_frame(X).to_numpy()[kept], missing=True
            )
            if _fingerprint(X) == self._fingerprint and (y[kept] == self._labels(self._y)).all():
                return X
        raise ValueError(
            "Out-of-bag importance needs the X and y that the forest was fitted on, in the same "
            "order. For other rows, use sklearn.inspection.permutation_importance."
        )


class RegressionForest(RegressorMixin, _Forest):
    """The average of many deep trees, each grown on a bootstrap sample.

    Columns may hold numbers, dates, categories or text, and may have missing values.

    Parameters
    ----------
    n_estimators : int
        The number of trees.
    max_features : int, float, "sqrt" or "log2", optional
        How many columns are drawn at each split (R's `mtry`), or as a float their share.
        By default a third of them.
    min_samples_split : int
        The fewest bootstrap draws in a node that may be split: R's `nodesize` plus one.
    random_state : int, optional
        A seed gives the same forest on any number of threads.
    n_jobs : int
        The number of threads; -1 uses every core.

    Attributes
    ----------
    oob_error_ : float
        The mean squared error when each row is predicted by the trees that did not draw it.
    oob_curve_ : ndarray
        That error after 1, 2, ... trees.
    impurity_decrease_ : ndarray
        For each column, the fall in impurity at its splits, averaged over the trees
        (R's `IncNodePurity` or `MeanDecreaseGini`).

    Examples
    --------
    >>> from helpers import load_polls_2008
    >>> polls = load_polls_2008()
    >>> forest = RegressionForest(random_state=1).fit(polls[["day"]], polls["margin"])
    >>> round(forest.oob_error_**0.5, 3)
    0.021
    """

    def __init__(
        self,
        n_estimators: int = 500,
        max_features: int | float | str | None = None,
        min_samples_split: int = 6,
        random_state: Any = None,
        n_jobs: int | None = -1,
    ) -> None:
        self.n_estimators = n_estimators
        self.max_features = max_features
        self.min_samples_split = min_samples_split
        self.random_state = random_state
        self.n_jobs = n_jobs


class ClassificationForest(ClassifierMixin, _Forest):
    """The majority vote of many deep trees, each grown on a bootstrap sample.

    Parameters and attributes are those of `RegressionForest`, but `max_features` is by default
    the square root of the number of columns, and the out-of-bag error is an error rate.

    Examples
    --------
    >>> from helpers import load_olive
    >>> olive = load_olive()
    >>> acids = olive.drop(columns=["region", "area"])
    >>> forest = ClassificationForest(random_state=1).fit(acids, olive["region"])
    >>> forest.permutation_importance(acids, olive["region"])["importance"].idxmax()
    'eicosenoic'
    """

    def __init__(
        self,
        n_estimators: int = 500,
        max_features: int | float | str | None = None,
        min_samples_split: int = 2,
        random_state: Any = None,
        n_jobs: int | None = -1,
    ) -> None:
        self.n_estimators = n_estimators
        self.max_features = max_features
        self.min_samples_split = min_samples_split
        self.random_state = random_state
        self.n_jobs = n_jobs

    def predict_proba(self, X: Any) -> Floats:
        """The share of the trees that vote for each of `classes_`."""
        return self._average(read_new(self, X, missing=True))
