"""Out-of-bag patients are a free test set, but only if both eyes leave the bag together."""

from dataclasses import dataclass, replace
from functools import cache

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from forestlab.analysis.lessons.clinic import SCHEMA, error_on
from forestlab.analysis.model import Model
from forestlab.data.table import Feature, Table

SHOWN_PATIENTS = 16
_PATIENTS = 1500
_NEW_PATIENTS = 4000
_FEATURES = 8
_EYE_NOISE = 0.1
_TREE_COUNTS = (1, 2, 3, 5, 7, 10, 15, 25, 50, 100, 200, 300)


@dataclass(frozen=True, eq=False)
class TwoEyesLesson:
    """The first axis is the way of drawing a bag: whole patients, then each eye by itself."""

    tree_counts: tuple[int, ...]
    in_bag: NDArray[np.bool_]  # (ways, stops, shown patients, eyes), for the newest tree
    oob_error: NDArray[np.float64]  # (ways, stops)
    new_error: NDArray[np.float64]  # (ways, stops), on new patients

    @property
    def lines(self) -> list[str]:
        return [
            f"On new patients the forest is wrong {new:.0%} of the time.\nOOB says "
            f"{together:.0%} with eyes together, {apart:.0%} with eyes apart."
            for new, together, apart in zip(self.new_error[0], *self.oob_error, strict=True)
        ]

    @property
    def caption(self) -> str:
        return (
            f"{_PATIENTS:,} simulated patients with two similar eyes each ({SHOWN_PATIENTS} are "
            f"drawn), and {_NEW_PATIENTS:,} new ones."
        )

    def to_frame(self) -> pd.DataFrame:
        columns: dict[str, object] = {"trees": self.tree_counts}
        for way, name in enumerate(("eyes together", "eyes apart")):
            columns[f"OOB error, {name}"] = self.oob_error[way]
            columns[f"error on new patients, {name}"] = self.new_error[way]
        return pd.DataFrame(columns)


@cache
def two_eyes_lesson() -> TwoEyesLesson:
    together, new = _eyes(_PATIENTS, seed=1), _eyes(_NEW_PATIENTS, seed=2)
    apart = replace(together, groups=np.arange(together.n_rows))
    forests = [
        Model.of(table).with_settings(n_estimators=_TREE_COUNTS[-1]).forest
        for table in (together, apart)
    ]
    views = [[forest.view(n_estimators=count) for count in _TREE_COUNTS] for forest in forests]
    draws = np.array([[forest.draws(count - 1) for count in _TREE_COUNTS] for forest in forests])
    return TwoEyesLesson(
        tree_counts=_TREE_COUNTS,
        in_bag=draws.reshape(2, len(_TREE_COUNTS), _PATIENTS, 2)[:, :, :SHOWN_PATIENTS] > 0,
        oob_error=np.array([[view.oob.error for view in way] for way in views]),
        new_error=np.array([[error_on(view, new) for view in way] for way in views]),
    )


def _eyes(n_patients: int, seed: int) -> Table:
    random = np.random.default_rng(seed)
    traits = random.standard_normal((n_patients, _FEATURES))
    is_ill = traits[:, :2].sum(axis=1) + random.standard_normal(n_patients) > 0
    patient = np.repeat(np.arange(n_patients), 2)
    X = traits[patient] + _EYE_NOISE * random.standard_normal((len(patient), _FEATURES))
    schema = replace(SCHEMA, features=tuple(Feature(f"measure {i}") for i in range(_FEATURES)))
    return Table("Simulated eyes", schema, X, is_ill[patient].astype(np.int64), patient)
