"""Put a node's rows in the order of one feature, without comparisons that branch."""

import numpy as np
from numpy.typing import NDArray

from forestlab.forest.jit import inlined
from forestlab.forest.kernels.intrinsics import LANES, count_bits, count_smaller
from forestlab.forest.kernels.layout import (
    CELLS_PER_ROW,
    Scratch,
    draws_of,
    entry,
    label_of,
    retagged,
)
from forestlab.forest.trees import Records

Rows = NDArray[np.int64]

_FEW_BITS = 6
_FEW = 1 << _FEW_BITS  # up to this many rows, comparing all pairs in SIMD lanes is quickest
_WORDS_PER_ROW = 6  # a sparser bit set than this is first squeezed through a coarser one


@inlined
def _tally(rows: Rows, low: int, span: int, mix: Records, scratch: Scratch) -> int:
    """One entry for each (key, class) that occurs, for keys that repeat a lot."""
    n_mix, counts = len(mix), scratch.counts
    counts[: span * n_mix] = 0
    for i in range(len(rows)):
        cell = (scratch.keys[i] - low) * n_mix + scratch.class_slot[label_of(rows[i])]
        counts[np.uint64(cell)] += draws_of(rows[i])
    size = np.uint64(0)
    for offset in range(span):
        for slot in range(n_mix):
            draws = counts[np.uint64(offset * n_mix + slot)]
            scratch.entries[size] = entry(low + offset, mix[slot].label, draws)
            size += np.uint64(draws > 0)
    return int(np.int64(size))


@inlined
def _place_few(size: int, scratch: Scratch) -> None:
    distinct = scratch.counts
    for i in range(size):
        distinct[i] = (scratch.keys[i] << _FEW_BITS) | i
    for start in range(0, size, LANES):
        count_smaller(distinct, size, start, scratch.places)


@inlined
def _squeeze(size: int, span: int, shift: int, scratch: Scratch) -> int:
    """Close the gaps between the values of places >> shift, and return the new span.

    Each value sets a bit; its new value is the number of bits set below it.
    """
    places, bits = scratch.places, scratch.bits
    words = ((span - 1) >> (shift + 6)) + 1
    bits[:words] = 0
    for i in range(size):
        value = np.uint64(places[i]) >> np.uint64(shift)
        bits[value >> np.uint64(6)] |= np.uint64(1) << (value & np.uint64(63))
    distinct = 0
    for word in range(words):
        scratch.bits_before[word] = distinct
        distinct += count_bits(bits[word])
    for i in range(size):
        value = np.uint64(places[i]) >> np.uint64(shift)
        at = value >> np.uint64(6)
        below = bits[at] & ((np.uint64(1) << (value & np.uint64(63))) - np.uint64(1))
        rank = scratch.bits_before[at] + count_bits(below)
        places[i] = (rank << shift) | (places[i] & ((1 << shift) - 1))
    return distinct << shift


@inlined
def _separate_ties(size: int, distinct: int, scratch: Scratch) -> None:
    """A counting sort's last step: give rows that share a place consecutive ones."""
    places, counts = scratch.places, scratch.counts
    counts[:distinct] = 0
    for i in range(size):
        counts[places[i]] += 1
    start = 0
    for place in range(distinct):
        start, counts[place] = start + counts[place], start
    for i in range(size):
        place = places[i]
        places[i] = counts[place]
        counts[place] += 1


@inlined
def _place_many(size: int, low: int, span: int, scratch: Scratch) -> None:
    for i in range(size):
        scratch.places[i] = scratch.keys[i] - low
    if span >> 6 > _WORDS_PER_ROW * size:
        span = _squeeze(size, span, np.int64(6), scratch)
    distinct = _squeeze(size, span, np.int64(0), scratch)
    if distinct < size:
        _separate_ties(size, distinct, scratch)


@inlined
def order_entries(
    rows: Rows, low: int, high: int, mix: Records, may_merge: bool, scratch: Scratch
) -> int:
    """Fill scratch.entries with `rows` in the order of scratch.keys, and return how many.

    With `may_merge`, rows of one key and class may become one entry.
    """
    size, span = len(rows), high - low + 1
    if may_merge and span * len(mix) <= CELLS_PER_ROW * size:
        merged: int = _tally(rows, low, span, mix, scratch)
        return merged
    if size <= _FEW:
        _place_few(size, scratch)
    else:
        _place_many(size, low, span, scratch)
    for i in range(size):
        scratch.entries[scratch.places[i]] = retagged(rows[i], scratch.keys[i])
    return size
