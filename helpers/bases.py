"""Four ways to turn one column into several, so that least squares can fit a curve."""

from collections.abc import Hashable
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy.interpolate import BSpline
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import _check_feature_names_in, check_is_fitted

from helpers.checks import check_distinct, check_number, warn_if_outside
from helpers.columns import Column, Floats
from helpers.tables import read_new, read_training
from helpers.threads import one_blas_thread


class Basis(TransformerMixin, BaseEstimator):
    """A basis first learns its knots from a column, and can then expand any values with them."""

    prefix: str  # R's name for it

    def learn(self, column: Column, x: Floats) -> Floats:
        """Return what the basis must remember about the training values `x`."""
        raise NotImplementedError

    def expand(self, name: Hashable, x: Floats, knots: Floats) -> Floats:
        """Return one column per basis function."""
        raise NotImplementedError

    def fit(self, X: Any, y: Any = None) -> Self:
        """Learn the knots of each column."""
        x = read_training(self, X, None).X
        self.knots_ = [self.learn(column, x[:, j]) for j, column in enumerate(self.columns_)]
        self._first_row = x[:1].copy()
        return self

    def _blocks(self, x: Floats) -> list[Floats]:
        return [self.expand(c.name, x[:, j], self.knots_[j]) for j, c in enumerate(self.columns_)]

    def transform(self, X: Any) -> Floats:
        """Expand each column, and set the results side by side."""
        blocks = self._blocks(read_new(self, X))
        return blocks[0] if len(blocks) == 1 else np.hstack(blocks)

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[np.object_]:
        """Name the new columns, as in ``age_ns1``."""
        check_is_fitted(self)
        names: Any = _check_feature_names_in(self, input_features)
        widths = [block.shape[1] for block in self._blocks(self._first_row)]
        pairs = zip(names, widths, strict=True)
        return np.array([f"{x}_{self.prefix}{k + 1}" for x, n in pairs for k in range(n)], object)


def _given_points(parameter: str, points: Any, column: Column) -> Floats:
    """Read knots or breaks that the user gave in the column's own units."""
    values = pd.Series(np.atleast_1d(points), name=column.name)
    if column.kind == "dates" and values.dtype.kind not in "iuf":
        values = pd.to_datetime(values, format="ISO8601")
    if Column.learn(values).kind != column.kind or values.isna().any():
        raise ValueError(f"{parameter} for column {column.name!r} must be {column.kind}: {points}")
    return np.sort(column.encode(values))


class PolynomialBasis(Basis):
    """Orthogonal polynomials, as R's ``poly``.

    Parameters
    ----------
    degree : int
        The highest power, and so the number of columns.
    raw : bool
        Return x, x², ... instead. The fit is the same, but loses digits when x is far from 0.

    Examples
    --------
    >>> PolynomialBasis(degree=2, raw=True).fit_transform([[1], [2], [3]]).tolist()
    [[1.0, 1.0], [2.0, 4.0], [3.0, 9.0]]
    """

    prefix = "poly"

    def __init__(self, degree: int = 3, raw: bool = False) -> None:
        self.degree = degree
        self.raw = raw

    @one_blas_thread()
    def learn(self, column: Column, x: Floats) -> Floats:
        check_number("degree", self.degree, 1, 25, whole=True)
        check_distinct(column.name, len(np.unique(x)), self.degree + 1, f"degree {self.degree}")
        # Row k holds the centre and the length that make polynomial k from the two before it.
        steps = np.array([[x.mean(), np.sqrt(len(x))]] * (int(self.degree) + 1))
        x, before, current = x - steps[0, 0], 0.0, np.full(len(x), 1 / steps[0, 1])
        for step in steps[1:]:
            step[0] = current**2 @ x
            following = (x - step[0]) * current - before
            step[1] = np.linalg.norm(following)
            before, current = step[1] * current, following / step[1]
        return steps

    def expand(self, name: Hashable, x: Floats, knots: Floats) -> Floats:
        if self.raw:
            return np.vander(x, len(knots), increasing=True)[:, 1:]
        x, before, columns = x - knots[0, 0], 0.0, [np.full(len(x), 1 / knots[0, 1])]
        for centre, length in knots[1:]:
            columns.append(((x - centre) * columns[-1] - before) / length)
            before = length * columns[-2]
        return np.array(columns[1:]).T


class StepBasis(Basis):
    """Indicators of intervals (a, b], as R's ``cut``. The first interval is the baseline.

    Parameters
    ----------
    n_bins : int, optional
        The number of equally wide bins (4 if neither is given). The outer two go on for ever.
    breaks : sequence, optional
        The edges of the bins, with both outer edges, which may be infinite.

    Examples
    --------
    >>> StepBasis(breaks=[0, 30, 60, 90]).fit_transform([[30], [45], [70]]).tolist()
    [[0.0, 0.0], [1.0, 0.0], [0.0, 1.0]]
    """

    prefix = "cut"

    def __init__(self, n_bins: int | None = None, breaks: ArrayLike | None = None) -> None:
        self.n_bins = n_bins
        self.breaks = breaks

    def learn(self, column: Column, x: Floats) -> Floats:
        if self.n_bins is not None and (self.breaks is not None or np.ndim(self.n_bins)):
            raise ValueError("Give a number, n_bins=4, or edges, breaks=[0, 30, 90], not both.")
        if self.breaks is None:
            n_bins = 4 if self.n_bins is None else self.n_bins
            check_number("n_bins", n_bins, 2, whole=True)
            check_distinct(column.name, len(np.unique(x)), n_bins, f"n_bins={n_bins}")
            return np.r_[-np.inf, np.linspace(x.min(), x.max(), int(n_bins) + 1)[1:-1], np.inf]
        breaks = _given_points("breaks", self.breaks, column)
        if len(breaks) < 3 or len(set(breaks)) < len(breaks):
            raise ValueError(f"breaks must be 3 or more different edges, not {self.breaks}.")
        self.expand(column.name, x, breaks)
        return breaks

    def expand(self, name: Hashable, x: Floats, knots: Floats) -> Floats:
        if outside := np.sum((x <= knots[0]) | (x > knots[-1])):
            raise ValueError(
                f"Column {name!r} has {outside} value(s) outside the breaks. Bins are (a, b], "
                "and breaks includes the outer edges: breaks=[-np.inf, 30, 60, np.inf]."
            )
        return ((knots[1:-1, None] < x) & (x <= knots[2:, None])).T.astype(float)


