"""Opening a file or a sample, or the same one with other choices. A refusal changes nothing."""

from dataclasses import dataclass

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.uploaded_file_manager import UploadedFile

from forestlab.data import SAMPLES, Choices, Source, build_table, load_sample, read_source
from forestlab.errors import InputError
from forestlab.ui import state
from forestlab.ui.tabs import open_tab
from forestlab.ui.text import note

_REFUSAL, _ATTEMPTS = "data-refusal", "data-attempts"
_SAMPLES = {sample.key: sample for sample in SAMPLES}
# Streamlit's own line gives the limit for study files, which is not the one for tables.
_UPLOADER_STYLE = """<style>
.st-key-data-upload [data-testid="stFileUploaderDropzoneInstructions"] > * { display: none; }
.st-key-data-upload [data-testid="stFileUploaderDropzoneInstructions"]::after {
  content: "or drop a file here"; opacity: 0.78;
}
</style>"""


@dataclass(frozen=True)
class Refusal:
    """What could not be opened. Where the file was read, other choices may yet open it."""

    message: str
    source: Source | None = None
    choices: Choices | None = None
    is_new_file: bool = True


def current_refusal() -> Refusal | None:
    return state.page_state().get(_REFUSAL)


def set_refusal(refusal: Refusal | None) -> None:
    notes = state.page_state()
    notes[_REFUSAL], notes[_ATTEMPTS] = refusal, notes.get(_ATTEMPTS, 0) + 1


def fresh_key(name: str) -> str:
    """A key that changes with the table and with each refusal, which resets its widget."""
    return state.key(f"data-{name}-{state.page_state().get(_ATTEMPTS, 0)}")


def open_source(source: Source, choices: Choices, is_new_file: bool = False) -> None:
    try:
        source = source.with_sheet(choices.sheet)
        table = build_table(source, choices)
    except InputError as error:
        set_refusal(Refusal(str(error), source, choices, is_new_file))
        return
    tab = st.session_state.get(state.key("data-tab"))
    sample = None if is_new_file else state.current_sample()
    state.open_table(table, sample, keep_settings=not is_new_file)
    if tab and not is_new_file:
        open_tab("data", tab)


def uploader() -> None:
    st.html(_UPLOADER_STYLE)
    with st.container(key="data-upload", gap="xsmall"):
        file = st.file_uploader("Open your own table", key=fresh_key("file"))
        note("CSV, Excel or Parquet up to 200 MB, a row for each patient or eye; or a saved study.")
    if file is not None:
        with st.spinner("Reading the file"):
            _open_file(file)
        _forget(file)
        st.rerun()


def _open_file(file: UploadedFile) -> None:
    from forestlab.export.study_file import is_study_file, open_study_file  # not needed at launch

    content = file.getvalue()
    try:
        if is_study_file(content):
            state.open_study(open_study_file(content))
        else:
            open_source(read_source(content, name=file.name), Choices(), is_new_file=True)
    except InputError as error:
        set_refusal(Refusal(str(error)))


def _forget(file: UploadedFile) -> None:
    """Streamlit would keep every upload of a visit until the visitor leaves."""
    if context := get_script_run_ctx():
        context.uploaded_file_mgr.remove_file(context.session_id, file.file_id)  # type: ignore[attr-defined]


def sample_picker() -> None:
    key, current = fresh_key("sample"), state.current_sample()

    def open_sample() -> None:
        chosen = st.session_state[key] or current  # a second click starts the sample afresh
        if chosen:
            state.open_table(load_sample(chosen), chosen)

    with st.container(gap="xsmall"):
        st.pills(
            "Pick a sample" if state.demo() else "Or try a sample",
            list(_SAMPLES),
            default=current,
            format_func=lambda sample: _SAMPLES[sample].title,
            key=key,
            on_change=open_sample,
        )
        if current:
            note(_SAMPLES[current].description, help=_SAMPLES[current].credit)
