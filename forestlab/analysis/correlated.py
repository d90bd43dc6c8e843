"""What do correlated features matter together? Shuffled alone, each is covered for by the rest."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from forestlab import wording
from forestlab.analysis.importance import Importance, importance, ranked
from forestlab.analysis.model import Model
from forestlab.analysis.sampling import some_rows
from forestlab.display import Displayed

DEFAULT_CUTOFF = 0.7
MOST_FEATURES = 500
_MOST_ROWS = 2000
_MOST_LEVELS = 10  # a category with more would match anything on a small table


@dataclass(frozen=True, eq=False)
class GroupImportance(Displayed):
    together: Importance  # one entry a group
    alone: Importance  # one entry a feature
    members: tuple[tuple[int, ...], ...]  # each group's features, the most important first
    cutoff: float

    @property
    def sentence(self) -> str:
        """Holds column names as they were typed."""
        groups = [int(group) for group in self.together.order if len(self.members[group]) > 1]
        if not groups:
            return f"No two features correlate by {self.cutoff:g} or more: each stands alone."
        members = self.members[groups[0]]
        return (
            f"Shuffling {self.alone.names[members[0]]} together with the "
            f"{wording.count(len(members) - 1, 'feature')} like it costs a tree "
            f"{wording.number(100 * self.together.permutation[groups[0]])} points of out-of-bag "
            f"accuracy; alone, {wording.number(100 * self.alone.permutation[members[0]])}."
        )

    def member_names(self, group: int) -> list[str]:
        return [self.alone.names[feature] for feature in self.members[group]]

    def to_frame(self) -> pd.DataFrame:
        frame = self.together.to_frame().rename(columns={"feature": "group"})
        frame["features"] = ["; ".join(self.member_names(group)) for group in self.together.order]
        return frame


def group_importance(model: Model, cutoff: float = DEFAULT_CUTOFF) -> GroupImportance:
    """Every two features of a group are associated by `cutoff` or more."""
    alone = model.run(importance)
    sets = _sets(model, alone, cutoff)
    if sets.max() + 1 == len(sets):
        return GroupImportance(alone, alone, tuple((each,) for each in range(len(sets))), cutoff)
    members: list[list[int]] = [[] for _ in range(sets.max() + 1)]
    for feature in alone.order.tolist():
        members[sets[feature]].append(feature)
    names = tuple(
        alone.names[first] + (f" + {len(rest):,} more" if rest else "") for first, *rest in members
    )
    together = ranked(names, np.bincount(sets, alone.gini).astype(float), model.forest, sets)
    return GroupImportance(together, alone, tuple(map(tuple, members)), cutoff)


def associations(X: NDArray[np.float64], level_counts: NDArray[np.int64]) -> NDArray[np.float64]:
    """(features, features), 0 to 1. A missing cell counts as an average one.

    One formula gives the size of Spearman's correlation for two numbers, the correlation ratio of
    the ranks for a number and a category, and Cramér's V for two categories.
    """
    ranks = pd.DataFrame(X).rank().to_numpy()
    bases = [
        _basis(X[:, [column]] == np.arange(levels) if levels else ranks[:, [column]], X[:, column])
        for column, levels in enumerate(level_counts)
    ]
    widths = np.array([basis.shape[1] for basis in bases])
    stacked, owner = np.hstack(bases), np.repeat(np.eye(len(bases)), widths, axis=0)
    shared = owner.T @ (stacked.T @ stacked) ** 2 @ owner
    return np.asarray(np.sqrt(np.clip(shared / np.minimum.outer(widths, widths).clip(1), 0, 1)))


def _basis(columns: NDArray[np.generic], values: NDArray[np.float64]) -> NDArray[np.float64]:
    """Orthonormal columns that span the centred ones; none for a constant."""
    known = ~np.isnan(values)
    centred = np.where(known[:, None], columns, 0.0)
    centred[known] -= centred.sum(axis=0) / max(known.sum(), 1)
    directions, sizes, _ = np.linalg.svd(centred, full_matrices=False)
    return np.asarray(directions[:, sizes > 1e-8])


def _sets(model: Model, alone: Importance, cutoff: float) -> NDArray[np.intp]:
    """Each feature's group, from 0. On a wide table only the most used features are compared."""
    from scipy.cluster.hierarchy import fcluster, linkage

    table, level_counts = model.table, model.schema.level_counts
    by_use = np.argsort(-alone.gini, kind="stable")
    compared = np.sort(by_use[level_counts[by_use] <= _MOST_LEVELS][:MOST_FEATURES])
    labels = np.arange(len(by_use))
    if len(compared) > 1:
        X = table.X[np.ix_(some_rows(table.n_rows, _MOST_ROWS), compared)]
        distance = 1 - associations(X, level_counts[compared])[np.triu_indices(len(compared), 1)]
        clusters = fcluster(linkage(distance, "complete"), 1 - cutoff, "distance")
        _, first, cluster = np.unique(clusters, return_index=True, return_inverse=True)
        labels[compared] = compared[first][cluster]
    return np.unique(labels, return_inverse=True)[1]
