"""The Importance page's tabs."""

import streamlit as st

from forestlab import wording
from forestlab.analysis.beeswarm import beeswarm
from forestlab.analysis.chance import chance
from forestlab.analysis.correlated import DEFAULT_CUTOFF, MOST_FEATURES, group_importance
from forestlab.analysis.dependence import Dependence, dependence
from forestlab.analysis.importance import Importance
from forestlab.figures.beeswarm import beeswarm_figure
from forestlab.figures.correlated import MOST_GROUPS, group_importance_figure
from forestlab.figures.dependence import dependence_figure
from forestlab.figures.importance import MOST_BARS, importance_figure
from forestlab.study import Study
from forestlab.ui import state
from forestlab.ui.charts import chart
from forestlab.ui.glossary import GLOSSARY
from forestlab.ui.tabs import open_tab
from forestlab.ui.text import note

ONE_FEATURE = "One feature"
_FEATURE = "importance-feature"
_CUTOFFS = (0.5, 0.6, 0.7, 0.8, 0.9, 0.95)
_WHISKERS = "Whiskers: ± 2 standard errors over the trees."
_HEIGHT_UNDER_CONTROLS = 400


def open_feature(feature: int) -> None:
    """For a callback: go to this feature's partial dependence."""
    names = state.current_study().schema.feature_names
    st.session_state[state.key(_FEATURE)] = names[feature]
    open_tab("importance", ONE_FEATURE)


def ranking_view(study: Study, result: Importance) -> None:
    tested = study.peek(chance)
    stars = " ★ beats shuffled outcomes." if tested and tested.above_noise else ""
    chart(
        importance_figure(result, set(tested.above_noise) if tested else ()),
        key="importance",
        data=result.to_frame,
        on_click=lambda point: open_feature(int(point["customdata"])),
        caption=f"{_top(MOST_BARS, len(result.names), 'features')}Click a bar to see how it acts. "
        f"{_WHISKERS}{stars}",
        alt="Permutation and Gini importance of each feature",
    )


def groups_view(study: Study) -> None:
    cutoff = DEFAULT_CUTOFF
    if state.presenting():
        words = st.container()
    else:
        control, words = st.columns([1, 3], gap="medium", vertical_alignment="center")
        cutoff = control.select_slider(
            "Group from a correlation of",
            _CUTOFFS,
            DEFAULT_CUTOFF,
            help="Every two features of a group are at least this closely related.",
            **state.kept("importance-cutoff"),
        )
    result = study.run(group_importance, cutoff)
    with words:
        note(f"Correlated features cover for each other, so each looks small. {result.sentence}")
    caption = f"{_top(MOST_GROUPS, len(result.members), 'groups')}Hover for a group's features."
    if len(result.alone.names) > MOST_FEATURES:
        caption += f" Only the {MOST_FEATURES} most used features are grouped."
    figure = group_importance_figure(result)
    figure.layout.height = min(figure.layout.height, _HEIGHT_UNDER_CONTROLS)
    chart(
        figure,
        key="group-importance",
        data=result.to_frame,
        on_click=lambda point: open_feature(result.members[int(point["customdata"])][0]),
        caption=f"{caption} {_WHISKERS}",
    )


def feature_view(study: Study, ranking: Importance) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        name = st.selectbox(
            "Feature",
            [ranking.names[feature] for feature in ranking.order],
            label_visibility="collapsed",
            width=260,
            **state.kept(_FEATURE),
        )
        chosen = _chosen_class(study, "importance-class", "The class that it moves most")
        result = study.run(dependence, ranking.names.index(name))
        label = result.main_class if chosen is None else chosen
        note(result.sentence_for(label), help=GLOSSARY["partial dependence"])
    figure = dependence_figure(result, label)
    figure.layout.height = _HEIGHT_UNDER_CONTROLS
    chart(figure, key="partial-dependence", data=result.to_frame, caption=_small_print(result))


def patients_view(study: Study) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        label = _chosen_class(study, "importance-shap-class", "The positive class")
        result = study.run(beeswarm, label)
        note(result.sentence, help=GLOSSARY["shap"])
    figure = beeswarm_figure(result, state.row_labels())
    figure.layout.height = _HEIGHT_UNDER_CONTROLS
    chart(
        figure,
        key="shap-beeswarm",
        data=result.to_frame,
        on_click=lambda point: state.open_patient(int(point["customdata"])),
        caption=f"{result.caption} Click a dot to open that patient.",
    )


def table_view(result: Importance) -> None:
    key, frame = state.key("importance-table"), result.to_frame()

    def open_row() -> None:
        for row, _ in st.session_state[key]["selection"]["cells"]:
            open_feature(int(result.order[row]))

    _, permutation, spread, gini = frame.columns
    frame[[permutation, spread]] *= 100
    columns = st.column_config
    st.dataframe(
        frame.set_axis(frame.index + 1),
        column_config={
            permutation: columns.NumberColumn(
                f"{permutation} (points)", format="%.3g", help=GLOSSARY["permutation importance"]
            ),
            spread: columns.NumberColumn("±", format="%.3g", help=_WHISKERS),
            gini: columns.ProgressColumn(
                format="%.3g", min_value=0, max_value=100, help=GLOSSARY["gini importance"]
            ),
        },
        height=440 if len(frame) > 11 else "content",
        key=key,
        on_select=open_row,
        selection_mode="single-cell",
    )
    note("Sort by any column, search with the magnifier, and click a feature to see how it acts.")


def _chosen_class(study: Study, key: str, default: str) -> int | None:
    """None for the figure's own choice, which `default` describes."""
    classes = study.schema.class_names
    if len(classes) == 2:
        return None
    chosen = st.selectbox(
        "Class",
        classes,
        index=None,
        format_func=lambda name: f"Probability of {name}",
        placeholder=default,
        label_visibility="collapsed",
        width=260,
        **state.kept(key),
    )
    return None if chosen is None else classes.index(chosen)


def _top(shown: int, total: int, nouns: str) -> str:
    return f"The top {shown} of {total:,} {nouns}. " if total > shown else ""


def _small_print(result: Dependence) -> str:
    rows = wording.count(result.n_rows, result.noun)
    if result.averaged_rows < result.n_rows:
        rows = f"a random {result.averaged_rows:,} of {rows}"
    text = (
        f"The whole forest's response (not OOB, and not a treatment effect), averaged over {rows}"
    )
    if len(result.curves) < result.averaged_rows:
        text += f"; {len(result.curves)} are drawn singly"
    levels = result.feature.levels or ()
    if not result.is_counted:
        text += ". Below: real values by class, with quartiles and the middle 90%."
    else:
        text += f". Below: real counts by class. {_top(len(result.grid), len(levels), 'levels')}"
    if result.missing_rows:
        text += f" Missing in {wording.count(result.missing_rows, result.noun)}."
    return text
