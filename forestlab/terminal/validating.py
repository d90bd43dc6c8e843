"""The checks of `forestlab validate`, and how it prints them."""

from collections.abc import Callable
from typing import Any

from forestlab.analysis.comparison import Comparison, comparison
from forestlab.analysis.external import External
from forestlab.analysis.leave_one_out import leave_one_out
from forestlab.analysis.performance import Performance
from forestlab.errors import InputError
from forestlab.export.checks import TITLES
from forestlab.study import Study
from forestlab.terminal import fitting, reading
from forestlab.terminal.console import heading, say, show_table

Results = dict[str, Any]
"""By the check's name in the JSON: its result, or the InputError that says why there is none."""


def run_checks(study: Study) -> Results:
    study.model.training()  # says so if the study has no rows
    checks: dict[str, Callable[[], object]] = {
        "performance": study.performance,
        "comparison": lambda: study.run(comparison),
        "leave_one_out": lambda: study.run(leave_one_out),
        "tuned": study.tuned,
        "chance": study.chance,
    }
    results: Results = {}
    for name, check in checks.items():
        try:
            results[name] = check()
        except InputError as error:
            results[name] = error
    return results


def as_json(study: Study, results: Results) -> dict[str, Any]:
    skipped = {name: str(why) for name, why in results.items() if isinstance(why, InputError)}
    done = {name: None if name in skipped else result.to_dict() for name, result in results.items()}
    return (fitting.forest_json(study) if study.has_rows else {}) | done | {"skipped": skipped}


def show(study: Study, results: Results) -> None:
    if study.has_rows:
        fitting.show_forest(study)
    for name, result in results.items():
        heading(TITLES[name])
        say(f"Not run. {result}" if isinstance(result, InputError) else result.sentence)
        if isinstance(result, Performance | External):
            _show_performance(result.performance if isinstance(result, External) else result)
        elif isinstance(result, Comparison):
            show_table(result.to_text_frame())
            say(f"{result.design.text}.")
    if study.has_rows:
        reading.show_notes(study.table)


def _show_performance(result: Performance) -> None:
    show_table(result.to_text_frame())
    if not result.scores.is_binary:
        say("")
        show_table(result.to_class_frame())
    for note in result.notes:
        say(note)
