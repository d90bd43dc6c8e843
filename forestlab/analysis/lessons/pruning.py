"""A full tree learns its patients by heart, and pruning makes it forget the accidents."""

from dataclasses import dataclass
from functools import cache

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from forestlab import wording
from forestlab.analysis.lessons.clinic import clinic, error_on, forest_map
from forestlab.analysis.model import Model
from forestlab.analysis.tree_reading import forest_of
from forestlab.data.table import Table

_NEW_PATIENTS = 5000
_NOISE = 0.3
_AS_GOOD = 0.01


@dataclass(frozen=True, eq=False)
class PruningLesson:
    """A stop for each alpha at which the tree loses a branch."""

    table: Table
    alphas: NDArray[np.float64]
    leaves: NDArray[np.int64]
    maps: NDArray[np.float64]
    training_error: NDArray[np.float64]
    held_out_error: NDArray[np.float64]

    @property
    def lines(self) -> list[str]:
        best, lines = self.held_out_error.argmin(), []
        for stop, error in enumerate(self.held_out_error):
            verdict = "Too detailed" if stop < best else "Too simple"
            if error <= self.held_out_error[best] + _AS_GOOD:
                verdict = "About right"
            lines.append(
                f"{verdict}: {wording.count(self.leaves[stop], 'leaf', 'leaves')}.\nWrong about "
                f"{self.training_error[stop]:.0%} of its own patients and {error:.0%} of new ones."
            )
        return lines

    @property
    def caption(self) -> str:
        return (
            f"One tree grown on {self.table.n_rows} simulated patients and tested on "
            f"{_NEW_PATIENTS:,} held-out ones."
        )

    def to_frame(self) -> pd.DataFrame:
        errors = {"training error": self.training_error, "held-out error": self.held_out_error}
        return pd.DataFrame({"alpha": self.alphas, "leaves": self.leaves, **errors})


@cache
def pruning_lesson() -> PruningLesson:
    table, new = clinic(200, _NOISE, seed=1), clinic(_NEW_PATIENTS, _NOISE, seed=2)
    grown = forest_of(Model.of(table), None)[0]
    # Rounded up, so that each alpha is short to read and has made its cut.
    alphas = np.unique(np.ceil(grown.tree(0).collapse * 1e4) / 1e4)
    views = [grown.view(ccp_alpha=alpha) for alpha in alphas]
    return PruningLesson(
        table=table,
        alphas=alphas,
        leaves=np.array([view.leaf_counts[0] for view in views]),
        maps=np.array([forest_map(view) for view in views]),
        training_error=np.array([error_on(view, table) for view in views]),
        held_out_error=np.array([error_on(view, new) for view in views]),
    )
