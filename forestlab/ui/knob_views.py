"""The Forest page's figures of error against settings. A click on one sets the sliders."""

from forestlab import wording
from forestlab.analysis.oob_curve import OobCurve
from forestlab.analysis.sweep import Knob, known_sweep, sweep, sweep_steps
from forestlab.analysis.tuning import known_tuning, search_steps, tuning
from forestlab.figures.oob_curve import MOST_POINTS, oob_curve_figure
from forestlab.figures.sweep import sweep_figure
from forestlab.figures.tuning import tuning_figure
from forestlab.study import Study
from forestlab.ui import state
from forestlab.ui.asking import is_wanted
from forestlab.ui.charts import Point, chart


def curve_view(curve: OobCurve, pinned: OobCurve | None) -> None:
    caption = f"Out-of-bag error over all {curve.noun}s and in each class. Click to set Trees."
    if curve.enough_trees:
        caption += " Once the error has settled, more trees still steady each probability."
    if len(curve.scored) > 2 * MOST_POINTS:
        caption += f" About {MOST_POINTS} tree counts are drawn."
    if small := int((~curve.has_rate).sum()):
        caption += (
            f" No line for {wording.count(small, 'class', 'classes')} of under "
            f"{wording.FEWEST_PATIENTS_FOR_A_RATE} patients: see the confusion matrix."
        )
    chart(
        oob_curve_figure(curve, pinned),
        key="oob-curve",
        data=curve.to_frame,
        on_click=lambda point: state.change_settings(n_estimators=int(point["x"])),
        caption=caption,
        alt="OOB error against the number of trees",
    )


def sweep_view(study: Study, knob: Knob) -> None:
    if not _is_wanted(study, known_sweep(study.model, knob), sweep_steps(study.model, knob)):
        return
    result = sweep(study.model, knob)
    current = study.settings.ccp_alpha if knob == "ccp_alpha" else study.features_per_split
    chart(
        sweep_figure(result, current),
        key="oob-by-alpha" if knob == "ccp_alpha" else "oob-by-max-features",
        data=result.to_frame,
        on_click=lambda point: state.change_settings(**{knob: result.values[int(point["x"])]}),
        caption=f"{result.sentence} Click to set the slider.{_fewer(study, result.n_trees)}",
    )


def grid_view(study: Study) -> None:
    if not _is_wanted(study, known_tuning(study.model), search_steps(study.model.training())):
        return
    result = tuning(study.model)

    def choose(point: Point) -> None:
        count, alpha = result.max_features[int(point["y"])], result.alphas[int(point["x"])]
        state.change_settings(max_features=count, ccp_alpha=alpha)

    chart(
        tuning_figure(result, (study.features_per_split, study.settings.ccp_alpha)),
        key="oob-by-both",
        data=result.to_frame,
        on_click=choose,
        caption=f"{result.sentence} Click to set both sliders.{_fewer(study, result.n_trees)}",
    )


def _is_wanted(study: Study, known: object, steps_per_tree: float) -> bool:
    steps = steps_per_tree * study.settings.n_estimators
    return is_wanted(known, steps, "Try them", "Grows many forests, each with other settings.")


def _fewer(study: Study, n_trees: int) -> str:
    if n_trees == study.settings.n_estimators:
        return ""
    return f" To save time, each of these forests has {wording.count(n_trees, 'tree')}."
