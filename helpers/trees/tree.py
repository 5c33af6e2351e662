"""Regression and classification trees, grown and pruned as R's rpart does it."""

import copy
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import ClassifierMixin, RegressorMixin
from sklearn.utils.validation import check_is_fitted

from helpers.checks import check_number
from helpers.columns import Floats
from helpers.tables import read_new
from helpers.trees import conditions, pruning
from helpers.trees.base import TreeModel
from helpers.trees.grower import GAIN, GAP, RISK, SHARES, Rules, grow
from helpers.trees.predictor import Grove, predict_each
from helpers.trees.ranks import rank_columns
from helpers.trees.splitter import FEW_CLASSES, TIE

MAX_DEPTH = 100


class _Tree(TreeModel):
    def __init__(
        self,
        cp: float = 0.01,
        min_samples_split: int = 20,
        min_samples_leaf: int | None = None,
        max_depth: int = 30,
    ) -> None:
        self.cp = cp
        self.min_samples_split = min_samples_split
        self.min_samples_leaf = min_samples_leaf
        self.max_depth = max_depth

    def _settings(self) -> tuple[tuple, dict[str, Any]]:
        criterion, leaf = getattr(self, "criterion", "gini"), self.min_samples_leaf
        if criterion not in ("gini", "entropy"):
            raise ValueError(f"criterion must be 'gini' or 'entropy', not {criterion!r}.")
        cp = check_number("cp", self.cp, 0)
        split = check_number("min_samples_split", self.min_samples_split, 1, 10**9, whole=True)
        leaf = max(1, round(split / 3)) if leaf is None else leaf
        leaf = check_number("min_samples_leaf", leaf, 1, 10**9, whole=True)
        depth = check_number("max_depth", self.max_depth, 0, MAX_DEPTH, whole=True)
        return (leaf, criterion == "entropy", depth), {"cp": cp, "min_samples_split": split}

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Grow the tree, then prune it at `cp`."""
        return self._grow(*self._read(X, y, sample_weight))

    def _grow(self, X: Floats, y: Floats, weights: Floats) -> Self:
        (leaf, entropy, depth), stops = self._settings()
        n, p = X.shape
        split = max(stops["min_samples_split"], 2 * leaf)
        exact = 20 if self._n_classes <= FEW_CLASSES else 10
        rules = Rules(self._n_classes, p, split, leaf, depth, stops["cp"], entropy, max_exact=exact)
        plain = self._n_classes <= FEW_CLASSES and not np.ptp(weights)
        data, once = rank_columns(X, self.columns_, p, plain, -1), np.ones((1, n), np.uint32)
        zero = np.zeros(1, np.int64)
        grove, _, self._details = grow(data, y, weights, once, zero, rules, zero)
        self._groves, nodes = [grove], grove.nodes
        self._incomplete = set(np.flatnonzero(np.isnan(X).any(axis=0)).tolist())
        # Ordered levels are cut between two of them; one that is just midway goes left.
        ordered = np.array([column.ordered for column in self.columns_])[nodes["column"]]
        nodes["cut"][ordered] = np.floor(nodes["cut"][ordered]) + 0.5
        return self._cut_back(**stops)

    @property
    def _grove(self) -> Grove:
        return self._groves[0]

    def _cut_back(self, cp: float, min_samples_split: int) -> Self:
        """Keep the optimal subtree. This replaces arrays, so a shallow copy is left intact."""
        nodes, details = self._grove.nodes, self._details
        saving = pruning.savings(nodes["right"], details[:, RISK])
        saving[nodes["n"] < min_samples_split] = 0.0
        critical = pruning.critical_cp(nodes["right"], saving)
        splits = critical > cp * (1 + TIE)
        kept = np.append(True, splits[:-1])
        kept[nodes["right"][splits]] = True
        nodes, splits = nodes[kept], splits[kept]
        nodes["right"] = np.where(splits, kept.cumsum()[nodes["right"]] - 1, -1)
        nodes["column"][~splits] = -1
        self._groves, self._details = [self._grove._replace(nodes=nodes)], details[kept]
        self._sequence = (critical[kept] * splits, saving[kept], cp)
        self.impurity_decrease_ = np.zeros(len(self.columns_))
        np.add.at(self.impurity_decrease_, nodes["column"][splits], self._details[splits, GAIN])
        return self

    def prune(self, cp: float) -> Self:
        """A new fitted tree: the optimal subtree for a `cp` no smaller than this tree's."""
        check_is_fitted(self)
        pruned = copy.copy(self)
        pruned.cp = cp
        if pruned._settings()[1]["cp"] < self._sequence[2]:
            raise ValueError(f"This tree was cut at cp={self._sequence[2]}. Refit it for cp={cp}.")
        return pruned._cut_back(float(cp), 0)

    @property
    def cp_table_(self) -> pd.DataFrame:
        """The nested subtrees: `cp`, `n_splits`, and `rel_error`, the risk over the root's."""
        return pruning.cp_table(*self._sequence)

    @property
    def node_values_(self) -> Floats:
        """For each node, the shares of the classes, or a single column with the mean."""
        return self._details[:, SHARES:] if self._n_classes else self._grove.nodes["value"][:, None]

    def get_n_leaves(self) -> int:
        """The number of leaves."""
        check_is_fitted(self)
        return (len(self._grove.nodes) + 1) // 2

    def get_depth(self) -> int:
        """The number of splits on the longest path from the root."""
        return int(self.to_frame()["depth"].max())

    def apply(self, X: Any) -> NDArray:
        """The leaf that each row falls in, as a row number of `to_frame()`."""
        X = read_new(self, X, missing=True)
        nodes = self._grove.nodes.copy()
        nodes["value"] = np.arange(len(nodes))
        return predict_each(self._grove._replace(nodes=nodes), X)[0].astype(int)

    def _predict(self, X: Floats) -> Floats:
        return predict_each(self._grove, X)[0]

    def to_frame(self) -> pd.DataFrame:
        """One row for each node, depth first. A row goes `left` if the `question` holds.

        `condition` is what led to the node, and `risk` is its (weighted) residual sum of
        squares or number of errors.
        """
        check_is_fitted(self)
        nodes = self._grove.nodes
        splits, names = nodes["column"] >= 0, [column.name for column in self.columns_]
        walk = conditions.walk(self._grove, self.columns_, self._details[:, GAP], self._incomplete)
        parent, depth, condition = zip(*walk, strict=True)
        table = {
            "parent": parent,
            "depth": depth,
            "left": np.where(splits, np.arange(len(nodes)) + 1, -1),
            "right": nodes["right"].astype(int),
            "column": pd.Series([names[j] if j >= 0 else None for j in nodes["column"]], dtype="O"),
            "cut": np.where(splits & ~nodes["subset"], nodes["cut"], np.nan),
            "question": np.where(splits, [*condition[1:], ""], ""),
            "condition": condition,
            "n": nodes["n"].astype(int),
            "prediction": self._labels(nodes["value"]),
            "risk": self._details[:, RISK],
        }
        return pd.DataFrame(table)

    def to_text(self) -> str:
        """The tree as an indented list, with a star on each leaf."""
        lines, values = [], self.node_values_
        tolerance = np.ptp(values) / 100 or np.inf
        for node, shares in zip(self.to_frame().itertuples(), values, strict=True):
            if self._n_classes:
                answer = f"{node.prediction} ({shares.max():.0%})"
            else:
                answer = conditions.rounded(node.prediction, tolerance, 4)
            star = " *" if node.left < 0 else ""
            lines.append(f"{'  ' * node.depth}{node.condition}: n = {node.n}, {answer}{star}")
        return "\n".join(lines)


