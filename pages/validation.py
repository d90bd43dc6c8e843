"""How far can the result be trusted?"""

from forestlab.analysis.scores import can_average
from forestlab.analysis.subgroups import subgroup_columns
from forestlab.analysis.tuning import OPTIMISM, known_tuning
from forestlab.ui import state, validation_checks
from forestlab.ui.external_view import external_view
from forestlab.ui.performance_view import (
    patient_switch,
    performance_view,
    threshold_slider,
    wants_patient_means,
)
from forestlab.ui.tabs import lazy_tabs
from forestlab.ui.text import answer, note, opening

QUESTION = "How far can the result be trusted?"


def controls() -> None:
    if len(study.schema.classes) == 2:
        threshold_slider(study)
    if can_average(study.table):
        patient_switch("oob")


def how_good() -> None:
    performance_view("oob", result, study.table, lambda: study.run(subgroup_columns), controls)


study = state.current_study()
if study.has_rows:
    opening(QUESTION)
    result = study.performance(by_patient=wants_patient_means("oob"))
    answer(result.sentence)
    searched = known_tuning(study.model)
    is_tuned = searched is not None and searched.suggests(study.model)
    if notes := [*result.notes, *([OPTIMISM] if is_tuned else [])]:
        note(" ".join(notes))
    views = {
        "How good is it?": how_good,
        "Other methods": lambda: validation_checks.other_methods(study),
        "Did tuning flatter it?": lambda: validation_checks.tuning(study),
        "Fewer features": lambda: validation_checks.fewer_features(study),
        "Could it be chance?": lambda: validation_checks.shuffles(study),
        "More patients": lambda: validation_checks.more_patients(study),
        "Does it hold elsewhere?": lambda: external_view(study),
    }
    lazy_tabs("validation", views)
else:
    opening(QUESTION, "This study was saved without its rows, so only a second table can test it.")
    external_view(study)
