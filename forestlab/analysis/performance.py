"""How good is the forest, on patients that it never saw?"""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from forestlab import wording
from forestlab.analysis import intervals
from forestlab.analysis.calibration import Calibration, calibration
from forestlab.analysis.confusion import Confusion, confusion
from forestlab.analysis.decision import DecisionCurve, decision_curve
from forestlab.analysis.intervals import Estimate, share, spanning
from forestlab.analysis.model import Model
from forestlab.analysis.pairs import BY_PAIRS
from forestlab.analysis.roc import PrecisionRecall, Roc, precision_recall, roc
from forestlab.analysis.scores import CHOSEN_HERE, OOB, Scores, oob_scores
from forestlab.analysis.scoring import DEFAULT_THRESHOLD, decide
from forestlab.display import Displayed
from forestlab.errors import InputError

MEASURES = {
    "auc": "AUC",
    "accuracy": "Accuracy",
    "sensitivity": "Sensitivity",
    "specificity": "Specificity",
    "ppv": "Positive predictive value",
    "npv": "Negative predictive value",
    "brier": "Brier score",
}
CLASS_MEASURES = ("auc", "sensitivity", "specificity", "ppv", "npv")
BALANCED = (
    "Classes are balanced, so the probabilities no longer reflect how common each class is in "
    "this table."
)
_ENOUGH_TREES = 100


@dataclass(frozen=True, eq=False)
class Performance(Displayed):
    """With several classes, each of CLASS_MEASURES is the macro mean of `per_class`."""

    scores: Scores
    threshold: float
    auc: Estimate
    accuracy: Estimate
    sensitivity: Estimate
    specificity: Estimate
    ppv: Estimate
    npv: Estimate
    brier: Estimate
    per_class: dict[str, dict[str, Estimate]]  # class, then measure; of two, the positive only
    notes: tuple[str, ...] = ()

    @property
    def sentence(self) -> str:
        """Two or three sentences to quote. They hold class names as they were typed."""
        scores = self.scores
        where = "Out of bag" if scores.source == OOB else "On the external table"
        name = "AUC" if scores.is_binary else "mean AUC over the classes"
        area = f"the forest's {name} is {self.auc.text(lead='95% interval ')}"
        if math.isnan(self.auc.value):
            area = "only one class was scored, so there is no AUC"
        text = f"{where}, in {scores.cohort}, {area}. {self._calls}"
        if self.auc.low <= 0.5 <= self.auc.high:
            text += " The interval includes 0.5: the forest may be no better than a coin toss."
        return text

    @property
    def _calls(self) -> str:
        scores, nouns = self.scores, f"{self.scores.noun}s"
        if not scores.is_binary or math.isnan(self.auc.value):
            return f"It is right about {self.accuracy.text(wording.percent)} of the {nouns}."
        lead, positive = "It", scores.schema.class_names[scores.schema.positive_index]
        if self.threshold != DEFAULT_THRESHOLD:
            origin = CHOSEN_HERE if scores.source == OOB else "the study's threshold"
            lead = f"At {self.threshold:g} ({origin}) it"
        return (
            f"{lead} finds {self.sensitivity.text(wording.percent)} of the positive {nouns} "
            f"({positive}) and clears {self.specificity.text(wording.percent)} "
            "of the others."
        )

    def label(self, measure: str) -> str:
        is_mean = measure in CLASS_MEASURES and not self.scores.is_binary
        return MEASURES[measure] + (" (macro)" if is_mean else "")

    def roc(self) -> Roc:
        return roc(self.scores, self.threshold)

    def precision_recall(self) -> PrecisionRecall:
        return precision_recall(self.scores, self.threshold)

    def confusion(self) -> Confusion:
        return confusion(self.scores, self.threshold)

    def calibration(self, of: str | None = None) -> Calibration:
        """Of one class's probability; by default the positive class's."""
        return calibration(self.scores, of or self.scores.schema.positive)

    def decision_curve(self) -> DecisionCurve:
        return decision_curve(self.scores)

    def at_prevalence(self, prevalence: float) -> tuple[Estimate, Estimate]:
        """The positive and negative predictive values where this share of patients is positive."""
        if not self.scores.is_binary:
            raise InputError("Predictive values at another prevalence need two classes.")
        if not 0 < prevalence < 1:
            raise InputError(f"A prevalence must lie between 0 and 1, not {prevalence!r}.")
        return (
            _predictive_value(self.sensitivity, self.specificity, prevalence),
            _predictive_value(self.specificity, self.sensitivity, 1 - prevalence),
        )

    def to_frame(self) -> pd.DataFrame:
        """The overall figures; with several classes, each class's follow."""
        rows = [(self.label(name), "all", getattr(self, name)) for name in MEASURES]
        if not self.scores.is_binary:
            for label, figures in self.per_class.items():
                rows += [(MEASURES[name], label, figure) for name, figure in figures.items()]
        frame = pd.DataFrame(
            {"measure": name, "class": label, **vars(figure)} for name, label, figure in rows
        )
        return frame.drop(columns="class") if self.scores.is_binary else frame

    def to_text_frame(self) -> pd.DataFrame:
        """The overall figures, written out for reading."""
        rows = []
        for name in MEASURES:
            figure, write = getattr(self, name), writer(name)
            interval = "" if math.isnan(figure.value) else figure.range(write)
            rows.append((self.label(name), write(figure.value), interval))
        return pd.DataFrame(rows, columns=["Measure", "Value", "95% interval"])

    def to_class_frame(self) -> pd.DataFrame:
        """Each class against the rest, written out for reading."""
        return pd.DataFrame(
            {"Class": label} | {MEASURES[k]: figure.text(writer(k)) for k, figure in row.items()}
            for label, row in self.per_class.items()
        )

    def to_dict(self) -> dict[str, Any]:
        return {
            "source": self.scores.source,
            "rows": len(self.scores.y),
            "patients": self.scores.patients,
            "threshold": self.threshold if self.scores.is_binary else None,
            **{name: getattr(self, name).to_dict() for name in MEASURES},
            "per_class": {
                label: {name: figure.to_dict() for name, figure in figures.items()}
                for label, figures in self.per_class.items()
            },
            "confusion": self.confusion().confusion.tolist(),
            "notes": list(self.notes),
        }


