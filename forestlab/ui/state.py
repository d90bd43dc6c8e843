"""What one visitor has open: the study, and everything that belongs to its table.

All of it lives in the visitor's own session. Each function also works in a widget's callback.
"""

from collections import Counter
from dataclasses import dataclass, field, replace
from typing import Any, Literal, TypedDict

import streamlit as st

from forestlab.data import load_sample
from forestlab.data.table import Table
from forestlab.study import Study
from forestlab.ui.mode import demo as demo

DEFAULT_SAMPLE = "breast_cancer"
PRESENTING_KEY = "presenting"
_DESK = "desk"
_NEXT_PAGE = "next_page"


@dataclass
class Desk:
    """One table and all that goes with it. A new table gets a new desk."""

    study: Study
    sample: str | None
    number: int = 0
    patient: int | None = None
    notes: dict[str, Any] = field(default_factory=dict)
    row_labels: dict[bool, tuple[str, ...]] = field(default_factory=dict)


class Kept(TypedDict):
    key: str
    persist_state: Literal["session"]


def has_study() -> bool:
    return _DESK in st.session_state


def current_study() -> Study:
    return _desk().study


def current_sample() -> str | None:
    """The key of the sample that is open, or None for the visitor's own file."""
    return _desk().sample


def open_study(study: Study, sample: str | None = None) -> None:
    """Replace the study whole. The old table's widgets, page state and picked patient go too."""
    number = 0
    if has_study():
        prefix, number = key(""), _desk().number + 1
        for name in list(st.session_state):
            # The desk too: one that is only overwritten is kept until the next run.
            if name == _DESK or str(name).startswith(prefix):
                del st.session_state[name]
    st.session_state[_DESK] = Desk(study, sample, number)


def open_table(table: Table, sample: str | None = None, keep_settings: bool = False) -> None:
    """Start a study of `table`. Give `sample`, its key, if it is one of the samples.

    `keep_settings` suits the same file with other columns: only the two settings that depend on
    the columns start afresh.
    """
    study = Study(table)
    if keep_settings:
        fresh = study.settings
        settings = replace(
            current_study().settings, max_features=fresh.max_features, ccp_alpha=fresh.ccp_alpha
        )
        study = Study(table, settings)
    open_study(study, sample)


def change_settings(**changes: Any) -> None:
    """Set any of the estimator's parameters; the sidebar follows."""
    changed = current_study().with_settings(**changes)
    if changed.settings != current_study().settings:
        _desk().study = changed


def change_threshold(threshold: float) -> None:
    if threshold != current_study().threshold:
        _desk().study = current_study().with_threshold(threshold)


def key(name: str) -> str:
    """A widget key that belongs to the current table. Start `name` with the page's."""
    return f"table{_desk().number}-{name}"


def kept(name: str) -> Kept:
    """Keywords for a widget that keeps its value across pages, until the table changes."""
    return {"key": key(name), "persist_state": "session"}


def page_state() -> dict[str, Any]:
    """For anything else that lasts as long as the table: a pinned setting, an opened node."""
    return _desk().notes


def picked_patient() -> int | None:
    """The position of the row that the visitor last picked, on any page."""
    return _desk().patient


def pick_patient(row: int | None) -> None:
    _desk().patient = None if row is None else int(row)


def open_patient(row: int) -> None:
    """Pick a row and go to the Patient page."""
    pick_patient(row)
    st.session_state[_NEXT_PAGE] = "patient"


def take_next_page() -> str | None:
    """The page that was asked for, once."""
    return st.session_state.pop(_NEXT_PAGE, None)


def presenting() -> bool:
    """Whether to hide technical controls and patient ids."""
    return bool(st.session_state.get(PRESENTING_KEY))


def row_labels() -> tuple[str, ...]:
    """A name for each row: its patient's id, or a neutral number when presenting. Not escaped."""
    labels, neutral = _desk().row_labels, presenting()
    if neutral not in labels:
        labels[neutral] = _label_rows(current_study().table, neutral)
    return labels[neutral]


def _label_rows(table: Table, neutral: bool) -> tuple[str, ...]:
    ids = None if neutral else table.patient_ids
    patients = table.groups.tolist()
    rows_of, seen = Counter(patients), Counter[int]()
    labels: list[str] = []
    for patient in patients:
        seen[patient] += 1
        name = ids[patient] if ids else f"Patient {patient + 1}"
        name = name or f"No id (row {len(labels) + 1})"
        labels.append(name if rows_of[patient] == 1 else f"{name} (row {seen[patient]})")
    return tuple(labels)


def _desk() -> Desk:
    if not has_study():
        open_table(load_sample(DEFAULT_SAMPLE), DEFAULT_SAMPLE)
    return st.session_state[_DESK]
