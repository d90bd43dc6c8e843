"""The address bar as a link to what is on screen: the page, the sample and the settings.

Of a visitor's own file the link says only that there was one, so that a reload can tell them.
"""

import json
from collections.abc import Mapping
from contextlib import suppress

import streamlit as st

from forestlab.data import SAMPLES, Choices, load_sample, load_table
from forestlab.errors import InputError
from forestlab.forest.settings import Settings
from forestlab.study import Study
from forestlab.ui import state
from forestlab.ui.sidebar import TREE_STEPS
from forestlab.ui.text import inert

OWN_FILE = "own_file"
LOST_FILE = (
    "Your own table is no longer open: nothing of an upload is kept after a reload or a lost "
    "connection. This is a sample. Upload your file again on the Data page."
)
_SETTINGS = {
    "trees": "n_estimators",
    "max_features": "max_features",
    "alpha": "ccp_alpha",
    "vote": "voting",
    "leaf_size": "min_samples_leaf",
    "depth": "max_depth",
    "balance": "balance_classes",
    "seed": "random_state",
}
_NOTICE = "link-notice"
_SAMPLES = {sample.key: sample for sample in SAMPLES}

# Streamlit would add a step to the Back button for every change of the query, so every slider move.
_SPARE_THE_BACK_BUTTON = """export default () => {
    history.pushState = (state, title, url) => {
        const samePage = new URL(url, location).pathname === location.pathname;
        History.prototype[samePage ? "replaceState" : "pushState"].call(history, state, title, url);
    };
}"""


def query_of(study: Study, sample: str | None) -> dict[str, str]:
    """Whatever differs from a first visit."""
    if sample is None:
        return {OWN_FILE: "1"}
    defaults, values = Settings(), dict[str, object]()
    if sample != state.DEFAULT_SAMPLE:
        values["sample"] = sample
    if study.table.choices != _SAMPLES[sample].choices:
        unset, choices = Choices().to_dict(), study.table.choices.to_dict()
        values["columns"] = {name: value for name, value in choices.items() if value != unset[name]}
    for name, setting in _SETTINGS.items():
        if (value := getattr(study.settings, setting)) != getattr(defaults, setting):
            values[name] = value
    if study.threshold != Study(study.model).threshold:
        values["threshold"] = study.threshold
    return {name: v if isinstance(v, str) else json.dumps(v) for name, v in values.items()}


def study_of(query: Mapping[str, str]) -> tuple[Study, str]:
    """The study that a link describes, and its sample's key."""
    key = query.get("sample", state.DEFAULT_SAMPLE)
    if "columns" in query and (sample := _SAMPLES.get(key)):
        table = load_table(sample.path, Choices.from_dict(_value(query["columns"])), sample.title)
    else:
        table = load_sample(key)
    changes = {setting: _value(query[name]) for name, setting in _SETTINGS.items() if name in query}
    study = Study(table).with_settings(**changes)
    if study.settings.n_estimators > TREE_STEPS[-1]:
        raise InputError(f"A link can ask for at most {TREE_STEPS[-1]:,} trees.")
    if "threshold" in query:
        study = study.with_threshold(_value(query["threshold"]))  # type: ignore[arg-type]
    return study, key


def follow_link() -> None:
    """On a visitor's first run, open what their address asks for."""
    if state.has_study():
        return
    query = st.query_params.to_dict()
    if query.get("presenting") == "1":
        st.session_state[state.PRESENTING_KEY] = True
    try:
        state.open_study(*study_of(query))
    except InputError as error:
        state.page_state()[_NOTICE] = f"This link could not be followed, so it is ignored. {error}"
    if OWN_FILE in query:
        state.page_state()[_NOTICE] = LOST_FILE


def show_notice() -> None:
    """Why this is not what the visitor expected, until they accept it or open another table."""
    notes = state.page_state()
    if _NOTICE in notes:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.warning(inert(notes[_NOTICE]))
            st.button("Use the sample", on_click=notes.pop, args=(_NOTICE, None))


def update_link() -> None:
    lost = state.page_state().get(_NOTICE) == LOST_FILE
    query = query_of(state.current_study(), None if lost else state.current_sample())
    if state.presenting():
        query["presenting"] = "1"
    st.components.v2.component("address", js=_SPARE_THE_BACK_BUTTON)(key="address")
    if query != st.query_params.to_dict():
        st.query_params.from_dict(query)


def _value(text: str) -> object:
    with suppress(ValueError, RecursionError):
        return json.loads(text)
    return text
