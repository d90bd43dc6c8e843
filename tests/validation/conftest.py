import numpy as np
import pytest

from benchmarks.simulated import Population
from forestlab.forest.settings import Settings
from forestlab.study import Study


@pytest.fixture
def simulated():
    """`simulated(0.8, eyes=2)`: a study of a table from a benchmarks.simulated.Population."""

    def draw(shift=0.8, seed=0, trees=100, **population):
        table = Population(shift, **population).draw(np.random.default_rng(seed))
        return Study(table, Settings(n_estimators=trees))

    return draw
