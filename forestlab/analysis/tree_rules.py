"""One tree as if-then rules: a rule for each leaf, with each column mentioned once."""

import math
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from forestlab.analysis.model import Model
from forestlab.analysis.questions import Question, level_test, written
from forestlab.analysis.tree_reading import TreeIndex, read_tree
from forestlab.data.table import Feature, Schema


@dataclass(frozen=True)
class Condition:
    """The values of one column that the answers so far still allow."""

    feature: Feature
    levels: tuple[str, ...]
    above: float = -math.inf
    up_to: float = math.inf
    allows_missing: bool = True
    met_missing: bool = False  # only then is it worth a mention
    is_flag: bool = False  # a column of 0 and 1

    def narrowed(self, question: Question, yes: bool) -> "Condition":
        allows = self.allows_missing and yes == question.missing_yes
        known = replace(
            self, allows_missing=allows, met_missing=self.met_missing or question.has_gaps
        )
        if self.feature.levels is not None:
            side = set(question.yes_levels if yes else question.no_levels)
            return replace(known, levels=tuple(level for level in self.levels if level in side))
        known = replace(known, is_flag=self.is_flag or question.is_flag)
        if yes != question.is_turned:
            return replace(known, up_to=min(self.up_to, question.limit))
        return replace(known, above=max(self.above, question.limit))

    @property
    def text(self) -> str:
        text = self._recorded_values()
        if text is None:
            return f"{self.feature.name} is missing"
        return f"{text} (or missing)" if self.allows_missing and self.met_missing else text

    def _recorded_values(self) -> str | None:
        name, every_level = self.feature.name, self.feature.levels
        if every_level is not None:
            allowed = set(self.levels)
            others = tuple(level for level in every_level if level not in allowed)
            return (
                f"{name} {level_test(self.levels, others, len(every_level))}" if allowed else None
            )
        if self.above >= self.up_to:
            return None
        if self.is_flag:
            return f"{name} is {int(self.above > 0)}"
        if math.isinf(self.above):
            return (
                f"{name} is recorded"
                if math.isinf(self.up_to)
                else f"{name} ≤ {written(self.up_to)}"
            )
        if math.isinf(self.up_to):
            return f"{name} > {written(self.above)}"
        return f"{written(self.above)} < {name} ≤ {written(self.up_to)}"


@dataclass(frozen=True, eq=False)
class TreeRules:
    """The busiest leaf first."""

    schema: Schema
    leaves: NDArray[np.intp]  # node ids
    conditions: tuple[tuple[Condition, ...], ...]
    votes: NDArray[np.float64]  # (rules, classes)
    in_bag: NDArray[np.int64]  # (rules, classes), repeats included
    out_of_bag: NDArray[np.int64] | None  # None for the single tree, which saw every row
    all_leaves: int

    def to_frame(self) -> pd.DataFrame:
        answers = self.votes.argmax(axis=1)
        columns = {
            "if": [as_text(conditions) or "always" for conditions in self.conditions],
            "then": [self.schema.classes[answer] for answer in answers],
            "vote": self.votes.max(axis=1),
            "in bag": self.in_bag.sum(axis=1),
        }
        if self.out_of_bag is not None:
            columns["out of bag"] = self.out_of_bag.sum(axis=1)
            columns["OOB right"] = self.out_of_bag[np.arange(len(answers)), answers]
        return pd.DataFrame(columns)


def tree_rules(model: Model, index: TreeIndex = 0, most: int | None = None) -> TreeRules:
    """The rules of all leaves at the current alpha, or of the `most` busiest."""
    reading = model.run(read_tree, index)
    tree = reading.tree
    every_leaf = np.flatnonzero(tree.is_kept & ~tree.is_split)
    leaves = every_leaf[np.argsort(-tree.draws[every_leaf].sum(axis=1), kind="stable")[:most]]
    return TreeRules(
        schema=model.schema,
        leaves=leaves,
        conditions=conditions_at(model, index, tuple(leaves.tolist())),
        votes=tree.votes[leaves],
        in_bag=tree.draws[leaves],
        out_of_bag=None if index is None else reading.oob_counts[leaves],
        all_leaves=len(every_leaf),
    )


def conditions_at(
    model: Model, index: TreeIndex, nodes: tuple[int, ...]
) -> tuple[tuple[Condition, ...], ...]:
    """What is known of a patient who reaches each of `nodes`."""
    reading = model.run(read_tree, index)
    known: dict[int, dict[str, Condition]] = {0: {}}
    for node in nodes:
        for parent in reading.tree.path(node)[:-1]:
            children = reading.children[parent].tolist()
            if children[0] not in known:
                question = reading.question(parent)
                feature = question.feature
                before = known[parent].get(feature.name, Condition(feature, feature.levels or ()))
                for child, yes in zip(children, (True, False), strict=True):
                    known[child] = known[parent] | {feature.name: before.narrowed(question, yes)}
    return tuple(tuple(known[node].values()) for node in nodes)


def as_text(conditions: tuple[Condition, ...]) -> str:
    return " AND ".join(condition.text for condition in conditions)
