"""What every analysis starts from: a table, settings, and the forest that they give."""

from collections.abc import Callable, Hashable
from typing import Any, Concatenate, ParamSpec, TypeVar
from weakref import WeakValueDictionary

import numpy as np
from cachetools import LRUCache
from numpy.typing import NDArray

from forestlab.data.table import Schema, Table
from forestlab.errors import InputError
from forestlab.forest.forest import Forest
from forestlab.forest.grove import Grove
from forestlab.forest.settings import Settings
from forestlab.forest.training import Training, code_columns
from forestlab.forest.trees import Trees
from forestlab.lazy import cached_property

P = ParamSpec("P")
R = TypeVar("R")

_SPARE_GROVES = 8  # forests kept for settings that the user may come back to
_SPARE_GROVE_BYTES = 16 << 20
_RESULT_CELLS = 2_000_000  # results kept for each analysis, times the table's rows and classes
_RESULTS_KEPT = (3, 32)


class Workspace:
    """One table's forests and results, shared by all its settings and freed with the last."""

    def __init__(self, schema: Schema, table: Table | None) -> None:
        self.schema = schema
        self.table = table
        self._saved: dict[Settings, Grove] = {}
        self._groves: WeakValueDictionary[Settings, Grove] = WeakValueDictionary()
        self._spare: list[Grove] = []  # kept alive though no model uses them; the latest last
        self._results: dict[Callable[..., Any], LRUCache[Hashable, Any]] = {}

    @cached_property
    def training(self) -> Training | None:
        if self.table is None:
            return None
        columns = code_columns(self.table.X, self.schema.level_counts)
        return Training.of(columns, self.table.y, len(self.schema.classes), self.table.groups)

    def adopt(self, settings: Settings, trees: Trees) -> None:
        """Use these saved trees, never regrown, for all settings that share their growth."""
        growth = settings.growth(len(self.schema.features))
        self._saved[growth] = Grove(self.training, growth, trees)

    def grove(self, settings: Settings) -> Grove:
        growth = settings.growth(len(self.schema.features))
        if growth in self._saved:
            return self._saved[growth]
        grove = self._groves.setdefault(growth, Grove(self.training, growth))
        spare = [other for other in self._spare if other is not grove][-_SPARE_GROVES:]
        while sum(other.nbytes for other in spare) > _SPARE_GROVE_BYTES:
            del spare[0]
        self._spare = [*spare, grove]
        return grove

    def results_of(self, analysis: Callable[..., Any]) -> LRUCache[Hashable, Any]:
        """A cache for each analysis, so that quick results never push slow ones out."""
        if analysis not in self._results:
            cells = len(self.schema.classes) * (self.table.n_rows if self.table else 1)
            self._results[analysis] = LRUCache(int(np.clip(_RESULT_CELLS // cells, *_RESULTS_KEPT)))
        return self._results[analysis]


class Model:
    """Nothing is grown or computed until it is asked for."""

    def __init__(
        self, workspace: Workspace, settings: Settings, grove: Grove | None = None
    ) -> None:
        self._workspace = workspace
        self._grove = grove  # holding it keeps the trees alive for the models derived from this one
        self.schema = workspace.schema
        self.settings = settings

    @classmethod
    def of(cls, table: Table, settings: Settings | None = None) -> "Model":
        return cls(Workspace(table.schema, table), settings or Settings())

    @classmethod
    def restored(
        cls, schema: Schema, table: Table | None, settings: Settings, trees: Trees
    ) -> "Model":
        """A model on saved trees, which the caller has checked."""
        workspace = Workspace(schema, table)
        workspace.adopt(settings, trees)
        return cls(workspace, settings)

    @property
    def has_rows(self) -> bool:
        return self._workspace.table is not None

    @property
    def table(self) -> Table:
        if self._workspace.table is None:
            raise InputError(
                "This study was saved without its rows, so it can only score new tables. "
                "Open the original table to see this."
            )
        return self._workspace.table

    @property
    def features_per_split(self) -> int:
        return self.settings.features_per_split(len(self.schema.features))

    @cached_property
    def forest(self) -> Forest:
        self._grove = self._workspace.grove(self.settings)
        return Forest(self._grove, self.settings)

    def with_settings(self, **changes: Any) -> "Model":
        settings = self.settings.changed(**changes)
        return self if settings == self.settings else Model(self._workspace, settings, self._grove)

    def run(
        self, analysis: Callable[Concatenate["Model", P], R], *args: P.args, **kwargs: P.kwargs
    ) -> R:
        """analysis(self, ...), kept for these settings and arguments, which must be hashable."""
        results, key = self._workspace.results_of(analysis), self._key(args, kwargs)
        if key not in results:
            results[key] = analysis(self, *args, **kwargs)
        result: R = results[key]
        return result

    def peek(
        self, analysis: Callable[Concatenate["Model", P], R], *args: P.args, **kwargs: P.kwargs
    ) -> R | None:
        """What `run` would return if that is already known, else None."""
        return self._workspace.results_of(analysis).get(self._key(args, kwargs))

    def training(
        self, rows: NDArray[Any] | None = None, features: NDArray[Any] | None = None
    ) -> Training:
        """Some rows and features, for `Forest.grow`. Classes keep their whole-table totals."""
        table, whole = self.table, self._workspace.training
        assert whole is not None
        if rows is None and features is None:
            return whole
        row_part, feature_part = (
            slice(None) if part is None else part for part in (rows, features)
        )
        columns = code_columns(
            whole.X[row_part][:, feature_part], self.schema.level_counts[feature_part]
        )
        y, groups = table.y[row_part], table.groups[row_part]
        return Training.of(columns, y, whole.n_classes, groups, whole.class_totals)

    def _key(self, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Hashable:
        # "sqrt" and the count that it stands for share their results.
        settings = self.settings.changed(max_features=self.features_per_split)
        return settings, args, frozenset(kwargs.items())
