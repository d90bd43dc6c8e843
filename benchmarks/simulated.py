"""Simulated clinical tables, in which the truth is known."""

from dataclasses import dataclass

import numpy as np

from forestlab.data.table import Feature, Schema, Table

SHIFTED_FEATURES = 5
EYE_CORRELATION = 0.8


@dataclass(frozen=True)
class Population:
    """Normal features, of which the first five are `shift` standard deviations higher in cases."""

    shift: float
    patients: int = 114
    features: int = 23
    positives: float = 0.5
    eyes: int = 1
    fellow_eye: bool = False  # each patient has one affected eye and one healthy eye
    third_class: bool = False  # half the others have five more features shifted
    yes_no: bool = False  # each feature says only whether it is above the middle

    def draw(self, random: np.random.Generator, patients: int | None = None) -> Table:
        patients = patients or self.patients
        groups = np.repeat(np.arange(patients), self.eyes)
        y = (groups < round(self.positives * patients)).astype(np.int64)
        if self.fellow_eye:
            y = np.arange(len(groups)) % 2
        X = random.normal(size=(patients, self.features))[groups]
        if self.eyes > 1:
            own = random.normal(size=X.shape)
            X = np.sqrt(EYE_CORRELATION) * X + np.sqrt(1 - EYE_CORRELATION) * own
        X[:, :SHIFTED_FEATURES] += self.shift * y[:, None]
        if self.third_class:
            is_third = (y == 0) & (groups % 2 == 0)
            X[is_third, SHIFTED_FEATURES : 2 * SHIFTED_FEATURES] += self.shift
            y[is_third] = 2
        if self.yes_no:
            X = 1.0 * (self.shift / 2 < X)
        return table_of(X, y, groups)


def table_of(X: np.ndarray, y: np.ndarray, groups: np.ndarray) -> Table:
    features = tuple(Feature(f"x{index}") for index in range(X.shape[1]))
    classes = tuple(f"class {index}" for index in range(y.max() + 1))
    return Table("simulated", Schema("outcome", classes, classes[1], None, features), X, y, groups)
