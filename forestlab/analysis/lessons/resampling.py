"""One tree changes with its patients; the average of many hardly does."""

from dataclasses import dataclass
from functools import cache

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from forestlab.analysis.lessons.clinic import (
    ILL,
    PLANE,
    as_map,
    bagged_trees,
    clinic,
    error_on,
    forest_map,
)
from forestlab.data.table import Table
from forestlab.forest.forest import Forest

_PATIENTS = 150
_NEW_PATIENTS = 5000
_NOISE = 0.2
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
            f"Draw {draw}, from the same patients.\n"
            f"The answer has flipped on {share:.0%} of the map."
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
    errors: NDArray[np.float64]  # (stops, averaged and voted), on new patients

    @property
    def lines(self) -> list[str]:
        return [
            f"Tree {count} has {np.count_nonzero(draws)} of the {len(draws)} patients in its bag.\n"
            f"Wrong on new patients: {averaged:.1%} averaged, {voted:.1%} by vote."
            for count, draws, (averaged, voted) in zip(
                self.tree_counts, self.draws, self.errors, strict=True
            )
        ]

    @property
    def caption(self) -> str:
        return (
            "Simulated patients; hollow marks are out of the bag. A leaf holds at least "
            f"{_LEAF_SIZE}, so a tree can be unsure."
        )

    def to_frame(self) -> pd.DataFrame:
        frame = pd.DataFrame(self.errors, columns=["held-out error, averaged", "by vote"])
        frame.insert(0, "in the newest bag", np.count_nonzero(self.draws, axis=1))
        frame.insert(0, "trees", self.tree_counts)
        return frame


@cache
def instability_lesson() -> InstabilityLesson:
    table = clinic(_PATIENTS, _NOISE, seed=4)
    forest, trees = bagged_trees(table, _REDRAWS), np.arange(_REDRAWS)
    return InstabilityLesson(table, forest.trees.draws, _tree_maps(forest, trees))


@cache
def bagging_lesson() -> BaggingLesson:
    table = clinic(_PATIENTS, _NOISE, seed=4)
    forest = bagged_trees(table, _TREE_COUNTS[-1], _LEAF_SIZE)
    newest, new = np.array(_TREE_COUNTS) - 1, clinic(_NEW_PATIENTS, _NOISE, seed=2)
    views = [
        [forest.view(n_estimators=count, voting=vote) for vote in ("soft", "hard")]
        for count in _TREE_COUNTS
    ]
    return BaggingLesson(
        table=table,
        tree_counts=_TREE_COUNTS,
        draws=forest.trees.draws[newest],
        newest=_tree_maps(forest, newest),
        averaged=np.array([forest_map(soft) for soft, _ in views]),
        voted=np.array([forest_map(hard) for _, hard in views]),
        errors=np.array([[error_on(view, new) for view in pair] for pair in views]),
    )


def _tree_maps(forest: Forest, trees: NDArray[np.int64]) -> NDArray[np.float64]:
    return np.array([as_map(votes) for votes in forest.tree_votes(PLANE, trees, ILL).T])
