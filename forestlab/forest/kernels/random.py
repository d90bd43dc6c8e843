"""SplitMix64 on an explicit state, so that a tree depends only on the seed and its number."""

import numpy as np
from numpy.typing import NDArray

from forestlab.forest.jit import inlined

State = NDArray[np.uint64]  # one word

_STEP = np.uint64(0x9E3779B97F4A7C15)
_MULTIPLIERS = (np.uint64(0xBF58476D1CE4E5B9), np.uint64(0x94D049BB133111EB))


@inlined
def _scramble(word: np.uint64) -> np.uint64:
    word = (word ^ (word >> np.uint64(30))) * _MULTIPLIERS[0]
    word = (word ^ (word >> np.uint64(27))) * _MULTIPLIERS[1]
    return word ^ (word >> np.uint64(31))


@inlined
def start_stream(state: State, seed: int, stream: int) -> None:
    state[0] = _scramble(_scramble(np.uint64(seed) + _STEP) + np.uint64(stream) * _STEP)


@inlined
def draw_below(state: State, limit: int) -> np.int64:
    """An integer in [0, limit), for a limit under 2**24."""
    state[0] += _STEP
    return np.int64(((_scramble(state[0]) >> np.uint64(24)) * np.uint64(limit)) >> np.uint64(40))
