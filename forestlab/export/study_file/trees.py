"""The trees in a study file, and the checks that stand between them and the kernels.

The kernels check no bounds. What can be derived is not stored: offsets, winners and all that a
leaf lacks are rebuilt here, so they are right by construction. Everything else is checked.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from forestlab.data import Schema, Table
from forestlab.export.study_file.archive import Archive, Members, require
from forestlab.forest.trees import MIX, NODE, Records, Trees, starts_of

Indices = NDArray[np.int64]

_SPLIT_FIELDS = {
    "feature": "splits/feature.u32",
    "threshold": "splits/threshold.f32",
    "missing_right": "splits/missing_right.u8",
    "collapse": "splits/collapse.f64",
    "gain": "splits/gain.f64",
}
_MIX_FIELDS = {
    "label": "classes/class.u16",
    "draws": "classes/draws.u32",
    "share": "classes/share.f64",
}
_ROUNDING = 1e-9
_BAG_BLOCK_CELLS = 4_000_000


def tree_members(trees: Trees, with_bags: bool) -> Members:
    nodes, node_counts = trees.nodes, np.diff(trees.node_starts)
    is_split, n_mix = nodes["left"] > 0, nodes["n_mix"]
    firsts = np.repeat(trees.mix_starts[:-1], node_counts) + nodes["mix"]
    starts = starts_of(n_mix)
    slots = np.arange(starts[-1]) + np.repeat(firsts - starts[:-1], n_mix)
    return {
        "trees/node_count.u32": node_counts,
        "trees/class_weight.f64": trees.class_weights,
        "trees/level_rank.f32": trees.level_ranks,
        "nodes/left.u32": nodes["left"],
        "nodes/class_count.u16": n_mix,
        **{name: nodes[field][is_split] for field, name in _SPLIT_FIELDS.items()},
        **{name: trees.mixes[field][slots] for field, name in _MIX_FIELDS.items()},
        **({"rows/bag.u8": trees.draws} if with_bags else {}),
    }


def read_trees(archive: Archive, schema: Schema, n_trees: int, table: Table | None) -> Trees:
    node_counts = archive.array("trees/node_count.u32", n_trees)
    require(node_counts > 0, "a tree has no root")
    node_starts = starts_of(node_counts)
    left = archive.array("nodes/left.u32", int(node_starts[-1]))
    splits, children = _family(left, node_starts)
    nodes = np.zeros(len(left), NODE)
    nodes["left"] = left
    _read_splits(archive, nodes, splits, children, len(schema.features))

    nodes["n_mix"] = n_mix = archive.array("nodes/class_count.u16", len(nodes))
    require((n_mix > 0) & (n_mix <= len(schema.classes)), "a node has no class, or too many")
    firsts = starts_of(n_mix)
    mixes = _read_mixes(archive, firsts, len(schema.classes))
    draws = np.add.reduceat(mixes["draws"], firsts[:-1], dtype=np.int64)
    adds_up = draws[splits] == draws[children] + draws[children + 1]
    require(adds_up, "a node's rows are not those of its children")
    mix_starts = firsts[node_starts]
    nodes["mix"] = firsts[:-1] - np.repeat(mix_starts[:-1], node_counts)
    nodes["winner"] = _winners(mixes, firsts)

    root_draws = _root_draws(mixes, mix_starts, n_mix[node_starts[:-1]], len(schema.classes))
    return Trees(
        nodes=nodes,
        mixes=mixes,
        node_starts=node_starts,
        mix_starts=mix_starts,
        class_weights=_read_class_weights(archive, root_draws),
        level_ranks=_read_level_ranks(archive, n_trees, schema.level_counts),
        level_starts=starts_of(schema.level_counts),
        draws=_read_bags(archive, table, root_draws) if table else np.zeros((n_trees, 0), np.uint8),
    )


def _family(left: NDArray[Any], node_starts: Indices) -> tuple[Indices, Indices]:
    """Each split and its left child, counted through the whole forest."""
    splits = np.flatnonzero(left)
    tree = node_starts.searchsorted(splits, "right") - 1
    children = node_starts[tree] + left[splits]
    require(children > splits, "a node comes before its parent")
    require(children + 1 < node_starts[tree + 1], "a node's child is outside its tree")
    has_place = np.zeros(len(left), bool)
    has_place[node_starts[:-1]] = has_place[children] = has_place[children + 1] = True
    places = len(node_starts) - 1 + 2 * len(splits)
    require(places == len(left) and has_place.all(), "a node has no parent, or two")
    return splits, children


def _read_splits(
    archive: Archive, nodes: Records, splits: Indices, children: Indices, n_features: int
) -> None:
    values = {field: archive.array(name, len(splits)) for field, name in _SPLIT_FIELDS.items()}
    require(values["feature"] < n_features, "a split asks about an unknown feature")
    require(~np.isnan(values["threshold"]), "a split has no threshold")
    require(values["missing_right"] <= 1, "a split sends missing values nowhere")
    require(np.abs(values["gain"]) <= 1, "a split's gain is out of range")
    collapse = values["collapse"]
    require((collapse > 0) & (collapse <= 1), "a split's alpha is out of range")
    for field, column in values.items():
        nodes[field][splits] = column
    for child in (children, children + 1):
        require(nodes["collapse"][child] <= collapse, "a split outlasts its parent in pruning")


def _read_mixes(archive: Archive, firsts: Indices, n_classes: int) -> Records:
    values = {field: archive.array(name, int(firsts[-1])) for field, name in _MIX_FIELDS.items()}
    label, share = values["label"], values["share"]
    require(label < n_classes, "a node holds an unknown class")
    is_ordered = label[1:] > label[:-1]
    is_ordered[firsts[1:-1] - 1] = True
    require(is_ordered, "a node's classes are repeated or out of order")
    require(values["draws"] > 0, "a node holds a class with no rows")
    require((share >= 0) & (share <= 1), "a class's share is out of range")
    totals = np.add.reduceat(share, firsts[:-1])
    require(np.abs(totals - 1) < _ROUNDING, "a node's shares do not add up to 1")
    mixes = np.zeros(len(label), MIX)
    for field, column in values.items():
        mixes[field] = column
    return mixes


def _winners(mixes: Records, firsts: Indices) -> NDArray[Any]:
    """Each node's class of the largest share; the first of equals."""
    largest = np.repeat(np.maximum.reduceat(mixes["share"], firsts[:-1]), np.diff(firsts))
    leading = np.where(mixes["share"] == largest, mixes["label"], np.iinfo(np.uint16).max)
    return np.asarray(np.minimum.reduceat(leading, firsts[:-1]))


