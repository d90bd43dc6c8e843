"""One column as the file has it, read as numbers or as texts on demand."""

from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from forestlab.data.cells import COMMON_MISSING, is_no_answer, tidy
from forestlab.data.messages import number_text
from forestlab.data.numbers import LARGEST, Numbers, parse_numbers, reads_either_way
from forestlab.data.strings import has_character
from forestlab.lazy import cached_property

_COMMON_MISSING = pa.array(COMMON_MISSING, pa.string())
_NO_TEXT = pa.scalar(None, pa.string())
_FEW_NUMBERS = 10  # up to here the numbers may be codes, among which a word is one more code


class Column:
    """`cells` holds text, or numbers where the source was typed already."""

    def __init__(self, name: str, cells: pa.Array, declared_category: bool = False) -> None:
        self.name = name
        self.cells = cells
        self.declared_category = declared_category

    @cached_property
    def distinct(self) -> tuple[list[str], NDArray[np.int32]]:
        """The column's tidy texts, missing marks included, and each row's index into them."""
        is_double = pa.types.is_float64(self.cells.type)  # Arrow would write an id as 1.2e+11
        cells = self.cells if is_double else self.cells.cast(pa.string())
        encoded = cells.dictionary_encode(null_encoding="encode")
        values = encoded.dictionary.to_pylist()
        texts = [number_text(v) if isinstance(v, float) else tidy(v) for v in values]
        return texts, encoded.indices.to_numpy()

    def text(self, row: int) -> str:
        texts, codes = self.distinct
        return texts[codes[row]]

    @cached_property
    def numbers(self) -> Numbers:
        """The quick reading where every cell is a bare number, else the careful one."""
        quick = self._bare_numbers() or self._mostly_bare_numbers()
        return self.numbers_with(".") if quick is None else _within_range(quick)

    def numbers_with(self, decimal: str) -> Numbers:
        """The reading in which `decimal` is the decimal mark of 1,234 or 1.234."""
        return _within_range(parse_numbers(*self.distinct, self.name, decimal))

    @cached_property
    def is_number(self) -> bool:
        """Numbers with a few typos are numbers; stages 1, 2, 3a and bands <40, >60 are not."""
        numbers = self.numbers
        if self.declared_category:
            return False
        if numbers.unreadable is None and numbers.bounded is None:
            return not np.isnan(numbers.values).all()
        exact = ~np.isnan(numbers.values)
        if numbers.bounded is not None:
            exact &= ~numbers.bounded
        if numbers.unreadable is None or not exact.any():
            return bool(exact.any())
        texts, codes = self.distinct
        found, counts = np.unique(codes[numbers.unreadable], return_counts=True)
        different = len(np.unique(numbers.values[exact]))
        is_word = np.array([not _is_numeral(texts[code]) for code in found])
        if different > 2:  # beside 0 and 1, 'unknown' is a third answer
            is_word &= [not is_no_answer(texts[code]) for code in found]
        words = counts[is_word]
        if different > _FEW_NUMBERS and len(words) <= different / 3:
            return True
        read = np.count_nonzero(~np.isnan(numbers.values))
        if different > 2 and words.max(initial=1) == 1:
            return bool(words.sum() <= read / 4)
        return bool(words.sum() <= max(read / 50, read >= 10))

    def _bare_numbers(self) -> Numbers | None:
        if not pa.types.is_string(self.cells.type):
            return Numbers(self.cells.cast(pa.float64(), safe=False).to_numpy(False))
        if _is_word(self.cells[0].as_py() if len(self.cells) else None):
            return None  # spares three failing casts
        values = _floats(self.cells)
        if values is not None:
            return Numbers(values)
        if self._repeats_much():
            return None
        marks = pc.is_in(self.cells, _COMMON_MISSING)
        cells = pc.if_else(marks, _NO_TEXT, self.cells) if marks.true_count else self.cells
        values = _floats(cells)
        if values is not None:
            return Numbers(values)
        if has_character(cells, "."):
            return None
        values = _floats(pc.replace_substring(cells, ",", "."))
        return Numbers(values, ",") if values is not None and self.proves(",") else None

    def _mostly_bare_numbers(self) -> Numbers | None:
        """In a long column with a few cells such as <0.5, only those need the careful reading."""
        if len(self.cells) < 1000 or self._repeats_much():
            return None
        is_bare = pc.match_substring_regex(self.cells, r"^-?\d+(\.\d+)?$").fill_null(False)
        bare = Column(self.name, self.cells.filter(is_bare))
        if len(bare.cells) < len(self.cells) / 2 or not bare.proves("."):
            return None
        rest = Column(self.name, pc.if_else(is_bare, "0.5", self.cells)).numbers_with(".")
        rest.values[is_bare.to_numpy(zero_copy_only=False)] = bare.cells.cast(pa.float64())
        return rest

    def _repeats_much(self) -> bool:
        """Few different texts are read sooner one by one."""
        return len(self.cells) > 1000 and len(self.cells.slice(0, 1000).unique()) < 100

    def proves(self, decimal: str) -> bool:
        """Whether a cell has `decimal` where it cannot be a thousands separator."""
        if not has_character(self.cells, decimal):
            return False
        texts = (cell.as_py() or "" for cell in self.cells)
        return any(decimal in text != decimal and not reads_either_way(text) for text in texts)


def _floats(cells: pa.Array) -> NDArray[np.float64] | None:
    try:
        # A failing cast goes through every cell, slowly, so try a few first.
        if len(cells) > 1000:
            cells.slice(0, 200).cast(pa.float64())
        values: NDArray[np.float64] = cells.cast(pa.float64()).to_numpy(zero_copy_only=False)
    except pa.ArrowInvalid:
        return None
    return values


def _is_word(text: str | None) -> bool:
    return text is not None and text.isalpha() and text not in COMMON_MISSING


def _is_numeral(text: str) -> bool:
    """Unreadable only for its size."""
    try:
        float(text)
    except ValueError:
        return False
    return True


def _within_range(numbers: Numbers) -> Numbers:
    """Infinities and values past float32 are unreadable."""
    too_large = np.abs(numbers.values) > LARGEST
    if not too_large.any():
        return numbers
    return replace(
        numbers,
        values=np.where(too_large, np.nan, numbers.values),
        unreadable=too_large if numbers.unreadable is None else too_large | numbers.unreadable,
    )
