"""The rows that a forest grows on, prepared once for any number of forests."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from forestlab.errors import InputError
from forestlab.forest.kernels.coding import assign_keys, pack_sortable
from forestlab.forest.kernels.layout import MAX_CLASSES, MAX_ROWS, Columns, Population
from forestlab.forest.threads import batches, map_on_threads
from forestlab.forest.trees import starts_of
from forestlab.lazy import cached_property

_COLUMN_BATCH_CELLS = 200_000


def as_features(X: ArrayLike) -> NDArray[np.float32]:
    """The one array type that the kernels are compiled for."""
    return np.require(X, np.float32, ["C_CONTIGUOUS", "WRITEABLE", "ALIGNED", "ENSUREARRAY"])


def has_missing(X: NDArray[np.float32]) -> bool:
    return bool(np.isnan(X.min()))


def code_columns(X: ArrayLike, level_counts: ArrayLike, n_jobs: int | None = -1) -> Columns:
    """`level_counts` gives each column's number of levels, or 0 for a number."""
    values = as_features(X)
    n_rows, n_features = values.shape
    if n_rows > MAX_ROWS:
        raise InputError(f"A forest takes at most {MAX_ROWS:,} rows, not {n_rows:,}.")
    columns = Columns(
        values,
        np.empty((n_features, n_rows), np.uint32),
        np.empty(n_features, np.uint32),
        starts_of(np.asarray(level_counts)),
    )

    def code(batch: slice) -> None:
        packed = np.empty((batch.stop - batch.start, n_rows), np.uint64)
        pack_sortable(values.view(np.uint32), batch.start, packed)
        packed.sort()
        assign_keys(packed, batch.start, columns)

    at_most = max(_COLUMN_BATCH_CELLS // n_rows, 4)
    map_on_threads(code, batches(0, n_features, n_rows, n_jobs, at_most), "Sorting columns", n_jobs)
    return columns


def patient_classes(y: NDArray[Any], groups: NDArray[Any]) -> NDArray[np.int64]:
    """Each patient's commonest class; a tie goes to the rarer class. Patients count from 0."""
    classes = np.empty(int(groups.max()) + 1, np.int64)
    if len(classes) == len(y):
        classes[groups] = y
        return classes
    class_rows = np.bincount(y)
    pairs, rows = np.unique(groups.astype(np.int64) * len(class_rows) + y, return_counts=True)
    patient, label = np.divmod(pairs, len(class_rows))
    order = np.lexsort((class_rows[label], -rows, patient))
    is_first = np.diff(patient[order], prepend=-1) > 0
    return np.asarray(label[order[is_first]], np.int64)


@dataclass(frozen=True, eq=False)
class Training:
    columns: Columns
    y: NDArray[np.uint32]
    groups: NDArray[np.uint32]  # patients, numbered from 0 without gaps
    class_totals: NDArray[np.float64]  # what each class weighs in every bag

    @classmethod
    def of(
        cls,
        columns: Columns,
        y: ArrayLike,
        n_classes: int,
        groups: ArrayLike | None = None,
        class_totals: ArrayLike | None = None,
    ) -> "Training":
        """`y` holds class numbers. Without `groups`, each row is its own patient."""
        if n_classes > MAX_CLASSES:
            raise InputError(f"A forest takes at most {MAX_CLASSES:,} classes, not {n_classes:,}.")
        labels = np.array(y, np.uint32)
        patients = np.arange(len(labels)) if groups is None else _numbered(np.asarray(groups))
        totals = np.bincount(labels, minlength=n_classes) if class_totals is None else class_totals
        return cls(columns, labels, patients.astype(np.uint32), np.array(totals, np.float64))

    @property
    def X(self) -> NDArray[np.float32]:
        return self.columns.X

    @property
    def n_classes(self) -> int:
        return len(self.class_totals)

    @cached_property
    def has_missing(self) -> bool:
        return has_missing(self.X)

    @cached_property
    def strata(self) -> NDArray[np.int64]:
        return patient_classes(self.y, self.groups)

    def never_out_of_bag(self) -> NDArray[np.bool_]:
        """By class: whether it has rows, and all are of patients who are alone in their stratum."""
        can_leave = (np.bincount(self.strata) > 1)[self.strata][self.groups]
        rows = np.bincount(self.y, minlength=self.n_classes)
        return (rows > 0) & (np.bincount(self.y, can_leave, self.n_classes) == 0)

    def population(self, balance_classes: bool) -> Population:
        totals = self.class_totals
        if balance_classes:
            totals = (totals > 0) * (totals.sum() / np.count_nonzero(totals))
        members = np.argsort(self.strata, kind="stable").astype(np.uint32)
        return Population(self.y, self.groups, members, starts_of(np.bincount(self.strata)), totals)


def _numbered(groups: NDArray[Any]) -> NDArray[np.int64]:
    return np.unique(groups, return_inverse=True)[1]
