"""The command line's commands and options. The work is imported only once one is chosen."""

import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from forestlab.errors import InputError

BAD_INPUT = 2

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode="rich")


def _option(name: str, metavar: str, text: str, panel: str | None = None) -> Any:
    return typer.Option(name, metavar=metavar, help=text, rich_help_panel=panel, show_default=False)


def _table(name: str, metavar: str, text: str) -> Any:
    return _option(name, metavar, text, "Table (guessed unless given)")


def _forest(name: str, metavar: str, text: str) -> Any:
    return _option(name, metavar, text, "Forest")


def _file(metavar: str, text: str) -> Any:
    return typer.Argument(metavar=metavar, help=text, show_default=False)


File = Annotated[Path, _file("FILE", "A table (CSV, Excel or Parquet) or a study file.")]
Label = Annotated[str | None, _table("--label", "COL", "The outcome column.")]
Positive = Annotated[str | None, _table("--positive", "CLASS", "The class to detect.")]
Patient = Annotated[str | None, _table("--patient", "COL", "Links the rows of one patient.")]
NoPatient = Annotated[bool, _table("--no-patient", "", "Each row is its own patient.")]
Ignore = Annotated[list[str] | None, _table("--ignore", "COL", "Not a feature. Repeat for more.")]
Sheet = Annotated[str | None, _table("--sheet", "NAME", "The workbook's sheet.")]
Cutoff = Annotated[float | None, _table("--cutoff", "X", "Split a number outcome at X.")]
Trees = Annotated[int | None, _forest("--trees", "N", "How many trees. Default: 500.")]
MaxFeatures = Annotated[
    str | None,
    _forest(
        "--max-features",
        "M",
        "Features tried at each split: a count, a fraction, sqrt, log2 or all. Default: sqrt.",
    ),
]
Alpha = Annotated[float | None, _forest("--alpha", "A", "Pruning alpha. Default: 0, no pruning.")]
Seed = Annotated[int | None, _forest("--seed", "S", "One seed gives one result. Default: 0.")]
SettingsFile = Annotated[
    Path | None,
    _option("--settings", "FILE.json", "Choices from the Export page. Other options override it."),
]
Json = Annotated[bool, _option("--json", "", "Print one JSON object and nothing else.")]


@app.callback(invoke_without_command=True)
def forestlab(
    context: typer.Context,
    version: Annotated[bool, _option("--version", "", "Show the version and exit.")] = False,
) -> None:
    """See what a random forest learns from a clinical table, and how far to trust it.

    With no command, open the app.
    """
    if version:
        from forestlab.export.versions import own_version

        print(f"forestlab {own_version()}")
        raise typer.Exit
    if context.invoked_subcommand is None:
        serve()


@app.command()
def serve(
    port: Annotated[int | None, _option("--port", "N", "Default: 8501, or the next free.")] = None,
    host: Annotated[
        str, _option("--host", "H", "The address to listen on. Default: this machine alone.")
    ] = "127.0.0.1",
    no_browser: Annotated[bool, _option("--no-browser", "", "Do not open a browser.")] = False,
    demo: Annotated[bool, _option("--demo", "", "Samples only, with uploads off.")] = False,
) -> None:
    """Open the app."""
    from forestlab import launcher

    launcher.serve(port=port, host=host, open_browser=not no_browser, demo=demo)


@app.command()
def inspect(
    file: File,
    label: Label = None,
    positive: Positive = None,
    patient: Patient = None,
    no_patient: NoPatient = False,
    ignore: Ignore = None,
    sheet: Sheet = None,
    cutoff: Cutoff = None,
    settings: SettingsFile = None,
    as_json: Json = False,
) -> None:
    """Say how a table is read, and what in it might mislead."""
    options = dict(locals())
    from forestlab.terminal import commands

    commands.inspect(commands.Options(**options))


@app.command()
def fit(
    file: File,
    label: Label = None,
    positive: Positive = None,
    patient: Patient = None,
    no_patient: NoPatient = False,
    ignore: Ignore = None,
    sheet: Sheet = None,
    cutoff: Cutoff = None,
    trees: Trees = None,
    max_features: MaxFeatures = None,
    alpha: Alpha = None,
    seed: Seed = None,
    settings: SettingsFile = None,
    as_json: Json = False,
    save: Annotated[Path | None, _option("--save", "STUDY", "Write a study file.")] = None,
    without_data: Annotated[
        bool, _option("--without-data", "", "Keep rows and patient ids out of the study file.")
    ] = False,
    report: Annotated[Path | None, _option("--report", "HTML", "Write a report.")] = None,
) -> None:
    """Grow a forest, and give its out-of-bag error and each feature's importance."""
    options = dict(locals())
    from forestlab.terminal import commands

    commands.fit(commands.Options(**options))


@app.command()
def validate(
    file: File,
    label: Label = None,
    positive: Positive = None,
    patient: Patient = None,
    no_patient: NoPatient = False,
    ignore: Ignore = None,
    sheet: Sheet = None,
    cutoff: Cutoff = None,
    trees: Trees = None,
    max_features: MaxFeatures = None,
    alpha: Alpha = None,
    seed: Seed = None,
    settings: SettingsFile = None,
    as_json: Json = False,
    test: Annotated[Path | None, _option("--test", "FILE", "Also score an external table.")] = None,
    same_people: Annotated[
        bool | None,
        _option("--same-people/--other-people", "", "Who is meant by an id in both tables."),
    ] = None,
) -> None:
    """Test a forest: intervals, other methods, nested tuning and label shuffles."""
    options = dict(locals())
    from forestlab.terminal import commands

    commands.validate(commands.Options(**options))


@app.command()
def predict(
    study: Annotated[Path, _file("STUDY", "A study file, from fit --save or the Export page.")],
    file: Annotated[Path, _file("FILE", "The table to score. Columns match by name.")],
    out: Annotated[Path, _option("--out", "CSV", "Where to write the predictions.")],
    sheet: Annotated[str | None, _option("--sheet", "NAME", "The workbook's sheet.")] = None,
) -> None:
    """Score every row of a new table with a saved forest."""
    from forestlab.terminal import commands

    commands.predict(study, file, out, sheet)


def main() -> None:
    try:
        app(prog_name="forestlab")
    except InputError as error:
        print(error, file=sys.stderr)
        sys.exit(BAD_INPUT)
