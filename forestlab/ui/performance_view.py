"""A forest's figures of performance, the same out of bag and on a second table."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from forestlab import wording
from forestlab.analysis.performance import MEASURES, Performance
from forestlab.analysis.subgroups import split_scores
from forestlab.data import Table
from forestlab.figures import plot
from forestlab.study import Study
from forestlab.ui import state
from forestlab.ui.charts import chart
from forestlab.ui.glossary import GLOSSARY
from forestlab.ui.guards import explaining
from forestlab.ui.text import inert, note

HEIGHT = 410  # under the page's opening, its tabs and a row of controls
_SHARES = (8, 5)
_SHORT = {"ppv": "PPV", "npv": "NPV"}


def show(result: Any, key: str, caption: str | None = None, height: int = HEIGHT) -> None:
    figure = plot(result)
    figure.layout.height = height
    chart(figure, key=key, data=result.to_frame, caption=caption)


def performance_view(
    name: str,
    result: Performance,
    table: Table,
    subgroup_columns: Callable[[], list[str]],
    controls: Callable[[], None],
) -> None:
    """One figure, and beside it the `controls` and every measure with its interval."""
    views: dict[str, Callable[[], object]] = {
        "ROC": lambda: show(result.roc(), f"{name}-roc", result.confusion().sentence),
        "Precision–recall": lambda: show(result.precision_recall(), f"{name}-precision-recall"),
        "Confusion": lambda: _with_sentence(result.confusion(), f"{name}-confusion"),
        "Calibration": lambda: _calibration(name, result),
        "Decision": lambda: _with_sentence(result.decision_curve(), f"{name}-decision-curve"),
        "By class": lambda: st.dataframe(result.to_class_frame(), hide_index=True),
        "Subgroups": lambda: _subgroups(name, result, table, subgroup_columns()),
    }
    del views["By class" if result.scores.is_binary else "Decision"]
    if result.scores.is_binary:
        main, side = st.columns(_SHARES, gap="medium")
        view = _pick_figure(main, name, list(views))
    else:  # above the columns, since the table of classes needs the whole width
        view = _pick_figure(st, name, list(views))
        if view == "By class":
            controls()
            views[view]()
            note(f"{result.scores.origin}. Each class against the rest, with 95% intervals.")
            return
        main, side = st.columns(_SHARES, gap="medium")
    with main, explaining():
        views[view]()
    with side:
        controls()
        _measures(result)
        if result.scores.is_binary:
            _own_prevalence(name, result)


def threshold_slider(study: Study) -> None:
    key = state.key("validation-threshold")
    st.session_state[key] = study.threshold
    st.slider(
        "Threshold", 0.0, 1.0, step=0.01, key=key,
        help=f"{GLOSSARY['threshold']} It is also used for predictions and for a second table.",
        on_change=lambda: state.change_threshold(round(st.session_state[key], 2)),
    )  # fmt: skip


def patient_switch(name: str) -> None:
    key = f"validation-{name}-means"
    st.toggle(
        "Score each patient once",
        wants_patient_means(name),
        key=state.key(key),
        help="Use the mean of each patient's probabilities, in place of their separate rows.",
        on_change=lambda: state.page_state().update({key: st.session_state[state.key(key)]}),
    )


def wants_patient_means(name: str) -> bool:
    """Known before the switch is drawn, and while its tab is closed."""
    return bool(state.page_state().get(f"validation-{name}-means"))


def _pick_figure(place: Any, name: str, figures: list[str]) -> str:
    view: str = place.segmented_control(
        "Figure", figures, default=figures[0], required=True, label_visibility="collapsed",
        **state.kept(f"validation-{name}-figure"),
    )  # fmt: skip
    return view


def _with_sentence(result: Any, key: str, height: int = HEIGHT) -> None:
    show(result, key, result.sentence, height)


def _measures(result: Performance) -> None:
    """Markdown, for its tooltips; it holds none of the user's text."""
    lines = ["| Measure | Value | 95% interval |", "|:--|--:|--:|"]
    for name, (label, value, interval) in zip(MEASURES, result.to_text_frame().values, strict=True):
        label, tip = label.replace(MEASURES[name], _SHORT.get(name, MEASURES[name])), GLOSSARY[name]
        cells = f'<span title="{MEASURES[name]}. {tip}">{label}</span>', f"**{value}**", interval
        lines.append(f"| {' | '.join(cells)} |")
    st.markdown("\n".join(lines), unsafe_allow_html=True)
    if result.scores.is_binary:
        note(result.confusion().origin, help=GLOSSARY["interval"])
    else:
        note(f"{result.scores.origin}. Macro: the mean over the classes.", GLOSSARY["interval"])


def _own_prevalence(name: str, result: Performance) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        percent = st.number_input(
            "Your prevalence, %", 0.01, 99.99, None, 1.0, "%g", width=150, placeholder="e.g. 5",
            help="The share of your own patients who are positive. Predictive values depend on it.",
            **state.kept(f"validation-{name}-prevalence"),
        )  # fmt: skip
        if percent is not None:
            ppv, npv = (each.text(wording.percent) for each in result.at_prevalence(percent / 100))
            st.caption(f"PPV {inert(ppv)}  \nNPV {inert(npv)}")


def _calibration(name: str, result: Performance) -> None:
    schema = result.scores.schema
    if result.scores.is_binary:
        return _with_sentence(result.calibration(), f"{name}-calibration")
    of = st.selectbox(
        "Class", schema.classes, schema.positive_index, label_visibility="collapsed", width=260,
        **state.kept(f"validation-{name}-class"),
    )  # fmt: skip
    return _with_sentence(result.calibration(of), f"{name}-calibration", HEIGHT - 55)


def _subgroups(name: str, result: Performance, table: Table, columns: list[str]) -> None:
    if not columns:
        st.info("The table has no column with just a few values, such as sex, site or eye.")
        return
    column = st.selectbox(
        "Subgroups by", columns, label_visibility="collapsed", width=260,
        **state.kept(f"validation-{name}-subgroup"),
    )  # fmt: skip
    parts = split_scores(table, result.scores, column, result.threshold)
    _with_sentence(parts, f"{name}-subgroups", max(HEIGHT - 55, 110 + 24 * len(parts.parts)))
