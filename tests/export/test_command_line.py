import json
import os
import subprocess
import sys

import pandas as pd
import pytest

from forestlab import load_study
from forestlab.data import describe
from forestlab.paths import APP_DIR
from tests.export.report_page import Report


@pytest.fixture
def as_json(command):
    def run(*arguments):
        code, out, _ = command(*arguments, "--json")
        assert code == 0
        return json.loads(out, parse_constant=pytest.fail)

    return run


def test_help_imports_nothing_slow():
    script = (
        "import atexit, sys; from forestlab.cli import main;"
        "atexit.register(lambda: print({'numpy', 'pandas', 'streamlit'} & set(sys.modules)));"
        "main()"
    )
    ran = subprocess.run(
        [sys.executable, "-c", script, "--help"], capture_output=True, cwd=APP_DIR, check=True
    )
    assert ran.stdout.strip().endswith(b"set()") and b"validate" in ran.stdout


def test_no_command_opens_the_app_and_serve_takes_options(command, monkeypatch):
    calls = []
    monkeypatch.setattr("forestlab.launcher.serve", lambda **options: calls.append(options))
    command()
    command("serve", "--port", 9001, "--host", "localhost", "--no-browser", "--demo")
    assert calls == [
        {"port": None, "host": "127.0.0.1", "open_browser": True, "demo": False},
        {"port": 9001, "host": "localhost", "open_browser": False, "demo": True},
    ]


def test_inspect(as_json, command, clinic_csv):
    found = as_json("inspect", clinic_csv)
    assert found == describe(load_study(clinic_csv).table) | {"audit": []}
    assert (found["rows"], found["patients"], found["label"]) == (80, 40, "diagnosis")
    other = as_json("inspect", clinic_csv, "--label", "site", "--no-patient", "--ignore", "slope")
    assert (other["label"], other["patients"], other["patient"]) == ("site", 80, None)
    assert list(other["features"]) == ["thickness", "diagnosis"]
    assert "80 rows from 40 patients" in command("inspect", clinic_csv)[1]


def test_fit_gives_pythons_numbers_and_writes_its_files(as_json, command, clinic_csv, tmp_path):
    saved, report, out = tmp_path / "s.forestlab", tmp_path / "r.html", tmp_path / "p.csv"
    options = ["--trees", 30, "--max-features", 2, "--alpha", 0.01, "--seed", 3]
    found = as_json("fit", clinic_csv, *options, "--save", saved, "--report", report)
    settings = {"n_estimators": 30, "max_features": 2, "ccp_alpha": 0.01, "random_state": 3}
    study = load_study(clinic_csv, settings=settings)
    oob, importance = study.oob(), study.importance()
    assert found["settings"] == vars(study.settings)
    assert found["oob"] == {"error": oob.error, "auc": oob.auc, "scored_rows": 80}
    assert found["importance"]["gini"]["slope"] == importance.gini[1]
    assert found["importance"]["permutation"]["slope"] == importance.permutation[1]
    assert oob.sentence in Report(report.read_bytes()).text
    assert oob.sentence in command("fit", saved)[1]
    assert as_json("fit", saved) == found

    assert command("predict", saved, clinic_csv, "--out", out)[:2] == (0, "")
    pd.testing.assert_frame_equal(pd.read_csv(out), study.predict(clinic_csv))


@pytest.mark.parametrize(
    ("typed", "meant"), [("1", 1), ("1.0", 1.0), ("0.5", 0.5), ("all", None), ("LOG2", "log2")]
)
def test_max_features(as_json, clinic_csv, typed, meant):
    found = as_json("fit", clinic_csv, "--trees", 2, "--max-features", typed)
    assert repr(found["settings"]["max_features"]) == repr(meant)


def test_options_override_a_settings_file(as_json, clinic_csv, tmp_path):
    chosen = {"label": "diagnosis", "positive": "healthy", "patient": None, "ignore": ["slope"]}
    path = tmp_path / "settings.json"
    path.write_text(json.dumps(chosen | {"n_estimators": 7, "voting": "hard", "threshold": 0.3}))
    found = as_json("fit", clinic_csv, "--settings", path, "--trees", 9, "--ignore", "site")
    assert (found["settings"]["n_estimators"], found["settings"]["voting"]) == (9, "hard")
    assert (found["positive"], found["patient"], found["threshold"]) == ("healthy", None, 0.3)
    assert list(found["features"]) == ["thickness"]
    other = as_json(
        "fit", clinic_csv, "--settings", path, "--label", "site", "--patient", "surname"
    )
    assert (other["label"], other["patient"], other["threshold"]) == ("site", "surname", 0.5)


