"""The report's content, from the analyses and figures that the app itself uses."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from forestlab import wording
from forestlab.analysis.boundary import boundary
from forestlab.analysis.chance import chance
from forestlab.analysis.external import External
from forestlab.analysis.leave_one_out import LeaveOneOut
from forestlab.analysis.model import Model
from forestlab.analysis.overview import role_lines, setting_lines
from forestlab.analysis.performance import Performance
from forestlab.analysis.tree_view import tree_view, typical_tree
from forestlab.data import audit, table_one
from forestlab.data.messages import quoted_list
from forestlab.errors import InputError
from forestlab.export.checks import TITLES, Check, further_checks
from forestlab.export.privacy import identifying_features, with_rare_levels_hidden
from forestlab.export.report.blocks import (
    WIDTH,
    Block,
    Bullets,
    Facts,
    Grid,
    Picture,
    Section,
    Text,
)
from forestlab.export.report.methods import TRIPOD, left_out, methods_paragraph
from forestlab.export.versions import versions
from forestlab.figures import plot
from forestlab.progress import track
from forestlab.study import Study

Blocks = Iterator[Block]

_MOST_FEATURES = 150  # in Table 1
_MOST_CLASSES = 6  # side by side in Table 1
_MOST_NOTES = 30
_MOST_NAMED = 500
_BARS = 15
_TREE_TIPS = 7
_SQUARE = WIDTH // 2 - 6


def sections(study: Study, external: External | None) -> list[Section]:
    """A part that does not apply to this table says why."""
    parts: dict[str, Callable[[Study], Blocks]] = {
        TITLES["performance"]: _out_of_bag,
        **({TITLES["external"]: lambda _: _performance(external)} if external else {}),
        "What might mislead?": _audit,
        "Methods": partial(_methods, external=external),
        "The data": _data,
        "Table 1": _table_one,
        "Settings and out-of-bag error": _settings,
        "Which features matter?": _importance,
        "Where does the answer change?": _boundary,
        "A typical tree": _tree,
        **{TITLES[name]: partial(_check, result) for name, result in further_checks(study).items()},
        "Software": _software,
    }
    return [
        Section(title, list(_explained(part(study))))
        for title, part in track(parts.items(), "Writing the report", len(parts))
    ]


def _explained(blocks: Blocks) -> Blocks:
    try:
        yield from blocks
    except InputError as error:
        yield Text(f"Not shown. {error}", "small")


def _out_of_bag(study: Study) -> Blocks:
    yield from _performance(study.performance())


def _performance(tested: Performance | External) -> Blocks:
    result = tested.performance if isinstance(tested, External) else tested
    scores = result.scores
    yield Text(tested.sentence, "lead")
    threshold = f"; {scores.threshold_text(result.threshold)}" if scores.is_binary else ""
    yield Grid(result.to_text_frame(), f"{scores.origin}{threshold}. {' '.join(result.notes)}")
    if not scores.is_binary:
        yield Grid(result.to_class_frame(), f"{scores.origin}; each class against the rest.")
    width = _SQUARE if scores.is_binary else WIDTH
    yield Picture(plot(result.roc()), "ROC curve.", width, _SQUARE)
    calibration = result.calibration()
    yield Picture(plot(calibration), f"Calibration. {calibration.sentence}", width, _SQUARE)


def _audit(study: Study) -> Blocks:
    findings = [finding.text for finding in audit(study.table)]
    yield Bullets(findings) if findings else Text("The audit of the table found nothing to report.")


def _methods(study: Study, external: External | None) -> Blocks:
    yield Text(methods_paragraph(study, external), "quote")
    yield Text(TRIPOD, "small")


def _data(study: Study) -> Blocks:
    table = study.table
    not_features = [
        f"{quoted_list(names, _MOST_NAMED)} ({reason})" for reason, names in left_out(table).items()
    ]
    yield Facts(
        {"Table": f"{table.name}: {table.sentence}"}
        | role_lines(study.model)
        | {"Not features": "; ".join(not_features) or "none"}
    )
    notes = [note.text for note in table.notes]  # a note's detail quotes cells
    if len(notes) > _MOST_NOTES:
        notes[_MOST_NOTES:] = [f"And {wording.count(len(notes) - _MOST_NOTES, 'more note')}."]
    if notes:
        yield Bullets(notes)


def _table_one(study: Study) -> Blocks:
    summary = table_one(study.table, _MOST_FEATURES, shareable=True)
    private = identifying_features(study.table)
    summary = replace(summary, lines=tuple(x for x in summary.lines if x.feature not in private))
    cells, caption = summary.to_frame(), summary.caption
    caption += " Levels and classes of under five patients are pooled or not described."
    if omitted := summary.omitted_features + len(private):
        caption += f" Not listed: {wording.count(omitted, 'feature')}."
    n_classes = len(summary.classes)
    for start in range(0, n_classes, _MOST_CLASSES):
        classes = range(1 + start, 1 + min(start + _MOST_CLASSES, n_classes))
        yield Grid(cells.iloc[:, [0, *classes, -1]], caption)


def _settings(study: Study) -> Blocks:
    yield Facts(setting_lines(study.model, study.threshold), columns=3)
    curve = study.oob_curve()
    yield Picture(plot(curve), f"{study.oob().sentence} {curve.sentence}", height=330)


def _importance(study: Study) -> Blocks:
    result, shuffled = study.importance(), study.peek(chance)
    starred = shuffled.above_noise if shuffled else []
    caption = result.sentence
    if len(result.names) > _BARS:
        caption += f" The top {_BARS} of {len(result.names):,} features are shown."
    if starred:
        caption += " A star marks a feature that beats the shuffled outcomes."
    yield Picture(plot(result, above_noise=starred, most=_BARS), caption, height=350)


def _tree(study: Study) -> Blocks:
    view = _shareable(study).run(tree_view, study.run(typical_tree), tips=_TREE_TIPS, levels=4)
    yield Picture(
        plot(view, width=WIDTH, font_size=12),
        f"{view.sentence} Of all the trees, it agrees with the forest most often. Its busiest "
        "branches are drawn; rows are those of its own bootstrap sample, repeats included.",
    )


def _boundary(study: Study) -> Blocks:
    leading = tuple(study.importance().order[:2].tolist())
    result = _shareable(study).run(boundary, leading)
    yield Picture(
        plot(result, threshold=study.threshold, patients=False),
        f"{result.sentence_at(study.threshold)} No patient is drawn, so parts of the map may lie "
        "where there are none.",
        height=370,
    )


def _shareable(study: Study) -> Model:
    """For figures that name levels or values."""
    if private := identifying_features(study.table):
        raise InputError(f"It could identify a patient through {quoted_list(private)}.")
    return with_rare_levels_hidden(study.model)


def _check(result: Check, _study: Study) -> Blocks:
    if isinstance(result, LeaveOneOut):
        yield Text(result.sentence)
    else:
        yield Picture(plot(result), result.sentence, height=300)


def _software(study: Study) -> Blocks:
    yield Facts(versions() | {"Seed": str(study.settings.random_state)}, columns=3)