def _root_draws(
    mixes: Records, mix_starts: Indices, n_mix: NDArray[Any], n_classes: int
) -> Indices:
    """(trees, classes)"""
    tree, offset = np.nonzero(np.arange(n_classes) < n_mix[:, None])
    roots = mixes[mix_starts[tree] + offset]
    draws = np.zeros((len(n_mix), n_classes), np.int64)
    draws[tree, roots["label"]] = roots["draws"]
    return draws


def _read_class_weights(archive: Archive, root_draws: Indices) -> NDArray[np.float64]:
    weights = archive.array("trees/class_weight.f64", *root_draws.shape)
    is_valid = np.where(root_draws > 0, (weights > _ROUNDING) & (weights < 2**32), weights == 0)
    require(is_valid, "a class's weight is out of range")
    return weights.astype(np.float64)


def _read_level_ranks(archive: Archive, n_trees: int, level_counts: Indices) -> NDArray[np.float32]:
    ranks = archive.array("trees/level_rank.f32", n_trees, int(level_counts.sum()))
    limits = np.repeat(level_counts, level_counts)
    require(is_code_or_missing(ranks, limits), "a level's rank is out of range")
    return ranks.astype(np.float32)


def is_code_or_missing(values: NDArray[Any], limits: Indices) -> NDArray[np.bool_]:
    with np.errstate(invalid="ignore"):
        is_code = (values >= 0) & (values < limits) & (values == np.floor(values))
    return np.asarray(is_code | np.isnan(values))


def _read_bags(archive: Archive, table: Table, root_draws: Indices) -> NDArray[np.uint8]:
    (n_trees, n_classes), n_patients = root_draws.shape, table.n_patients
    bags = archive.array("rows/bag.u8", n_trees, n_patients)
    cells = table.groups * n_classes + table.y
    rows = np.bincount(cells, minlength=n_patients * n_classes).reshape(-1, n_classes).astype(float)
    step = max(_BAG_BLOCK_CELLS // n_patients, 1)
    for block in (slice(start, start + step) for start in range(0, n_trees, step)):
        require(bags[block] @ rows == root_draws[block], "a tree was not grown on its bag")
    return bags.copy()
