import html
import importlib
import json
import pkgutil
import re
import shlex
import shutil

import pandas as pd
import plotly.graph_objects as go
import pytest

import forestlab
from forestlab import figures
from forestlab.display import Displayed
from forestlab.export.study_file import study_bytes
from forestlab.paths import APP_DIR


@pytest.fixture
def checkout(tmp_path, monkeypatch):
    """Somewhere to run the examples, which write files."""
    shutil.copytree(APP_DIR / "sample_data", tmp_path / "sample_data")
    monkeypatch.chdir(tmp_path)
    return tmp_path


def blocks(page, language):
    text = (APP_DIR / "docs" / page).read_text(encoding="utf-8")
    return re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)


def test_a_study_and_its_results_show_a_table_and_draw_a_figure(study, clinic):
    performance = study.performance()
    results = [study, study.oob(), study.oob_curve(), study.importance(), study.explain(3)]
    results += [study.chance(5), study.tuned(), performance, performance.roc()]
    results += [performance.precision_recall(), performance.confusion(), performance.calibration()]
    results += [performance.decision_curve(), study.external(clinic.assign(slope=0.1))]
    for result in results:
        shown, frame = html.unescape(result._repr_html_()), result.to_frame()
        assert isinstance(frame, pd.DataFrame) and isinstance(forestlab.plot(result), go.Figure)
        assert f"<th>{frame.columns[0]}</th>" in shown and getattr(result, "sentence", "") in shown
        assert shown.count("<tr") < 25


def test_every_result_that_can_be_drawn_can_be_shown():
    for module in pkgutil.iter_modules(figures.__path__):
        importlib.import_module(f"{figures.__name__}.{module.name}")
    kinds = [kind for kind in figures.plot.registry if ".lessons." not in kind.__module__]
    assert [kind for kind in kinds if not issubclass(kind, Displayed)] == [object]


def test_a_display_keeps_names_as_text_and_grows_nothing(study, clinic, monkeypatch):
    odd = forestlab.load_study(clinic.rename(columns={"diagnosis": "<img src=x>"}), "<img src=x>")
    bare = forestlab.load_study(study_bytes(study, with_data=False))
    monkeypatch.setattr("forestlab.forest.grove.Grove._grow", None)
    assert "<img" not in odd._repr_html_() and odd._repr_html_().count("&lt;img") == 2
    assert "80 rows from 40 patients" in repr(odd) and "without its rows" in bare._repr_html_()


def test_the_example_notebook_runs(checkout, monkeypatch):
    (checkout / "examples").mkdir()
    monkeypatch.chdir("examples")
    notebook, names = json.loads((APP_DIR / "examples" / "tour.ipynb").read_bytes()), {}
    for cell in notebook["cells"]:
        if cell["cell_type"] == "code":
            exec("".join(cell["source"]), names)
    assert names["chance"].p_value < 0.05 and not names["saved"].has_rows
    assert (checkout / "examples" / "report.html").is_file()


def test_the_python_in_the_docs_runs(checkout):
    names = {}
    for block in blocks("python.md", "python"):
        exec(block, names)
    assert (checkout / "report.html").is_file() and names["forest"].oob_score_ > 0.9


def test_the_commands_in_the_docs_run(checkout, command):
    for line in blocks("command-line.md", "sh")[0].splitlines()[1:]:
        assert command(*shlex.split(line, comments=True)[1:])[0] == 0
    assert len(pd.read_csv("predictions.csv")) == 344
    (checkout / "settings.json").write_text(blocks("command-line.md", "json")[0])
    assert (
        "200 trees" in command("fit", "sample_data/penguins.csv", "--settings", "settings.json")[1]
    )
