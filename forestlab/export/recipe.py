"""Every choice that the app can make, as the flat JSON object of a settings file."""

import json
import os
from collections.abc import Mapping
from dataclasses import asdict, dataclass, fields, replace
from typing import Any

from forestlab.analysis.scoring import DEFAULT_THRESHOLD
from forestlab.data import Choices, read_bytes
from forestlab.data.messages import quoted, suggestion
from forestlab.errors import InputError
from forestlab.export.files import FilePath
from forestlab.forest.settings import Settings
from forestlab.study import Study

SettingsLike = Mapping[str, Any] | Settings | FilePath | None

_TABLE_KEYS = tuple(field.name for field in fields(Choices))
_LIST_KEYS = tuple(field.name for field in fields(Choices) if field.default == ())
_FOREST_KEYS = tuple(field.name for field in fields(Settings))
_KEYS = (*_TABLE_KEYS, *_FOREST_KEYS, "threshold")


@dataclass(frozen=True)
class Recipe:
    choices: Choices
    settings: Settings
    threshold: float

    @classmethod
    def default(cls) -> "Recipe":
        return cls(Choices(), Settings(), DEFAULT_THRESHOLD)

    @classmethod
    def of(cls, study: Study) -> "Recipe":
        """The roles that were guessed are spelled out."""
        schema, table = study.schema, study.table if study.has_rows else None
        choices = replace(
            table.choices if table else Choices(cutoff=schema.cutoff),
            label=schema.label,
            positive=schema.positive,
            patient=schema.patient,
        )
        if table and table.source and len(table.source.sheets) > 1:
            choices = replace(choices, sheet=table.source.sheet)
        return cls(choices, study.settings, study.threshold)

    def to_dict(self) -> dict[str, Any]:
        return self.choices.to_dict() | asdict(self.settings) | {"threshold": self.threshold}

    def to_json(self) -> str:
        return json.dumps(self.to_dict(), indent=2, ensure_ascii=False) + "\n"

    def changed(self, changes: Mapping[str, Any]) -> "Recipe":
        if not changes:
            return self
        for key in changes:
            if key not in _KEYS:
                hint = suggestion(str(key), _KEYS)
                raise InputError(f"There is no setting {quoted(str(key))}.{hint}")
        values = overridden(self.to_dict(), changes)
        if isinstance(values["positive"], int | float):  # a class such as 1 or true
            values["positive"] = str(values["positive"])
        for key in _LIST_KEYS:
            values[key] = [values[key]] if isinstance(values[key], str) else values[key]
        return Recipe(
            Choices.from_dict({key: values[key] for key in _TABLE_KEYS}),
            Settings(**{key: values[key] for key in _FOREST_KEYS}),
            values["threshold"],
        )


def overridden(values: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """Another outcome drops what was chosen for the old one."""

    def is_replaced(key: str) -> bool:
        return values.get(key) is not None and changes.get(key, values[key]) != values[key]

    dropped: dict[str, Any] = {}
    if is_replaced("label") or is_replaced("cutoff"):
        dropped = {"positive": None, "cutoff": None, "threshold": DEFAULT_THRESHOLD}
    return {**values, **dropped, **changes}


def read_settings(settings: SettingsLike) -> dict[str, Any]:
    if isinstance(settings, Settings):
        return asdict(settings)
    if not isinstance(settings, str | os.PathLike):
        return dict(settings or {})
    content = read_bytes(settings)
    try:
        values = json.loads(content)
    except (ValueError, RecursionError) as error:
        raise InputError(f"The settings file {settings} is not valid JSON: {error}.") from None
    if not isinstance(values, dict):
        raise InputError(f"The settings file {settings} must hold one JSON object.")
    return values
