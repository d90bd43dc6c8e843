"""Guessing the outcome column and its positive class, and coding it."""

import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from forestlab.data import names
from forestlab.data.column import Column
from forestlab.data.levels import MISSING, Levels, find_levels, loose_key, match_texts
from forestlab.data.limits import MAX_CLASSES
from forestlab.data.messages import number_text, quoted, quoted_list, suggestion
from forestlab.data.source import Source
from forestlab.data.unusable import DATE, category_reason
from forestlab.errors import InputError

_SURE_NAMES = ("outcome", "label", "target", "class", "diagnosis", "classification", "y", "dx")
_LIKELY_NAMES = ("status", "category", "result", "response", "disease", "condition", "species")
_TELLING_WORDS = frozenset({"outcome", "label", "target", "diagnosis", "diagnose", "diagnostico"})
_WEAK_WORDS = names.vocabulary(
    "group class status case death died dead event mortality survived disease cancer malignant"
    " glaucoma stroke recurrence relapse progression responder"
)
_POSITIVE = re.compile(
    r"1|y|yes|ja|oui|s[ií]|t|\++|pos|positive|present|cases?|patients?|abnormal|malignant|sick|ill"
    r"|diseased?|affected|impaired|dead|died|death|deceased|event|bad|poor|high|severe|cancer"
    r"|.*(\bpos|positive|[a-z] ?\+)"
)
_NEGATIVE = re.compile(
    r"0|n|nein|-|neg|negative|absent|benign|hc|ctrl|alive|survived|good|low|none|unaffected"
    r"|(no|non|not|without|controls?|normal|healthy)\b.*|0\W.*|.*(\bfree|\bneg|negative|\w ?-)"
)
_LEADING_CODE = re.compile(r"^\d+\W+(?=\w)")  # 1 = alive


def guess_outcome(source: Source, taken: set[str]) -> Column:
    """By name, then by place. A column plainly named so is taken even if it will be refused."""
    free = [column for name, column in source.columns.items() if name not in taken]
    if not free:
        raise InputError("No column is left to be the outcome.")
    found = {column.name: names.words(column.name) for column in free}

    def named(wanted: Sequence[str]) -> list[Column]:
        return [column for word in wanted for column in free if found[column.name] == {word}]

    telling = [column for column in free if found[column.name] & _TELLING_WORDS]
    guess = next(filter(_holds_classes, named(_SURE_NAMES) + telling), None)
    if guess or named(_SURE_NAMES[:6]):
        return guess or named(_SURE_NAMES)[0]
    others = [c for c in free if not found[c.name] & names.CONTEXT and not names.is_id_name(c.name)]
    while len(others) > 1 and _is_aside(others[-1]):
        others.pop()
    weak = [column for column in others if found[column.name] & _WEAK_WORDS]
    alone = [column for column in weak if len(found[column.name]) == 1]
    last = others[-1:]
    near_an_end = [column for column in last + others[:1] + others[-2:-1] if column in weak]
    ranked = named(_LIKELY_NAMES) + [column for column in last if column in weak]
    ranked += [column for column in alone + near_an_end if "group" not in found[column.name]]
    ranked += last + alone + others[:1]
    ranked += [column for column in weak if "blood" not in found[column.name]]
    return next(filter(_holds_classes, ranked), (last or free)[-1])


def _is_aside(column: Column) -> bool:
    """Remarks, dates, empty columns and REDCap's form status often come after the outcome."""
    if column.name.casefold().rstrip("?").endswith("complete"):
        return True
    if column.is_number:
        return names.is_unnamed(column.name) and np.isnan(column.numbers.values).mean() > 0.5
    return not _holds_classes(column) and len(column.distinct[0]) != 1


def _holds_classes(column: Column) -> bool:
    if is_measurement(column) or len(column.distinct[0]) > 4 * MAX_CLASSES:
        return False
    levels = find_levels(column, np.arange(len(column.cells)))
    if not 2 <= len(levels.names) <= MAX_CLASSES:
        return False
    return category_reason(column.name, levels) is None


