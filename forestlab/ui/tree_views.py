"""The tabs of the Trees page, and where a click on a node leads."""

from dataclasses import dataclass

import streamlit as st

from forestlab import wording
from forestlab.analysis.node_rows import node_rows
from forestlab.analysis.tree_reading import TreeIndex
from forestlab.analysis.tree_rules import as_text, conditions_at, tree_rules
from forestlab.analysis.tree_view import TreeView, tree_view
from forestlab.figures.tree_outline import outline_figure
from forestlab.figures.tree_view import tree_figure
from forestlab.study import Study
from forestlab.ui import state
from forestlab.ui.charts import Point, chart, csv_button
from forestlab.ui.tabs import open_tab
from forestlab.ui.text import answer, inert, note

DIAGRAM = "Diagram"
_TOP, _LISTED = "trees-top", "trees-listed"
_OUTLINE_TIPS, _OUTLINE_LEVELS = 600, 60
_MOST_RULES = 100
_MOST_LISTED = 2_000


@dataclass(frozen=True)
class Shown:
    """The tree on the page, and the patient who is followed through it."""

    study: Study
    index: TreeIndex
    row: int | None

    def view(self) -> TreeView:
        saved_for, top = state.page_state().get(_TOP, (None, 0))
        top = top if saved_for == self._identity() else 0
        tips, levels = (8, 4) if state.presenting() else (11, 5)
        return self.study.run(tree_view, self.index, self.row, top, tips, levels)

    def open_branch(self, node: int) -> None:
        state.page_state()[_TOP] = self._identity(), node
        open_tab("trees", DIAGRAM)

    def click(self, view: TreeView, point: Point) -> None:
        """A question opens its branch; a leaf, or the node already on top, lists its patients."""
        for node in view.nodes:
            if node.id == point["customdata"] and node.is_split and node is not view.nodes[0]:
                self.open_branch(node.id)
            elif node.id == point["customdata"]:
                state.page_state()[_LISTED] = node.id

    def _identity(self) -> object:
        """Node ids hold for as long as this does."""
        return self.study.settings.growth(len(self.study.schema.features)), self.index


def diagram_tab(shown: Shown, view: TreeView) -> None:
    top = view.nodes[0]
    if top.id:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.button("Top", on_click=shown.open_branch, args=(0,))
            st.button("Up one", on_click=shown.open_branch, args=(top.parent,))
            known = shown.study.run(conditions_at, shown.index, (top.id,))[0]
            note(f"The branch for {as_text(known)}")
    with st.container(key="scrolling-tree"):
        chart(
            tree_figure(view, font_size=17 if state.presenting() else 13),
            key="tree",
            data=view.to_frame,
            on_click=lambda point: shown.click(view, point),
            caption="Click a question to open its branch, a leaf to list its patients."
            + _counted(view),
            alt=view.sentence,
        )
    if view.path and view.path.steps:
        st.dataframe(view.path.to_frame(), hide_index=True, height="content")


def outline_tab(shown: Shown) -> None:
    view = shown.study.run(tree_view, shown.index, shown.row, 0, _OUTLINE_TIPS, _OUTLINE_LEVELS)
    caption = "Each bar splits into yes (left) and no; faint ones are pruned. Click one to open it."
    if len(view.nodes) < (nodes := 2 * view.grown_leaves - 1):
        caption += f" {len(view.nodes):,} of {nodes:,} nodes are drawn."
    with st.container(key="scrolling-outline"):
        chart(
            outline_figure(view),
            key="whole-tree",
            data=view.to_frame,
            on_click=lambda point: shown.click(view, point),
            caption=caption,
            alt=view.sentence,
        )


def rules_tab(shown: Shown) -> None:
    rules = shown.study.run(tree_rules, shown.index, _MOST_RULES)
    frame = rules.to_frame()
    # A plain table wraps a long rule, where a data frame would cut it off.
    text = {name: frame[name].map(inert) for name in ("if", "then")}
    st.table(
        frame.assign(**text, vote=frame["vote"].map(wording.percent)),
        hide_index=True,
        height=450 if len(frame) > 8 else "content",
        border="horizontal",
    )
    with st.container(horizontal=True, key="tools-tree-rules"):
        some = f" These are {len(frame):,} of {rules.all_leaves:,}; the CSV has all."
        note("One rule for each leaf, the busiest first." + some * (len(frame) < rules.all_leaves))
        csv_button("tree-rules", lambda: tree_rules(shown.study.model, shown.index).to_frame())


def picture_tab(shown: Shown) -> None:
    with st.spinner("Loading dtreeviz"):
        from forestlab.figures.tree_picture import MOST_DEPTH, tree_picture
    tools = st.container(horizontal=True, vertical_alignment="center")
    tools.markdown("Questions deep", width="content")
    depths = range(1, MOST_DEPTH + 1)
    depth = tools.segmented_control(
        "Questions deep", depths, default=3, required=True, label_visibility="collapsed",
        **state.kept("trees-depth"),
    )  # fmt: skip
    svg = shown.study.run(tree_picture, shown.index, depth, shown.row)
    st.container(horizontal_alignment="center").image(
        svg, alt="The tree, with a histogram at each question and a pie at each leaf"
    )
    with tools:
        note("The rows in this tree's bag, with repeats. Yes goes left.")
        st.download_button(
            "SVG", svg, "tree-picture.svg", "image/svg+xml", on_click="ignore", type="tertiary"
        )


def list_clicked_node(shown: Shown) -> None:
    if (node := state.page_state().pop(_LISTED, None)) is not None:
        _patients_dialog(shown, node)


@st.dialog("Who gets this far?", width="large")
def _patients_dialog(shown: Shown, node: int) -> None:
    here = shown.study.run(node_rows, shown.index, node)
    answer(here.sentence)
    frame = here.to_frame(state.row_labels()).head(_MOST_LISTED)
    picked = st.dataframe(frame, hide_index=True, on_select="rerun", selection_mode="single-cell")
    some = f"The first {len(frame):,} of " * (len(frame) < len(here.rows))
    note(f"{some}{wording.count(len(here.rows), 'row')}, exceptions first. Click one to open it.")
    for position, _ in picked["selection"]["cells"]:
        state.open_patient(here.rows[position])
        st.rerun()


def _counted(view: TreeView) -> str:
    return "" if view.index is None else " In bag: the rows that this tree grew on, with repeats."
