"""Questions about an Arrow array of text, answered from its buffers: Arrow's own would copy it."""

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray


def characters(cells: pa.Array) -> NDArray[np.uint8]:
    """The UTF-8 bytes of all the cells."""
    offsets = _offsets(cells)
    return np.frombuffer(cells.buffers()[2] or b"", np.uint8)[offsets[0] : offsets[-1]]


def has_character(cells: pa.Array, character: str) -> bool:
    return pa.types.is_string(cells.type) and bool((characters(cells) == ord(character)).any())


def may_be_padded(cells: pa.Array) -> bool:
    """Whether a cell begins or ends with anything but a visible ASCII character."""
    text = characters(cells).view(np.int8)  # all but ASCII is then negative
    if text.min(initial=127) > ord(" "):
        return False
    edges = _offsets(cells) - _offsets(cells)[0]
    return any(text.take(at, mode="clip").min() <= ord(" ") for at in (edges, edges - 1))


def is_filled(cells: pa.Array) -> NDArray[np.bool_]:
    offsets = _offsets(cells)
    return offsets[1:] > offsets[:-1]


def _offsets(cells: pa.Array) -> NDArray[np.int32]:
    return np.frombuffer(cells.buffers()[1], np.int32, len(cells) + 1, 4 * cells.offset)
