"""Where does the answer change?"""

import streamlit as st

from forestlab.analysis.boundary import Mode, boundary, fresh_partner, leading_features
from forestlab.figures.boundary import boundary_figure
from forestlab.figures.theme import shorten
from forestlab.ui import state
from forestlab.ui.charts import Point, chart
from forestlab.ui.small_pickers import patient_box, tree_number
from forestlab.ui.text import answer, inert, opening

MODES: dict[Mode, str] = {
    "follow": "Follow the two axes",
    "patient": "Stay at one patient's",
    "refit": "Are left out (refit)",
}
SIDES = ("Across", "Up")
FEATURES = "boundary-features"


def choose_features() -> tuple[int, ...]:
    """The most important at first. They then stay put, so that a knob changes only the map."""
    if FEATURES not in state.page_state():
        state.page_state()[FEATURES] = study.run(leading_features)
    features: tuple[int, ...] = state.page_state()[FEATURES]
    names = study.schema.feature_names
    for side, feature in enumerate(features):
        key = state.key(f"boundary-{side}")
        st.session_state[key] = feature
        st.selectbox(
            SIDES[side], range(len(names)), format_func=names.__getitem__, key=key,
            on_change=change_feature, args=(features, side, key), width=195,
        )  # fmt: skip
    return features


def change_feature(features: tuple[int, ...], side: int, key: str) -> None:
    """Choosing the other axis's feature swaps the two."""
    chosen = st.session_state[key]
    swap = {features[side]: chosen, chosen: features[side]}
    state.page_state()[FEATURES] = tuple(swap.get(old, old) for old in features)


def offer_partner(features: tuple[int, ...]) -> None:
    """Worked out once for each pair, so that no knob waits for the importances."""
    offers = state.page_state().setdefault("boundary-partners", {})
    if features not in offers:
        offers[features] = study.run(fresh_partner, features)
    if (partner := offers[features]) is not None:
        name = shorten(study.schema.features[partner].name, 22)
        st.button(
            inert(f"These two nearly coincide. Try {name}"),
            on_click=state.page_state().update,
            args=({FEATURES: (features[0], partner)},),
        )


def open_dot(point: Point) -> None:
    if point["customdata"] is not None:
        state.open_patient(point["customdata"])


study = state.current_study()
heading = st.container(horizontal=True, vertical_alignment="center")
with heading:
    opening("Where does the answer change?")
summary = st.container()
with st.container(horizontal=True, vertical_alignment="bottom"):
    features = choose_features()
    mode = st.selectbox(
        "The other features", list(MODES), format_func=MODES.__getitem__, width=200,
        help="A map has two axes, so it must assume something about the rest. Following, each "
        "takes the value that is usual for patients at that place.",
        disabled=len(features) == len(study.schema.features), **state.kept("boundary-mode"),
    )  # fmt: skip
    row = patient_box(study, "boundary", "Patient", required=True) if mode == "patient" else None
    if row is None:
        offer_partner(features)
with heading:
    is_beside = st.toggle("One tree beside it", **state.kept("boundary-beside"))
    tree = tree_number(study) if is_beside else None

result = study.run(boundary, features, mode, row, tree)
with summary:
    answer(result.sentence_at(study.threshold))
chart(
    boundary_figure(result, study.threshold, labels=state.row_labels()),
    key="boundary",
    data=result.to_frame,
    on_click=open_dot,
    caption=" ".join(
        ["The answer changes where the colour does. Click a patient to open them.", *result.notes]
    ),
    alt=result.sentence_at(study.threshold),
)
