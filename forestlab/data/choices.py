"""Everything that the user can decide about a table. Whatever is left unset is guessed."""

from dataclasses import asdict, dataclass, fields
from typing import Any

from forestlab.data.plain_data import STRICT, validated


@dataclass(frozen=True)
class Choices:
    label: str | None = None
    positive: str | None = None
    patient: str | None = "auto"  # None: each row is its own patient
    ignore: tuple[str, ...] = ()
    sheet: str | None = None
    cutoff: float | None = None  # splits a number outcome into below it, and it or above
    include: tuple[str, ...] = ()  # features that would be left out by default
    as_number: tuple[str, ...] = ()
    as_category: tuple[str, ...] = ()
    merge_case: tuple[str, ...] = ()  # columns in which letter case has no meaning
    keep_case: tuple[str, ...] = ()
    decimal_comma: tuple[str, ...] = ()  # columns in which 1,234 is about one
    decimal_point: tuple[str, ...] = ()

    __pydantic_config__ = STRICT

    def __post_init__(self) -> None:
        """Accept what is natural in Python: a list, one name alone, or a class such as 1."""
        for field in fields(self):
            value = getattr(self, field.name)
            if field.default == ():
                value = (value,) if isinstance(value, str) else tuple(map(str, value or ()))
            elif value is not None:
                value = float(value) if field.name == "cutoff" else str(value)
            object.__setattr__(self, field.name, value)

    def to_dict(self) -> dict[str, Any]:
        return {k: list(v) if isinstance(v, tuple) else v for k, v in asdict(self).items()}

    @classmethod
    def from_dict(cls, data: object) -> "Choices":
        return validated(cls, data, "table choices")
