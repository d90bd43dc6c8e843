"""Does the forest do as well in each sex, site or eye?"""

from dataclasses import dataclass
from typing import Any

import pandas as pd

from forestlab import wording
from forestlab.analysis.intervals import Estimate
from forestlab.analysis.model import Model
from forestlab.analysis.performance import MEASURES, Performance, assess
from forestlab.analysis.scores import Scores, oob_scores
from forestlab.analysis.scoring import DEFAULT_THRESHOLD
from forestlab.data import Table, subgroup, subgroup_names
from forestlab.display import Displayed
from forestlab.errors import InputError

MISSING = "(missing)"
_MOST_SUBGROUPS = 30


@dataclass(frozen=True, eq=False)
class Subgroups(Displayed):
    column: str
    origin: str
    measures: tuple[str, ...]
    parts: dict[str, Performance]  # by the column's value

    def figures(self, measure: str) -> list[Estimate]:
        return [getattr(part, measure) for part in self.parts.values()]

    @property
    def sentence(self) -> str:
        apart = [MEASURES[name] for name in self.measures if _are_apart(self.figures(name))]
        if apart:
            return f"By {self.column}, some intervals do not overlap: {wording.listing(apart)}."
        return f"By {self.column}, all intervals overlap, which does not prove the groups alike."

    def to_frame(self) -> pd.DataFrame:
        return pd.DataFrame(
            {"subgroup": level, "patients": part.scores.patients, "measure": MEASURES[name]}
            | vars(getattr(part, name))
            for level, part in self.parts.items()
            for name in self.measures
        )

    def to_dict(self) -> dict[str, Any]:
        return {level: part.to_dict() for level, part in self.parts.items()}


def subgroup_columns(model: Model) -> list[str]:
    return subgroup_names(model.table)


def subgroups(model: Model, column: str, threshold: float = DEFAULT_THRESHOLD) -> Subgroups:
    """Out of bag. The column need not be a feature."""
    return split_scores(model.table, model.run(oob_scores, False), column, threshold)


def split_scores(table: Table, scores: Scores, column: str, threshold: float) -> Subgroups:
    """Always by row, since one patient's rows may lie in different subgroups."""
    values, scores = subgroup(table, column), scores.mean_of or scores
    if len(values.categories) > _MOST_SUBGROUPS:
        raise InputError(
            f"{column} has more than {_MOST_SUBGROUPS} values, too many for subgroups."
        )
    codes = values.codes[scores.rows]
    parts = {
        str(level): assess(scores.part(codes == code), threshold)
        for code, level in [*enumerate(values.categories), (-1, MISSING)]
        if (codes == code).any()
    }
    if not scores.is_binary:
        return Subgroups(column, scores.origin, ("auc", "accuracy"), parts)
    origin = f"{scores.origin}; {scores.threshold_text(threshold)}"
    return Subgroups(column, origin, ("auc", "sensitivity", "specificity"), parts)


def _are_apart(figures: list[Estimate]) -> bool:
    return any(one.low > other.high for one in figures for other in figures)
