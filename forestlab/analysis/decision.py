"""Would acting on the forest do more good than treating everyone, or nobody?"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from forestlab.analysis.scores import Scores
from forestlab.display import Displayed
from forestlab.errors import InputError

_RISKS = np.arange(1, 100) / 100


@dataclass(frozen=True, eq=False)
class DecisionCurve(Displayed):
    """Net benefit: cases found, less false alarms times the odds of the risk, as a share of all."""

    origin: str
    risks: NDArray[np.float64]  # from which one would act
    forest: NDArray[np.float64]
    treat_all: NDArray[np.float64]

    @property
    def sentence(self) -> str:
        is_better = self.forest > np.maximum(self.treat_all, 0) + 1e-12
        if not is_better.any():
            return "At no threshold does the forest beat both treating everyone and nobody."
        runs = np.flatnonzero(np.diff(is_better, prepend=False, append=False)).reshape(-1, 2)
        start, stop = runs[np.argmax(runs[:, 1] - runs[:, 0])]
        return (
            "Acting on the forest beats both treating everyone and treating nobody if you would "
            f"act from a risk between {self.risks[start]:.0%} and {self.risks[stop - 1]:.0%}."
        )

    def to_frame(self) -> pd.DataFrame:
        columns = {"forest": self.forest, "treat everyone": self.treat_all, "treat nobody": 0.0}
        return pd.DataFrame({"threshold": self.risks, **columns})


def decision_curve(scores: Scores) -> DecisionCurve:
    if not scores.is_binary:
        raise InputError("A decision curve needs an outcome with two classes.")
    positive = scores.schema.positive_index
    is_case, given = scores.y == positive, scores.proba[:, positive]
    found, alarms = (
        (rows.sum() - np.sort(given[rows]).searchsorted(_RISKS)) / len(given)
        for rows in (is_case, ~is_case)
    )
    odds, prevalence = _RISKS / (1 - _RISKS), is_case.mean()
    return DecisionCurve(
        scores.origin, _RISKS, found - alarms * odds, prevalence - (1 - prevalence) * odds
    )
