"""A tree grows split by split, and a diagonal becomes a staircase."""

from dataclasses import dataclass, replace
from functools import cache

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from forestlab import wording
from forestlab.analysis.lessons.clinic import ILL, PLANE, as_map, clinic
from forestlab.analysis.model import Model
from forestlab.analysis.tree_reading import forest_of
from forestlab.analysis.tree_view import Node, TreeView, tree_view
from forestlab.data.table import Table
from forestlab.forest.tree import Tree

_DRAWN_LEVELS = 3


@dataclass(frozen=True, eq=False)
class GrowthLesson:
    """Stop k is the tree after k splits, made level by level."""

    table: Table
    maps: NDArray[np.float64]  # (stops, up, across): the share ill in each box
    views: tuple[TreeView, ...]
    wrong: NDArray[np.int64]  # of the patients that it grew on
    questions: tuple[str, ...]  # the one that each stop adds

    @property
    def lines(self) -> list[str]:
        return [
            (f"Question {stop}: {question}" if stop else "No questions yet: one answer for all.")
            + f"\nOn the wrong side: {wrong} of {self.table.n_rows} patients."
            for stop, (question, wrong) in enumerate(zip(self.questions, self.wrong, strict=True))
        ]

    @property
    def caption(self) -> str:
        patients = wording.count(self.table.n_rows, "simulated patient")
        return (
            f"The {patients} that the tree grew on. Each branch ends in its number of patients; "
            "+ counts leaves that are not drawn."
        )

    def to_frame(self) -> pd.DataFrame:
        return pd.DataFrame({"question": self.questions, "training mistakes": self.wrong})


@cache
def growth_lesson() -> GrowthLesson:
    table = clinic(240, 0.0, seed=3)
    model = Model.of(table)
    forest = forest_of(model, None)[0]
    tree, whole = forest.tree(0), tree_view(model, None, tips=table.n_rows, levels=table.n_rows)
    splits = np.flatnonzero(tree.is_split)
    splits = splits[np.lexsort((-tree.gain[splits], tree.depth[splits]))].tolist()
    asked = {node.id: node.question.text for node in whole.nodes if node.question}
    cells, own = forest.leaves(PLANE)[:, 0], forest.leaves(table.X)[:, 0]
    made = [set(splits[:count]) for count in range(len(splits) + 1)]
    ends = [_ends(tree, done) for done in made]
    return GrowthLesson(
        table=table,
        maps=np.array([as_map(tree.shares[end[cells], ILL]) for end in ends]),
        views=tuple(_view_so_far(whole, tree, done) for done in made),
        wrong=np.array([np.sum(tree.shares[end[own]].argmax(axis=1) != table.y) for end in ends]),
        questions=("", *(asked[node] for node in splits)),
    )


def _ends(tree: Tree, done: set[int]) -> NDArray[np.int64]:
    """For each node, the leaf that holds its rows while only the `done` splits are made."""
    paths = (tree.path(node) for node in range(len(tree.left)))
    return np.array([next((at for at in path if at not in done), path[-1]) for path in paths])


def _view_so_far(whole: TreeView, tree: Tree, done: set[int]) -> TreeView:
    def so_far(node: Node) -> Node:
        if node.id not in done:
            return replace(node, question=None, is_split=False, is_open=False)
        leaves = 1 + sum(node.id in tree.path(split) for split in done)
        return replace(node, is_open=node.depth < _DRAWN_LEVELS, leaves=leaves)

    nodes = [node for node in whole.nodes if node.parent < 0 or node.parent in done]
    return replace(whole, nodes=tuple(so_far(n) for n in nodes if n.depth <= _DRAWN_LEVELS))
