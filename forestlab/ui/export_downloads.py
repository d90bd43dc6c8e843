"""The Export page's files. None is made until it is asked for."""

from collections.abc import Callable, Hashable
from pathlib import PurePath
from typing import Literal, TypeVar

import streamlit as st

from forestlab.analysis import effort
from forestlab.export.checks import further_checks
from forestlab.export.csv import csv_bytes
from forestlab.export.study_file import SUFFIX, check_shareable, study_bytes
from forestlab.study import Study
from forestlab.ui import state
from forestlab.ui.external_view import external_result
from forestlab.ui.text import note

T = TypeVar("T")

_QUICK_CELLS = 500_000


def report(study: Study) -> None:
    def make() -> bytes:
        from forestlab.export.report import report_bytes

        return report_bytes(study, tested)

    _say("Tables, figures and methods in one page, to send or print. No patient is in it.")
    if not _has_rows(study):
        return
    tested = external_result(study)
    checks = (tested, *further_checks(study).values())
    _download(study, "report", "-report.html", "text/html", make, checks)


def study_file(study: Study) -> None:
    _say("This very forest. Open it again on the Data page.")
    with_rows = study.has_rows and st.toggle(
        "With the rows and patient ids",
        value=True,
        help="With them, the file holds every column of the table, features or not. "
        "Without them it still scores new tables.",
        **state.kept("export-with-rows"),
    )
    if study.has_rows and not with_rows:
        check_shareable(study)
    ending = SUFFIX if with_rows else f"-no-rows{SUFFIX}"
    _download(study, "study", ending, "application/zip", lambda: study_bytes(study, with_rows))


def oob_predictions(study: Study) -> None:
    _say("Each row with its ids, as scored by the trees that never saw that patient.")
    if _has_rows(study):
        _download(
            study, "predictions", "-oob.csv", "text/csv", lambda: csv_bytes(study.predict_oob())
        )


def table_file(study: Study) -> str:
    """What the file that the study came from is called."""
    if sample := state.current_sample():
        return f"{sample}.csv"
    return study.table.name if study.has_rows else f"study{SUFFIX}"


def save_button(
    label: str, content: bytes | Callable[[], bytes], file_name: str, mime: str, main: bool = False
) -> None:
    kind: Literal["primary", "secondary"] = "primary" if main else "secondary"
    st.download_button(label, content, file_name, mime, on_click="ignore", type=kind)


def remembered(name: str, inputs: Hashable, make: Callable[[], T] | None) -> T | None:
    """The latest result alone is kept, and only while its inputs stand."""
    kept = state.page_state()
    if name in kept and kept[name][0] != inputs:
        del kept[name]
    if name not in kept and make:
        kept[name] = (inputs, make())
    return kept[name][1] if name in kept else None


def _has_rows(study: Study) -> bool:
    if not study.has_rows:
        st.info("Not for a study saved without its rows.")
    return study.has_rows


def _say(text: str) -> None:
    with st.container(height="stretch"):
        note(text)


def _download(
    study: Study,
    what: str,
    ending: str,
    mime: str,
    make: Callable[[], bytes],
    also: Hashable = None,
) -> None:
    """One click where that is quick. A download shows no progress, so a slow one takes two."""
    # A file's name can hold a patient's.
    is_anonymous = state.presenting() or ending.endswith(f"-no-rows{SUFFIX}")
    file_name = ("study" if is_anonymous else PurePath(table_file(study)).stem) + ending
    if _is_quick(study):
        save_button(f"Download {what}", make, file_name, mime, main=True)
        return
    slot, name, inputs = st.empty(), f"export-{what}", (study, ending, also)
    content = remembered(name, inputs, None)
    if content is None and slot.button(f"Prepare {what}", type="primary"):
        content = remembered(name, inputs, make)
    if content is not None:
        with slot:
            save_button(f"Download {what}", content, file_name, mime, main=True)


def _is_quick(study: Study) -> bool:
    if not study.has_rows:
        return study.forest.trees.nbytes < 20 * _QUICK_CELLS
    table, source = study.table, study.table.source
    cells = source.n_rows * len(source.columns) if source else table.X.size
    steps = effort.tree_steps(study.model.training(), [study.features_per_split])
    return cells < _QUICK_CELLS and steps * study.settings.n_estimators < effort.AT_ONCE
