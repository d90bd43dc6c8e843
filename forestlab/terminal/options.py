"""From a command's options to its study."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from forestlab.errors import InputError
from forestlab.export.loading import load_study
from forestlab.export.recipe import overridden, read_settings
from forestlab.forest.settings import Settings
from forestlab.study import Study


@dataclass(frozen=True)
class Options:
    """Under the names that forestlab.cli gives them. None is an option that was not given."""

    file: Path
    label: str | None
    positive: str | None
    patient: str | None
    no_patient: bool
    ignore: list[str] | None
    sheet: str | None
    cutoff: float | None
    settings: Path | None
    as_json: bool
    trees: int | None = None
    max_features: str | None = None
    alpha: float | None = None
    seed: int | None = None
    save: Path | None = None
    without_data: bool = False
    report: Path | None = None
    test: Path | None = None
    same_people: bool | None = None

    def study(self) -> Study:
        if self.no_patient and self.patient is not None:
            raise InputError("Give either --patient or --no-patient, not both.")
        roles: dict[str, Any] = {"patient": None} if self.no_patient else {}
        given = {"label": self.label, "patient": self.patient, "cutoff": self.cutoff}
        roles |= {name: value for name, value in given.items() if value is not None}
        return load_study(
            self.file,
            positive=self.positive,
            ignore=self.ignore or (),
            sheet=self.sheet,
            settings=overridden(read_settings(self.settings), roles | self._forest()),
        )

    def _forest(self) -> dict[str, Any]:
        given = {
            "--trees": ("n_estimators", self.trees),
            "--max-features": ("max_features", self.max_features),
            "--alpha": ("ccp_alpha", self.alpha),
            "--seed": ("random_state", self.seed),
        }
        changes = {}
        for option, (name, value) in given.items():
            if value is not None:
                changes[name] = _max_features(value) if isinstance(value, str) else value
                try:
                    Settings().changed(**changes)
                except InputError as error:
                    raise InputError(str(error).replace(name, option, 1)) from None
        return changes


def _max_features(text: str) -> int | float | str | None:
    """1 is one feature, and 1.0 is all of them."""
    if text.lower() in ("all", "none"):
        return None
    try:
        return int(text) if text.isdigit() else float(text)
    except ValueError:
        return text.lower()
