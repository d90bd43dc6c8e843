"""The Validation page's tabs that refit the forest many times."""

import streamlit as st

from forestlab.analysis import sizes
from forestlab.analysis.chance import chance, chance_steps
from forestlab.analysis.comparison import comparison, comparison_steps
from forestlab.analysis.leave_one_out import can_leave_one_out, leave_one_out, leave_one_out_steps
from forestlab.analysis.tuned import known_tuned
from forestlab.analysis.tuning import search_steps
from forestlab.study import Study
from forestlab.ui.asking import is_wanted
from forestlab.ui.glossary import GLOSSARY
from forestlab.ui.guards import explaining
from forestlab.ui.performance_view import show
from forestlab.ui.text import answer, note

_FOLDS = 5
_PURPOSES = {
    "Compare methods": "Sets the forest beside simpler methods, on the same folds.",
    "Leave one patient out": "Scores each patient with a forest grown on all the others.",
    "Repeat the search in each fold": "Scores Suggest settings on patients that it never saw.",
    "Try fewer features": "Scores forests that keep only the most important features.",
    "Shuffle the outcomes": "Shows how well the forest does when there is nothing to learn.",
    "Draw the learning curve": "Shows whether the AUC is still rising with the number of patients.",
}


def other_methods(study: Study) -> None:
    steps = _in_folds(study, comparison_steps(study.model))
    if not _is_wanted(study.peek(comparison), steps, "Compare methods"):
        return
    result = study.run(comparison)
    answer(result.sentence)
    main, side = st.columns([6, 5], gap="medium")
    with main:
        show(result, "other-methods", "Every method is prepared and fitted inside each fold.")
    with side, explaining():
        st.dataframe(result.to_text_frame(), hide_index=True, row_height=30, height="content")
        note(
            "Accuracy is of the likeliest class. The lead is in AUC, with its 95% margin.",
            GLOSSARY["cross-validation"],
        )
        steps = leave_one_out_steps(study.model) if can_leave_one_out(study.model) else 0
        if _is_wanted(study.peek(leave_one_out), steps, "Leave one patient out"):
            answer(study.run(leave_one_out).sentence)


def tuning(study: Study) -> None:
    steps = _in_folds(study, search_steps(study.model.training()))
    if _is_wanted(known_tuned(study.model), steps, "Repeat the search in each fold"):
        result = study.tuned()
        answer(result.sentence)
        show(result, "nested-tuning", "The search is that of Suggest settings, on the Forest page.")


def fewer_features(study: Study) -> None:
    steps = _in_folds(study, sizes.few_features_steps(study.model))
    if _is_wanted(study.peek(sizes.few_features), steps, "Try fewer features"):
        result = study.run(sizes.few_features)
        answer(result.sentence)
        show(result, "fewer-features", sizes.BY_HAND)


def shuffles(study: Study) -> None:
    if not _is_wanted(study.peek(chance), chance_steps(study.model), "Shuffle the outcomes"):
        return
    result = study.chance()
    answer(result.sentence)
    main, side = st.columns([8, 5], gap="medium")
    with main:
        show(result, "chance", "Outcomes are shuffled among patients, and the forest is regrown.")
    with side:
        st.dataframe(result.to_text_frame(), hide_index=True, row_height=30, height="content")
        note("Each p allows for how many features were tested.", GLOSSARY["p-value"])


def more_patients(study: Study) -> None:
    steps = _in_folds(study, sizes.learning_curve_steps(study.model))
    if _is_wanted(study.peek(sizes.learning_curve), steps, "Draw the learning curve"):
        result = study.run(sizes.learning_curve)
        answer(result.sentence)
        show(result, "learning-curve", "Each fold's forest is regrown on a part of its patients.")


def _in_folds(study: Study, steps_per_tree: float) -> float:
    return _FOLDS * steps_per_tree * study.settings.n_estimators


def _is_wanted(known: object, steps: float, action: str) -> bool:
    return is_wanted(known, steps, action, _PURPOSES[action])
