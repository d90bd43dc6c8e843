"""The tables that are timed."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.datasets import load_digits, make_classification

from forestlab.data import load_sample, load_table
from forestlab.data.table import Table

# (rows, features, trees). The grower was tuned on the first list and not on the second.
TUNED_SHAPES = [(200, 60, 500), (569, 30, 500), (100, 5000, 500), (5000, 30, 200), (50_000, 50, 30)]
HELD_OUT_SHAPES = [(114, 23, 500), (1500, 400, 200), (20_000, 8, 100)]


@dataclass(frozen=True, eq=False)
class Case:
    name: str
    X: pd.DataFrame | np.ndarray  # a frame only where there are categories
    y: np.ndarray
    trees: int

    @property
    def label(self) -> str:
        return f"{self.name}{len(self.y):,} x {self.X.shape[1]:,}, {self.trees}"


def generated(rows: int, features: int, classes: int = 2) -> tuple[np.ndarray, np.ndarray]:
    informative = min(10, features - 2)
    X, y = make_classification(
        rows, features, n_informative=informative, n_classes=classes, random_state=0
    )
    return X.astype(np.float32), y


def generated_frame(rows: int, features: int) -> pd.DataFrame:
    X, y = generated(rows, features)
    frame = pd.DataFrame(X.astype(float).round(4)).add_prefix("marker ")
    return pd.concat([frame, pd.Series(np.where(y, "case", "control"), name="outcome")], axis=1)


def cases(files: list[Path]) -> Iterator[Case]:
    for name, shapes in (("", TUNED_SHAPES), ("held out: ", HELD_OUT_SHAPES)):
        for rows, features, trees in shapes:
            yield Case(name, *generated(rows, features), trees)
    X, y = load_digits(return_X_y=True)
    yield Case("held out: digits, ", X.astype(np.float32), y, 200)
    yield _real("held out: penguins, ", load_sample("penguins"))
    for file in files:
        yield _real(f"{file.stem}, ", load_table(file))


def _real(name: str, table: Table) -> Case:
    X = table.frame() if table.schema.level_counts.any() else table.X.astype(np.float32)
    return Case(name, X, table.y, 500 if table.n_rows <= 1000 else 100)
