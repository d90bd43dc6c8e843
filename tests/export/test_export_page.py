import json
import shlex

import numpy as np
import pandas as pd
import pytest

from forestlab import InputError, load_study, wording
from forestlab.analysis import effort
from forestlab.export import reproduce
from forestlab.export.recipe import Recipe
from forestlab.export.report import report_bytes
from forestlab.export.study_file import study_bytes
from forestlab.forest.settings import Settings
from tests.export.report_page import Report
from tests.odd_tables import ODD

TAB = "table0-export-tab"
AWKWARD = '-it\'s "a" $x \\n'

RECIPES = [
    {},
    {"n_estimators": 33, "max_features": None, "ccp_alpha": 0.0123456789, "random_state": 5},
    {"max_features": 1.0, "patient": None, "positive": "healthy", "ignore": [AWKWARD, "site"]},
    {"label": "slope", "cutoff": -0.25},
    {"voting": "hard", "threshold": 0.35, "max_depth": 3, "balance_classes": True},
    {"include": ["surname"], "as_category": [AWKWARD], "min_samples_leaf": 2},
]


def open_tab(app, label, key=TAB):
    app.session_state[key] = label
    app.run()
    assert not app.exception
    return app


def downloads(app):
    return [button.label for button in app.main.get("download_button")]


@pytest.mark.parametrize("recipe", RECIPES)
def test_app_python_command_and_report_give_the_same_numbers(
    run_app, command, clinic, tmp_path, monkeypatch, capsys, recipe
):
    monkeypatch.chdir(tmp_path)
    clinic.assign(**{AWKWARD: np.arange(80) % 3}).to_csv("-ward 9's.csv", index=False)
    study = load_study("-ward 9's.csv", settings={"n_estimators": 20} | recipe)
    app = run_app("export", study)
    on_screen = app.sidebar.metric[0].value

    names = {}
    exec(open_tab(app, "Python").main.code[0].value, names)
    assert capsys.readouterr().out.strip() == study.oob().sentence
    pd.testing.assert_frame_equal(names["study"].predict_oob(), study.predict_oob())

    program, *arguments = shlex.split(open_tab(app, "Command line").main.code[0].value)
    if "--settings" in arguments:
        (tmp_path / reproduce.SETTINGS_FILE).write_text(Recipe.of(study).to_json())
    found = json.loads(command(*arguments, "--json", "--report", "r.html", "--save", "s")[1])
    assert program == "forestlab" and wording.percent(found["oob"]["error"]) == on_screen
    pd.testing.assert_frame_equal(load_study("s").predict_oob(), study.predict_oob())
    report = Report((tmp_path / "r.html").read_bytes())
    assert f"({on_screen})" in report.text and report.source == Report(report_bytes(study)).source


def test_the_lines_name_the_sheet(clinic, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pd.ExcelWriter("book.xlsx") as book:
        clinic.to_excel(book, sheet_name="all", index=False)
        clinic.head(30).to_excel(book, sheet_name="first 30", index=False)
    names, study = {}, load_study("book.xlsx", sheet="first 30")
    exec(reproduce.python_lines(study, "book.xlsx"), names)
    assert names["study"].table.n_rows == load_study(study_bytes(study)).table.n_rows == 30
    assert "--sheet 'first 30'" in reproduce.command_line(study, "book.xlsx")


def test_settings_may_be_a_dict_a_settings_or_a_file(clinic, tmp_path):
    path = tmp_path / "settings.json"
    path.write_text('{"n_estimators": 7, "max_features": 1.0}', encoding="utf-8-sig")
    wanted = Settings(n_estimators=7, max_features=1.0)
    for settings in (wanted, vars(wanted), path, str(path)):
        assert load_study(clinic, settings=settings).settings == wanted
    for bad in ({"ignore": 3}, {"threshold": "high"}, {"max_features": [1]}, {"cutoff": "x"}):
        with pytest.raises(InputError):
            load_study(clinic, settings=bad)


def test_a_new_table_is_scored_and_follows_the_sliders(run_app, study, clinic):
    new = clinic.head(9).assign(site="east")
    app = run_app("export", study)
    app.main.get("file_uploader")[0].set_value(("new.csv", new.to_csv().encode(), "text/csv")).run()
    assert '9 in "site"' in app.main.warning[0].value
    for trees in (25, 3):
        app.sidebar.select_slider[0].set_value(trees).run()
        with pytest.warns(UserWarning):
            expected = study.with_settings(n_estimators=trees).predict(new)
        shown = app.main.dataframe[0].value
        np.testing.assert_allclose(shown["p(disease)"], expected["p(disease)"], atol=5e-4)
    assert "patient id" in shown
    app.sidebar.toggle[0].set_value(True).run()
    assert list(app.main.dataframe[0].value) == ["predicted", "p(disease)", "p(healthy)"]


def test_a_table_that_lacks_a_column_is_explained(run_app, study):
    app = run_app("export", study)
    app.main.get("file_uploader")[0].set_value(("new.csv", b"a,b\n1,2\n", "text/csv")).run()
    assert '"thickness"' in app.main.warning[0].value and len(downloads(app)) == 3


def test_the_validation_pages_second_table_reaches_the_methods(run_app, study, clinic):
    second = clinic.assign(thickness=clinic["thickness"] + 1).to_csv(index=False).encode()
    app, tab = run_app("validation", study), ("Does it hold elsewhere?", "table0-validation-tab")
    open_tab(app, *tab).main.get("file_uploader")[0].set_value(("2.csv", second, "text/csv"))
    open_tab(app, *tab).main.radio[0].set_value(False)
    open_tab(app, *tab).switch_page("pages/export.py")
    assert "external table of 80 rows" in open_tab(app, "Methods paragraph").main.code[0].value


def test_slow_files_are_prepared_first_and_never_go_stale(run_app, study, monkeypatch):
    monkeypatch.setattr(effort, "AT_ONCE", 0)
    app = run_app("export", study)
    assert not downloads(app)
    app.main.button[0].click().run()
    assert downloads(app) == downloads(app.run()) == ["Download report"]
    app.sidebar.select_slider[0].set_value(3).run()
    assert not downloads(app)


def test_without_rows_the_page_scores_and_says_what_it_cannot_do(run_app, study):
    app = run_app("export", load_study(study_bytes(study, with_data=False)))
    assert downloads(app) == ["Download study"] and app.main.get("file_uploader")
    assert ["without its rows" in info.value for info in app.main.info] == [True, True]
    assert "predict" in open_tab(app, "Command line").main.code[0].value


def test_presenting_hides_the_code_and_the_files_name(run_app, study):
    app = open_tab(run_app("export", study), "Python")
    assert "Ward 9" in app.main.code[0].value
    app.sidebar.toggle[0].set_value(True).run()
    assert not app.exception and not app.main.code and len(app.main.tabs) == 2


def test_a_demo_takes_no_upload(run_app, monkeypatch):
    monkeypatch.setenv("FORESTLAB_DEMO", "1")
    assert not run_app("export", n_estimators=5).get("file_uploader")


@pytest.mark.parametrize("kind", ODD)
def test_the_page_works_on_an_odd_table(run_app, kind):
    app = open_tab(run_app("export", ODD[kind]()), "Methods paragraph")
    assert "random forest" in app.main.code[0].value and not app.main.error
