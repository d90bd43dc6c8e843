"""What does one knob do to the OOB error, with the others left as they are?"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from forestlab import wording
from forestlab.analysis import effort
from forestlab.analysis.alphas import alpha_steps
from forestlab.analysis.model import Model
from forestlab.analysis.noise import error_noise
from forestlab.analysis.tuning import feature_counts
from forestlab.display import Displayed
from forestlab.progress import track

Knob = Literal["ccp_alpha", "max_features"]
KNOB_NAMES = {"ccp_alpha": "Pruning alpha", "max_features": "Max features"}
_MOST_ALPHAS = 42


@dataclass(frozen=True, eq=False)
class Sweep(Displayed):
    knob: Knob
    values: tuple[float, ...]  # rising
    n_trees: int  # in each forest tried: fewer than the settings ask for on a large table
    error: NDArray[np.float64]  # out of bag; NaN where no row was scored
    noise: NDArray[np.float64]  # its standard error
    leaves: NDArray[np.float64]  # the mean of a tree

    @property
    def sentence(self) -> str:
        name = KNOB_NAMES[self.knob].lower()
        if np.isnan(self.error).all():
            return "No patient was ever out of bag, so there is no OOB error yet."
        if len(self.values) == 1:
            return f"On this table {name} has only one value to try."
        best = int(np.nanargmin(self.error))
        is_close = self.error <= self.error[best] + self.noise[best]
        if is_close.all():
            return f"Every value of {name} does as well as the best, within noise."
        return (
            f"The OOB error is lowest, {wording.percent(self.error[best])}, at {name} "
            f"{self.values[best]:g}; within noise of that: {is_close.sum() - 1} of the "
            f"other {len(is_close) - 1} values tried."
        )

    def to_frame(self) -> pd.DataFrame:
        return pd.DataFrame(
            {
                KNOB_NAMES[self.knob].lower(): self.values,
                "trees": self.n_trees,
                "OOB error": self.error,
                "standard error": self.noise,
                "mean leaves": self.leaves,
            }
        )


def sweep(model: Model, knob: Knob) -> Sweep:
    """Over the alpha slider's steps, or over the feature counts that the search tries."""
    return _start(model, knob).run(_sweep_from, knob)


def known_sweep(model: Model, knob: Knob) -> Sweep | None:
    """The same, if it has been computed."""
    return _start(model, knob).peek(_sweep_from, knob)


def _start(model: Model, knob: Knob) -> Model:
    """A sweep ignores its own knob, so all the knob's values share one result."""
    return model.with_settings(**{knob: 0.0 if knob == "ccp_alpha" else "sqrt"})


def sweep_steps(model: Model, knob: Knob) -> float:
    """What each tree adds to the sweep."""
    if knob == "ccp_alpha":
        return effort.tree_steps(model.training(), views=_MOST_ALPHAS)
    counts = feature_counts(len(model.schema.features))
    return effort.tree_steps(model.training(), counts, views=len(counts))


def _sweep_from(start: Model, knob: Knob) -> Sweep:
    n_trees = effort.affordable_trees(start.settings.n_estimators, sweep_steps(start, knob))
    values: Sequence[float] = (
        start.run(alpha_steps)
        if knob == "ccp_alpha"
        else feature_counts(len(start.schema.features))
    )
    scores = []
    for value in track(values, f"Trying {KNOB_NAMES[knob].lower()}", len(values)):
        forest = start.with_settings(n_estimators=n_trees, **{knob: value}).forest
        scores.append((forest.oob.error, error_noise(forest), forest.leaf_counts.mean()))
    return Sweep(knob, tuple(values), n_trees, *np.array(scores).T)
