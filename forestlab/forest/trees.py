"""Grown trees as flat arrays."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

NODE = np.dtype(
    [
        ("collapse", "<f8"),  # the node is a leaf at this alpha and above; 0 for a grown leaf
        ("feature", "<u4"),
        ("threshold", "<f4"),  # a larger value, or level rank, goes right
        ("left", "<u4"),  # the left child, counted from the root; the right child follows it
        ("missing_right", "u1"),
        ("winner", "<u2"),  # the class with the largest share; the first of equals
        ("n_mix", "<u2"),  # how many classes are present
        ("mix", "<u4"),  # where their MIX records start, counted from the tree's first
        ("gain", "<f8"),  # the fall in Gini impurity times the node's share of the bag's weight
    ],
    align=True,
)

MIX = np.dtype(
    [
        ("share", "<f8"),  # of the node's weight
        ("label", "<u4"),
        ("draws", "<u4"),  # in-bag rows, repeats included
    ],
    align=True,
)

Records = NDArray[Any]


class Trees(NamedTuple):
    nodes: Records  # NODE, tree after tree; a child comes after its parent
    mixes: Records  # MIX, tree after tree
    node_starts: NDArray[np.int64]  # (trees + 1,)
    mix_starts: NDArray[np.int64]  # (trees + 1,)
    class_weights: NDArray[np.float64]  # (trees, classes): the weight of one draw
    level_ranks: NDArray[np.float32]  # (trees, all levels); NaN for a level the tree never saw
    level_starts: NDArray[np.int64]  # (features + 1,) into level_ranks; a number has no levels
    draws: NDArray[np.uint8]  # (trees, patients): how often each was drawn into the bag

    @property
    def n_trees(self) -> int:
        return len(self.class_weights)

    @property
    def n_classes(self) -> int:
        return int(self.class_weights.shape[1])

    @property
    def n_features(self) -> int:
        return len(self.level_starts) - 1

    @property
    def nbytes(self) -> int:
        return sum(array.nbytes for array in self)

    def head(self, count: int) -> "Trees":
        """The first `count` trees, sharing memory with these."""
        return Trees(
            self.nodes[: self.node_starts[count]],
            self.mixes[: self.mix_starts[count]],
            self.node_starts[: count + 1],
            self.mix_starts[: count + 1],
            self.class_weights[:count],
            self.level_ranks[:count],
            self.level_starts,
            self.draws[:count],
        )


def starts_of(sizes: NDArray[Any]) -> NDArray[np.int64]:
    return np.concatenate([np.zeros(1, np.int64), np.cumsum(sizes, dtype=np.int64)])


def join_records(parts: list[Records]) -> Records:
    # As bytes: NumPy copies records field by field, many times slower.
    return np.concatenate([part.view(np.uint8) for part in parts]).view(parts[0].dtype)


def join(parts: list[Trees]) -> Trees:
    return Trees(
        join_records([part.nodes for part in parts]),
        join_records([part.mixes for part in parts]),
        starts_of(np.concatenate([np.diff(part.node_starts) for part in parts])),
        starts_of(np.concatenate([np.diff(part.mix_starts) for part in parts])),
        np.concatenate([part.class_weights for part in parts]),
        np.concatenate([part.level_ranks for part in parts]),
        parts[0].level_starts,
        np.concatenate([part.draws for part in parts]),
    )
