"""The search for a node's best split on one column.

A group of rows is summed up in a vector: its count, its weight, and then its amounts. These are
the weight of each class or, for a numeric outcome, one weighted sum of deviations from the node's
mean. The Gini index of two classes is twice the variance of a 0/1 outcome, so it takes one too.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from helpers.columns import Floats, Ints
from helpers.trees.compiled import inner
from helpers.trees.ranks import PLACE

COUNT, WEIGHT, AMOUNTS = 0, 1, 2
LEFT, RIGHT, ABSENT = 1, 0, 2
TIE = 1e-10  # gains closer than this share of the node's impurity differ only by rounding
FEW_CLASSES = 16  # with more, the search for a subset of levels cuts corners
CASE = np.dtype([("row", "u4"), ("count", "u4"), ("weight", "f8"), ("y", "f8")])
# What a row adds to a vector: its weight, and its one amount or else its class. A scan reads
# these in random order, so they are kept apart and small, to fit in the processor's cache.
PART = np.dtype([("weight", "f8"), ("amount", "f8")])


class Search(NamedTuple):
    """What the search at one node needs to know."""

    total: Floats  # the node's vector
    left: Floats  # room for the vector of the left side
    min_leaf: int
    entropy: bool
    whole_weights: bool
    tie: float


@inner
def gain_of(left: Floats, total: Floats, min_leaf: int, entropy: bool) -> float:
    """The fall in impurity when `left` is split from `total`; -inf if a side is too small."""
    weight, rest = left[WEIGHT], total[WEIGHT] - left[WEIGHT]
    if min(left[COUNT], total[COUNT] - left[COUNT]) < min_leaf or min(weight, rest) <= 0:
        return -np.inf
    gain = 0.0
    for k in range(AMOUNTS, len(total)):
        share, others = total[k] / total[WEIGHT], total[k] - left[k]
        if not entropy:
            gain += (left[k] - weight * share) ** 2
        elif share > 0:
            gain += left[k] * np.log(left[k] / (weight * share)) if left[k] > 0 else 0.0
            gain += others * np.log(others / (rest * share)) if others > 0 else 0.0
    return gain if entropy else gain * total[WEIGHT] / (weight * rest)


@inner
def scan_rows(
    keys: Ints, first: int, parts: NDArray, search: Search, best: float
) -> tuple[float, int, int]:
    """Move sorted rows to the left one by one, and find the cut that beats the gain `best`.

    Returns its gain and the ranks on either side. A negative `first` starts with the last rows,
    and so sends the missing values left.
    """
    total, left, min_leaf, entropy, whole_weights, tie = search
    whole, weight, at = total[WEIGHT], 0.0, first
    # Each key is one row, or in a forest, where leaves may be of any size, one or more draws.
    earliest, end = first + min_leaf - 1, first + len(keys) - min_leaf
    if len(total) == AMOUNTS + 1:  # `gain_of` for one amount, kept in registers
        amount, bar, key = 0.0, (best + tie) / whole, keys[first]
        for i in range(first, end):
            part, last, key = parts[key & PLACE], key, keys[i + 1]
            weight += part["weight"]
            amount += part["amount"]
            spread = weight * (whole - weight)
            better = amount * amount > bar * spread  # seldom, so test it first
            if better and last ^ key > PLACE and i >= earliest and spread > 0:
                best, at = amount * amount * whole / spread, i
                bar = (best + tie) / whole
                left[WEIGHT] = weight  # a store stops the compiler dividing at every step
        return best, keys[at] >> 32, keys[at + 1] >> 32

    left[:] = 0.0
    squares = 0.0
    for k in range(AMOUNTS, len(total)):
        squares += total[k] ** 2
    on_left, on_right = 0.0, squares
    for i in range(first, end):
        part = parts[keys[i] & PLACE]
        slot, amount = AMOUNTS + np.uint32(part["amount"]), part["weight"]
        on_left += amount * (2 * left[slot] + amount)
        on_right -= amount * (2 * (total[slot] - left[slot]) - amount)
        left[slot] += amount
        weight += amount
        if keys[i] ^ keys[i + 1] > PLACE and i >= earliest:
            if whole_weights and not entropy:  # the running sums of squares are then exact
                gain = on_left / weight + on_right / (whole - weight) - squares / whole
            else:
                left[COUNT], left[WEIGHT] = i + 1 - first, weight
                gain = gain_of(left, total, min_leaf, entropy)
            if gain > best + tie:
                best, at = gain, i
    return best, keys[at] >> 32, keys[at + 1] >> 32


@inner
def fill_bins(
    cases: NDArray,
    parts: NDArray,
    ranks: Ints,
    common: int,
    total: Floats,
    bins: Floats,
    present: Ints,
) -> int:
    """Add each row to its value's vector in empty `bins`; list and count the ranks that occur.

    Rows of the `common` rank are skipped: their vector is what the others leave of the `total`.
    """
    by_class, skipped = len(total) > AMOUNTS + 1, -1
    for i in range(len(cases)):
        case, rank = cases[i], ranks[cases[i]["row"]]
        if rank == common:
            skipped = common
            continue
        slot = AMOUNTS + (np.uint32(case["y"]) if by_class else 0)
        bins[rank, COUNT] += case["count"]
        bins[rank, WEIGHT] += case["weight"]
        bins[rank, slot] += case["weight"] if by_class else parts[i]["amount"]
    found = 0
    for at in range(len(bins)):
        present[found] = at
        found += (bins[at, COUNT] > 0) | (at == skipped)
    for k in range(len(total) if skipped >= 0 else 0):
        rest = total[k]
        for at in present[:found]:
            rest -= bins[at, k]
        bins[skipped, k] = rest
    return found


@inner
def _move(rank: int, sign: float, bins: Floats, search: Search) -> float:
    """Add a bin to the left side, or take it away, and give the gain of the new split."""
    for k in range(len(search.left)):
        search.left[k] += sign * bins[rank, k]
    return gain_of(search.left, search.total, search.min_leaf, search.entropy)


@inner
def scan_bins(
    order: Ints, first: int, bins: Floats, search: Search, best: float
) -> tuple[float, int, int]:
    """As `scan_rows`, moving all the rows that share a value at once."""
    search.left[:] = 0.0
    at = first
    for i in range(first, first + len(order) - 1):
        gain = _move(order[i], 1.0, bins, search)
        if gain > best + search.tie:
            best, at = gain, i
    return best, order[at], order[at + 1]


@inner
def _sort_levels(levels: Ints, bins: Floats, k: int) -> None:
    """Shell sort, by the mean of amount `k`."""
    gap = len(levels)
    while gap > 1:
        gap = max(1, gap // 5)
        for i in range(gap, len(levels)):
            level, j = levels[i], i
            amount, weight = bins[level, k], bins[level, WEIGHT]
            while j >= gap:
                before = levels[j - gap]
                if bins[before, k] * weight <= amount * bins[before, WEIGHT]:
                    break
                levels[j] = before
                j -= gap
            levels[j] = level


@inner
def search_subsets(
    levels: Ints, bins: Floats, search: Search, max_exact: int, sides: Ints, best: float
) -> float:
    """Find the subset of `levels` that beats the gain `best`, and mark it in `sides`."""
    n_amounts, bar = len(search.total) - AMOUNTS, best
    sides[:] = ABSENT
    if n_amounts > 2 and len(levels) <= max_exact:
        # Try them all, in Gray code order: each subset is the last with one level moved.
        search.left[:] = 0.0
        subset = chosen = 0
        for step in range(1, 1 << (len(levels) - 1)):
            bit = 0
            while not step >> bit & 1:
                bit += 1
            subset ^= 1 << bit
            gain = _move(levels[bit], 1.0 if subset >> bit & 1 else -1.0, bins, search)
            if gain > best + search.tie:
                best, chosen = gain, subset
        for bit in range(len(levels)):
            sides[levels[bit]] = chosen >> bit & 1
        return best

    # For a number or two classes, the best subset is a cut in the levels sorted by their mean.
    # For more classes that is a good start, so try it for each class.
    best, tried = -np.inf, 0
    for k in range(AMOUNTS, AMOUNTS + (n_amounts if n_amounts > 2 else 1)):
        if n_amounts > 2 and (search.total[k] == 0 or tried == FEW_CLASSES):
            continue
        tried += 1
        _sort_levels(levels, bins, k)
        gain, last, _ = scan_bins(levels, np.int64(0), bins, search, best)
        if gain > best:
            best, side = gain, LEFT
            for i in range(len(levels)):
                sides[levels[i]] = side
                side = RIGHT if levels[i] == last else side
    improved = n_amounts > 2 and best > -np.inf
    while improved:  # move single levels across for as long as that helps
        improved = False
        search.left[:] = 0.0
        for i in range(len(levels)):
            _move(levels[i], 1.0 * (sides[levels[i]] == LEFT), bins, search)
        for i in range(len(levels)):
            level = levels[i]
            sign = -1.0 if sides[level] == LEFT else 1.0
            gain = _move(level, sign, bins, search)
            if gain > best + search.tie:
                best, sides[level], improved = gain, LEFT - sides[level], True
            else:
                _move(level, -sign, bins, search)
    return best if best > bar + search.tie else bar
