"""A tree's questions in the columns' own names and units."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from forestlab.data.table import Feature
from forestlab.forest.tree import Tree

_FLOAT32_DIGITS = 9
_DENIALS = {"no", "n", "false", "absent", "negative", "none"}


@dataclass(frozen=True)
class Question:
    feature: Feature
    limit: float  # a number up to this answers yes; infinite if only a missing value answers no
    yes_levels: tuple[str, ...]  # of a category; those that count as missing go with the missing
    no_levels: tuple[str, ...]
    missing_yes: bool
    has_gaps: bool  # whether any row that gets this far is missing the value
    is_turned: bool = False  # of a 0/1 column, where a number above the limit answers yes
    is_flag: bool = False  # and no value but 0 and 1 gets this far

    def test(self, most_levels: int = 6) -> str:
        """What is asked of the column: "≤ 16.8", "is red or blue", "is recorded"."""
        if self.is_turned:
            return "is 1" if self.is_flag else f"> {written(self.limit)}"
        if self.feature.levels is None:
            return "is recorded" if math.isinf(self.limit) else f"≤ {written(self.limit)}"
        return level_test(self.yes_levels, self.no_levels, most_levels)

    @property
    def text(self) -> str:
        return f"{self.feature.name} {self.test()}?"

    def branch(self, yes: bool) -> str:
        """The answer that leads down a branch, with the missing values if any go that way."""
        takes_gaps = self.has_gaps and yes == self.missing_yes
        is_implied = self.test() == "is recorded"
        return ("yes" if yes else "no") + (" or missing" if takes_gaps and not is_implied else "")


def turned_nodes(
    tree: Tree, features: Sequence[Feature], X: NDArray[np.float64]
) -> NDArray[np.bool_]:
    """Where yes is the right child, so that we ask "smoker is yes?" and never "smoker is no?".

    Likewise "smoker is 1?", since a yes to "smoker ≤ 0.5?" would mean that they do not smoke.
    """
    is_turned = np.zeros(len(tree.left), bool)
    for index in np.unique(tree.feature[tree.left >= 0]):
        levels, ranks = features[index].levels or (), tree.ranks(index)
        if len(levels) == 2 and ranks[0] != ranks[1] and not np.isnan(ranks).any():
            asks_denial = levels[ranks.argmin()].casefold() in _DENIALS
            is_turned |= asks_denial & (tree.feature == index) & (tree.threshold < ranks.max())
    is_halfway = (tree.left >= 0) & (tree.threshold == 0.5)
    for index in np.unique(tree.feature[is_halfway]):
        if features[index].levels is None and len(X) and _is_flag(X[:, index]):
            is_turned |= is_halfway & (tree.feature == index)
    return is_turned


def question_at(
    tree: Tree, node: int, feature: Feature, values: NDArray[np.float64], is_turned: bool
) -> Question:
    """`values` are those of the rows that reach the node: the wording is true of them all."""
    threshold, missing_yes = (
        float(tree.threshold[node]),
        bool(tree.missing_right[node] == is_turned),
    )
    has_gaps = bool(np.isnan(values).any())
    if feature.levels is None:
        limit, is_flag = short_limit(threshold, values), is_turned and _is_flag(values)
        return Question(feature, limit, (), (), missing_yes, has_gaps, is_turned, is_flag)
    ranks = tree.ranks(int(tree.feature[node]))
    is_yes = np.where(np.isnan(ranks), missing_yes, (ranks <= threshold) != is_turned)
    yes, no = (
        tuple(feature.levels[level] for level in np.flatnonzero(side)) for side in (is_yes, ~is_yes)
    )
    return Question(feature, math.nan, yes, no, missing_yes, has_gaps)


def level_test(levels: tuple[str, ...], others: tuple[str, ...], most: int) -> str:
    """Says that the value is one of `levels`, through `others` where that is much shorter."""
    if not others or not levels:
        return "is recorded" if levels else "is missing"
    if len(levels) > max(len(others), 2):
        return f"is not {_either(others, most)}"
    return f"is {_either(levels, most)}"


def written(value: float) -> str:
    """A value or limit with all its digits and no more."""
    return f"{value:,.{_FLOAT32_DIGITS}g}"


def value_text(feature: Feature, value: float) -> str:
    """A coded value as it stood in the table."""
    if math.isnan(value):
        return "missing"
    return written(value) if feature.levels is None else feature.levels[int(value)]


def brief_text(feature: Feature, value: float) -> str:
    """For a label: a computed 58.7652293 reads as 58.7652, and no whole digit is lost."""
    return value_text(feature, float(f"{value:.6g}") if abs(value) < 1e5 else value)


def _is_flag(values: NDArray[np.float64]) -> bool:
    return bool(np.all((values == 0) | (values == 1) | np.isnan(values)))


def _either(levels: tuple[str, ...], most: int) -> str:
    shown = [*levels[:most], f"{len(levels) - most:,} more"] if len(levels) > most else levels
    return " or ".join(filter(None, [", ".join(shown[:-1]), shown[-1]]))


def short_limit(threshold: float, values: NDArray[np.float64]) -> float:
    """The threshold in as few digits, from three, as still send each of `values` the same way."""
    if threshold == 0 or math.isinf(threshold):
        return threshold
    goes_left = values.astype(np.float32) <= threshold
    last_left = np.fmax.reduce(values[goes_left], initial=-np.inf)
    first_right = np.fmin.reduce(values[~goes_left], initial=np.inf)
    magnitude = math.floor(math.log10(abs(threshold)))
    fewest = max(3, magnitude + 1) if magnitude < _FLOAT32_DIGITS else 3
    for digits in range(fewest if len(values) else 6, _FLOAT32_DIGITS + 1):
        nearest = float(f"{threshold:.{digits}g}")
        # A row that the tree never saw can sit on the threshold itself, and still go right.
        just_below = float(f"{nearest - 10.0 ** (magnitude + 1 - digits):.{digits}g}")
        for limit in (nearest, just_below) if digits > fewest else (nearest,):
            if last_left <= limit < first_right:
                return limit
    return threshold
