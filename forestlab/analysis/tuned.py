"""Did tuning flatter the forest? Repeat the whole search inside each fold."""

from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from forestlab import wording
from forestlab.analysis import intervals
from forestlab.analysis.crossval import Design, Plan, held_out, plan
from forestlab.analysis.folds import Fold
from forestlab.analysis.intervals import Estimate, json_number
from forestlab.analysis.model import Model
from forestlab.analysis.scoring import auc
from forestlab.analysis.stability import instability
from forestlab.analysis.tuning import search, search_steps
from forestlab.display import Displayed
from forestlab.forest.settings import Settings

_MOST_ROWS = 10_000
_TRIFLE = 0.01  # of AUC


@dataclass(frozen=True, eq=False)
class Tuned(Displayed):
    design: Design
    auc: Estimate  # the mean of `fold_auc`
    accuracy: Estimate  # of the likeliest class
    fold_auc: NDArray[np.float64]  # on patients that the search never saw
    promised_auc: NDArray[np.float64]  # by fold: the chosen settings' OOB AUC in the search
    default_auc: NDArray[np.float64]  # by fold: with no tuning
    chosen: tuple[Settings, ...]

    @property
    def sentence(self) -> str:
        text = (
            "With the whole search repeated inside each fold, the AUC on unseen patients is "
            f"{self.auc.text(lead='95% interval ')}; with no tuning it is "
            f"{wording.number(self.default_auc.mean())}."
        )
        if np.isnan(promised := _mean(self.promised_auc)):
            return text
        excess = promised - self.auc.value
        verdict = f"{excess:.2f} too much" if excess >= _TRIFLE else "which did not flatter it"
        return f"{text} The search itself promised {wording.number(promised)}, {verdict}."

    def to_frame(self) -> pd.DataFrame:
        return pd.DataFrame(
            {
                "fold": np.arange(1, len(self.chosen) + 1),
                "max features": [settings.max_features for settings in self.chosen],
                "pruning alpha": [settings.ccp_alpha for settings in self.chosen],
                "OOB AUC in the search": self.promised_auc,
                "held-out AUC": self.fold_auc,
                "held-out AUC with no tuning": self.default_auc,
            }
        )

    def to_dict(self) -> dict[str, Any]:
        return {
            "design": asdict(self.design),
            "auc": self.auc.to_dict(),
            "accuracy": self.accuracy.to_dict(),
            "promised_auc": json_number(_mean(self.promised_auc)),
            "default_auc": float(self.default_auc.mean()),
        }


def tuned(model: Model) -> Tuned:
    return untuned(model).run(_nested)


def known_tuned(model: Model) -> Tuned | None:
    """The same, if it has been computed."""
    return untuned(model).peek(_nested)


def untuned(model: Model) -> Model:
    """The search ignores the two settings that it tries, so all their values share one result."""
    return model.with_settings(max_features="sqrt", ccp_alpha=0.0)


def _nested(model: Model) -> Tuned:
    table = model.table
    folds = plan(model, search_steps(model.training()), _MOST_ROWS, most_repeats=3)

    def score(fold: Fold) -> tuple[Settings, list[float]]:
        found, truth = search(model.training(fold.train), folds.settings, 1), table.y[fold.test]
        proba, default = (held_out(model, fold, each) for each in (found.suggested, folds.settings))
        right = np.mean(proba.argmax(axis=1) == truth)
        return found.suggested, [
            auc(truth, proba),
            right,
            found.auc[found.choice],
            auc(truth, default),
        ]

    chosen, scores = zip(*folds.run(score, "Tuning inside each fold"), strict=True)
    areas, right, promised, default = np.array(scores).T
    area, accuracy = _estimates(model, folds, float(areas.mean()), float(right.mean()))
    return Tuned(folds.design, area, accuracy, areas, promised, default, chosen)


def _estimates(model: Model, folds: Plan, area: float, right: float) -> tuple[Estimate, Estimate]:
    y, groups, unstable = (
        model.table.y[folds.rows],
        model.table.groups[folds.rows],
        model.run(instability),
    )
    by_class = [
        intervals.auc_interval(area, y == label, groups, unstable) for label in np.unique(y)
    ]
    patients = intervals.effective_patients(groups)
    return intervals.macro(by_class), intervals.wilson(right, patients, unstable)


def _mean(values: NDArray[np.float64]) -> float:
    """Of those that are known; NaN if none is."""
    return float(pd.Series(values).mean())
