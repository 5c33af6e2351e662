"""What trees and forests share: reading the table, and reporting in its terms."""

from collections.abc import Hashable
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, is_classifier
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from helpers.columns import Column, Floats
from helpers.tables import Sample, read_new, read_training
from helpers.trees.predictor import Grove

MAX_CLASSES = 1000


class TreeModel(BaseEstimator):
    """A model made of trees.

    Reading is apart from growing and predicting, so that `tune` can read a table just once.
    """

    columns_: list[Column]
    classes_: NDArray
    impurity_decrease_: Floats
    outcome_name_: Any
    _groves: list[Grove]

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def _read(self, X: Any, y: Any, sample_weight: Any) -> Sample:
        sample = read_training(self, X, y, sample_weight, categories=True, missing=True)
        self._n_classes = len(self.classes_) if is_classifier(self) else 0
        if self._n_classes > MAX_CLASSES:
            raise ValueError(
                f"Column {self.outcome_name_!r} has {self._n_classes} classes; "
                f"the limit is {MAX_CLASSES}."
            )
        if not 1e-30 < sample.weights.max() < 1e30:  # weighted squares must fit in a float
            raise ValueError("Rescale sample_weight, so that the largest is within 1e-30 to 1e30.")
        return sample

    def _settings(self) -> tuple[tuple, dict[str, Any]]:
        """The checked parameters: those that shape the splits, and those that only stop them."""
        raise NotImplementedError

    def _grow(self, X: Floats, y: Floats, weights: Floats) -> Self:
        """Fit to encoded rows."""
        raise NotImplementedError

    def _predict(self, X: Floats) -> Floats:
        """Means, or the numbers of classes, for encoded rows."""
        raise NotImplementedError

    def _labels(self, values: Floats) -> NDArray:
        return self.classes_[values.astype(int)] if self._n_classes else values

    def predict(self, X: Any) -> NDArray:
        """The mean, or the likeliest class (the first, in a tie), for each row of `X`."""
        return self._labels(self._predict(read_new(self, X, missing=True)))

    def cuts(self, name: Hashable) -> Floats:
        """The distinct places where the column `name` is cut, in order, as encoded numbers."""
        check_is_fitted(self)
        if name not in (names := [column.name for column in self.columns_]):
            raise ValueError(f"The model has no column {name!r}. Its columns are {names}.")
        nodes = np.concatenate([grove.nodes for grove in self._groves])
        cuts = nodes["cut"][(nodes["column"] == names.index(name)) & ~nodes["subset"]]
        return np.unique(cuts[cuts < np.inf])

    @property
    def feature_importances_(self) -> Floats:
        """Each column's share of `impurity_decrease_`; they sum to one."""
        return self.impurity_decrease_ / (self.impurity_decrease_.sum() or 1.0)