class RegressionTree(RegressorMixin, _Tree):
    """A tree that predicts the mean of each leaf, with the defaults and answers of R's rpart.

    Columns may hold numbers, dates, categories or text, and may have missing values.

    Parameters
    ----------
    cp : float
        The price of a split, as a share of the root's risk. The tree is the smallest subtree
        that minimises risk plus price.
    min_samples_split : int
        The fewest rows in a node that may be split (R's `minsplit`).
    min_samples_leaf : int, optional
        The fewest rows in a leaf (`minbucket`); by default a third of `min_samples_split`.
    max_depth : int
        The most splits on a path from the root, up to 100.

    Attributes
    ----------
    impurity_decrease_ : ndarray
        For each column, the total fall in impurity at its splits.

    Examples
    --------
    >>> from helpers import load_polls_2008
    >>> polls = load_polls_2008()
    >>> tree = RegressionTree().fit(polls[["day"]], polls["margin"])
    >>> tree.get_n_leaves(), tree.prune(0.1).get_n_leaves()
    (8, 3)
    """


class ClassificationTree(ClassifierMixin, _Tree):
    """A tree that predicts the commonest class of each leaf. It is pruned on its errors.

    Parameters
    ----------
    cp, min_samples_split, min_samples_leaf, max_depth
        As for `RegressionTree`.
    criterion : {"gini", "entropy"}
        The impurity that each split lowers most.

    Examples
    --------
    >>> from helpers import load_olive
    >>> olive = load_olive()
    >>> tree = ClassificationTree().fit(olive[["linoleic", "eicosenoic"]], olive["region"])
    >>> print(tree.to_text())
    all rows: n = 572, Southern Italy (56%)
      eicosenoic < 0.065: n = 249, Northern Italy (61%)
        linoleic < 10.535: n = 151, Northern Italy (100%) *
        linoleic >= 10.535: n = 98, Sardinia (100%) *
      eicosenoic >= 0.065: n = 323, Southern Italy (100%) *
    """

    def __init__(
        self,
        cp: float = 0.01,
        min_samples_split: int = 20,
        min_samples_leaf: int | None = None,
        max_depth: int = 30,
        criterion: str = "gini",
    ) -> None:
        super().__init__(cp, min_samples_split, min_samples_leaf, max_depth)
        self.criterion = criterion

    def predict_proba(self, X: Any) -> Floats:
        """The shares of `classes_` in each row's leaf."""
        leaves = self.apply(X)
        return self.node_values_[leaves]
