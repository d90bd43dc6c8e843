"""Who is called what?"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from forestlab import wording
from forestlab.analysis.scores import Scores
from forestlab.analysis.scoring import decide
from forestlab.data.table import Schema


@dataclass(frozen=True, eq=False)
class Confusion:
    schema: Schema
    counts: NDArray[np.int64]  # (true class, predicted class)
    noun: str
    origin: str  # whose counts they are, and at which threshold

    @property
    def sentence(self) -> str:
        counts, positive = self.counts, self.schema.positive_index
        if len(counts) > 2:
            return f"Right about {counts.trace():,} of {wording.count(counts.sum(), self.noun)}."
        missed, alarms = counts[positive, 1 - positive], counts[1 - positive, positive]
        return (
            f"It misses {missed:,} of {wording.count(counts[positive].sum(), f'positive {self.noun}')}"
            f" and raises {wording.count(alarms, 'false alarm')} among the other "
            f"{counts[1 - positive].sum():,}."
        )

    def to_frame(self) -> pd.DataFrame:
        return confusion_frame(self.schema, self.counts)


def confusion(scores: Scores, threshold: float) -> Confusion:
    called, size = (
        decide(scores.proba, scores.schema.positive_index, threshold),
        scores.proba.shape[1],
    )
    counts = np.bincount(scores.y * size + called, minlength=size**2).reshape(size, size)
    at = f"; {scores.threshold_text(threshold)}" if scores.is_binary else ""
    return Confusion(scores.schema, counts, scores.noun, scores.origin + at)


def confusion_frame(schema: Schema, counts: NDArray[np.int64]) -> pd.DataFrame:
    frame = pd.DataFrame(counts, columns=[f"predicted {name}" for name in schema.classes])
    frame.insert(0, "true class", list(schema.classes))
    return frame
