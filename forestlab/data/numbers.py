"""Numbers as they are typed: decimal commas, thousands, units, and lab values such as <0.5."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from forestlab.data.cells import is_missing, plain

LARGEST = float(np.finfo(np.float32).max)  # the forest computes in float32

_NUMBER = re.compile(
    r"'?(?P<bound>[<>]=?|[≤≥])? ?(?P<sign>[-+−–])? ?[$€£]?"
    r"(?P<digits>\d{1,3}(?:[ '’]\d{3})+(?:[.,]\d+)?|[.,]?\d[\d.,]*)(?P<power>[eE][-+]?\d+)?"
    r" ?(?P<unit>[%‰°$€£/A-Za-zμ][^\s]{0,15}(?: Hg)?)?",
    re.ASCII,
)
_INFINITY = re.compile(r"[-+]?(inf(inity)?|∞)", re.IGNORECASE)
_GROUPED = {
    ".": re.compile(r"[1-9]\d{0,2}(,\d{2,3})*,\d{3}(\.\d*)?"),
    ",": re.compile(r"[1-9]\d{0,2}(\.\d{3})+(,\d*)?"),
}
_EITHER_WAY = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")
_LEDGER_MINUS = re.compile(r"\((\d[\d.,]*)\)|(\d[\d.,]{2,})-")
_SPACERS = str.maketrans("", "", " '’")


class _Parts(NamedTuple):
    bound: str
    sign: str
    digits: str
    power: str
    unit: str


@dataclass(frozen=True, eq=False)
class Numbers:
    """A column read as numbers. The masks are None where no cell needs them."""

    values: NDArray[np.float64]  # NaN where missing or unreadable
    decimal: str | None = None  # the decimal mark, where the cells prove one
    ambiguous: bool = False  # its only marks are like 1,234: thousands or decimals
    unreadable: NDArray[np.bool_] | None = None
    bounded: NDArray[np.bool_] | None = None  # written as <0.5 or >90
    unit: str = ""


def reads_either_way(text: str) -> bool:
    return _EITHER_WAY.fullmatch(text) is not None


def parse_numbers(
    texts: Sequence[str], codes: NDArray[np.int32], name: str, decimal: str
) -> Numbers:
    """Read a column given as distinct tidy `texts` and each row's index into them.

    `decimal` settles 1,234 and 1.234 where no other cell of the column does.
    """
    parts = [_split(text) for text in _with_leading_minus(texts)]
    counts = np.bincount(codes, minlength=len(texts))
    unit = _shared_unit(parts, counts, name)
    parts = [part if part and part.unit in ("", unit) else None for part in parts]
    digits = [part.digits for part in parts if part]
    proven = _proven_decimal(digits)
    values = np.array([_value(part, proven or decimal) if part else np.nan for part in parts])
    if unit == "%":
        _drop_other_scale(values, np.array([bool(part and part.unit) for part in parts]), counts)
    unreadable = np.array(
        [value != value and not _is_blank(text) for value, text in zip(values, texts, strict=True)]
    )
    for index in np.flatnonzero(unreadable).tolist():
        if _INFINITY.fullmatch(texts[index]):
            values[index], unreadable[index] = np.inf, False
    bounded = np.array([bool(part and part.bound) for part in parts]) & ~unreadable
    return Numbers(
        values[codes],
        decimal=proven,
        ambiguous=proven is None and any(map(reads_either_way, digits)),
        unreadable=unreadable[codes] if unreadable.any() else None,
        bounded=bounded[codes] if bounded.any() else None,
        unit=unit,
    )


def _drop_other_scale(
    values: NDArray[np.float64], is_percent: NDArray[np.bool_], counts: NDArray[np.intp]
) -> None:
    """Beside 45%, 0.45 is probably a fraction. The rarer form goes, and so gets named."""
    is_bare = ~is_percent & (values != 0) & ~np.isnan(values)
    if is_bare.any() and (np.abs(values[is_bare]) <= 1).all() and (values[is_percent] > 1).all():
        values[is_bare if counts[is_bare].sum() < counts[is_percent].sum() else is_percent] = np.nan


def _is_blank(text: str) -> bool:
    """Among numbers, None is a missing mark too."""
    return is_missing(text) or text.casefold() == "none"


def _with_leading_minus(texts: Sequence[str]) -> Sequence[str]:
    """A spreadsheet's format can write -2.5 as (2.5) or 2.5-. One such cell alone is a remark."""
    matches = [_LEDGER_MINUS.fullmatch(text) for text in texts]
    if sum(map(bool, matches)) < 3 or any(text[:1] == "-" and text[1:] for text in texts):
        return texts
    return [f"-{m[1] or m[2]}" if m else text for m, text in zip(matches, texts, strict=True)]


def _split(text: str) -> _Parts | None:
    if len(text) > 400:
        return None
    match = _NUMBER.fullmatch(text if text.isascii() else plain(text))
    if match is None:
        return None
    bound, sign, digits, power, unit = match.groups("")
    if unit[:1] == "/" and unit[1:2].isdigit():  # 120/80 or 20/200
        return None
    return _Parts(bound, sign, digits, power, unit.casefold())


def _shared_unit(parts: Sequence[_Parts | None], counts: NDArray[np.intp], name: str) -> str:
    """The unit typed beside the numbers, if it is the column's own and not the a of stage 3a."""
    rows: Counter[str] = Counter()
    for part, count in zip(parts, counts.tolist(), strict=True):
        if part:
            rows[part.unit] += count
    bare = rows.pop("", 0)
    if not rows:
        return ""
    unit, count = rows.most_common(1)[0]
    if unit == "%" or (len(unit) > 1 and unit in re.split(r"[\s_()\[\]]+", name.casefold())):
        return unit
    is_usual = count > 0.9 * rows.total() and count > (bare if len(unit) > 1 else 9 * bare)
    return unit if is_usual else ""


def _proven_decimal(all_digits: Sequence[str]) -> str | None:
    votes = Counter(mark for digits in all_digits if (mark := _decimal_of(digits)))
    return max(sorted(votes), key=votes.__getitem__) if votes else None


def _decimal_of(digits: str) -> str | None:
    """The decimal mark that these digits alone prove."""
    if digits.isdigit() or reads_either_way(digits):
        return None
    for decimal, grouped in _GROUPED.items():
        if grouped.fullmatch(digits):
            return decimal
    marks = [mark for mark in ".," for _ in range(digits.count(mark))]
    return marks[0] if len(marks) == 1 and digits[-1].isdigit() else None


def _value(part: _Parts, decimal: str) -> float:
    digits = part.digits.translate(_SPACERS)
    decimal = _decimal_of(part.digits) or decimal
    if _GROUPED[decimal].fullmatch(digits):
        digits = digits.replace("," if decimal == "." else ".", "")
    try:
        value = float(digits.replace(",", ".") + part.power)
    except ValueError:
        return np.nan
    if part.sign not in ("", "+"):
        value = -value
    if part.bound in ("<", ">") and abs(value) < LARGEST:
        beyond = np.float32(-np.inf if part.bound == "<" else np.inf)
        return float(np.nextafter(np.float32(value), beyond))
    return value