def test_validate(as_json, command, clinic, clinic_csv, tmp_path):
    second = tmp_path / "second.csv"
    clinic.assign(thickness=clinic["thickness"] + 1).to_csv(second, index=False)
    found = as_json("validate", clinic_csv, "--trees", 12, "--test", second)
    study = load_study(clinic_csv, settings={"n_estimators": 12})
    assert found["performance"]["auc"] == vars(study.performance().auc)
    assert found["tuned"]["auc"] == vars(study.tuned().auc)
    assert found["chance"]["p_value"] == study.chance().p_value
    assert found["external"]["auc"] == vars(study.external(second).performance.auc)
    assert found["comparison"] and found["leave_one_out"] and not found["skipped"]
    assert "same people?" in found["external"]["question"]

    bare = tmp_path / "bare.forestlab"
    command("fit", clinic_csv, "--trees", 12, "--save", bare, "--without-data")
    assert (
        as_json("validate", bare, "--test", second)["external"]["auc"] == found["external"]["auc"]
    )
    assert command("validate", bare)[0] == 2
    code, _, error = command("validate", clinic_csv, "--test", second, "--same-people")
    assert code == 2 and "in the training table too" in error


def test_what_cannot_be_scored_is_null_and_says_why(as_json, command, tmp_path):
    path = tmp_path / "two.csv"
    path.write_text("x,y\n1.5,a\n2.5,b\n")
    assert as_json("fit", path)["oob"] == {"error": None, "auc": None, "scored_rows": 0}
    found = as_json("validate", path)
    assert found["performance"] is None and "out of bag" in found["skipped"]["performance"]
    assert "Not run." in command("validate", path)[1]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["fit", "nowhere.csv"], "Cannot open nowhere.csv"),
        (["fit", "."], "Cannot open"),
        (["fit", "clinic.csv", "--label", "diagnoses"], 'Did you mean "diagnosis"?'),
        (["inspect", "clinic.csv", "--ignore", "thikness"], 'Did you mean "thickness"?'),
        (["validate", "clinic.csv", "--patient", "patient ix"], 'Did you mean "patient id"?'),
        (["fit", "clinic.csv", "--positive", "diseased"], 'Did you mean "disease"?'),
        (["fit", "clinic.csv", "--trees", "0"], "--trees must be"),
        (["fit", "clinic.csv", "--alpha", "nan"], "--alpha must be"),
        (["fit", "clinic.csv", "--seed", "-1"], "--seed must be"),
        (["fit", "clinic.csv", "--max-features", "²"], "--max-features must be"),
        (["fit", "clinic.csv", "--cutoff", "nan"], "cutoff"),
        (["fit", "clinic.csv", "--patient", "site", "--no-patient"], "not both"),
        (["fit", "clinic.csv", "--settings", "clinic.csv"], "not valid JSON"),
        (["fit", "clinic.csv", "--settings", "typo.json"], 'Did you mean "n_estimators"?'),
        (["fit", "clinic.csv", "--save", "./clinic.csv"], "would be overwritten"),
        (["fit", "clinic.csv", "--report", "link.html"], "would be overwritten"),
        (["fit", "clinic.csv", "--settings", "typo.json", "--save", "typo.json"], "overwritten"),
        (["fit", "clinic.csv", "--save", "same", "--report", "same"], "another output"),
        (["fit", "clinic.csv", "--save", "no/such/folder"], "no folder"),
        (["fit", "clinic.csv", "--save", "x" * 300], "too long"),
        (["fit", "x" * 300], "too long"),
        (["fit", "~nobody-at-all/x.csv"], "Cannot open"),
        (["fit", "clinic.csv", "--without-data"], "needs --save"),
        (["predict", "clinic.csv", "clinic.csv", "--out", "p.csv"], "not a Forest Lab study file"),
        (["predict", "s.forestlab", "clinic.csv", "--out", "clinic.csv"], "would be overwritten"),
        (["predict", "s.forestlab", "clinic.csv", "--out", "s.forestlab"], "would be overwritten"),
    ],
)
def test_bad_input_exits_2_with_one_paragraph_and_writes_nothing(
    command, clinic_csv, tmp_path, monkeypatch, arguments, message
):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "typo.json").write_text('{"n_estimator": 3}')
    os.link(clinic_csv, "link.html")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    code, out, error = command(*arguments)
    assert (code, out) == (2, "") and message in error and error.count("\n") == 1
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_names_print_as_typed(command, clinic, tmp_path):
    name = "[bold]x[/nope] :smile:"
    clinic.rename(columns={"thickness": name}).to_csv(tmp_path / "odd.csv", index=False)
    for verb in ("inspect", "fit"):
        assert name in command(verb, tmp_path / "odd.csv")[1]


def test_progress_goes_to_a_terminal_and_leaves_the_json_alone(command, clinic_csv, monkeypatch):
    assert command("fit", clinic_csv, "--json")[2] == ""
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    monkeypatch.setenv("TERM", "xterm")
    _, out, error = command("fit", clinic_csv, "--json")
    assert json.loads(out)["rows"] == 80 and "━" in error
