"""Are these settings any good?"""

import streamlit as st

from forestlab.analysis.oob import oob_counts
from forestlab.analysis.oob_curve import oob_curve
from forestlab.analysis.pinned import against_pinned, snapshot
from forestlab.analysis.tuning import OPTIMISM, known_tuning, tuning
from forestlab.figures.oob import oob_confusion_figure
from forestlab.ui import state
from forestlab.ui.charts import chart
from forestlab.ui.knob_views import curve_view, grid_view, sweep_view
from forestlab.ui.tabs import lazy_tabs, open_tab
from forestlab.ui.text import answer, note, opening

PINNED = "forest-pinned"


def pin() -> None:
    state.page_state()[PINNED] = state.current_study().run(snapshot)


def buttons() -> None:
    wants_suggestion = st.button(
        "Suggest settings",
        on_click=lambda: open_tab("forest", "Both knobs"),
        help="Try max features against alpha, and take the simplest forest that is as good as the "
        "best.",
    )
    st.button("Pin settings", on_click=pin, help="Keep this forest's results, to compare with.")
    if wants_suggestion:  # here and not in the callback, where the search would show no progress
        state.change_settings(**vars(tuning(study.model).suggested))
        st.rerun()


def confusion() -> None:
    chart(
        oob_confusion_figure(summary),
        key="oob-confusion",
        data=summary.to_frame,
        caption=f"Each {summary.noun} is given the likeliest class, out of bag. "
        "Percentages are of the true class.",
    )


def compare() -> None:
    if pinned is None:
        st.info("Press **Pin settings**, then move a slider, to see two forests side by side.")
        return
    table, side = st.columns([3, 1])
    frame = study.run(against_pinned, pinned).to_frame()
    table.dataframe(frame, hide_index=True, height="content", row_height=30)
    side.button("Go back to pinned", on_click=state.change_settings, kwargs=vars(pinned.settings))
    side.button("Unpin", on_click=state.page_state().pop, args=(PINNED, None))


study, pinned = state.current_study(), state.page_state().get(PINNED)
with st.container(horizontal=True, vertical_alignment="center"):
    opening("Are these settings any good?")
    summary = study.run(oob_counts)
    if not state.presenting():
        buttons()

curve = study.run(oob_curve)
with st.container(gap=None):
    answer(f"{summary.sentence} {curve.sentence}")
    if (searched := known_tuning(study.model)) and searched.suggests(study.model):
        note(OPTIMISM)
    if pinned:
        note(study.run(against_pinned, pinned).sentence)

views = {
    "By trees": lambda: curve_view(curve, pinned.curve if pinned else None),
    "By alpha": lambda: sweep_view(study, "ccp_alpha"),
    "By max features": lambda: sweep_view(study, "max_features"),
    "Both knobs": lambda: grid_view(study),
    "Confusion matrix": confusion,
} | ({} if state.presenting() else {"Compare": compare})
lazy_tabs("forest", views)
