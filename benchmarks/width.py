"""Every feature once, on a small and a large table: in Python, the terminal and the browser."""

import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from itertools import starmap
from pathlib import Path
from typing import Any

import pandas as pd
from sklearn.ensemble import RandomForestClassifier

import forestlab
from benchmarks.tables import generated, generated_frame
from benchmarks.timing import at_most, duration, median_seconds, once, print_table, side_by_side
from forestlab.analysis.beeswarm import beeswarm
from forestlab.analysis.boundary import boundary
from forestlab.analysis.case import Case
from forestlab.analysis.comparison import comparison
from forestlab.analysis.correlated import group_importance
from forestlab.analysis.dependence import dependence
from forestlab.analysis.neighbours import neighbours
from forestlab.analysis.sizes import few_features, learning_curve
from forestlab.analysis.tree_view import tree_view, typical_tree
from forestlab.analysis.tuning import tuning
from forestlab.data import load_table
from forestlab.figures.tree_picture import tree_picture
from tests.browser.driver import PAGES, App, chromium, serving

SHAPES = ((300, 40), (100_000, 50))
Timings = Iterator[tuple[str, float]]


def run() -> None:
    header = [f"{rows:,} x {features}" for rows, features in SHAPES]
    with tempfile.TemporaryDirectory() as folder:
        files = [_written(Path(folder), *shape) for shape in (*SHAPES, (100, 19_999))]
        print_table(
            "Reading and typing a CSV",
            ["Rows x columns", "Ours", "pandas.read_csv", "Ratio"],
            map(_reading, files[1:]),
        )
        list(_in_python(files[0]))  # imports and kernels
        print_table(
            "200 shuffles at 114 x 23, 500 trees",
            ["`chance()`", "Five scikit-learn fits", "Ratio"],
            [_shuffling()],
        )
        for title, timings in (
            ("Python, 500 trees, each step after those above it", _in_python),
            ("Command line, whole process", _in_terminal),
            ("Browser, from the click until the page is idle", _in_browser),
        ):
            columns = zip(*(list(timings(file)) for file in files[:2]), strict=True)
            print_table(title, ["", *header], starmap(_row, columns))


def _row(small: tuple[str, float], large: tuple[str, float]) -> list[str]:
    return [small[0], duration(small[1]), duration(large[1])]


def _written(folder: Path, rows: int, features: int) -> Path:
    file = folder / f"{rows:,} x {features + 1:,}.csv"
    generated_frame(rows, features).to_csv(file, index=False)
    return file


def _reading(file: Path) -> list[str]:
    reads = {"ours": partial(load_table, file), "theirs": partial(pd.read_csv, file)}
    ours, theirs = side_by_side(reads, rounds=7).values()
    return [file.stem, duration(ours), duration(theirs), at_most(ours / theirs, 3)]


def _shuffling() -> list[str]:
    study, (X, y) = forestlab.load_study(generated_frame(114, 23)), generated(114, 23)
    ours = once(study.chance)
    theirs = 5 * median_seconds(lambda: RandomForestClassifier(500).fit(X, y))
    return [duration(ours), duration(theirs), at_most(ours / theirs, 1)]


def _in_python(file: Path) -> Timings:
    study, saved = forestlab.load_study(file), file.with_suffix(".study")
    steps: dict[str, Callable[[], Any]] = {
        "Fit, OOB curve": study.oob_curve,
        "Importance": study.importance,
        "Grouped importance": lambda: study.run(group_importance),
        "Partial dependence": lambda: study.run(dependence, 0),
        "Most typical tree": lambda: study.run(tree_view, study.run(typical_tree)),
        "dtreeviz picture, depth 3": lambda: study.run(tree_picture, 0, 3, None),
        "Boundary": lambda: study.run(boundary),
        "Suggest settings": lambda: study.run(tuning),
        "`performance()`": study.performance,
        "Other methods": lambda: study.run(comparison),
        "`tuned()`": study.tuned,
        "`chance()`": study.chance,
        "Fewer features": lambda: study.run(few_features),
        "Learning curve": lambda: study.run(learning_curve),
        "`explain(row)`": lambda: study.explain(0),
        "Similar patients": lambda: study.run(neighbours, Case.of_row(0)),
        "SHAP beeswarm": lambda: study.run(beeswarm),
        "`predict(file)`": lambda: study.predict(file),
        "`save_study`": lambda: forestlab.save_study(study, saved),
        "`load_study` of that": lambda: forestlab.load_study(saved),
        "`write_report`": lambda: forestlab.write_report(study, file.with_suffix(".html")),
    }
    for name, step in steps.items():
        yield name, once(step)


def _in_terminal(file: Path) -> Timings:
    saved, out = file.with_suffix(".study"), file.with_suffix(".out.csv")
    commands = {
        "import forestlab": ["-c", "import forestlab"],
        "forestlab --help": ["-m", "forestlab", "--help"],
        **{
            f"forestlab {name}": ["-m", "forestlab", name, file]
            for name in ("inspect", "fit", "validate")
        },
        "forestlab predict": ["-m", "forestlab", "predict", saved, file, "--out", out],
    }
    for name, words in commands.items():
        command = partial(subprocess.run, [sys.executable, *words], check=True, capture_output=True)
        yield f"`{name}`", once(command)


def _in_browser(file: Path) -> Timings:
    with serving() as server, chromium() as browser:
        app = App(browser, server.url).open()
        steps = {
            "Upload and fit": partial(app.upload, file),
            **{page.title(): partial(app.go, page) for page in PAGES[1:]},
        }
        quiet = once(app.wait)  # each step ends by watching the idle page for this long
        time.sleep(5)  # as a visitor looks for their file
        for name, step in steps.items():
            yield name, once(step) - quiet
            app.assert_no_error()
