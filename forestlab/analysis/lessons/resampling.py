"""One tree changes with its patients; the average of many hardly does."""

from dataclasses import dataclass
from functools import cache

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from forestlab import wording
from forestlab.analysis.lessons.clinic import ILL, PLANE, as_map, bagged_trees, clinic, forest_map
from forestlab.analysis.votes import tree_votes
from forestlab.data.table import Table
from forestlab.forest.forest import Forest

_PATIENTS = 100
_NOISE = 0.25
_REDRAWS = 12
_TREE_COUNTS = (1, 2, 3, 4, 5, 7, 10, 15, 25, 50, 100, 200)
_LEAF_SIZE = 5  # with pure leaves the two votes would be the same


@dataclass(frozen=True, eq=False)
class InstabilityLesson:
    """The first map is the one to compare with; each later one is a stop."""

    table: Table
    draws: NDArray[np.uint8]  # (trees, patients)
    maps: NDArray[np.float64]  # (trees, up, across)

    @property
    def changed(self) -> NDArray[np.float64]:
        """The share of the plane on which each later tree contradicts the first."""
        answers = self.maps > 0.5
        return np.asarray((answers[1:] != answers[0]).mean(axis=(1, 2)))

    @property
    def lines(self) -> list[str]:
        return [
            f"Draw {draw}: the answer has flipped on {share:.0%} of the map."
            for draw, share in enumerate(self.changed, 2)
        ]

    @property
    def caption(self) -> str:
        return (
            f"{self.table.n_rows} simulated patients. Larger marks were drawn more than once, "
            "and hollow ones not at all."
        )

    def to_frame(self) -> pd.DataFrame:
        draws = np.arange(2, len(self.maps) + 1)
        return pd.DataFrame({"draw": draws, "share of the map flipped": self.changed})


@dataclass(frozen=True, eq=False)
class BaggingLesson:
    table: Table
    tree_counts: tuple[int, ...]
    draws: NDArray[np.uint8]  # (stops, patients), of the newest tree
    newest: NDArray[np.float64]  # (stops, up, across), as are the next two
    averaged: NDArray[np.float64]
    voted: NDArray[np.float64]

    @property
    def agreement(self) -> NDArray[np.float64]:
        return np.asarray(((self.averaged > 0.5) == (self.voted > 0.5)).mean(axis=(1, 2)))

    @property
    def lines(self) -> list[str]:
        stops = zip(self.tree_counts, self.draws, self.agreement, strict=True)
        return [
            f"Tree {count} has {np.count_nonzero(draws)} of the {len(draws)} patients in its bag. "
            f"With {wording.count(count, 'tree')} the two ways agree on {same:.0%} of the map."
            for count, draws, same in stops
        ]

    @property
    def caption(self) -> str:
        return (
            "Simulated patients; hollow marks are out of the bag. A leaf holds at least "
            f"{_LEAF_SIZE}, so a tree can be unsure."
        )

    def to_frame(self) -> pd.DataFrame:
        in_bag = np.count_nonzero(self.draws, axis=1)
        return pd.DataFrame(
            {"trees": self.tree_counts, "in the newest bag": in_bag, "agreement": self.agreement}
        )


@cache
def instability_lesson() -> InstabilityLesson:
    table = clinic(_PATIENTS, _NOISE, seed=1)
    forest, trees = bagged_trees(table, _REDRAWS), np.arange(_REDRAWS)
    return InstabilityLesson(table, forest.trees.draws, _tree_maps(forest, trees))


@cache
def bagging_lesson() -> BaggingLesson:
    table = clinic(_PATIENTS, _NOISE, seed=1)
    forest = bagged_trees(table, _TREE_COUNTS[-1], _LEAF_SIZE)
    newest = np.array(_TREE_COUNTS) - 1
    averaged, voted = (
        np.array([forest_map(forest.view(n_estimators=n, voting=vote)) for n in _TREE_COUNTS])
        for vote in ("soft", "hard")
    )
    draws = forest.trees.draws[newest]
    return BaggingLesson(table, _TREE_COUNTS, draws, _tree_maps(forest, newest), averaged, voted)


def _tree_maps(forest: Forest, trees: NDArray[np.int64]) -> NDArray[np.float64]:
    return np.array([as_map(votes) for votes in tree_votes(forest, PLANE, trees, ILL).T])
