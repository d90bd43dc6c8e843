"""A fitted forest: one view, by tree count, alpha and vote, of a grove."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from forestlab.errors import InputError
from forestlab.forest.grove import Grove
from forestlab.forest.kernels.descent import Walkers, new_walkers
from forestlab.forest.kernels.importance import new_shuffles, permutation_losses, sum_gains
from forestlab.forest.kernels.routes import View, new_view
from forestlab.forest.kernels.sifting import new_sieve
from forestlab.forest.kernels.sweeps import find_sweeps, sum_sweep_votes
from forestlab.forest.kernels.voting import find_leaves, find_votes, sum_oob_votes, sum_votes
from forestlab.forest.settings import Settings
from forestlab.forest.threads import batches, map_on_threads
from forestlab.forest.training import Training, as_features, has_missing
from forestlab.forest.tree import Tree
from forestlab.lazy import cached_property

R = TypeVar("R")

_SWEEP_ROWS_A_STEP = 8  # a sweep shorter than this times the depth goes quicker row by row
_BLOCK_ROWS = 1024  # a block of rows and one tree stay in the processor's cache together


@dataclass(frozen=True, eq=False)
class OutOfBag:
    """Each row as scored by the trees that never saw its patient."""

    proba: NDArray[np.float64]  # (rows, classes); NaN for a row that was never out of bag
    predicted: NDArray[np.int64]  # the likeliest class, the first of equals; -1 if never scored
    voters: NDArray[np.int64]  # how many trees scored each row
    scored: NDArray[np.int64]  # (trees, classes): rows scored by the first 1, 2, ... trees
    wrong: NDArray[np.int64]  # (trees, classes): how many of those wrongly

    @property
    def is_scored(self) -> NDArray[np.bool_]:
        return self.voters > 0

    @property
    def error(self) -> float:
        scored = self.scored[-1].sum()
        return float(self.wrong[-1].sum() / scored) if scored else math.nan


class Forest:
    """Works on coded arrays: classes and levels are numbers from 0, and NaN is missing."""

    def __init__(self, grove: Grove, settings: Settings, n_jobs: int | None = -1) -> None:
        self.grove = grove
        self.settings = settings
        self.n_jobs = n_jobs
        self.trees = grove.first(settings.n_estimators, n_jobs)

    @classmethod
    def grow(
        cls, training: Training, settings: Settings, n_jobs: int | None = -1, bootstrap: bool = True
    ) -> "Forest":
        """Without `bootstrap` every tree sees every row once, as a single CART tree does."""
        return cls(Grove(training, settings, bootstrap=bootstrap), settings, n_jobs)

    def view(self, **changes: Any) -> "Forest":
        """The same trees under another n_estimators, ccp_alpha or voting."""
        settings, n_features = self.settings.changed(**changes), self.trees.n_features
        if settings.growth(n_features) != self.settings.growth(n_features):
            raise InputError("A view can change only n_estimators, ccp_alpha and voting.")
        return Forest(self.grove, settings, self.n_jobs)

    @property
    def n_trees(self) -> int:
        return self.settings.n_estimators

    @cached_property
    def _view(self) -> View:
        return new_view(self.trees, self.settings.ccp_alpha, self.settings.voting == "hard")

    def tree(self, index: int) -> Tree:
        return Tree.of(self.trees, index, self.settings.ccp_alpha, self.settings.voting == "hard")

    def draws(self, index: int) -> NDArray[np.uint8]:
        """How often each training row is in this tree's bag."""
        return np.asarray(self.trees.draws[index, self.grove.training.groups])

    def predict_proba(self, X: ArrayLike) -> NDArray[np.float64]:
        values, view = self._checked(X), self._view
        sums = np.zeros((len(values), self.trees.n_classes))
        is_category = np.diff(self.trees.level_starts) > 0

        def vote(block: slice) -> None:
            rows, ways = values[block], np.empty(len(is_category), np.uint32)
            ends = np.empty(int(len(rows) / (_SWEEP_ROWS_A_STEP * self._depth)) + 1, np.uint32)
            if count := find_sweeps(rows, is_category, ends, ways):
                sum_sweep_votes(view, rows, ends[:count], sums[block])
            else:
                sum_votes(view, rows, sums[block], _walkers(rows), new_sieve(rows))

        self._by_block(vote, len(values), self.n_trees, "Predicting")
        sums /= self.n_trees
        return sums

    def leaves(self, X: ArrayLike, trees: ArrayLike | None = None) -> NDArray[np.int32]:
        """(rows, trees): the node at which each row ends, in all trees or in those chosen."""
        values, view = self._checked(X), self._view
        chosen = np.arange(self.n_trees, dtype=np.int64)
        if trees is not None:
            chosen = chosen[np.atleast_1d(trees)]
        leaves = np.empty((len(values), len(chosen)), np.int32)

        def find(block: slice) -> None:
            find_leaves(view, values[block], chosen, leaves[block], _walkers(values[block]))

        self._by_block(find, len(values), len(chosen), "Following paths")
        return leaves

    def tree_votes(self, X: ArrayLike, trees: ArrayLike, label: int) -> NDArray[np.float64]:
        """(rows, trees): each chosen tree's own probability of one class."""
        leaves = self.leaves(X, trees)
        votes = np.empty(leaves.shape)
        find_votes(self._view, np.array(trees, np.int64), leaves, int(label), votes)
        return votes

    @cached_property
    def oob(self) -> OutOfBag:
        training, view = self.grove.training, self._view
        n_rows, n_classes = len(training.y), training.n_classes
        sums = np.zeros((n_rows, n_classes))
        voters, leaders = np.zeros(n_rows, np.int64), np.zeros(n_rows, np.uint32)

        def vote(block: slice) -> NDArray[np.int64]:
            size = block.stop - block.start
            changes = np.zeros((self.n_trees, n_classes, 2), np.int64)
            by_row = (training.X, training.y, training.groups, sums, voters, leaders)
            buffers = (changes, np.empty(size, np.uint32), new_walkers(size, training.has_missing))
            sum_oob_votes(view, *(array[block] for array in by_row), *buffers)
            return changes

        changes = self._by_block(vote, n_rows, self.n_trees, "Scoring out of bag", share=0.37)
        scored, right = np.moveaxis(np.cumsum(np.sum(changes, axis=0), axis=0), 2, 0)
        sums /= np.where(voters > 0, voters, np.nan)[:, None]
        predicted = np.where(voters > 0, leaders, np.int64(-1))
        return OutOfBag(sums, predicted, voters, scored, scored - right)

    @cached_property
    def _gains_and_splits(self) -> tuple[NDArray[np.float64], NDArray[np.int64]]:
        gains, splits = np.zeros(self.trees.n_features), np.empty(self.n_trees, np.int64)
        sum_gains(self.trees, self.settings.ccp_alpha, gains, splits)
        return gains, splits

    @property
    def gini_importance(self) -> NDArray[np.float64]:
        """Each feature's decrease in Gini impurity, as a mean over the trees."""
        return self._gains_and_splits[0] / self.n_trees

    @property
    def leaf_counts(self) -> NDArray[np.int64]:
        return self._gains_and_splits[1] + 1

    def permutation_losses(self, sets: ArrayLike | None = None) -> NDArray[np.float64]:
        """(trees, sets): what shuffling a set of features among a tree's OOB rows costs that tree.

        The cost is the fall in its mean vote for the true class: its accuracy, where leaves are
        pure or the vote is hard. `sets` numbers each feature's set; by default each is alone.
        A tree with no OOB rows has NaN.
        """
        training, view, seed = self.grove.training, self._view, self.settings.random_state
        set_of = np.array(np.arange(self.trees.n_features) if sets is None else sets, np.uint32)
        if set_of.shape != (self.trees.n_features,):
            raise InputError("Give one set number for each feature.")
        n_rows, n_sets = len(training.y), int(set_of.max()) + 1
        losses, sizes = np.zeros((self.n_trees, n_sets)), np.empty(self.n_trees)
        most_nodes = int(np.diff(self.trees.node_starts).max())

        def shuffle(batch: slice) -> None:
            rows = (training.X, training.y, training.groups)
            buffers = new_shuffles(set_of, n_sets, n_rows, most_nodes, training.has_missing)
            permutation_losses(view, *rows, seed, batch.start, losses[batch], sizes[batch], buffers)

        work = batches(0, self.n_trees, 4 * n_rows * self._depth, self.n_jobs)
        map_on_threads(shuffle, work, "Shuffling features", self.n_jobs)
        losses /= sizes[:, None]
        return losses

    @property
    def _depth(self) -> float:
        """Roughly how many steps a row takes down a tree."""
        return math.log2(len(self.trees.nodes) / self.n_trees + 1)

    def _by_block(
        self, work: Callable[[slice], R], n_rows: int, n_trees: int, label: str, share: float = 1.0
    ) -> list[R]:
        """`share` is the part of a block's rows that go down each tree."""
        cost = n_trees * self._depth * share
        blocks = batches(0, n_rows, cost, self.n_jobs, int(_BLOCK_ROWS / share))
        return map_on_threads(work, blocks, label, self.n_jobs)

    def _checked(self, X: ArrayLike) -> NDArray[np.float32]:
        values = as_features(X)
        if values.ndim != 2 or values.shape[1] != self.trees.n_features:
            raise InputError(f"The forest needs rows of {self.trees.n_features} features.")
        return values


def _walkers(block: NDArray[np.float32]) -> Walkers:
    return new_walkers(len(block), has_missing(block))
