"""What does one tree ask?"""

import streamlit as st

from forestlab import wording
from forestlab.analysis.single_tree import is_quick, single_tree
from forestlab.analysis.tree_view import tree_agreement, typical_tree
from forestlab.ui import state, tree_views
from forestlab.ui.page_style import page_style
from forestlab.ui.small_pickers import patient_box, tree_number
from forestlab.ui.tabs import lazy_tabs
from forestlab.ui.text import answer, opening
from forestlab.ui.tree_views import Shown

ANY, TYPICAL, SINGLE = "Any tree", "Most typical", "Single CART tree"


def choose_tree(kind: str | None) -> int | None:
    if kind == SINGLE:
        return None
    return study.run(typical_tree) if kind == TYPICAL else tree_number(study)


def compare_with_forest() -> None:
    if study.peek(single_tree) or is_quick(study.model) or st.button("Compare with the forest"):
        answer(study.run(single_tree).sentence)


study = state.current_study()
page_style("trees")
with st.container(horizontal=True, vertical_alignment="center"):
    opening("What does one tree ask?")
    kind = st.segmented_control(
        "Which tree",
        (ANY, TYPICAL, SINGLE) if study.has_rows else (ANY,),
        default=ANY,
        required=True,
        label_visibility="collapsed",
        **state.kept("trees-kind"),
    )
    index = choose_tree(kind)
    row = patient_box(study, "trees", "Follow a patient") if study.has_rows else None

shown = Shown(study, index, row)
view = shown.view()
summary = st.container(gap=None)
with summary:
    answer(view.sentence)
    if kind == TYPICAL:
        agreement = wording.percent(study.run(tree_agreement).max())
        answer(
            f"It gives the forest's answer for {agreement} of {view.noun}s; no tree agrees more."
        )
    if view.path:
        answer(view.path.sentence)

lazy_tabs(
    "trees",
    {
        tree_views.DIAGRAM: lambda: tree_views.diagram_tab(shown, view),
        "Whole tree": lambda: tree_views.outline_tab(shown),
        "Rules": lambda: tree_views.rules_tab(shown),
        "dtreeviz picture": lambda: tree_views.picture_tab(shown),
    },
)
if study.has_rows:
    tree_views.list_clicked_node(shown)
if kind == SINGLE:
    with summary:
        compare_with_forest()
