"""The parts of the Patient page: the trees' answer, and the tabs beside it."""

from collections.abc import Callable

import streamlit as st

from forestlab import wording
from forestlab.analysis.case import Case
from forestlab.analysis.explanation import explanation
from forestlab.analysis.neighbours import neighbours
from forestlab.analysis.tree_view import tree_view
from forestlab.analysis.votes import Votes, votes
from forestlab.analysis.what_if import cautions, changes_text, response
from forestlab.figures.explanation import explanation_figure
from forestlab.figures.neighbours import neighbours_figure
from forestlab.figures.tree_view import tree_figure
from forestlab.figures.votes import MOST_ICONS, votes_figure
from forestlab.figures.what_if import response_figure
from forestlab.study import Study
from forestlab.ui import state
from forestlab.ui.charts import Point, chart
from forestlab.ui.glossary import GLOSSARY
from forestlab.ui.patient_values import (
    change,
    most_used_first,
    undo_button,
    value_field,
    values_form,
)
from forestlab.ui.tabs import open_tab
from forestlab.ui.text import inert, note

View = Callable[[Study, Case, int], None]

_WHAT_IF, _ONE_TREE = "What if", "One tree"
_FEATURE, _TREE = "patient-feature", "patient-tree"
_HEIGHT = 410
_MOST_DRAWN_QUESTIONS = 8  # a longer path reads better as the list alone


def tabs_name(case: Case) -> str:
    return "patient-new" if case.row is None else "patient"


def tabs_for(study: Study, case: Case) -> dict[str, View]:
    views: dict[str, View] = {"Values": values_form} if case.row is None else {}
    if case == Case():
        return views
    views |= {"Why": _why, _WHAT_IF: _what_if}
    if study.has_rows:
        views["Similar patients"] = _similar
    return views | {_ONE_TREE: _one_tree}


def answer_panel(study: Study, result: Votes) -> int:
    """The probability and its trees. Returns the class that the page is about."""
    classes, case, label = study.schema.class_names, result.case, result.telling_label
    if len(classes) > 2:
        label = st.selectbox(
            "Class to explain",
            range(len(classes)),
            label,
            format_func=classes.__getitem__,
            # It follows a new patient's likeliest class, and holds still under a what-if.
            key=state.key(f"patient-class-{case.row}-{label if case.row is None else None}"),
            label_visibility="collapsed",
        )
    delta = None
    if case.changes and case.row is not None:
        before = study.run(votes, Case(case.row)).proba[label]
        delta = f"{100 * (result.proba[label] - before):+.1f} from {wording.percent(before)}"
    with st.container(gap=None, key="patient-probability"):
        title, value = f"Probability of {classes[label]}", wording.percent(result.proba[label])
        st.metric(inert(title), value, delta, delta_color="off")
        drawn = f" {MOST_ICONS:,} are drawn." if len(result.trees) > MOST_ICONS else ""
        note(result.basis(label) + drawn)

    def open_tree(point: Point) -> None:
        _choose_tree(case, int(point["customdata"]))
        open_tab(tabs_name(case), _ONE_TREE)

    chart(
        votes_figure(result, label),
        key="tree-votes",
        data=result.to_frame,
        on_click=open_tree,
        alt="One triangle for each tree, shaded by its answer",
    )
    for caution in cautions(study.model, case):
        st.caption(f":orange[**!**] {inert(caution)}")
    return label


def _why(study: Study, case: Case, label: int) -> None:
    result = study.run(explanation, case, label)
    note(result.sentence, help=GLOSSARY["shap"])

    def try_feature(point: Point) -> None:
        if (feature := int(point["customdata"])) >= 0:
            st.session_state[state.key(_FEATURE)] = feature
            open_tab(tabs_name(case), _WHAT_IF)

    chart(
        explanation_figure(result, _HEIGHT),
        key="explanation",
        data=result.to_frame,
        on_click=try_feature,
        caption="Read from the top down. Click a bar to try another value.",
        alt="How each value moves the probability, from the average patient to this one",
    )


def _what_if(study: Study, case: Case, label: int) -> None:
    names = study.schema.feature_names
    with st.container(horizontal=True, vertical_alignment="bottom"):
        feature = st.selectbox(
            "What if", most_used_first(study), format_func=names.__getitem__, **state.kept(_FEATURE)
        )
        value_field(study, case, feature, "were")
        undo_button(case)
    result = study.run(response, case, feature, label)
    chart(
        response_figure(result, _HEIGHT - 70),
        key="what-if",
        data=result.to_frame,
        on_click=lambda point: change(case.row, feature, float(point["customdata"])),
        caption=f"Click to try a value. {result.caption}",
        alt="The probability as one value changes",
    )
    if case.changes and case.row is not None:
        note(changes_text(study.model, case))


def _similar(study: Study, case: Case, _: int) -> None:
    result = study.run(neighbours, case)
    note(result.sentence, help=GLOSSARY["proximity"])
    chart(
        neighbours_figure(result, state.row_labels(), _HEIGHT),
        key="similar-patients",
        data=result.to_frame,
        on_click=lambda point: state.pick_patient(point["customdata"]),
        caption="Each bar shows the recorded outcome. Click one to open that patient.",
    )


def _choose_tree(case: Case, tree: int) -> None:
    state.page_state()[_TREE] = {case.row: tree}


def _one_tree(study: Study, case: Case, _: int) -> None:
    key, voters = state.key(_TREE), study.run(votes, case).trees
    chosen, trees = state.page_state().get(_TREE, {}).get(case.row), range(study.forest.n_trees)
    st.session_state[key] = chosen if chosen in trees else int(voters[0])
    with st.container(horizontal=True, vertical_alignment="center"):
        index = st.selectbox(
            "Tree",
            trees,
            format_func=lambda tree: f"Tree {tree + 1:,}",
            key=key,
            on_change=lambda: _choose_tree(case, st.session_state[key]),
            label_visibility="collapsed",
            width=130,
        )
        is_typed = case.row is None or case.changes
        patient = tuple(case.values(study.model).tolist()) if is_typed else case.row
        view = study.run(tree_view, index, patient, tips=4, levels=2)
        assert view.path is not None
        note(view.path.sentence)
    if len(view.path.steps) <= _MOST_DRAWN_QUESTIONS:
        chart(tree_figure(view, width=640), key="patient-path", data=view.path.to_frame)
    if view.path.steps:
        st.dataframe(view.path.to_frame(), hide_index=True)
