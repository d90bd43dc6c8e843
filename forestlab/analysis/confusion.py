"""Who is called what?"""

import math
from dataclasses import dataclass

import numpy as np

from forestlab import wording
from forestlab.analysis.oob import OobSummary
from forestlab.analysis.scores import Scores
from forestlab.analysis.scoring import decide


@dataclass(frozen=True, eq=False)
class Confusion(OobSummary):
    """The same counts, at any threshold and for any scored rows."""

    origin: str  # whose counts they are, and at which threshold

    @property
    def sentence(self) -> str:
        counts, positive = self.confusion, self.schema.positive_index
        if len(counts) > 2:
            return f"Wrong about {self.wrong:,} of {wording.count(self.scored_rows, self.noun)}."
        cases, others = counts[positive], counts[1 - positive]
        positives = wording.count(cases.sum(), f"positive {self.noun}")
        return (
            f"It misses {cases[1 - positive]:,} of {positives} and raises "
            f"{wording.count(others[positive], 'false alarm')} among the other {others.sum():,}."
        )


def confusion(scores: Scores, threshold: float) -> Confusion:
    size = len(scores.schema.classes)
    called = decide(scores.proba, scores.schema.positive_index, threshold)
    at = f"; {scores.threshold_text(threshold)}" if scores.is_binary else ""
    return Confusion(
        schema=scores.schema,
        confusion=np.bincount(scores.y * size + called, minlength=size**2).reshape(size, size),
        class_patients=scores.class_patients,
        unscored_rows=0,
        unscorable_classes=(),
        auc=math.nan,
        noun=scores.noun,
        origin=scores.origin + at,
    )
