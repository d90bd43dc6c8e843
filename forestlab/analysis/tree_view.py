"""What does one tree ask? As much of it as fits a screen, and one patient's way through it."""

import heapq
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from forestlab import wording
from forestlab.analysis.model import Model
from forestlab.analysis.questions import Question, value_text
from forestlab.analysis.sampling import some_rows
from forestlab.analysis.tree_reading import Reading, TreeIndex, forest_of, read_tree
from forestlab.data.limits import MAX_LEVELS
from forestlab.data.table import Schema
from forestlab.display import Displayed
from forestlab.errors import InputError

Patient = int | tuple[float, ...]
"""A row's position in the table, or a coded value for each feature (NaN where missing)."""

_TYPICAL_CELLS = 1_000_000  # rows times trees that are compared


@dataclass(frozen=True, eq=False)
class Node:
    id: int  # the same at every alpha
    parent: int  # -1 for the root
    depth: int
    is_yes: bool  # whether it is reached by a yes
    question: Question | None  # as grown: alpha may have cut it
    is_kept: bool  # False for a ghost
    is_split: bool  # whether it still asks its question
    is_open: bool  # whether its children are in the view
    leaves: int  # under it, at the current alpha
    grown_leaves: int
    in_bag: NDArray[np.int64]  # by class, repeats included
    out_of_bag: NDArray[np.int64]
    shares: NDArray[np.float64]  # by class, weighted as the tree weighs them
    gini: float
    gini_decrease: float  # to the weighted mean of its children's
    cut_at: float  # the alpha from which it is a leaf

    @property
    def answer(self) -> int:
        return int(self.shares.argmax())


@dataclass(frozen=True)
class Step:
    question: str
    value: str
    answer: str  # "yes" or "no"; a missing value goes the way that the tree learned


@dataclass(frozen=True, eq=False)
class Path:
    nodes: tuple[int, ...]  # from the root to the leaf
    steps: tuple[Step, ...]
    answer: str
    vote: NDArray[np.float64]  # by class
    draws: int | None  # how often the row is in this tree's bag; None if typed in

    @property
    def sentence(self) -> str:
        seen = ""
        if self.draws is not None:
            seen = " It was grown on this patient." if self.draws else " It never saw this patient."
        asked = wording.count(len(self.steps), "question")
        share = wording.percent(float(self.vote.max()))
        return f"After {asked} this tree answers “{self.answer}” ({share} of its vote).{seen}"

    def to_frame(self) -> pd.DataFrame:
        steps = [(step.question, step.value, step.answer) for step in self.steps]
        return pd.DataFrame(steps, columns=["question", "this patient", "answer"])


@dataclass(frozen=True, eq=False)
class TreeView(Displayed):
    """Holds nothing of any one patient, but for `path`."""

    schema: Schema
    index: TreeIndex
    nodes: tuple[Node, ...]  # each before its children, and yes before no
    path: Path | None
    leaves: int  # of the whole tree, at the current alpha
    grown_leaves: int
    depth: int
    first_question: str | None
    noun: str

    @property
    def name(self) -> str:
        return "The single tree" if self.index is None else f"Tree {self.index + 1:,}"

    @property
    def sentence(self) -> str:
        cut = self.grown_leaves - self.leaves
        pruning = f" Pruning has cut {cut:,} of its {self.grown_leaves:,} leaves." if cut else ""
        if self.first_question is None:
            answer = self.schema.class_names[self.nodes[0].answer]
            return f"{self.name} asks nothing and always answers “{answer}”.{pruning}"
        return (
            f"{self.name} first asks “{self.first_question}” and reaches one of {self.leaves:,} "
            f"leaves within {wording.count(self.depth, 'question')}.{pruning}"
        )

    def to_frame(self) -> pd.DataFrame:
        """The nodes in view."""
        return pd.DataFrame([self._record(node) for node in self.nodes])

    def _record(self, node: Node) -> dict[str, object]:
        classes, question = self.schema.classes, node.question
        return {
            "node": node.id,
            "parent": node.parent,
            "branch": "" if node.parent < 0 else "yes" if node.is_yes else "no",
            "state": "question" if node.is_split else "leaf" if node.is_kept else "pruned",
            "question": f"{question.feature.name} {question.test(MAX_LEVELS)}?" if question else "",
            "missing goes to": ("yes" if question.missing_yes else "no") if question else "",
            "answer": classes[node.answer],
            "gini": node.gini,
            "gini decrease": node.gini_decrease,
            **{f"in bag: {name}": n for name, n in zip(classes, node.in_bag, strict=True)},
            **{f"OOB: {name}": n for name, n in zip(classes, node.out_of_bag, strict=True)},
        }


