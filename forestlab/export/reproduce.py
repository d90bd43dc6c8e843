"""The few lines of Python, and the command, that give a study again."""

import json
import shlex
from typing import Any

from forestlab.export.recipe import Recipe
from forestlab.study import Study

SETTINGS_FILE = "settings.json"

_ARGUMENTS = ("label", "positive", "patient", "ignore", "sheet")  # of load_study
_OPTIONS = {
    "label": "--label",
    "positive": "--positive",
    "patient": "--patient",
    "ignore": "--ignore",
    "sheet": "--sheet",
    "cutoff": "--cutoff",
    "n_estimators": "--trees",
    "max_features": "--max-features",
    "ccp_alpha": "--alpha",
    "random_state": "--seed",
}
_MOST_IGNORED = 8  # more than this belong in the settings file


def python_lines(study: Study, file: str) -> str:
    """`file` is the table's, or the study file's if there are no rows."""
    if not study.has_rows:
        return (
            f"import forestlab\n\nstudy = forestlab.load_study({_literal(file)})\n"
            'print(study.predict("new.csv"))\n'
        )
    chosen = _chosen(study)
    arguments = {name: chosen.pop(name) for name in _ARGUMENTS if name in chosen}
    arguments |= {"settings": chosen} if chosen else {}
    lines = [_literal(file), *(f"{name}={_literal(value)}" for name, value in arguments.items())]
    call = "".join(f"    {line},\n" for line in lines)
    return (
        f"import forestlab\n\nstudy = forestlab.load_study(\n{call})\nprint(study.oob().sentence)\n"
    )


def command_line(study: Study, file: str) -> str:
    """With options where they can say everything, else with SETTINGS_FILE."""
    if not study.has_rows:
        return shlex.join(["forestlab", "predict", file, "new.csv", "--out", "predictions.csv"])
    words = ["forestlab", "fit", f"./{file}" if file.startswith("-") else file]
    if _needs_settings_file(study):
        return shlex.join([*words, "--settings", SETTINGS_FILE])
    for name, value in _chosen(study).items():
        if name == "patient" and value is None:
            words.append("--no-patient")
            continue
        for item in value if isinstance(value, list) else [value]:
            words += [_OPTIONS[name], "all" if item is None else str(item)]
    return shlex.join(words)


def _needs_settings_file(study: Study) -> bool:
    chosen = _chosen(study)
    return not chosen.keys() <= _OPTIONS.keys() or len(chosen.get("ignore", ())) > _MOST_IGNORED


def _chosen(study: Study) -> dict[str, Any]:
    """What differs from the defaults."""
    defaults = Recipe.default().to_dict()
    return {
        name: value for name, value in Recipe.of(study).to_dict().items() if value != defaults[name]
    }


def _literal(value: Any) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_literal(k)}: {_literal(v)}" for k, v in value.items()) + "}"
    return json.dumps(value, ensure_ascii=False) if isinstance(value, str | list) else repr(value)
