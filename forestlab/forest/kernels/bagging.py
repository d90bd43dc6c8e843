"""Draw one tree's bag."""

import numpy as np
from numpy.typing import NDArray

from forestlab.forest.jit import inlined
from forestlab.forest.kernels.layout import Population, Scratch, entry
from forestlab.forest.kernels.random import draw_below


@inlined
def draw_patients(population: Population, scratch: Scratch, draws: NDArray[np.uint8]) -> None:
    """Draw, with replacement, as many patients from each stratum as it holds."""
    draws[:] = 0
    for stratum in range(len(population.stratum_starts) - 1):
        start = population.stratum_starts[stratum]
        size = population.stratum_starts[stratum + 1] - start
        for _ in range(size):
            draws[population.members[start + draw_below(scratch.random, size)]] += 1


@inlined
def fill_bag(population: Population, draws: NDArray[np.uint8], scratch: Scratch) -> int:
    """List the drawn patients' rows in scratch.bag and return how many there are."""
    size = 0
    for row in range(len(population.y)):
        times = draws[population.groups[row]]
        scratch.bag[size] = entry(row, population.y[row], times)
        size += times > 0
    return size
