"""The Export page's tabs."""

from pathlib import PurePath

import streamlit as st

from forestlab import wording
from forestlab.analysis.predictions import Predictions, predict
from forestlab.data import SAMPLES
from forestlab.export import reproduce
from forestlab.export.csv import csv_bytes
from forestlab.export.recipe import Recipe
from forestlab.study import Study
from forestlab.ui import state
from forestlab.ui.export_downloads import remembered, save_button, table_file
from forestlab.ui.external_view import external_result
from forestlab.ui.guards import explaining
from forestlab.ui.second_table import second_table
from forestlab.ui.text import answer, inert, note

_PREVIEW_ROWS, _PREVIEW_OTHERS = 200, 4


def new_table(study: Study) -> None:
    side, main = st.columns([1, 2], gap="medium")
    with side:
        source = second_table("export-upload", "Table to score")
    with main, explaining():
        if source is None:
            features = wording.listing(study.schema.feature_names)
            note(
                f"It needs these columns, in any order: {features}. Other columns, such as ids, "
                "pass through to the predictions."
            )
            return
        scored = remembered(
            "export-scored", (study, source), lambda: predict(study.model, source, study.threshold)
        )
        assert scored is not None
        _show_predictions(scored, "table" if state.presenting() else PurePath(source.name).stem)


def methods(study: Study) -> None:
    from forestlab.export.report.methods import TRIPOD, methods_paragraph

    st.code(methods_paragraph(study, external_result(study)), language=None, wrap_lines=True)
    note(TRIPOD)


def python(study: Study) -> None:
    st.code(reproduce.python_lines(study, table_file(study)), language="python", wrap_lines=True)
    _files_to_run_it(study, with_settings=False)


def command(study: Study) -> None:
    st.code(reproduce.command_line(study, table_file(study)), language="bash", wrap_lines=True)
    _files_to_run_it(study, with_settings=study.has_rows)


def _show_predictions(scored: Predictions, stem: str) -> None:
    frame = scored.to_frame()
    with st.container(horizontal=True, vertical_alignment="center"):
        answer(scored.sentence)
        name = f"{stem}-predictions.csv"
        save_button("Download scored table", lambda: csv_bytes(frame), name, "text/csv", main=True)
    if scored.notes:
        st.warning(inert(" ".join(remark.text for remark in scored.notes)))
    others = len(scored.others.columns)
    shown = [*range(0 if state.presenting() else min(others, _PREVIEW_OTHERS))]
    preview = frame.iloc[:_PREVIEW_ROWS, [*shown, *range(others, frame.shape[1])]].round(3)
    st.dataframe(preview, hide_index=True, height=215, row_height=28)
    if preview.shape != frame.shape:
        note("A preview: the download has every row and column.")


def _files_to_run_it(study: Study, with_settings: bool) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        if with_settings:
            settings = Recipe.of(study).to_json().encode()
            name = reproduce.SETTINGS_FILE
            save_button(f"Download {name}", settings, name, "application/json")
        for sample in SAMPLES:
            if sample.key == state.current_sample():
                save_button(
                    "Download the table", sample.path.read_bytes, sample.path.name, "text/csv"
                )
        if study.has_rows:
            note("Run it in the table's folder for the same numbers as on screen.")
        else:
            note("Put in the names of your own files.")
