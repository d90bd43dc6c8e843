"""What does the forest say about each row: of a new table, or of its own table out of bag?"""

import warnings
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from forestlab import wording
from forestlab.analysis.model import Model
from forestlab.analysis.overlap import copied_rows
from forestlab.analysis.scoring import DEFAULT_THRESHOLD, decide
from forestlab.data import Note, Readable, Schema, Source, apply_schema, read_source

PREDICTED = "predicted"


@dataclass(frozen=True, eq=False)
class Predictions:
    """One for each row of the table, in its order."""

    schema: Schema
    others: pd.DataFrame  # the columns that are not features, as they were given
    proba: NDArray[np.float64]  # (rows, classes); NaN for a row that was not scored
    threshold: float
    notes: tuple[Note, ...] = ()
    has_unread: bool = False  # rows that were skipped, or filled cells scored as missing

    @property
    def predicted(self) -> NDArray[np.int64]:
        """-1 for a row that was not scored."""
        decided = decide(self.proba, self.schema.positive_index, self.threshold)
        return np.where(np.isnan(self.proba[:, 0]), -1, decided)

    @property
    def sentence(self) -> str:
        classes, predicted = self.schema.classes, self.predicted
        counts = np.bincount(predicted[predicted >= 0], minlength=len(classes))
        order = [label for label in np.argsort(-counts, kind="stable") if counts[label]]
        calls = wording.listing([f"{counts[label]:,} as {classes[label]}" for label in order])
        text = f"Scored {wording.count(int(counts.sum()), 'row')}" + (f": {calls}" if calls else "")
        if self.threshold != DEFAULT_THRESHOLD:
            text += f", at the study's threshold of {self.threshold:g}"
        return f"{text}."

    def to_frame(self) -> pd.DataFrame:
        """The other columns, then "predicted", and "p(<class>)" for each class."""
        classes = self.schema.classes
        scores = pd.DataFrame(self.proba, columns=[f"p({name})" for name in classes])
        names = np.array([*classes, None], dtype=object)
        scores.insert(0, PREDICTED, pd.Series(names[self.predicted], dtype="str"))
        others = self.others.set_axis(_apart(self.others.columns, set(scores.columns)), axis=1)
        frame = pd.concat([others.reset_index(drop=True), scores], axis=1).set_axis(others.index)
        frame.attrs["notes"] = [str(note) for note in self.notes]
        return frame


def predict(
    model: Model, table: Readable | Source, threshold: float = DEFAULT_THRESHOLD
) -> Predictions:
    """Columns match by name. An unseen level or an unreadable cell counts as missing."""
    source = table if isinstance(table, Source) else read_source(table)
    rows = apply_schema(model.schema, source)
    others = _other_names(model.schema, source)
    X = rows.X if others else _with_blank_rows(rows.X, source.row_numbers)
    if isinstance(table, pd.DataFrame):  # keeps its index and its types
        own_names = source.names[-table.shape[1] :]
        passed = table.loc[:, np.isin(own_names, others)]
    else:
        passed = _cells(source, others).reindex(range(len(X)))
    unread = bool(rows.unseen or rows.unreadable or source.notes)
    notes = (*rows.notes, *_empty_rows(X), *_known_rows(model, X))
    return Predictions(
        model.schema, passed, model.forest.predict_proba(X), threshold, notes, unread
    )


def predicted_frame(model: Model, table: Readable, threshold: float) -> pd.DataFrame:
    """For scripts, where nobody sees the notes unless a warning points to them."""
    predictions = predict(model, table, threshold)
    if predictions.has_unread:
        warnings.warn(" ".join(note.text for note in predictions.notes), stacklevel=3)
    return predictions.to_frame()


def oob_predictions(model: Model, threshold: float = DEFAULT_THRESHOLD) -> Predictions:
    """Lines up with the table's file: a row with no outcome, or never out of bag, stays blank."""
    table, schema, oob = model.table, model.schema, model.forest.oob.proba
    if table.source is None:
        outcome = pd.DataFrame({schema.label: np.array(schema.classes)[table.y]})
        return Predictions(schema, outcome, oob, threshold)
    proba = np.full((table.source.n_rows, len(schema.classes)), np.nan)
    proba[table.source_rows] = oob
    others = _cells(table.source, _other_names(schema, table.source))
    return Predictions(schema, others, proba, threshold)


def _other_names(schema: Schema, source: Source) -> list[str]:
    features = {column.name for column in map(source.find, schema.feature_names) if column}
    return [name for name in source.names if name not in features]


def _cells(source: Source, names: list[str]) -> pd.DataFrame:
    """Text from a file stays text, so that an id 007 stays 007."""
    cells = {name: source.columns[name].cells.to_pandas() for name in names}
    return pd.DataFrame(cells, index=pd.RangeIndex(source.n_rows))


def _with_blank_rows(X: NDArray[np.float64], row_numbers: NDArray[np.intp]) -> NDArray[np.float64]:
    """In a table of features alone, only its place tells whose a row is: skip no blank one."""
    places = row_numbers - row_numbers[0]
    is_double_spaced = len(X) > 2 and (np.diff(places) > 1).all()
    if places[-1] < len(X) or places[-1] > 3 * len(X) or is_double_spaced:
        return X
    spread = np.full((places[-1] + 1, X.shape[1]), np.nan)
    spread[places] = X
    return spread


def _empty_rows(X: NDArray[np.float64]) -> list[Note]:
    empty = int(np.isnan(X).all(axis=1).sum())
    if not empty:
        return []
    return [Note(f"Every feature is missing in {wording.count(empty, 'row')}; ignore that score.")]


def _known_rows(model: Model, X: NDArray[np.float64]) -> list[Note]:
    if not model.has_rows:
        return []
    copies, is_coarse = copied_rows(model.table, X)
    if is_coarse or not copies.any():
        return []
    count = wording.count(int(copies.sum()), "row")
    return [Note(f"Also in the training table, so scored too well: {count}. Use OOB predictions.")]


def _apart(names: Iterable[str], taken: set[str]) -> list[str]:
    """A table that was scored before keeps its old scores, under other names."""
    renamed = list(names)
    for position, name in enumerate(renamed):
        if name in taken:
            while name in taken or name in renamed:
                name += " (input)"
            renamed[position] = name
    return renamed
