"""Grow trees, depth first."""

import numpy as np
from numpy.typing import NDArray

from forestlab.forest.jit import inlined, kernel
from forestlab.forest.kernels.bagging import draw_patients, fill_bag
from forestlab.forest.kernels.gini import NO_SCORE, node_totals
from forestlab.forest.kernels.layout import Columns, Population, Rules, Scratch, draws_of, label_of
from forestlab.forest.kernels.pruning import set_collapse_alphas
from forestlab.forest.kernels.random import start_stream
from forestlab.forest.kernels.splitting import choose_cut, divide
from forestlab.forest.trees import Records, Trees

# Shares are multiples of 2**-42, so sums over up to 2,048 trees are exact: equal probabilities come
# out equal, and rounding can neither break a tie nor rank patients by who was in the bag.
_SHARE_STEPS = float(1 << 42)


@inlined
def _count_draws(rows: NDArray[np.int64], class_draws: NDArray[np.int64]) -> None:
    for i in range(len(rows)):
        class_draws[label_of(rows[i])] += draws_of(rows[i])


@inlined
def _add_class(mixes: Records, size: int, label: int, draws: int) -> int:
    mixes[size].label, mixes[size].draws = label, draws
    return size + (draws > 0)


@inlined
def _make_leaf(
    nodes: Records, index: int, mixes: Records, start: int, stop: int, weights: NDArray[np.float64]
) -> float:
    """Write a leaf whose classes are mixes[start:stop], and return its weight."""
    node, mix = nodes[index], mixes[start:stop]
    node.collapse = node.gain = node.threshold = 0.0
    node.feature = node.left = node.missing_right = 0
    node.mix, node.n_mix = start, stop - start
    total, largest = 0.0, -1.0
    for slot in range(len(mix)):
        total += mix[slot].draws * weights[mix[slot].label]
    for slot in range(len(mix)):
        share = mix[slot].draws * weights[mix[slot].label] / total
        mix[slot].share = np.rint(share * _SHARE_STEPS) / _SHARE_STEPS
        if mix[slot].share > largest:
            largest, node.winner = mix[slot].share, mix[slot].label
    return total


@inlined
def _plant_root(
    population: Population, size: int, trees: Trees, tree: int, scratch: Scratch
) -> tuple[int, float]:
    """Weight the bag so that each class has its whole-table total. Return mixes used and weight."""
    mixes, weights = trees.mixes[trees.mix_starts[tree] :], trees.class_weights[tree]
    _count_draws(scratch.bag[:size], scratch.class_draws)
    n_mixes = np.int64(0)
    for label in range(len(weights)):
        draws, scratch.class_draws[label] = scratch.class_draws[label], 0
        weights[label] = population.class_totals[label] / draws if draws else 0.0
        n_mixes = _add_class(mixes, n_mixes, label, draws)
    nodes, zero = trees.nodes[trees.node_starts[tree] :], np.int64(0)
    return int(n_mixes), _make_leaf(nodes, zero, mixes, zero, n_mixes, weights)


@inlined
def _divide_classes(
    parent: Records, left_rows: NDArray[np.int64], mixes: Records, size: int, scratch: Scratch
) -> tuple[int, int]:
    """Append both children's classes to mixes[:size], and return where each child's end."""
    left_draws = scratch.class_draws
    _count_draws(left_rows, left_draws)
    for slot in range(len(parent)):
        label = np.int64(parent[slot].label)
        size = _add_class(mixes, size, label, left_draws[label])
    middle = size
    for slot in range(len(parent)):
        label = np.int64(parent[slot].label)
        size = _add_class(mixes, size, label, parent[slot].draws - left_draws[label])
        left_draws[label] = 0
    return middle, size


@inlined
def _grow_tree(
    columns: Columns,
    population: Population,
    rules: Rules,
    trees: Trees,
    tree: int,
    scratch: Scratch,
) -> None:
    nodes, mixes = trees.nodes[trees.node_starts[tree] :], trees.mixes[trees.mix_starts[tree] :]
    weights, pending = trees.class_weights[tree], scratch.pending
    bag = scratch.bag[: fill_bag(population, trees.draws[tree], scratch)]
    n_mixes, bag_weight = _plant_root(population, len(bag), trees, tree, scratch)
    n_nodes, n_pending = 1, np.int64(n_mixes > 1)
    pending[0].index = pending[0].start = pending[0].depth = pending[0].n_constant = 0
    pending[0].stop = len(bag)
    while n_pending:
        n_pending -= 1
        task = pending[n_pending]
        node, start, stop, depth = nodes[task.index], task.start, task.stop, task.depth
        if depth >= rules.max_depth or stop - start < 2 * rules.min_samples_leaf:
            continue
        rows, mix = bag[start:stop], mixes[node.mix : node.mix + node.n_mix]
        totals = node_totals(mix, weights, scratch)
        feature, cut, n_constant = choose_cut(
            columns, rules, bag, rows, totals, task.n_constant, trees.level_ranks[tree], scratch
        )
        if cut.score == NO_SCORE:
            continue
        n_left, node.threshold = divide(columns, feature, cut, rows, scratch)
        middle, end = _divide_classes(mix, rows[:n_left], mixes, n_mixes, scratch)
        left_weight = _make_leaf(nodes, n_nodes, mixes, n_mixes, middle, weights)
        right_weight = _make_leaf(nodes, n_nodes + 1, mixes, middle, end, weights)
        node.feature, node.left = feature, n_nodes
        node.gain = cut.score / (totals.weight * bag_weight)
        node.missing_right = cut.missing_right if cut.met_missing else right_weight >= left_weight
        cut_at = start + n_left
        for child, first, last in ((n_nodes + 1, cut_at, stop), (n_nodes, start, cut_at)):
            task = pending[n_pending]
            task.index, task.start, task.stop = child, first, last
            task.depth, task.n_constant = depth + 1, n_constant
            n_pending += nodes[child].n_mix > 1
        n_nodes, n_mixes = n_nodes + 2, end
    set_collapse_alphas(nodes[:n_nodes], scratch)
    trees.node_starts[tree + 1] = trees.node_starts[tree] + n_nodes
    trees.mix_starts[tree + 1] = trees.mix_starts[tree] + n_mixes


@kernel
def grow_trees(
    columns: Columns,
    population: Population,
    rules: Rules,
    first: int,
    trees: Trees,
    scratch: Scratch,
) -> None:
    """Fill `trees` with the forest's trees from number `first` on."""
    for tree in range(len(trees.class_weights)):
        start_stream(scratch.random, rules.seed, first + tree)
        if rules.bootstrap:
            draw_patients(population, scratch, trees.draws[tree])
        else:
            trees.draws[tree, :] = 1
        for feature in range(len(scratch.features)):
            scratch.features[feature] = feature
        scratch.is_ranked[:] = False
        _grow_tree(columns, population, rules, trees, tree, scratch)
