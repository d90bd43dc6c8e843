"""Values that the visitor types for a new patient, or tries on one from the table."""

import math
from typing import Any

import numpy as np
import streamlit as st

from forestlab.analysis.case import LARGEST_VALUE, Case, is_outside
from forestlab.analysis.questions import value_text
from forestlab.data.table import Feature
from forestlab.study import Study
from forestlab.ui import state
from forestlab.ui.text import inert, note

_CHANGES = "patient-changes"
_MOST_FIELDS = 60


def current_case(row: int | None) -> Case:
    """Changes to a row last until another is chosen. A new patient's values last."""
    kept = state.page_state().setdefault(_CHANGES, {})
    for other in kept.keys() - {row, None}:
        del kept[other]
    return Case(row, tuple(sorted(kept.get(row, {}).items())))


def change(row: int | None, feature: int, value: float | None) -> None:
    changes = state.page_state()[_CHANGES].setdefault(row, {})
    recorded = Case(row).values(state.current_study().model)[feature]
    changes[feature] = value
    if value == recorded or (value is None and math.isnan(recorded)):
        del changes[feature]


def undo_button(case: Case) -> None:
    st.button(
        "Clear all values" if case.row is None else "Undo changes",
        on_click=lambda: state.page_state()[_CHANGES].pop(case.row, None),
        disabled=not case.changes,
    )


def most_used_first(study: Study) -> list[int]:
    order: list[int] = np.argsort(-study.forest.gini_importance, kind="stable").tolist()
    return order


def value_field(study: Study, case: Case, index: int, label: str | None = None) -> None:
    """Left empty, the value is missing."""
    feature, value = study.schema.features[index], float(case.values(study.model)[index])
    key, levels = state.key(f"patient-value-{index}"), feature.levels

    def write() -> None:
        typed = st.session_state[key]
        change(case.row, index, levels.index(typed) if levels and typed is not None else typed)

    shown = None if math.isnan(value) else levels[int(value)] if levels else value
    if key not in st.session_state or st.session_state[key] != shown:
        st.session_state[key] = shown
    label = inert(label or feature.name)
    if is_outside(feature, value):
        label += " :orange-badge[out of range]"
    shared: dict[str, Any] = {"key": key, "on_change": write, "placeholder": "missing"}
    if levels:
        st.selectbox(label, levels, index=None, **shared)
        return
    bounds: dict[str, Any] = {"step": _step(feature), "help": _range_text(feature)}
    st.number_input(label, -LARGEST_VALUE, LARGEST_VALUE, None, format="%g", **bounds, **shared)


def values_form(study: Study, case: Case, _: int) -> None:
    features = most_used_first(study)
    with st.container(horizontal=True, vertical_alignment="center"):
        rest = f" Past these {_MOST_FIELDS}, use What if." if len(features) > _MOST_FIELDS else ""
        note(f"Type what you know; the rest stays missing. The most used come first.{rest}")
        undo_button(case)
    with st.container(height=420, border=False), st.container(horizontal=True):
        for index in features[:_MOST_FIELDS]:
            with st.container(width=200):
                value_field(study, case, index)


def _step(feature: Feature) -> float:
    span = (feature.high or 0) - (feature.low or 0)
    return float(10.0 ** math.floor(math.log10(span / 10))) if span else 1.0


def _range_text(feature: Feature) -> str | None:
    if feature.low is None or feature.high is None:
        return None
    low, high = value_text(feature, feature.low), value_text(feature, feature.high)
    return f"The forest learned from values of {low} to {high}."