def writer(measure: str) -> Any:
    return wording.number if measure in ("auc", "brier") else wording.percent


def performance(
    model: Model, threshold: float = DEFAULT_THRESHOLD, by_patient: bool = False
) -> Performance:
    """Out of bag. `by_patient` scores each patient's mean probability in place of their rows."""
    result = assess(model.run(oob_scores, by_patient), threshold)
    by_pairs = (BY_PAIRS,) if any(result.scores.pair_gains.values()) else ()
    return replace(result, notes=(*by_pairs, *_notes(model)))


def assess(scores: Scores, threshold: float) -> Performance:
    readings = [proba for proba in (scores.proba, scores.steadied) if proba is not None]
    calls = [decide(proba, scores.schema.positive_index, threshold) for proba in readings]
    per_class = {
        scores.schema.classes[label]: {"auc": area, **_rates(scores, calls, label)}
        for label, area in zip(scores.labels, scores.aucs, strict=True)
    }
    overall = per_class[scores.schema.positive]
    if not scores.is_binary:
        overall = {
            name: intervals.macro([figures[name] for figures in per_class.values()])
            for name in CLASS_MEASURES
        }
    return Performance(
        scores,
        threshold,
        **overall,  # type: ignore[arg-type]
        accuracy=spanning(
            *(share(c == scores.y, scores.groups, scores.instability) for c in calls)
        ),
        brier=_brier(scores),
        per_class=per_class,
    )


def _rates(scores: Scores, calls: list[NDArray[np.int64]], label: int) -> dict[str, Estimate]:
    """Of the first of `calls`, with intervals that allow for the others."""
    found = [_rates_of(scores, called == label, label) for called in calls]
    return {name: spanning(*(rates[name] for rates in found)) for name in found[0]}


def _rates_of(scores: Scores, called: NDArray[np.bool_], label: int) -> dict[str, Estimate]:
    is_case = scores.y == label
    right = called == is_case

    among = {"sensitivity": is_case, "specificity": ~is_case, "ppv": called, "npv": ~called}
    # A rate among one side of the patients feels only that side's half of their pull on each other.
    return {
        name: share(right[rows], scores.groups[rows], scores.instability / 2)
        for name, rows in among.items()
    }


def _brier(scores: Scores) -> Estimate:
    """As in scikit-learn: from 0 to 1 for two classes, and from 0 to 2 for more."""
    gaps = scores.proba - np.eye(scores.proba.shape[1])[scores.y]
    half = intervals.mean_loss((gaps**2).sum(axis=1) / 2, scores.groups, scores.instability)
    return half if scores.is_binary else Estimate(2 * half.value, 2 * half.low, 2 * half.high)


def _predictive_value(finds: Estimate, clears: Estimate, prevalence: float) -> Estimate:
    """Bayes' rule, and its extremes on the ellipse that the two rates' intervals span."""

    def bayes(found: Any, cleared: Any) -> Any:
        right = found * prevalence
        return right / np.maximum(right + (1 - cleared) * (1 - prevalence), 1e-300)

    def on_arc(found: float, cleared: float) -> Any:
        angles = np.linspace(0, math.pi / 2, 91)
        return bayes(
            finds.value + np.cos(angles) * (found - finds.value),
            clears.value + np.sin(angles) * (cleared - clears.value),
        )

    value = float(bayes(finds.value, clears.value))
    if math.isnan(value) or (finds.value == 0 and clears.value == 1):
        return Estimate()
    low, high = on_arc(finds.low, clears.low).min(), on_arc(finds.high, clears.high).max()
    return Estimate(value, float(low), float(high))


def _notes(model: Model) -> tuple[str, ...]:
    table, settings = model.table, model.settings
    notes = [BALANCED] if settings.balance_classes else []
    if unscored := int(np.count_nonzero(~model.forest.oob.is_scored)):
        noun = wording.row_noun(table.n_rows, table.n_patients)
        notes.append(f"Left out, as never out of bag: {wording.count(unscored, noun)}.")
    if settings.n_estimators < _ENOUGH_TREES:
        notes.append(
            "Only about a third of the trees score each patient, so with this few the figures "
            "underrate the forest."
        )
    return tuple(notes)
