"""Tables for the tests of the Trees and Boundary pages."""

import numpy as np

from forestlab.analysis.model import Model
from forestlab.data.table import Feature, Schema, Table
from forestlab.forest.settings import Settings


def table_of(X, y, levels=None, names=None, classes=None, groups=None, ids=None):
    X, y, levels = np.array(X, float), np.array(y, np.int64), levels or {}
    names = names or [f"x{index}" for index in range(X.shape[1])]
    features = tuple(Feature(name, levels.get(index)) for index, name in enumerate(names))
    classes = classes or tuple(f"class {label}" for label in range(y.max() + 1))
    schema = Schema("outcome", classes, classes[1], "id" if ids else None, features)
    return Table("test", schema, X, y, np.arange(len(y)) if groups is None else groups, ids)


def mixed(seed=0, rows=160, n_classes=2, **options):
    """Two rows a patient, with gaps, ties, a rare level, a yes/no column and telling gaps."""
    random = np.random.default_rng(seed)
    X = np.column_stack(
        [
            random.normal(50, 10, rows).round(1),
            random.lognormal(0, 2, rows),
            np.minimum(random.geometric(0.4, rows) - 1, 6),
            random.integers(0, 2, rows),
            np.ones(rows),
        ]
    )
    X[random.random(X.shape) < [0.15, 0, 0.1, 0.05, 0.4]] = np.nan
    known = np.nan_to_num(X, nan=0)
    score = (
        known[:, 0] / 25 + known[:, 2] % 2 + known[:, 3] + known[:, 4] + random.normal(size=rows)
    )
    y = score.argsort().argsort() * n_classes // rows
    levels = options.pop("levels", {2: tuple("abcdefg"), 3: ("no", "yes")})
    return table_of(X, y, levels, groups=np.arange(rows) // 2, **options)


def model_of(table, **settings):
    return Model.of(table, Settings(**{"n_estimators": 12} | settings))
