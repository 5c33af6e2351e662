"""Recursive binary splitting: one grower for trees and forests, regression and classification."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from helpers.columns import Floats, Ints
from helpers.trees import splitter
from helpers.trees.compiled import inner, kernel
from helpers.trees.predictor import NODE, Grove, uniform
from helpers.trees.ranks import Ranked, partition, sort_rows
from helpers.trees.splitter import ABSENT, AMOUNTS, CASE, COUNT, LEFT, PART, TIE, WEIGHT, Search

RISK, GAIN, GAP, SHARES = range(4)  # the columns of a single tree's details


class Rules(NamedTuple):
    """How to grow. Sizes are counted in rows, or in a forest in bootstrap draws."""

    n_classes: int  # 0 for a numeric outcome
    n_tried: int  # columns searched at each node
    min_split: int
    min_leaf: int = 1
    max_depth: int = 2**62
    cp: float = 0.0
    entropy: bool = False
    forest: bool = False  # draw columns and break ties at random; split even for no gain
    max_exact: int = 10  # levels up to which all subsets are tried, for three or more classes


class _Room(NamedTuple):
    """Working space. A node's rows lie together, which keeps them in the processor's cache."""

    cases: NDArray  # two copies of these and the keys: a node reads one and writes the other
    keys: Ints
    parts: NDArray
    spare: Ints
    starts: Ints
    moves: Ints
    waiting: Ints  # nodes to come: start and end in `cases`, depth, seed, parent of a right child
    columns: Ints
    classes: Floats
    total: Floats
    left: Floats
    bins: Floats
    present: Ints
    sides: Ints  # of each level: line 0 in the best split so far, line 1 in the one on trial


def grow(
    data: Ranked, y: Floats, weights: Floats, counts: Ints, seeds: Ints, rules: Rules, stop: Ints
) -> tuple[Grove, Floats, Floats]:
    """Grow a tree for each line of `counts`, which says how often each row is in its sample.

    Returns the trees, each column's total fall in impurity, and, unless this is a forest, the
    details of each node. Another thread can call off the work by setting `stop[0]`.
    """
    p, n = data.ranks.shape
    width = AMOUNTS + (rules.n_classes if rules.n_classes > 2 or rules.entropy else 1)
    n_bins = data.n_values[data.binned | (data.common >= 0)].max(initial=0) + 1
    n_levels = data.n_values[data.nominal].max(initial=0) + 1
    room = _Room(
        cases=np.empty((2, n), CASE),
        keys=np.empty((2, *data.keys.shape), np.int64),
        parts=np.empty(n, PART),
        spare=np.empty((2, n), np.int64),
        starts=np.empty(257, np.uint32),
        moves=np.empty(n, np.uint32),
        waiting=np.empty((n + 1, 5), np.int64),
        columns=np.arange(p),
        classes=np.empty(rules.n_classes),
        total=np.empty(width),
        left=np.empty(width),
        bins=np.zeros((n_bins, width)),
        present=np.empty(n_bins + 1, np.int64),
        sides=np.empty((2, n_levels), np.int64),
    )
    most = len(seeds) * 2 * min(n // rules.min_leaf + 1, 2 ** min(rules.max_depth, 40))
    subsets = np.empty((most // 2 * data.nominal.any(), n_levels // 8 + 1), np.uint8)
    grove = Grove(np.empty(most, NODE), np.empty(len(seeds), np.int64), subsets)
    details = np.empty((0 if rules.forest else most, SHARES + rules.n_classes))
    gains, whole = np.zeros(p), bool((weights == np.rint(weights)).all() and weights.sum() < 1e7)
    n_nodes, n_subsets = _grow(
        data, y, weights, whole, counts, seeds, rules, room, grove, details, gains, stop
    )
    grove = Grove(grove.nodes[:n_nodes].copy(), grove.roots, subsets[:n_subsets].copy())
    return grove, gains, details[:n_nodes]


@inner
def _summarise(
    cases: NDArray, parts: NDArray, total: Floats, classes: Floats, first_class: int
) -> tuple[float, float, float]:
    """Fill in a node's vector and its rows' parts. Returns its value, risk and impurity."""
    origin = cases[0]["y"]  # measuring from here keeps the digits of a y far from zero
    count, weight, shift, squares = 0, 0.0, 0.0, 0.0
    total[:], classes[:] = 0.0, 0.0
    for case in cases:
        count += int(case["count"])
        weight += case["weight"]
        shift += case["weight"] * (case["y"] - origin)
        if len(classes):
            classes[int(case["y"])] += case["weight"]
    total[COUNT], total[WEIGHT], shift = count, weight, shift / weight
    by_class = len(total) > AMOUNTS + 1
    for i, case in enumerate(cases):
        part, deviation = parts[i], case["y"] - origin - shift
        part["weight"] = case["weight"]
        part["amount"] = case["y"] if by_class else case["weight"] * deviation
        squares += case["weight"] * deviation * deviation
    if not len(classes):
        if squares <= weight * (origin * 2.0**-53) ** 2:  # the values differ in their last bit
            squares = 0.0
        return origin + shift, squares, squares
    winner, errors = first_class, 0.0
    for step in range(1, len(classes)):
        k = first_class + step - (len(classes) if first_class + step >= len(classes) else 0)
        errors += min(classes[k], classes[winner])
        winner = k if classes[k] > classes[winner] * (1 + TIE) else winner
    if by_class:
        for k in range(len(classes)):
            total[AMOUNTS + k] = classes[k]
    return float(winner), errors, errors


@inner
def _best_split(
    data: Ranked, room: _Room, cases: NDArray, keys: Ints, start: int, rules: Rules, search: Search
) -> tuple[float, int, int, int, bool]:
    """Search the columns in turn. Only a better split replaces one that was found before.

    Returns the gain, the column (-1 if none will do), the ranks on either side of the cut, and
    whether missing values go left.
    """
    found = (-np.inf if rules.forest else 0.0, -1, 0, 0, False)
    for turn in range(rules.n_tried):
        j = room.columns[turn]
        missing, bins, n_missing = data.n_values[j], room.bins[: data.n_values[j] + 1], 0
        binned = data.binned[j] or (data.common[j] >= 0 and missing < 8 * len(cases))
        if binned:
            n_present = splitter.fill_bins(
                cases, room.parts, data.ranks[j], data.common[j], search.total, bins, room.present
            )
            order = room.present[:n_present]
            n_missing = int(order[-1] == missing)
        else:
            if data.line[j] >= 0:
                order = keys[data.line[j], start : start + len(cases)]
            else:
                line = sort_rows(cases, data.ranks[j], missing, room.spare, room.starts)
                order = room.spare[line, : len(cases)]
            while n_missing < len(order) and order[-1 - n_missing] >> 32 == missing:
                n_missing += 1
        if len(order) > 1 and data.nominal[j]:
            trial = room.sides[1, : missing + 1]
            gain = splitter.search_subsets(order, bins, search, rules.max_exact, trial, found[0])
            if gain > found[0]:
                found = (gain, j, 0, 0, False)
                for level in range(missing + 1):
                    room.sides[0, level] = trial[level]
        elif len(order) > 1:
            for missing_left in range(2 if n_missing else 1):
                first = -n_missing * missing_left
                if binned:
                    gain, low, high = splitter.scan_bins(order, first, bins, search, found[0])
                else:
                    gain, low, high = splitter.scan_rows(order, first, room.parts, search, found[0])
                if gain > found[0] and low < high:
                    found = (gain, j, low, high, missing_left == 1)
        if binned:
            for i in range(len(order)):
                bins[order[i]] = 0.0
    return found


@kernel
def _grow(
    data: Ranked,
    y: Floats,
    weights: Floats,
    whole: bool,
    counts: Ints,
    seeds: Ints,
    rules: Rules,
    room: _Room,
    grove: Grove,
    details: Floats,
    gains: Floats,
    stop: Ints,
) -> tuple[int, int]:
    waiting, total = room.waiting, room.total
    n_nodes = n_subsets = 0
    for tree in range(len(seeds)):
        size = _take_sample(data.keys, y, weights, counts[tree], room)
        grove.roots[tree], n_waiting, price = n_nodes, 1, 0.0
        waiting[0] = 0, size, 0, seeds[tree], -1
        while n_waiting and not stop[0]:
            n_waiting -= 1
            start, end, depth, seed, parent = waiting[n_waiting]
            if parent >= 0:
                grove.nodes[parent]["right"] = n_nodes
            here, node, copy = n_nodes, grove.nodes[n_nodes], depth % 2
            cases, keys = room.cases[copy, start:end], room.keys[copy]
            n_nodes += 1

            first_class = int(uniform(seed, -3) * rules.n_classes) if rules.forest else 0
            value, risk, impurity = _summarise(cases, room.parts, total, room.classes, first_class)
            node["value"], node["n"], node["column"], node["right"] = value, total[COUNT], -1, -1
            node["cut"], node["subset"], node["missing_left"] = np.nan, False, False
            if not rules.forest:
                details[here, RISK], details[here, GAIN] = risk, 0.0
                for k in range(rules.n_classes):
                    details[here, SHARES + k] = room.classes[k] / total[WEIGHT]
            # A node whose whole risk is below the price of one split would only be pruned.
            price = rules.cp * risk if depth == 0 else price
            if risk <= price or total[COUNT] < rules.min_split or depth >= rules.max_depth:
                continue

            if rules.forest:
                _draw_columns(room.columns, rules.n_tried, seed)
            search = Search(total, room.left, rules.min_leaf, rules.entropy, whole, TIE * impurity)
            gain, j, low, high, missing_left = _best_split(
                data, room, cases, keys, start, rules, search
            )
            if j < 0:
                continue
            gain *= 2 if rules.n_classes == 2 and not rules.entropy else 1
            gains[j] += max(gain, 0.0)
            if not rules.forest:
                details[here, GAIN] = gain

            n_left, larger, heavier_left = _divide(data, room, cases, j, low, missing_left, node)
            if node["subset"]:
                node["cut"] = n_subsets
                _mark_levels(
                    room.sides[0, : data.n_values[j]], heavier_left, grove.subsets[n_subsets]
                )
                n_subsets += 1
            else:
                below, above = data.values[j, low], data.values[j, high]
                midway = below / 2 + above / 2  # which may round to `below`
                # A value that is just midway goes right in rpart, and left in randomForest.
                beyond = rules.forest or midway == below
                node["cut"] = min(np.nextafter(midway, np.inf), above) if beyond else midway
                if not rules.forest:
                    details[here, GAP] = above - below

            middle, children = start + n_left, room.cases[1 - copy, start:end]
            for i, move in enumerate(room.moves[: len(cases)]):
                children[np.uint32((move >> 1) + n_left * (1 - (move & 1)))] = cases[i]
            for line in range(len(keys) if larger >= rules.min_split else 0):
                out = room.keys[1 - copy, line, start:end]
                partition(keys[line, start:end], room.moves, n_left, out)
            # A node's seed comes from its parent's, so stopping one branch changes no other.
            waiting[n_waiting] = middle, end, depth + 1, int(uniform(seed, -2) * 2**53), here
            waiting[n_waiting + 1] = start, middle, depth + 1, int(uniform(seed, -1) * 2**53), -1
            n_waiting += 2
    return n_nodes, n_subsets


@inner
def _divide(
    data: Ranked, room: _Room, cases: NDArray, j: int, low: int, missing_left: bool, node: np.void
) -> tuple[int, int, bool]:
    """Fill in `room.moves`.

    Returns the rows on the left, the count of the larger side, and whether the left is heavier.
    """
    sides, missing, subset = room.sides[0], data.n_values[j], data.nominal[j]
    n_left, count, balance, any_missing = 0, 0, 0.0, False
    for i, case in enumerate(cases):
        rank = data.ranks[j, case["row"]]
        left = sides[rank] == LEFT if subset else rank <= low
        left |= missing_left & (rank == missing)
        room.moves[i] = 2 * (i - n_left + left * (2 * n_left - i)) + left
        n_left, count = n_left + left, count + left * np.int64(case["count"])
        balance += case["weight"] * (2 * left - 1)
        any_missing |= rank == missing
    # What this node has not seen, a gap or a level, follows the greater weight.
    heavier_left = balance >= -TIE * room.total[WEIGHT]
    missing_left = sides[missing] == LEFT if subset else missing_left
    node["column"], node["subset"] = j, subset
    node["missing_left"] = missing_left if any_missing else heavier_left
    return n_left, max(count, node["n"] - count), heavier_left


@inner
def _mark_levels(sides: Ints, heavier_left: bool, bits: NDArray[np.uint8]) -> None:
    """Set the bit of each level that goes left."""
    bits[:] = 0
    for level in range(len(sides)):
        if sides[level] == LEFT or (sides[level] == ABSENT and heavier_left):
            bits[level >> 3] |= 1 << (level & 7)


@inner
def _take_sample(keys: Ints, y: Floats, weights: Floats, counts: Ints, room: _Room) -> int:
    """Put the sample's rows and keys first, as a left child. A row drawn twice weighs double."""
    size = 0
    for row, count in enumerate(counts):
        case, drawn = room.cases[0, size], count > 0
        case["row"], case["count"], case["y"] = row, count, y[row]
        case["weight"] = count * weights[row]
        room.moves[row] = 2 * size + drawn
        size += drawn
    for line in range(len(keys)):
        partition(keys[line], room.moves, size, room.keys[0, line])
    return size


@inner
def _draw_columns(columns: Ints, n_tried: int, seed: int) -> None:
    """Shuffle just far enough to put a random choice of columns first."""
    for j in range(len(columns)):
        columns[j] = j
    for j in range(n_tried):
        other = j + int(uniform(seed, j) * (len(columns) - j))
        columns[j], columns[other] = columns[other], columns[j]
