"""Could the result be chance? Shuffle the outcome among the patients, and refit."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from forestlab import wording
from forestlab.analysis import effort
from forestlab.analysis.folds import some_patients
from forestlab.analysis.importance import permutation_importance
from forestlab.analysis.intervals import json_number
from forestlab.analysis.model import Model
from forestlab.analysis.scores import one_outcome_each
from forestlab.analysis.scoring import auc
from forestlab.display import Displayed
from forestlab.errors import InputError
from forestlab.forest.forest import Forest
from forestlab.forest.threads import map_on_threads
from forestlab.forest.training import Training

SHUFFLES = 200
LEVEL = 0.05
_FEWEST_SHUFFLES = 39  # the smallest p is then 0.025
_FEATURES_LISTED = 10
_MOST_ROWS = 10_000
_BUDGET = 2e10


@dataclass(frozen=True, eq=False)
class Chance(Displayed):
    auc: float  # out of bag, with the real outcomes
    shuffled: NDArray[np.float64]  # the same after each shuffle
    names: tuple[str, ...]
    importance: NDArray[np.float64]  # by feature: OOB permutation importance
    shuffled_top: NDArray[np.float64]  # each shuffle's highest importance
    n_trees: int  # in the real forest and each shuffled one
    fewer_trees: bool  # than the settings ask for, on a large table
    sampled_patients: int | None  # where only some of a large table took part

    @property
    def as_good(self) -> int:
        """A shuffle that left nothing to score counts against the real result."""
        return int(np.count_nonzero(~(self.shuffled < self.auc - 1e-12)))

    @property
    def p_value(self) -> float:
        return (1 + self.as_good) / (1 + len(self.shuffled))

    @property
    def feature_p_values(self) -> NDArray[np.float64]:
        """Against each shuffle's best feature, which allows for how many were tested."""
        tops = np.sort(self.shuffled_top)
        return (1 + len(tops) - tops.searchsorted(self.importance - 1e-12)) / (1 + len(tops))

    @property
    def above_noise(self) -> list[str]:
        """Most important first."""
        order = np.argsort(-self.importance, kind="stable")
        return [self.names[index] for index in order[self.feature_p_values[order] <= LEVEL]]

    @property
    def sentence(self) -> str:
        """Holds column names as they were typed."""
        verdict = (
            "Chance is an unlikely explanation" if self.p_value < LEVEL else "It could be chance"
        )
        features = "No single feature's importance beats the shuffles."
        if found := self.above_noise:
            features = f"Importance beats the shuffles for {wording.listing(found)}."
        cuts = [f"{self.n_trees:,} trees"] if self.fewer_trees else []
        if self.sampled_patients:
            cuts.append(f"a sample of {self.sampled_patients:,} patients")
        cut = f" To save time, each forest had {wording.listing(cuts)}." if cuts else ""
        return (
            f"{verdict}: {self.as_good or 'none'} of "
            f"{wording.count(len(self.shuffled), 'shuffle')} of the outcome reached the real OOB "
            f"AUC of {wording.number(self.auc)} (p = {wording.number(self.p_value)}). "
            f"{features}{cut}"
        )

    def to_frame(self) -> pd.DataFrame:
        """The real outcomes, then each shuffle."""
        return pd.DataFrame(
            {
                "outcomes": ["real"] + ["shuffled"] * len(self.shuffled),
                "OOB AUC": [self.auc, *self.shuffled],
                "highest importance": [self.importance.max(), *self.shuffled_top],
            }
        )

    def to_text_frame(self) -> pd.DataFrame:
        """The most important features, written out for reading."""
        top = np.argsort(-self.importance, kind="stable")[:_FEATURES_LISTED]
        p_values = self.feature_p_values[top]
        columns = {
            "Feature": [self.names[index] for index in top],
            "p": [*map(wording.number, p_values)],
            "Above noise": np.where(p_values <= LEVEL, "yes", "no"),
        }
        return pd.DataFrame(columns)

    def to_dict(self) -> dict[str, Any]:
        return {
            "auc": json_number(self.auc),
            "p_value": self.p_value,
            "shuffles": len(self.shuffled),
            "trees": self.n_trees,
            "sampled_patients": self.sampled_patients,
            "above_noise": self.above_noise,
        }


def chance(model: Model, shuffles: int | None = None) -> Chance:
    """By default 200 shuffles. A large table gets fewer, with fewer trees, on a sample."""
    real = _sample(model)
    steps = _steps_per_tree(model, real)
    if shuffles is None:
        affordable = _BUDGET / (steps * model.settings.n_estimators)
        shuffles = int(np.clip(affordable, _FEWEST_SHUFFLES, SHUFFLES))
    if isinstance(shuffles, bool) or not isinstance(shuffles, int) or shuffles < 1:
        raise InputError(f"The number of shuffles must be 1 or more, not {shuffles!r}.")
    n_trees = effort.affordable_trees(model.settings.n_estimators, steps * _FEWEST_SHUFFLES / 2)
    settings, shuffler = model.settings.changed(n_estimators=n_trees), Shuffler(real.y, real.groups)

    def refit(y: NDArray[Any], n_jobs: int) -> tuple[float, NDArray[np.float64]]:
        training = Training.of(real.columns, y, real.n_classes, real.groups)
        forest = Forest.grow(training, settings, n_jobs)
        return auc(y, forest.oob.proba), permutation_importance(forest)

    def shuffle(index: int) -> tuple[float, float]:
        y = shuffler.draw(np.random.default_rng([settings.random_state, index]))
        area, importance = refit(y, n_jobs=1)
        return area, importance.max()

    area, importance = refit(real.y, n_jobs=-1)
    if math.isnan(area):
        raise InputError("Shuffling needs an OOB AUC, and so two classes with two patients each.")
    areas, tops = np.array(map_on_threads(shuffle, range(shuffles), "Shuffling outcomes")).T
    sampled = len(real.strata) if len(real.y) < model.table.n_rows else None
    names, fewer_trees = tuple(model.schema.feature_names), settings != model.settings
    return Chance(area, areas, names, importance, tops, n_trees, fewer_trees, sampled)


def chance_steps(model: Model) -> float:
    return SHUFFLES * model.settings.n_estimators * _steps_per_tree(model, model.training())


def _steps_per_tree(model: Model, training: Training) -> float:
    return effort.tree_steps(training, [model.features_per_split], views=4)


def _sample(model: Model) -> Training:
    table, seed = model.table, model.settings.random_state
    if table.n_rows <= _MOST_ROWS:
        return model.training()
    return model.training(some_patients(table.y, table.groups, _MOST_ROWS / table.n_rows, seed))


class Shuffler:
    """Deals out the outcomes afresh, in a way that keeps the table's design."""

    def __init__(self, y: NDArray[Any], groups: NDArray[Any]) -> None:
        self._y, self._groups = y, groups
        self._sizes = np.bincount(groups)
        self._outcomes = np.zeros(len(self._sizes), y.dtype)
        self._outcomes[groups] = y
        self._is_mixed = not one_outcome_each(y, groups)
        self._by_size = np.lexsort((groups, self._sizes[groups]))

    def draw(self, random: np.random.Generator) -> NDArray[Any]:
        groups = self._groups
        if not self._is_mixed:
            return random.permutation(self._outcomes)[groups]
        # Patients with as many rows exchange outcomes, and each one's rows take them in any order.
        turn = random.permutation(len(self._sizes))
        takers = np.lexsort((random.random(len(groups)), turn[groups], self._sizes[groups]))
        y = np.empty_like(self._y)
        y[takers] = self._y[self._by_size]
        return y
