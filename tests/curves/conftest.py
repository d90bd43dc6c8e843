import numpy as np
import pytest

from forestlab.analysis.model import Model
from forestlab.data import Feature, Schema, Table
from forestlab.forest.settings import Settings


@pytest.fixture
def model_of():
    """A model straight from arrays. `levels` maps a column to its number of levels."""

    def build(X, y, groups=None, levels=None, **settings):
        X, y = np.array(X, float), np.array(y, np.int64)
        features = tuple(
            Feature(f"x{j}", tuple(f"l{k}" for k in range((levels or {}).get(j, 0))) or None)
            for j in range(X.shape[1])
        )
        classes = tuple(f"c{label}" for label in range(y.max() + 1))
        patients = np.arange(len(y)) if groups is None else np.array(groups)
        table = Table("test", Schema("y", classes, classes[1], None, features), X, y, patients)
        return Model.of(table, Settings(**{"n_estimators": 80} | settings))

    return build


@pytest.fixture
def shifted():
    """Noise, with the first columns shifted by class."""

    def draw(rows=160, columns=8, signal=2, shift=1.3, seed=0, positives=0.5):
        y = (np.arange(rows) < rows * positives).astype(int)
        X = np.random.default_rng(seed).normal(size=(rows, columns))
        X[:, :signal] += shift * y[:, None]
        return X, y

    return draw
