"""How does a random forest work? Eight steps, each one figure with one slider."""

import streamlit as st

from forestlab.figures import plot
from forestlab.figures.lessons.scrubber import for_presenting
from forestlab.ui import state
from forestlab.ui.charts import chart
from forestlab.ui.lessons import STEPS, allow_arrow_keys
from forestlab.ui.text import opening

key = state.key("learn-step")
number = st.session_state.setdefault(key, 0)
step = STEPS[number]
st.segmented_control(
    "Step",
    range(len(STEPS)),
    format_func=lambda at: f"{at + 1} {STEPS[at].name}",
    required=True,
    label_visibility="collapsed",
    **state.kept("learn-step"),
)
with st.container(horizontal=True, vertical_alignment="center", wrap=False):
    opening(step.title)
    if step is not STEPS[-1]:
        st.button(
            "Next", type="primary", on_click=st.session_state.update, args=({key: number + 1},)
        )
st.markdown(step.text)
lesson = step.lesson(state.current_study())
chart(
    for_presenting(plot(lesson)) if state.presenting() else plot(lesson),
    key=f"lesson-{step.name.lower()}",
    data=lesson.to_frame,
    caption=lesson.caption,
    alt=f"{step.title}. The left and right arrow keys move its slider.",
)
allow_arrow_keys(step)
