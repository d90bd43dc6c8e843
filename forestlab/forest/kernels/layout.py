"""What the grower reads, what it scribbles on, and how it packs a row into one word."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from forestlab.forest.jit import inlined
from forestlab.forest.kernels.heap import Heaps, new_heaps
from forestlab.forest.kernels.intrinsics import LANES
from forestlab.forest.trees import Records

# An entry is (tag, class, draws) in one integer, so that moving it is one store. The tag is the
# row's number in the bag, and its key while a feature is being scanned.
_CLASS_SHIFT = 27
_TAG_SHIFT = 39
MAX_ROWS = 16_000_000
MAX_CLASSES = 1 << (_TAG_SHIFT - _CLASS_SHIFT)


@inlined
def entry(tag: int, label: int, draws: int) -> np.int64:
    return (np.int64(tag) << _TAG_SHIFT) | (np.int64(label) << _CLASS_SHIFT) | np.int64(draws)


@inlined
def retagged(packed: np.int64, tag: int) -> np.int64:
    return (np.int64(tag) << _TAG_SHIFT) | (packed & ((1 << _TAG_SHIFT) - 1))


@inlined
def tag_of(packed: np.int64) -> np.int64:
    return np.int64(np.uint64(packed) >> np.uint64(_TAG_SHIFT))


@inlined
def label_of(packed: np.int64) -> np.int64:
    return (packed >> _CLASS_SHIFT) & (MAX_CLASSES - 1)


@inlined
def draws_of(packed: np.int64) -> np.int64:
    return packed & ((1 << _CLASS_SHIFT) - 1)


class Columns(NamedTuple):
    X: NDArray[np.float32]  # (rows, features)
    keys: NDArray[np.uint32]  # (features, rows): a number's rank among its column's, or a level
    missing_key: NDArray[np.uint32]  # (features,): above every other key of the column
    level_starts: NDArray[np.int64]


class Population(NamedTuple):
    """Whom the bootstrap draws from."""

    y: NDArray[np.uint32]
    groups: NDArray[np.uint32]  # each row's patient
    members: NDArray[np.uint32]  # the patients, stratum after stratum
    stratum_starts: NDArray[np.int64]
    class_totals: NDArray[np.float64]  # the weight that each class gets in every bag


class Rules(NamedTuple):
    max_features: int
    min_samples_leaf: int
    max_depth: int
    bootstrap: bool
    seed: int


# A node yet to be split: its slice of the bag, and how many features are known constant in it.
_TASK = np.dtype([(name, "i8") for name in ("index", "start", "stop", "depth", "n_constant")])


class Scratch(NamedTuple):
    """One thread's buffers, reused from node to node and tree to tree."""

    random: NDArray[np.uint64]
    bag: NDArray[np.int64]  # an entry for each distinct in-bag row; a node is a slice of it
    pending: Records  # a stack of _TASK
    features: NDArray[np.uint32]  # those known to be constant in the node come first
    keys: NDArray[np.uint32]  # of the node's rows, for the feature in hand
    places: NDArray[np.uint32]  # where each of those rows sorts
    entries: NDArray[np.int64]  # the sorted rows, and room to repeat them
    best_at: NDArray[np.int64]
    counts: NDArray[np.uint32]
    bits: NDArray[np.uint64]
    bits_before: NDArray[np.uint32]
    class_draws: NDArray[np.int64]
    class_slot: NDArray[np.uint32]  # a class's position among those present in the node
    class_pull: NDArray[np.float64]
    class_left: NDArray[np.int64]
    level_keys: NDArray[np.uint32]  # each category's keys in this tree, then its missing key
    is_ranked: NDArray[np.bool_]  # whether this tree has ordered the feature's levels yet
    level_shares: NDArray[np.float64]  # (levels, classes)
    level_weights: NDArray[np.float64]
    axes: NDArray[np.float64]  # two vectors over the classes
    heaps: Heaps
    merged_splits: NDArray[np.int32]


CELLS_PER_ROW = 2  # tallying beats sorting up to this many (key, class) cells a row


def new_scratch(columns: Columns, n_classes: int) -> Scratch:
    n_features, n_rows = columns.keys.shape
    most_levels = int(np.diff(columns.level_starts).max())
    words = max(n_rows, most_levels) // 64 + 2
    return Scratch(
        random=np.empty(1, np.uint64),
        bag=np.empty(n_rows, np.int64),
        pending=np.empty(n_rows + 1, _TASK),
        features=np.empty(n_features, np.uint32),
        keys=np.empty(n_rows + LANES, np.uint32),
        places=np.empty(n_rows + LANES, np.uint32),
        entries=np.empty(2 * n_rows + 1, np.int64),
        best_at=np.empty(1, np.int64),
        counts=np.empty(CELLS_PER_ROW * n_rows + 1, np.uint32),
        bits=np.empty(words, np.uint64),
        bits_before=np.empty(words, np.uint32),
        class_draws=np.zeros(n_classes, np.int64),
        class_slot=np.empty(n_classes, np.uint32),
        class_pull=np.empty(n_classes),
        class_left=np.empty(n_classes, np.int64),
        level_keys=np.empty(columns.level_starts[-1] + n_features, np.uint32),
        is_ranked=np.empty(n_features, np.bool_),
        level_shares=np.empty((most_levels, n_classes)),
        level_weights=np.empty(most_levels),
        axes=np.empty((2, n_classes)),
        heaps=new_heaps(max(2 * n_rows, most_levels)),
        merged_splits=np.empty(2 * n_rows, np.int32),
    )
