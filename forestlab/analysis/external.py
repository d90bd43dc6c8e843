"""Does the forest hold on a table from elsewhere?"""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from forestlab import wording
from forestlab.analysis.model import Model
from forestlab.analysis.overlap import copied_rows, far_outside, rows_with_known_ids
from forestlab.analysis.performance import BALANCED, Performance, assess
from forestlab.analysis.scores import EXTERNAL, Scores
from forestlab.analysis.scoring import DEFAULT_THRESHOLD
from forestlab.data import NewRows, Source, Table, apply_schema
from forestlab.display import Displayed
from forestlab.errors import InputError
from forestlab.forest.settings import Settings


@dataclass(frozen=True, eq=False)
class Screened:
    """A second table's rows that have an outcome and copy no training row."""

    table: Table
    has_known_id: NDArray[np.bool_]  # by row: its patient's id is also a training patient's
    copies: int
    notes: tuple[str, ...]

    @property
    def shared_ids(self) -> int:
        return len(np.unique(self.table.groups[self.has_known_id]))

    @property
    def question(self) -> str | None:
        if not self.shared_ids:
            return None
        return (
            f"The two tables share the ids of {wording.count(self.shared_ids, 'patient')}, with "
            "different values. Are they the same people?"
        )


@dataclass(frozen=True, eq=False)
class External(Displayed):
    screened: Screened
    performance: Performance  # its notes say what was left out, and why
    question: str | None  # about shared ids, until it is answered

    @property
    def notes(self) -> tuple[str, ...]:
        return self.performance.notes

    @property
    def sentence(self) -> str:
        if not self.question:
            return self.performance.sentence
        return f"{self.performance.sentence} {self.question} If so, this flatters the forest."

    def to_frame(self) -> pd.DataFrame:
        return self.performance.to_frame()

    def to_dict(self) -> dict[str, Any]:
        found = {"copied_rows": self.screened.copies, "shared_ids": self.screened.shared_ids}
        return self.performance.to_dict() | found | {"question": self.question}


def external(
    model: Model,
    source: Source,
    threshold: float = DEFAULT_THRESHOLD,
    same_people: bool | None = None,
    by_patient: bool = False,
) -> External:
    """The forest and its threshold are frozen.

    Patients whose id is in the training table are left out if they are the `same_people`. Until
    that is answered they are scored, and the result's sentence asks.
    """
    screened, scores = screen(model, source), model.run(external_scores, source, same_people)
    notes = [*screened.notes, *([BALANCED] if model.settings.balance_classes else [])]
    if same_people and screened.shared_ids:
        people = wording.count(screened.shared_ids, "patient")
        notes.append(f"Left out, as the same people as in training: {people}.")
    result = assess(scores.by_patient() if by_patient else scores, threshold)
    question = screened.question if same_people is None else None
    return External(screened, replace(result, notes=tuple(notes)), question)


def external_scores(model: Model, source: Source, same_people: bool | None) -> Scores:
    screened = screen(model, source)
    if same_people and screened.has_known_id.all():
        raise InputError("Every patient of the second table is in the training table too.")
    scores = Scores.of(screened.table, EXTERNAL, model.forest.predict_proba(screened.table.X))
    return scores.part(~screened.has_known_id) if same_people else scores


def screen(model: Model, source: Source) -> Screened:
    """No setting matters to it, so all settings share one copy of the rows."""
    return model.with_settings(**vars(Settings())).run(_screen, source)


def _screen(model: Model, source: Source) -> Screened:
    schema, rows = model.schema, apply_schema(model.schema, source)
    if rows.y is None:
        raise InputError(f'The second table needs the outcome column, "{schema.label}".')
    notes = [note.text for note in replace(rows, out_of_range={}).notes]
    if far := far_outside(schema, rows.X):
        notes.append(f"Far outside the training range, so check the units: {wording.listing(far)}.")
    if unlabelled := int(np.count_nonzero(rows.y < 0)):
        notes.append(f"Left out, with no known outcome: {wording.count(unlabelled, 'row')}.")
    if unlabelled == rows.n_rows:
        classes = wording.listing(schema.classes)
        raise InputError(f"No row of the second table has one of the study's outcomes: {classes}.")
    copies, dropped, has_known_id = _overlap(model, rows, notes)
    kept = np.flatnonzero((rows.y >= 0) & ~dropped)
    if not len(kept):
        raise InputError(
            "Every patient of the second table has a row that copies a training row, so nobody new "
            "is left to score."
        )
    others = dict.fromkeys(source.names, "")
    for name in (schema.label, *schema.feature_names):
        others.pop(source.column(name).name, None)
    groups = np.unique(rows.groups[kept], return_inverse=True)[1]
    table = Table(source.name, schema, rows.X[kept], rows.y[kept], groups)
    table = replace(table, source=source, source_rows=kept, ignored=others)
    return Screened(table, has_known_id[kept], copies, tuple(notes))


def _overlap(
    model: Model, rows: NewRows, notes: list[str]
) -> tuple[int, NDArray[np.bool_], NDArray[np.bool_]]:
    """How many rows are copies, which rows go with them, and which have a training id."""
    nobody = np.zeros(rows.n_rows, bool)
    if not model.has_rows:
        notes.append("The study was saved without its rows, so shared patients cannot be found.")
        return 0, nobody, nobody
    matches, is_coarse = copied_rows(model.table, rows.X)
    count, has_known_id = int(matches.sum()), rows_with_known_ids(model.table, rows)
    if is_coarse:
        notes.append(
            f"Kept, though equal to a training row: {wording.count(count, 'row')}. The features "
            "are so coarse that different patients often match."
        )
        return 0, nobody, has_known_id
    dropped = np.isin(rows.groups, rows.groups[matches])
    if count:
        kin = int(dropped.sum()) - count
        more = f", and {wording.count(kin, 'other row')} of the same patients" if kin else ""
        notes.append(f"Left out, as copies of training rows: {wording.count(count, 'row')}{more}.")
    return count, dropped, has_known_id
