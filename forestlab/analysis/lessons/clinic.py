"""Simulated patients with two features, so that a tree's answers can be drawn as a map."""

import numpy as np
from numpy.typing import NDArray

from forestlab.analysis.model import Model
from forestlab.data.table import Feature, Schema, Table
from forestlab.forest.forest import Forest

LOW, HIGH = np.array([30.0, 10.0]), np.array([80.0, 30.0])
ILL = 1
SCHEMA = Schema(
    label="outcome",
    classes=("healthy", "ill"),
    positive="ill",
    patient=None,
    features=(Feature("Age", None, LOW[0], HIGH[0]), Feature("Pressure", None, LOW[1], HIGH[1])),
)
_CELLS = 80
ACROSS, UP = (LOW + (np.arange(_CELLS)[:, None] + 0.5) / _CELLS * (HIGH - LOW)).T
PLANE = np.column_stack([part.ravel() for part in np.meshgrid(ACROSS, UP)])


def clinic(n_patients: int, noise: float, seed: int) -> Table:
    """Patients above the falling diagonal are ill; `noise` blurs that line."""
    random = np.random.default_rng(seed)
    unit = random.random((n_patients, 2))
    is_ill = unit.sum(axis=1) + noise * random.standard_normal(n_patients) > 1
    X = (LOW + unit * (HIGH - LOW)).round(1)
    return Table("Simulated patients", SCHEMA, X, is_ill.astype(np.int64), np.arange(n_patients))


def bagged_trees(table: Table, n_trees: int, leaf_size: int = 1) -> Forest:
    """Every tree may ask about both features, so only their bags tell them apart."""
    changes = {"n_estimators": n_trees, "max_features": None, "min_samples_leaf": leaf_size}
    return Model.of(table).with_settings(**changes).forest


def as_map(values: NDArray[np.float64]) -> NDArray[np.float64]:
    """From a value for each point of PLANE to (up, across)."""
    return values.reshape(len(UP), len(ACROSS))


def forest_map(forest: Forest) -> NDArray[np.float64]:
    return as_map(forest.predict_proba(PLANE)[:, ILL])


def error_on(forest: Forest, table: Table) -> float:
    return float(np.mean(forest.predict_proba(table.X).argmax(axis=1) != table.y))
