"""A column's levels: which spellings are one level, and finding them again in a new table."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal

import numpy as np
from numpy.typing import NDArray

from forestlab.data.cells import is_missing, plain
from forestlab.data.column import Column

MISSING, UNSEEN = -1, -2

_DECIMAL = re.compile(r"-?\d{1,24}([.,]\d{1,2}|\.\d{3,20})?([eE][-+]\d\d?)?", re.ASCII)
_GRADE = re.compile(r"\d?\++|\+/?-|±")
_GENOTYPE = re.compile(r"(?:([a-z])/?\1)+")
_DASHES = str.maketrans("–—−", "---")
_TRUTH = {"true": "1", "false": "0"}


@dataclass(frozen=True, eq=False)
class Levels:
    names: tuple[str, ...]
    codes: NDArray[np.int64]  # for each row asked for, an index into names, or MISSING
    merged: tuple[tuple[str, ...], ...]  # spellings that became one level, the kept one first
    kept_apart: tuple[tuple[str, ...], ...]  # levels that differ by case alone


def exact_key(text: str) -> str:
    """The same for spellings that cannot differ in meaning, such as 1 and 1.0."""
    text = plain(text).translate(_DASHES)
    if _DECIMAL.fullmatch(text):
        return format(Decimal(text.replace(",", ".")).normalize() + 0, "f")
    return text


def loose_key(text: str) -> str:
    """Also blind to letter case, a closing period, and TRUE for 1."""
    key = exact_key(text).casefold()
    key = key.removesuffix(".") or key
    return _TRUTH.get(key, key)


def find_levels(column: Column, rows: NDArray[np.intp], merge_case: bool | None = None) -> Levels:
    """The levels among `rows`. With `merge_case` None, case counts only where it has a meaning."""
    texts, all_codes = column.distinct
    codes = all_codes if len(rows) == len(all_codes) else all_codes[rows]
    counts = np.bincount(codes, minlength=len(texts)).tolist()
    dash_is_level = any(map(_GRADE.fullmatch, texts))
    spellings: Counter[str] = Counter()
    for text, count in zip(texts, counts, strict=True):
        if count and (not is_missing(text) or (dash_is_level and exact_key(text)[:1] == "-")):
            spellings[_shown(text)] += count
    groups = _grouped(spellings, loose=True)
    clashes = [group for group in groups if len({exact_key(text) for text in group}) > 1]
    if merge_case is None:
        merge_case = not any(_case_has_meaning(group, spellings, len(groups)) for group in clashes)
    if not merge_case:
        groups = _grouped(spellings, loose=False)
    groups.sort(key=lambda group: _natural_order(group[0]))
    level_of = {text: level for level, group in enumerate(groups) for text in group}
    lookup = np.array([level_of.get(_shown(text), MISSING) for text in texts], dtype=np.int64)
    return Levels(
        names=tuple(group[0] for group in groups),
        codes=lookup[codes],
        merged=tuple(group for group in groups if len(group) > 1),
        kept_apart=() if merge_case else tuple(clashes),
    )


def match_levels(column: Column, names: Sequence[str]) -> NDArray[np.int64]:
    """Each row's index into `names`, MISSING or UNSEEN."""
    texts, codes = column.distinct
    return np.array(match_texts(texts, names), dtype=np.int64)[codes]


def match_texts(texts: Iterable[str], names: Sequence[str]) -> list[int]:
    exact = {exact_key(name): level for level, name in enumerate(names)}
    loose: dict[str, int] = {}
    for level, key in enumerate(map(loose_key, names)):
        loose[key] = UNSEEN if key in loose else level
    return [
        exact.get(
            exact_key(text), MISSING if is_missing(text) else loose.get(loose_key(text), UNSEEN)
        )
        for text in texts
    ]


def _shown(text: str) -> str:
    return exact_key(text) if _DECIMAL.fullmatch(text) else " ".join(text.split())


def _grouped(spellings: Counter[str], loose: bool) -> list[tuple[str, ...]]:
    """Spellings by level, the commonest first."""
    groups = defaultdict(list)
    for text in sorted(spellings, key=lambda text: (-spellings[text], text)):
        groups[loose_key(text) if loose else exact_key(text)].append(text)
    return [tuple(group) for group in groups.values()]


def _case_has_meaning(group: Sequence[str], counts: Counter[str], n_groups: int) -> bool:
    """People type yes, Yes and YES by accident, but not Aa beside AA, or often hId beside hid."""
    if _GENOTYPE.fullmatch(group[0].casefold()):
        return n_groups == 1 or any(not (text.islower() or text.isupper()) for text in group)
    first = group[0]
    usual = {first.lower(), first.upper(), first.capitalize(), first.title()}
    usual.add(first.capitalize().swapcase())  # caps lock
    common = [text for text in group if counts[text] >= max(2, counts[first] / 3)]
    odd = [text for text in common if text not in usual and text.isalpha() and len(text) <= 4]
    return len(common) > 1 and bool(odd)


def _natural_order(name: str) -> tuple[float, list[str], str]:
    """Numbers by value, then words, with stage 2 before stage 10."""
    value = float(name) if _DECIMAL.fullmatch(name) else np.inf
    parts = re.split(r"(\d+)", plain(name).casefold())
    return value, [part.zfill(20) if part.isdigit() else part for part in parts], name
