"""Are the current settings better than some that were pinned earlier?"""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from forestlab import wording
from forestlab.analysis.model import Model
from forestlab.analysis.oob import OobSummary, oob_summary
from forestlab.analysis.oob_curve import OobCurve, oob_curve
from forestlab.display import Displayed
from forestlab.forest.settings import Settings

_SIGNIFICANT = 0.05


@dataclass(frozen=True, eq=False)
class Snapshot:
    """All that a comparison needs of a forest, so that its trees need not be kept."""

    settings: Settings  # with max features as a count
    summary: OobSummary
    curve: OobCurve
    leaves: float  # the mean of a tree
    predicted: NDArray[np.int64]  # out of bag; -1 for a row that never was

    def described(self) -> dict[str, str]:
        settings, summary = self.settings, self.summary
        by_class = zip(summary.schema.class_names, summary.confusion, strict=True)
        return {
            "OOB error": wording.rate(summary.wrong, summary.scored_rows),
            "OOB AUC": wording.number(summary.auc),
            "Leaves a tree": wording.number(self.leaves),
            "Trees": f"{settings.n_estimators:,}",
            "Max features": f"{settings.max_features:,}",
            "Pruning alpha": f"{settings.ccp_alpha:g}",
            "Vote": "Averaged" if settings.voting == "soft" else "Winner takes all",
            "Leaf size": f"{settings.min_samples_leaf:,}",
            "Depth": str(settings.max_depth or "No limit"),
            "Balanced classes": "Yes" if settings.balance_classes else "No",
            "Seed": str(settings.random_state),
            **{
                f"Wrong in {name}": f"{row.sum() - row[label]:,} of {row.sum():,}"
                for label, (name, row) in enumerate(by_class)
            },
        }


@dataclass(frozen=True, eq=False)
class PinComparison(Displayed):
    pinned: Snapshot
    current: Snapshot
    better: int  # patients with fewer wrong rows now, over the rows that both forests scored
    worse: int

    @property
    def p_value(self) -> float:
        """Of the two-sided sign test on those patients: McNemar's, where each has one row."""
        from scipy.special import bdtr

        changed = self.better + self.worse
        return min(2 * float(bdtr(min(self.better, self.worse), changed, 0.5)), 1) if changed else 1

    @property
    def sentence(self) -> str:
        if self.pinned.settings == self.current.settings:
            return "These settings are pinned. Move a slider to compare another forest with them."
        before, now = self.pinned.summary.error, self.current.summary.error
        if math.isnan(before + now):
            return "No patient was ever out of bag, so the two cannot be compared."
        verdict = "within" if self.p_value >= _SIGNIFICANT else "more than"
        return (
            f"OOB error {wording.percent(now)} now against {wording.percent(before)} pinned: "
            f"better for {wording.count(self.better, 'patient')} and worse for {self.worse:,}, "
            f"a gap {verdict} what chance gives."
        )

    def to_frame(self) -> pd.DataFrame:
        columns = {"Pinned": self.pinned.described(), "Current": self.current.described()}
        return pd.DataFrame(columns).rename_axis("Item").reset_index()


def snapshot(model: Model) -> Snapshot:
    return Snapshot(
        model.settings.changed(max_features=model.features_per_split),
        model.run(oob_summary),
        model.run(oob_curve),
        float(model.forest.leaf_counts.mean()),
        model.forest.oob.predicted,
    )


def against_pinned(model: Model, pinned: Snapshot) -> PinComparison:
    """`pinned` is a snapshot of the same table."""
    table, current = model.table, model.run(snapshot)
    both = (pinned.predicted >= 0) & (current.predicted >= 0)
    gain = (current.predicted == table.y).astype(int) - (pinned.predicted == table.y)
    by_patient = np.bincount(table.groups, gain * both)
    return PinComparison(pinned, current, int((by_patient > 0).sum()), int((by_patient < 0).sum()))
