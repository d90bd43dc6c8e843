"""One tree laid out for reading: plain arrays with a row for each grown node."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from forestlab.forest.trees import Trees, starts_of
from forestlab.lazy import cached_property


@dataclass(frozen=True, eq=False)
class Tree:
    """Node 0 is the root, a child comes after its parent, and a right child follows its left one.

    The arrays cover the tree as grown; `is_split` and `is_kept` say what alpha leaves of it.
    """

    left: NDArray[np.int64]  # -1 for a grown leaf
    feature: NDArray[np.int64]
    threshold: NDArray[
        np.float64
    ]  # a larger value or level rank goes right; inf: only missing does
    missing_right: NDArray[np.bool_]
    collapse: NDArray[np.float64]  # the alpha from which the node is a leaf
    gain: NDArray[np.float64]  # the fall in Gini impurity times the node's share of the bag
    draws: NDArray[np.int64]  # (nodes, classes): in-bag rows, repeats included
    shares: NDArray[np.float64]  # (nodes, classes), weighted
    class_weights: NDArray[np.float64]
    level_ranks: NDArray[np.float32]
    level_starts: NDArray[np.int64]
    alpha: float
    hard: bool

    @classmethod
    def of(cls, trees: Trees, index: int, alpha: float, hard: bool) -> "Tree":
        nodes = trees.nodes[trees.node_starts[index] : trees.node_starts[index + 1]]
        starts = starts_of(nodes["n_mix"])
        owner = np.repeat(np.arange(len(nodes)), nodes["n_mix"])
        slots = np.arange(starts[-1]) - starts[owner] + nodes["mix"][owner]
        mixes = trees.mixes[trees.mix_starts[index] + slots]
        draws = np.zeros((len(nodes), trees.n_classes), np.int64)
        shares = np.zeros(draws.shape)
        draws[owner, mixes["label"]] = mixes["draws"]
        shares[owner, mixes["label"]] = mixes["share"]
        return cls(
            left=np.where(nodes["left"] > 0, nodes["left"].astype(np.int64), -1),
            feature=nodes["feature"].astype(np.int64),
            threshold=nodes["threshold"].astype(np.float64),
            missing_right=nodes["missing_right"].astype(bool),
            collapse=nodes["collapse"],
            gain=nodes["gain"],
            draws=draws,
            shares=shares,
            class_weights=trees.class_weights[index],
            level_ranks=trees.level_ranks[index],
            level_starts=trees.level_starts,
            alpha=alpha,
            hard=hard,
        )

    @cached_property
    def parent(self) -> NDArray[np.int64]:
        """-1 for the root."""
        parent = np.full(len(self.left), -1)
        splits = np.flatnonzero(self.left >= 0)
        parent[self.left[splits]] = parent[self.left[splits] + 1] = splits
        return parent

    @cached_property
    def depth(self) -> NDArray[np.int64]:
        depth = np.zeros(len(self.left), np.int64)
        level = np.zeros(1, np.int64)
        while len(level := level[self.left[level] >= 0]):
            below = depth[level[0]] + 1
            level = np.concatenate([self.left[level], self.left[level] + 1])
            depth[level] = below
        return depth

    @cached_property
    def is_split(self) -> NDArray[np.bool_]:
        """Whether the node still asks its question at this alpha."""
        return self.collapse > self.alpha

    @cached_property
    def is_kept(self) -> NDArray[np.bool_]:
        """Whether rows still reach the node at this alpha."""
        return (self.parent < 0) | self.is_split[self.parent]

    @cached_property
    def weight(self) -> NDArray[np.float64]:
        return np.asarray((self.draws * self.class_weights).sum(axis=1))

    @cached_property
    def gini(self) -> NDArray[np.float64]:
        return np.asarray((self.shares * (1 - self.shares)).sum(axis=1))

    @cached_property
    def votes(self) -> NDArray[np.float64]:
        """(nodes, classes): the vote that each node casts as a leaf."""
        if not self.hard:
            return self.shares
        return np.asarray(np.eye(self.shares.shape[1])[self.shares.argmax(axis=1)])

    def ranks(self, feature: int) -> NDArray[np.float32]:
        """Each level's rank in this tree; NaN counts as missing. Empty for a number."""
        return self.level_ranks[self.level_starts[feature] : self.level_starts[feature + 1]]

    def path(self, node: int) -> list[int]:
        """The nodes from the root to this one."""
        path = [node]
        while path[-1]:
            path.append(int(self.parent[path[-1]]))
        return path[::-1]