def is_measurement(column: Column) -> bool:
    """Whether the column's numbers are too many, or too finely spread, to be classes."""
    if not column.is_number:
        return False
    values = column.numbers.values[~np.isnan(column.numbers.values)]
    distinct = np.unique(values)
    if len(distinct) > MAX_CLASSES or (len(distinct) > 4 and len(distinct) > len(values) / 2):
        return True
    is_numbering = not (distinct % 1).any() and distinct[0] in (0, 1) and np.ptp(distinct) < 51
    return len(distinct) > 12 and not is_numbering


def code_outcome(column: Column, merge_case: bool | None, allow_numbers: bool) -> Levels:
    name = quoted(column.name)
    if is_measurement(column) and not allow_numbers:
        raise InputError(
            f"The outcome {name} is a continuous number, and Forest Lab predicts classes. "
            "Choose another column, or a cut-off at which to split this one."
        )
    levels = find_levels(column, np.arange(len(column.cells)), merge_case)
    if not levels.names:
        raise InputError(f"The outcome {name} is empty. Choose another column.")
    if len(levels.names) == 1:
        raise InputError(
            f"The outcome {name} has only one class, {quoted(levels.names[0])}, and a forest needs "
            "at least two to tell apart. Choose another column, or fill in the other class."
        )
    if len(levels.names) > MAX_CLASSES:
        kind = "dates" if category_reason(column.name, levels) == DATE else "values"
        raise InputError(
            f"The outcome {name} has {len(levels.names):,} different {kind}, more than the limit "
            f"of {MAX_CLASSES} classes. Choose another column."
        )
    return levels


def split_at(values: NDArray[np.float64], cutoff: float) -> NDArray[np.int64]:
    return np.where(np.isnan(values), MISSING, values >= cutoff).astype(np.int64)


def cut_outcome(name: str, values: NDArray[np.float64], cutoff: float) -> Levels:
    codes, limit = split_at(values, cutoff), number_text(cutoff)
    if (codes == MISSING).all():
        raise InputError(f"The outcome {quoted(name)} holds no numbers, so it takes no cut-off.")
    if not ((codes == 0).any() and (codes == 1).any()):
        raise InputError(
            f"The cut-off {limit} leaves one class only: {quoted(name)} runs from "
            f"{np.nanmin(values):g} to {np.nanmax(values):g}."
        )
    return Levels((f"below {limit}", f"{limit} or above"), codes, (), ())


def choose_positive(levels: Levels, wanted: str | None) -> str:
    """The class asked for; else the one that sounds like disease, the higher code, or the rarer."""
    classes = levels.names
    if wanted is not None:
        index = match_texts([wanted], classes)[0]
        if index < 0:
            raise InputError(
                f"The outcome has no class {quoted(wanted)}.{suggestion(wanted, classes)} "
                f"Its classes are {quoted_list(classes, 10)}."
            )
        return classes[index]
    keys = [loose_key(name).replace("_", " ") for name in classes]
    if all(re.fullmatch(r"-?[\d.]+", key) for key in keys):
        return classes[-1]
    counts = np.bincount(levels.codes[levels.codes >= 0])

    def rank(index: int) -> tuple[bool, bool, int, int]:
        key = keys[index]
        negates = any(key in (f"no{k}", f"not{k}", f"non{k}", f"un{k}") for k in keys)
        is_benign = key == "b" and "m" in keys
        words = _LEADING_CODE.sub("", key)
        is_negative = negates or is_benign or any(map(_NEGATIVE.fullmatch, (key, words)))
        is_positive = _POSITIVE.fullmatch(words) and not _NEGATIVE.fullmatch(words)
        return bool(is_positive), not is_negative, -counts[index], index

    return classes[max(range(len(classes)), key=rank)]
