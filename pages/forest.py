"""Are these settings any good?"""

import streamlit as st

from forestlab.analysis.oob import oob_summary
from forestlab.analysis.oob_curve import oob_curve
from forestlab.analysis.pinned import Snapshot, against_pinned, snapshot
from forestlab.analysis.tuning import OPTIMISM, known_tuning, tuning
from forestlab.figures.oob import oob_confusion_figure
from forestlab.ui import state
from forestlab.ui.charts import chart
from forestlab.ui.knob_views import curve_view, grid_view, sweep_view
from forestlab.ui.text import answer, note, opening

PINNED, TAB = "forest-pinned", state.key("forest-tab")
TABS = ("By trees", "By alpha", "By max features", "Both knobs", "Confusion matrix", "Compare")


def pin() -> None:
    state.page_state()[PINNED] = state.current_study().run(snapshot)


def open_grid() -> None:
    st.session_state[TAB] = "Both knobs"


def compare(pinned: Snapshot | None) -> None:
    if pinned is None:
        st.info("Press **Pin settings**, then move a slider, to see two forests side by side.")
        return
    table, buttons = st.columns([3, 1])
    frame = study.run(against_pinned, pinned).to_frame()
    table.dataframe(frame, hide_index=True, height="content", row_height=30)
    buttons.button(
        "Go back to pinned", on_click=state.change_settings, kwargs=vars(pinned.settings)
    )
    buttons.button("Unpin", on_click=state.page_state().pop, args=(PINNED, None))


study = state.current_study()
with st.container(horizontal=True, vertical_alignment="center"):
    opening("Are these settings any good?")
    summary = study.run(oob_summary)
    wants_suggestion = st.button(
        "Suggest settings",
        on_click=open_grid,
        help="Try max features against alpha, and take the simplest forest that is as good as the "
        "best.",
    )
    st.button("Pin settings", on_click=pin, help="Keep this forest's results, to compare with.")
if wants_suggestion:
    state.change_settings(**vars(tuning(study.model).suggested))
    st.rerun()

curve, pinned = study.run(oob_curve), state.page_state().get(PINNED)
with st.container(gap=None):
    answer(f"{summary.sentence} {curve.sentence}")
    if (searched := known_tuning(study.model)) and searched.suggests(study.model):
        note(OPTIMISM)
    if pinned:
        note(study.run(against_pinned, pinned).sentence)

by_trees, by_alpha, by_features, by_both, confusion, comparison = st.tabs(
    TABS, key=TAB, on_change="rerun"
)
if by_trees.open:
    with by_trees:
        curve_view(curve, pinned.curve if pinned else None)
if by_alpha.open:
    with by_alpha:
        sweep_view(study, "ccp_alpha")
if by_features.open:
    with by_features:
        sweep_view(study, "max_features")
if by_both.open:
    with by_both:
        grid_view(study)
if confusion.open:
    with confusion:
        chart(
            oob_confusion_figure(summary),
            key="oob-confusion",
            data=summary.to_frame,
            caption=f"Each {summary.noun} is given the likeliest class, out of bag. "
            "Percentages are of the true class.",
        )
if comparison.open:
    with comparison:
        compare(pinned)
