"""The knobs and the live OOB error, on every page.

The study holds the settings. Each widget is set from it before it is drawn and writes to it when
moved, so a link, a study file or a click on a figure moves the widgets too.
"""

import math
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
import streamlit as st

from forestlab import wording
from forestlab.analysis.alphas import alpha_steps
from forestlab.analysis.oob import oob_counts
from forestlab.study import Study
from forestlab.ui import state
from forestlab.ui.data_views import audited
from forestlab.ui.glossary import GLOSSARY
from forestlab.ui.guards import explaining
from forestlab.ui.text import inert, note

# Close together where one more tree shows, far apart where it does not.
TREE_STEPS = (*range(1, 10), *range(10, 50, 5), *range(50, 100, 10), *range(100, 1001, 50))
ADVANCED_KEY = "advanced"
_MOST_FEATURE_STEPS = 64
_LARGEST_IN_A_BROWSER = 2**53 - 1
_VOTES = {"soft": "Average the probabilities", "hard": "Winner takes all"}


def draw_sidebar() -> None:
    study = state.current_study()
    with st.sidebar:
        _table_name(study)
        knobs, score = st.container(), st.container()
        if not state.presenting():
            _folded(study)
        st.toggle(
            "Presenting",
            key=state.PRESENTING_KEY,
            help=GLOSSARY["presenting"],
            persist_state="session",
        )
        # Last, since they may wait for a forest.
        with knobs, explaining():
            _knobs(study)
            with score:
                _score(study)


def feature_steps(features: int) -> list[int]:
    """Every count, or on a wide table steps of equal ratio that include the default."""
    if features <= _MOST_FEATURE_STEPS:
        return list(range(1, features + 1))
    spread = np.geomspace(1, features, _MOST_FEATURE_STEPS).round().astype(int).tolist()
    return sorted({*spread, math.isqrt(features)})


def _table_name(study: Study) -> None:
    features = wording.count(len(study.schema.features), "feature")
    if not study.has_rows:
        note(f"A saved forest of {features}, without its rows")
        return
    table = study.table
    # A file's name can hold a patient's.
    name = "Your table" if state.presenting() and not state.current_sample() else table.name
    with st.container(gap=None):
        st.markdown(f"**{inert(name)}**")
        note(f"{wording.cohort(table.n_rows, table.n_patients)}, {features}")


def _knobs(study: Study) -> None:
    settings, fixed = study.settings, not study.has_rows
    _slider("Trees", "n_estimators", settings.n_estimators, () if fixed else TREE_STEPS)
    features = () if fixed else feature_steps(len(study.schema.features))
    _slider("Max features", "max_features", study.features_per_split, features)
    alphas = () if fixed else study.run(alpha_steps)
    _slider("Pruning alpha", "ccp_alpha", settings.ccp_alpha, alphas)


def _slider(label: str, setting: str, value: float, steps: Iterable[float]) -> None:
    # Streamlit knows an option by its text, so the current value displaces a step that reads alike.
    options = sorted({f"{step:g}": step for step in (*steps, value)}.values())
    stuck = len(options) == 1
    st.select_slider(
        label,
        [value, math.inf] if stuck else options,  # a slider needs two ends
        format_func=lambda step: "" if step == math.inf else f"{step:g}",
        disabled=stuck,
        help=GLOSSARY[label.lower()],
        **_bound(setting, value),
    )


def _score(study: Study) -> None:
    if not study.has_rows:
        note("The knobs and the OOB error need the table's rows.")
        return
    oob, table = study.run(oob_counts), study.table
    noun = wording.row_noun(table.n_rows, table.n_patients)
    value = wording.rate(oob.wrong, oob.scored_rows, min(table.n_patients, oob.scored_rows))
    detail = f"{oob.wrong:,} of {wording.count(oob.scored_rows, noun)} wrong"
    if not oob.scored_rows:
        value, detail = wording.NO_VALUE, "No patient has been out of bag"
    elif oob.unscored_rows:
        detail += f"; {oob.unscored_rows:,} never out of bag"
    with st.container(border=True, gap=None):
        st.metric("OOB error", value, help=GLOSSARY["oob error"])
        note(detail)
        if found := audited(table):
            st.badge(f"{wording.count(len(found), 'warning')} on Data", color="orange")


def _folded(study: Study) -> None:
    """Drawn only while open, or the browser would redraw them after every slider move."""
    kept = state.page_state()  # each page has an expander of its own
    st.session_state[ADVANCED_KEY] = kept.get(ADVANCED_KEY, False)
    folded = st.expander(
        "Advanced settings",
        key=ADVANCED_KEY,
        on_change=lambda: kept.update({ADVANCED_KEY: st.session_state[ADVANCED_KEY]}),
    )
    if folded.open:
        with folded:
            _advanced(study)


def _advanced(study: Study) -> None:
    settings = study.settings

    def shared(term: str, setting: str) -> dict[str, Any]:
        bound = _bound(setting, getattr(settings, setting))
        return {"help": GLOSSARY[term], "disabled": not study.has_rows, **bound}

    def whole_number(label: str, setting: str, **options: Any) -> None:
        if (getattr(settings, setting) or 0) > _LARGEST_IN_A_BROWSER:
            note(f"{label}: {getattr(settings, setting)}")
        else:
            st.number_input(label, **options, **shared(label.lower(), setting))

    st.radio("Vote", _VOTES, format_func=_VOTES.__getitem__, **shared("vote", "voting"))
    whole_number("Leaf size", "min_samples_leaf", min_value=1)
    whole_number("Depth", "max_depth", min_value=1, value=None, placeholder="No limit")
    st.checkbox("Balance the classes", **shared("class balance", "balance_classes"))
    whole_number("Seed", "random_state", min_value=0)


def _bound(setting: str, value: object) -> dict[str, Any]:
    """Keywords that tie a widget to a setting."""
    key = state.key(f"setting-{setting}")
    # Setting it on every run would snap back a slider that the visitor is dragging again.
    if key not in st.session_state or st.session_state[key] != value:
        st.session_state[key] = value
    return {"key": key, "on_change": _writer(setting, key)}


def _writer(setting: str, key: str) -> Callable[[], None]:
    def write() -> None:
        with explaining():
            state.change_settings(**{setting: st.session_state[key]})

    return write