def _spline_knots(basis: Any, column: Column, x: Floats, degree: int, base_df: int) -> Floats:
    """The boundary and interior knots of a spline that has `base_df` columns with none inside."""
    if basis.df is not None and basis.knots is not None:
        raise ValueError(f"Give df or knots, not both: {type(basis).__name__}(df=5).")
    distinct = np.unique(x)
    given = None if basis.knots is None else _given_points("knots", basis.knots, column)
    df = basis.df if basis.df is not None else base_df + (0 if given is None else len(given))
    check_number("df", df, base_df, whole=True)
    check_distinct(column.name, len(distinct), df + 1, f"a spline with df={df}")

    def usable(inner: Floats) -> bool:
        inside = np.all((distinct[0] < inner) & (inner < distinct[-1]))
        return bool(inside and np.all(inner[degree + 1 :] > inner[: -degree - 1]))

    shares = np.linspace(0, 1, int(df) - base_df + 2)[1:-1]
    inner = np.quantile(x, shares) if given is None else given
    if given is None and not usable(inner):  # a heap of ties has swallowed some quantiles
        inner = np.quantile(distinct, shares)
    if not usable(inner):
        low, high = column.decode(distinct[[0, -1]])
        raise ValueError(
            f"knots must lie strictly inside the range of column {column.name!r}, {low} to "
            f"{high}, and repeat at most {degree + 1} times: {basis.knots}"
        )
    return np.r_[distinct[0], inner, distinct[-1]]


def _b_splines(knots: Floats, degree: int) -> BSpline:
    """All the B-splines on these knots but the first, which the intercept stands in for."""
    padded = np.concatenate([[knots[0]] * degree, knots, [knots[-1]] * degree])
    size = len(padded) - degree - 1
    return BSpline.construct_fast(padded, np.eye(size, size - 1, -1), degree)


class BSplineBasis(Basis):
    """Piecewise polynomials that join smoothly at the knots, as R's ``bs``.

    Parameters
    ----------
    df : int, optional
        The number of columns. It puts ``df - degree`` knots at quantiles.
    knots : sequence, optional
        The interior knots, instead of `df`.
    degree : int
        The degree of each piece.

    Examples
    --------
    >>> BSplineBasis(df=4).fit([[0], [1], [2], [3], [8]]).knots_
    [array([0., 2., 8.])]
    """

    prefix = "bs"

    def __init__(self, df: int | None = None, knots: Any = None, degree: int = 3) -> None:
        self.df = df
        self.knots = knots
        self.degree = degree

    def learn(self, column: Column, x: Floats) -> Floats:
        check_number("degree", self.degree, 1, 25, whole=True)
        return _spline_knots(self, column, x, int(self.degree), int(self.degree))

    def expand(self, name: Hashable, x: Floats, knots: Floats) -> Floats:
        warn_if_outside([name], x[:, None], knots[:, None])
        return _b_splines(knots, int(self.degree))(x)


class NaturalSplineBasis(Basis):
    """Cubic splines that go on as straight lines past the data, as R's ``ns``.

    Parameters
    ----------
    df : int, optional
        The number of columns. It puts ``df - 1`` knots at quantiles.
    knots : sequence, optional
        The interior knots, instead of `df`.

    Examples
    --------
    >>> NaturalSplineBasis(df=2).fit([[0], [1], [2], [3], [8]]).get_feature_names_out().tolist()
    ['x0_ns1', 'x0_ns2']
    """

    prefix = "ns"

    def __init__(self, df: int | None = None, knots: Any = None) -> None:
        self.df = df
        self.knots = knots

    def learn(self, column: Column, x: Floats) -> Floats:
        return _spline_knots(self, column, x, degree=3, base_df=1)

    def expand(self, name: Hashable, x: Floats, knots: Floats) -> Floats:
        cubic = _b_splines(knots, 3)
        # Keep the combinations of B-splines that have no curvature at either end.
        rotation, _ = np.linalg.qr(cubic(knots[[0, -1]], nu=2).T, mode="complete")
        natural = BSpline.construct_fast(cubic.t, cubic.c @ rotation[:, 2:], 3)
        return continue_straight(natural, x, knots[0], knots[-1])


def continue_straight(curve: Any, x: Floats, low: float, high: float) -> Floats:
    """Evaluate a SciPy spline, following its tangent below `low` and above `high`."""
    nearest = np.clip(x, low, high)
    values, past = curve(nearest), nearest != x
    values[past] += (curve(nearest[past], nu=1).T * (x - nearest)[past]).T
    return values
