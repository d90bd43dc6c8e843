"""The Data page's controls, without a browser."""

import io

import pandas as pd
import pytest

from forestlab.data import SAMPLES, Choices, build_table, editing, load_sample, load_table
from forestlab.export.study_file import study_bytes
from forestlab.study import Study

EYES = pd.DataFrame(
    {
        "row": range(1, 25),
        "subject": [f"S{row // 2}" for row in range(24)],
        "iop": [row * 7 % 24 + 0.5 for row in range(24)],
        "site": [1, 2, 3] * 8,
        "diagnosis": ["Glaucoma", "Glaucoma", "glaucoma", "normal", "normal", "normal"] * 4,
    }
)
CSV = EYES.to_csv(index=False).encode()


def labelled(widgets, label):
    return next(widget for widget in widgets if widget.label == label)


def study_in(app):
    assert not app.exception
    return app.session_state["desk"].study


def upload(app, content, name="eyes.csv"):
    app.file_uploader[0].upload(name, content).run()
    return study_in(app)


def test_each_guess_can_be_corrected_and_the_settings_stay(run_app):
    app = run_app("data", load_table(CSV), n_estimators=20)
    assert app.main.markdown[0].value == "24 rows from 12 patients, 2 features, 12 positive."
    labelled(app.selectbox, "Positive class").select("normal").run()
    labelled(app.selectbox, "Patient column").select("").run()
    app.multiselect[0].select("site").run()
    schema = study_in(app).schema
    assert (schema.positive, schema.patient, schema.feature_names) == ("normal", None, ["iop"])
    app.main.toggle[0].set_value(False).run()
    assert study_in(app).schema.classes == ("Glaucoma", "glaucoma", "normal")
    app.multiselect[0].unselect("site").run()
    labelled(app.selectbox, "Outcome").select("site").run()
    assert study_in(app).schema.feature_names == ["iop", "diagnosis"]
    assert study_in(app).settings.n_estimators == 20


def test_a_number_outcome_waits_for_its_cutoff(run_app):
    app = run_app("data", load_table(CSV), n_estimators=20)
    labelled(app.selectbox, "Outcome").select("iop").run()
    assert "continuous" in app.main.warning[0].value
    assert labelled(app.selectbox, "Outcome").value == study_in(app).schema.label == "diagnosis"
    labelled(app.number_input, "Split at").set_value(21).run()
    labelled(app.button, "Split into two classes").click().run()
    assert study_in(app).table.class_counts.tolist() == [21, 3]
    labelled(app.number_input, "Cut-off").set_value(100).run()
    assert "leaves one class" in app.main.warning[0].value
    assert labelled(app.number_input, "Cut-off").value == 21


def test_leaving_out_the_last_feature_is_refused(run_app):
    app = run_app("data", load_table(CSV, Choices(ignore=["site"])), n_estimators=20)
    app.multiselect[0].select("iop").run()
    assert "No usable feature" in app.main.warning[0].value
    assert app.multiselect[0].value == ["site"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"age,outcome\n", "no rows"),
        (b"age,outcome\n50,a\n61,a\n", "only one class"),
        (b"site,outcome\nA,a\nA,b\n", "No usable feature"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "picture"),
    ],
)
def test_a_refused_file_leaves_the_open_table(run_app, content, cause):
    app = run_app("data", "penguins", n_estimators=20)
    before = study_in(app)
    assert upload(app, content) is before
    assert cause in app.error[0].value
    labelled(app.button, "Dismiss").click().run()
    assert not app.error


def test_a_file_refused_for_its_outcome_opens_with_another(run_app):
    app = run_app("data", "penguins", n_estimators=20)
    upload(app, EYES.assign(outcome="a").rename(columns={"diagnosis": "d"}).to_csv().encode())
    labelled(app.selectbox, "Column to predict").select("d").run()
    assert (study_in(app).table.name, study_in(app).schema.label) == ("eyes.csv", "d")
    assert app.session_state["desk"].sample is None and not app.error


def test_another_sheet(run_app):
    with pd.ExcelWriter(file := io.BytesIO()) as book:
        EYES.to_excel(book, sheet_name="All", index=False)
        EYES[:12].to_excel(book, sheet_name="Half", index=False)
    app = run_app("data", "penguins", n_estimators=20)
    assert upload(app, file.getvalue(), "eyes.xlsx").table.n_rows == 24
    labelled(app.selectbox, "Sheet").select("Half").run()
    app.multiselect[0].select("site").run()
    assert study_in(app).table.n_rows == 12


@pytest.mark.parametrize("with_data", [True, False])
def test_the_uploader_opens_a_study(run_app, with_data):
    saved = Study(load_table(CSV)).with_settings(n_estimators=7)
    app = run_app("data", "penguins", n_estimators=20)
    opened = upload(app, study_bytes(saved, with_data), "eyes.forestlab")
    assert (opened.settings, opened.has_rows) == (saved.settings, with_data)
    assert bool(app.main.selectbox) == with_data


def test_presenting_shows_no_cell(run_app):
    table = load_table(EYES.assign(iop=["see Mrs Kay", *EYES["iop"][1:]]))
    for presenting in (False, True):
        app = run_app("data", table, presenting=presenting, n_estimators=20)
        assert any("Mrs Kay" in caption.value for caption in app.caption) != presenting
        assert any(tab.label == "Preview" for tab in app.tabs) != presenting


@pytest.mark.parametrize("reading", editing.READINGS)
def test_the_overview_shows_the_reading_that_was_chosen(reading):
    table = load_table(CSV)
    choices = editing.with_reading(table.choices, "site", "category, a = A")
    table = build_table(table.source, editing.with_reading(choices, "site", reading))
    overview = editing.column_overview(table, table.source).set_index("Column")
    assert overview.loc["site", "Read as"] == reading
    assert table.schema.features[-1].kind == reading.split(",")[0]


def test_a_sample_stays_a_sample_under_other_choices(run_app):
    app = run_app("data", SAMPLES[1].key, n_estimators=20)
    app.multiselect[0].unselect("eye").run()
    assert (
        len(study_in(app).schema.features) == len(load_sample(SAMPLES[1].key).schema.features) + 1
    )
    assert app.session_state["desk"].sample == SAMPLES[1].key
