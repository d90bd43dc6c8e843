"""Grow once, view many times: the trees that all views of one forest share."""

import math

import numpy as np

from forestlab.errors import InputError
from forestlab.forest.kernels.growing import grow_trees
from forestlab.forest.kernels.layout import Population, Rules, new_scratch
from forestlab.forest.settings import Settings
from forestlab.forest.threads import batches, map_on_threads
from forestlab.forest.training import Training
from forestlab.forest.trees import MIX, NODE, Trees, join, join_records

_BATCH_MIXES = 4_000_000  # bounds the room that a batch reserves for its worst case


class Grove:
    """Tree i depends only on the rows, the growth settings and i, so more can follow at any time.

    `trees` are those already grown. Without `training` no more can be.
    """

    def __init__(
        self,
        training: Training | None,
        settings: Settings,
        trees: Trees | None = None,
        bootstrap: bool = True,
    ) -> None:
        self._training = training
        self._settings = settings
        self._trees = trees
        self._bootstrap = bootstrap

    @property
    def training(self) -> Training:
        if self._training is None:
            raise InputError("This needs the patients' rows, and the study was saved without them.")
        return self._training

    @property
    def nbytes(self) -> int:
        return 0 if self._trees is None else self._trees.nbytes

    def first(self, count: int, n_jobs: int | None) -> Trees:
        trees = self._trees
        if trees is None:
            trees = self._trees = join(self._grow(0, count, n_jobs))
        elif trees.n_trees < count:
            trees = self._trees = join([trees, *self._grow(trees.n_trees, count, n_jobs)])
        return trees.head(count)

    def _grow(self, start: int, stop: int, n_jobs: int | None) -> list[Trees]:
        training, settings = self.training, self._settings
        n_rows, n_features = training.X.shape
        population = training.population(settings.balance_classes)
        rules = Rules(
            settings.features_per_split(n_features),
            settings.min_samples_leaf,
            settings.max_depth or n_rows,
            self._bootstrap,
            settings.random_state,
        )
        cost = n_rows * math.log2(n_rows + 1) * (rules.max_features + 2)
        at_most = max(_BATCH_MIXES // (2 * n_rows * training.n_classes), 1)
        return map_on_threads(
            lambda batch: _grow_batch(training, population, rules, batch),
            batches(start, stop, cost, n_jobs, at_most),
            "Growing trees",
            n_jobs,
        )


def _grow_batch(training: Training, population: Population, rules: Rules, batch: slice) -> Trees:
    columns, n_classes, count = training.columns, training.n_classes, batch.stop - batch.start
    most_nodes = 2 * len(training.y) * count
    trees = Trees(
        np.empty(most_nodes, NODE),
        np.empty(most_nodes * n_classes, MIX),
        np.zeros(count + 1, np.int64),
        np.zeros(count + 1, np.int64),
        np.empty((count, n_classes)),
        np.full((count, columns.level_starts[-1]), np.nan, np.float32),
        columns.level_starts,
        np.empty((count, len(population.members)), np.uint8),
    )
    grow_trees(columns, population, rules, batch.start, trees, new_scratch(columns, n_classes))
    used = trees.head(count)
    return used._replace(nodes=join_records([used.nodes]), mixes=join_records([used.mixes]))
