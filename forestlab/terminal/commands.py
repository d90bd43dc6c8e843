"""Each command: do the work behind a progress bar, write the files, then print."""

from pathlib import Path

from forestlab.analysis import predictions
from forestlab.data import local, read_source
from forestlab.errors import InputError
from forestlab.export.csv import csv_bytes
from forestlab.export.files import check_outputs, write_whole
from forestlab.export.study_file import read_study_file, save_study
from forestlab.terminal import fitting, reading
from forestlab.terminal.console import remark, show_json, showing_progress
from forestlab.terminal.options import Options


def inspect(options: Options) -> None:
    with showing_progress():
        table = options.study().table
    if options.as_json:
        show_json(reading.as_json(table))
    else:
        reading.show(table)


def fit(options: Options) -> None:
    if options.without_data and options.save is None:
        raise InputError("--without-data applies to a study file, so it needs --save.")
    check_outputs([options.save, options.report], [options.file, options.settings])
    with showing_progress():
        study = options.study()
        result = fitting.as_json(study)
        if options.save:
            save_study(study, options.save, with_data=not options.without_data)
        if options.report:
            from forestlab.export.report import write_report  # only a report needs Plotly

            write_report(study, options.report)
    if options.as_json:
        show_json(result)
    else:
        fitting.show(study)
    for path in filter(None, [options.save, options.report]):
        remark(f"Wrote {path}")


def validate(options: Options) -> None:
    from forestlab.terminal import validating

    with showing_progress():
        study = options.study()
        # First, so that a bad second table is refused before the long work.
        external = study.external(options.test, options.same_people) if options.test else None
        results = validating.run_checks(study) if study.has_rows or not external else {}
    results |= {"external": external} if external else {}
    if options.as_json:
        show_json(validating.as_json(study, results))
    else:
        validating.show(study, results)


def predict(study_path: Path, table_path: Path, out: Path, sheet: str | None) -> None:
    check_outputs([out], [study_path, table_path])
    with showing_progress():
        study = read_study_file(local(study_path))
        scored = predictions.predict(study.model, read_source(table_path, sheet), study.threshold)
        write_whole(out, csv_bytes(scored.to_frame()))
    for line in (scored.sentence, *scored.notes, f"Wrote {out}"):
        remark(str(line))
