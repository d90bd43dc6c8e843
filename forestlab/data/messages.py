"""Notes about a table, and the small pieces that messages are made of."""

from collections.abc import Iterable
from dataclasses import dataclass
from difflib import get_close_matches

from forestlab.wording import listing


@dataclass(frozen=True)
class Note:
    """Something to tell the user. Both parts are plain text."""

    text: str  # safe to share: column names, classes and counts only
    detail: str = ""  # may quote cells, so it stays out of reports
    column: str | None = None

    def __str__(self) -> str:
        return f"{self.text} {self.detail}".strip()


def quoted(text: str) -> str:
    return f'"{text}"' if len(text) <= 60 else f'"{text[:59]}…"'


def quoted_list(texts: Iterable[str], most: int = 5) -> str:
    return listing([quoted(text) for text in texts], most)


def suggestion(typed: str, names: Iterable[str]) -> str:
    """' Did you mean "age"?', or nothing where no name is near."""
    by_folded = {name.casefold(): name for name in names}
    nearest = get_close_matches(typed.casefold()[:200], by_folded, n=1)
    return f" Did you mean {quoted(by_folded[nearest[0]])}?" if nearest else ""


def number_text(value: float) -> str:
    """1.0 is '1'; any other number keeps the digits that it was typed with."""
    return repr(float(value) + 0.0).removesuffix(".0")