def tree_view(
    model: Model,
    index: TreeIndex = 0,
    patient: Patient | None = None,
    top: int = 0,
    tips: int = 11,
    levels: int = 5,
) -> TreeView:
    """The main branches under node `top`: at most `tips` wide and `levels` questions deep.

    A patient's path is shown to its end, however deep. Branches that alpha cuts fill any room left.
    """
    reading = model.run(read_tree, index)
    tree = reading.tree
    if not 0 <= top < len(tree.left):
        raise InputError(f"This tree has no node {top}.")
    while not tree.is_kept[top]:
        top = int(tree.parent[top])
    values = None if patient is None else _values_of(model, patient)
    path = None if patient is None else _path(model, index, patient)
    on_path = set(path.nodes if path else ())
    opened = _opened(reading, top, on_path, tips, levels)
    shown = [top, *reading.children[list(opened)].ravel().tolist()]
    shown.sort(key=lambda node: (reading.place[node], tree.depth[node]))
    table = model.table if model.has_rows else None
    return TreeView(
        schema=model.schema,
        index=index,
        nodes=tuple(
            _node(reading, node, node in opened, values if node in on_path else None)
            for node in shown
        ),
        path=path,
        leaves=int(reading.kept_leaves[0]),
        grown_leaves=int(reading.grown_leaves[0]),
        depth=int(tree.depth[tree.is_kept].max()),
        first_question=reading.question(0, values).text if tree.is_split[0] else None,
        noun=wording.row_noun(table.n_rows, table.n_patients) if table else "row",
    )


def typical_tree(model: Model) -> int:
    """The tree whose answers agree most often with the forest's; the first of equals."""
    return int(model.run(tree_agreement).argmax())


def tree_agreement(model: Model) -> NDArray[np.float64]:
    """For each tree, the share of rows on which it gives the forest's answer."""
    forest, X = model.forest, model.training().X
    X = X[some_rows(len(X), max(_TYPICAL_CELLS // forest.n_trees, 200))]
    answers = forest.trees.nodes["winner"][forest.leaves(X) + forest.trees.node_starts[:-1]]
    return np.asarray((answers == forest.predict_proba(X).argmax(axis=1)[:, None]).mean(axis=0))


def _values_of(model: Model, patient: Patient) -> NDArray[np.float64]:
    if isinstance(patient, tuple):
        return np.array(patient, np.float64)
    if not 0 <= patient < model.table.n_rows:
        raise InputError(f"The table has {model.table.n_rows:,} rows, counted from 0.")
    return np.asarray(model.table.X[patient])


def _path(model: Model, index: TreeIndex, patient: Patient) -> Path:
    reading, values = model.run(read_tree, index), _values_of(model, patient)
    (forest, number), tree = forest_of(model, index), reading.tree
    nodes = tree.path(int(forest.leaves(values[None], number)[0, 0]))
    steps = []
    for node, child in pairwise(nodes):
        question = reading.question(node, values)
        value = value_text(question.feature, values[tree.feature[node]])
        steps.append(
            Step(question.text, value, "yes" if child == reading.children[node, 0] else "no")
        )
    vote = tree.votes[nodes[-1]]
    draws = None if isinstance(patient, tuple) else int(reading.draws[patient])
    return Path(tuple(nodes), tuple(steps), model.schema.class_names[vote.argmax()], vote, draws)


def _opened(reading: Reading, top: int, on_path: set[int], tips: int, levels: int) -> set[int]:
    """The path, then the questions that remain, then ghosts; first those with most to sort."""
    tree, opened = reading.tree, set[int]()
    waiting = [(False, False, 0.0, top)]
    while waiting:
        node = heapq.heappop(waiting)[-1]
        has_room = len(opened) + 1 < tips and tree.depth[node] - tree.depth[top] < levels
        if (has_room and reading.is_grown[node]) or (node in on_path and tree.is_split[node]):
            opened.add(node)
            for child in reading.children[node].tolist():
                is_ghost = not tree.is_split[child]
                is_aside = is_ghost or child not in on_path
                to_sort = tree.weight[child] * tree.gini[child]
                heapq.heappush(waiting, (is_aside, is_ghost, -to_sort, child))
    return opened


def _node(reading: Reading, node: int, is_open: bool, also: NDArray[np.float64] | None) -> Node:
    tree, parent = reading.tree, int(reading.tree.parent[node])
    return Node(
        id=node,
        parent=parent,
        depth=int(tree.depth[node]),
        is_yes=parent >= 0 and bool(reading.children[parent, 0] == node),
        question=reading.question(node, also) if reading.is_grown[node] else None,
        is_kept=bool(tree.is_kept[node]),
        is_split=bool(tree.is_split[node]),
        is_open=is_open,
        leaves=int(reading.kept_leaves[node]),
        grown_leaves=int(reading.grown_leaves[node]),
        in_bag=tree.draws[node],
        out_of_bag=reading.oob_counts[node],
        shares=tree.shares[node],
        gini=float(tree.gini[node]),
        gini_decrease=float(tree.gain[node] * tree.weight[0] / tree.weight[node]),
        cut_at=float(tree.collapse[node]),
    )
