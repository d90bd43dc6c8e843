"""Open a table or a study file as a Study."""

import os
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from forestlab.data import Choices, Readable, build_table, load_table, local, read_bytes
from forestlab.data.limits import MAX_BYTES
from forestlab.errors import InputError
from forestlab.export.recipe import Recipe, SettingsLike, read_settings
from forestlab.export.study_file import SUFFIX, is_study_file, open_study_file, read_study_file
from forestlab.study import Study


def load_study(
    path_or_frame: Readable,
    label: str | None = None,
    positive: object = None,
    patient: str | None = "auto",
    ignore: Iterable[str] | str = (),
    sheet: str | None = None,
    settings: SettingsLike = None,
    *,
    name: str | None = None,
) -> Study:
    """Open a table or a saved study: a path, a file, bytes or a DataFrame.

    What is not given is guessed, or stays as it was saved. With `patient=None` each row is its own
    patient. `settings` is a dict, a Settings or the path of a settings file; the other arguments
    override it, and `ignore` adds to it. `name` names a table that has no file name.
    """
    given = {"label": label, "positive": positive, "sheet": sheet}
    roles: dict[str, Any] = {key: str(value) for key, value in given.items() if value is not None}
    if patient != "auto":
        roles["patient"] = None if patient is None else str(patient)
    changes = read_settings(settings)
    opened, name = _opened(path_or_frame), name or _name_of(path_or_frame)

    start = Recipe.of(opened) if isinstance(opened, Study) else Recipe.default()
    recipe = start.changed(changes).changed(roles)
    more = (ignore,) if isinstance(ignore, str) else map(str, ignore or ())
    choices = replace(recipe.choices, ignore=tuple(dict.fromkeys([*recipe.choices.ignore, *more])))
    if not isinstance(opened, Study):
        return Study(load_table(opened, choices, name), recipe.settings, recipe.threshold)
    if choices == start.choices:
        return opened.with_settings(**vars(recipe.settings)).with_threshold(recipe.threshold)
    return _with_other_columns(opened, choices, recipe)


def _opened(source: Readable) -> Study | bytes | pd.DataFrame:
    if isinstance(source, pd.DataFrame):
        return source
    if isinstance(source, str | os.PathLike):
        source = local(source)
        if _is_study_path(source):
            return read_study_file(source)
    if hasattr(source, "getvalue") and isinstance(content := source.getvalue(), bytes):
        source = content  # an upload, which as a study file may be past the limit for tables
    content = source if isinstance(source, bytes) else read_bytes(source)
    return open_study_file(content) if is_study_file(content) else content


def _is_study_path(path: Path) -> bool:
    """Decided before reading where it matters, since the size limits differ."""
    if path.suffix == SUFFIX:
        return True
    if not (os.access(path, os.R_OK) and path.is_file() and path.stat().st_size > MAX_BYTES):
        return False
    with path.open("rb") as file:
        return is_study_file(file.read(1024))


def _name_of(source: Readable) -> str | None:
    if isinstance(source, pd.DataFrame):
        return None
    path = source if isinstance(source, str | os.PathLike) else getattr(source, "name", None)
    return None if path is None else Path(str(path)).name


def _with_other_columns(saved: Study, choices: Choices, recipe: Recipe) -> Study:
    if not (saved.has_rows and saved.table.source):
        raise InputError(
            "This study was saved without its rows, so its columns cannot be chosen anew. "
            "Open the original table instead."
        )
    return Study(build_table(saved.table.source, choices), recipe.settings, recipe.threshold)
