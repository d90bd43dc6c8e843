import json
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pytest

from forestlab import InputError, Study, plot, wording
from forestlab.analysis.beeswarm import beeswarm
from forestlab.analysis.case import Case
from forestlab.analysis.explanation import explanation
from forestlab.analysis.lessons.question import question_lesson
from forestlab.analysis.lessons.tally import tally_lesson
from forestlab.analysis.model import Model
from forestlab.analysis.neighbours import neighbours
from forestlab.analysis.shortlist import shortlist
from forestlab.analysis.votes import votes
from forestlab.analysis.what_if import response
from forestlab.ui.lessons import STEPS
from tests.demo.tables import mixed_study, study_of
from tests.odd_tables import ODD

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

TABS = ("Why", "What if", "Similar patients", "One tree")


def results_of(study):
    case = Case(int(study.forest.oob.is_scored.argmax()))
    calls = [(votes, case), (explanation, case), (response, case, 0), (neighbours, case)]
    for call in [*calls, (beeswarm,), (question_lesson,), (tally_lesson,)]:
        with suppress(InputError):
            yield study.run(*call)


def key_of(app, name):
    return f"table{app.session_state['desk'].number}-{name}"


def show(app, **widgets):
    for name, value in widgets.items():
        app.session_state[key_of(app, name.replace("_", "-"))] = value
    return checked(app.run())


def checked(app):
    assert not app.exception and not app.error
    return app


def choose_group(app, name):
    return checked(app.main.button_group[0].set_value(name).run())


def shown_text(app):
    charts = [chart.proto.spec for chart in app.get("plotly_chart")]
    options = [option for box in app.main.selectbox for option in box.options]
    return " ".join([*charts, *options, *(part.value for part in [*app.markdown, *app.caption])])


@pytest.mark.parametrize("name", ODD)
def test_odd_tables_give_small_figures_or_a_reason(name):
    results = list(results_of(ODD[name]()))
    assert len(results) == (4 if name in ("only roots", "identical rows") else 7)
    for result in results:
        assert len(result.to_frame()) and len(plot(result).to_json()) < 400_000
        assert "n/a" not in getattr(result, "sentence", "")


@pytest.mark.parametrize("name", ODD)
def test_the_patient_page_works_or_says_why_on_odd_tables(run_app, name):
    app = checked(run_app("patient", ODD[name]()))
    for tab in TABS:
        assert show(app, patient_tab=tab).main.metric
    for group in ("Confident mistakes", "Close calls", "New patient"):
        assert choose_group(app, group).main.markdown


def test_names_stay_text_in_every_figure():
    table = mixed_study().table
    features = [replace(each, name=f"<i>${each.name}$") for each in table.schema.features]
    features[1] = replace(features[1], levels=tuple(f"<i>{each}" for each in features[1].levels))
    schema = replace(
        table.schema, features=tuple(features), classes=("<i>0", "<i>1"), positive="<i>1"
    )
    study = Study(replace(table, schema=schema)).with_settings(n_estimators=30)
    results = [*results_of(study), study.run(response, Case(0), 1)]
    assert len(results) == 8
    for result in results:
        text = json.dumps(json.loads(plot(result).to_json()))
        assert "<i>" not in text and "$" not in text and "&lt;i&gt;" in text


def test_the_page_shows_the_oob_probability_and_the_notice_once(run_app):
    study = mixed_study()
    app = run_app("patient", study)
    checked(app.main.text_input[0].set_value("mrn7").run())
    assert app.main.metric[0].value == wording.percent(study.forest.oob.proba[14, 1])
    assert shown_text(app).count("not a medical device") == 1
    choose_group(app, "Confident mistakes")
    assert app.session_state["desk"].patient == study.run(shortlist, 0.5).mistakes[0]


def test_a_long_table_lists_some_rows_and_finds_any(run_app):
    X = np.random.default_rng(0).normal(size=(4500, 2))
    app = run_app("patient", study_of(X, X[:, 0] > 0))
    assert len(app.main.selectbox[0].options) == 2000
    checked(app.main.text_input[0].set_value("4,321").run())
    assert "calls Patient 4321" in shown_text(app) and "500 of 4,500 rows listed" in shown_text(app)
    assert "No patient has that id" in app.main.text_input[0].set_value("x").run().warning[0].value


def test_presenting_shows_no_id_in_any_tab(run_app):
    for presenting in (False, True):
        app = run_app("patient", mixed_study(), presenting=presenting)
        for tab in TABS:
            assert ("MRN" in shown_text(show(app, patient_tab=tab))) != presenting


def test_changes_move_the_probability_and_stay_with_their_patient(run_app):
    X = np.random.default_rng(0).normal(size=(100, 2))
    X[:2, 0] = -2
    app = show(run_app("patient", study_of(X, X[:, 0] > 0, max_features=2)), patient_tab="What if")
    assert app.main.metric[0].value == "0%"
    app.main.number_input[0].set_value(50.0)
    show(app, patient_tab="What if")
    assert app.main.metric[0].value == "100%" and "Outside the range" in shown_text(app)
    assert "not what a treatment would do" in shown_text(app)
    for row in (1, 0):
        assert checked(app.main.selectbox[0].set_value(row).run()).main.metric[0].value == "0%"


def test_a_study_without_rows_takes_a_new_patient(run_app):
    full = mixed_study()
    study = Study(Model.restored(full.schema, None, full.settings, full.forest.trees))
    app = run_app("patient", study)
    checked(app.number_input(key=key_of(app, "patient-value-2")).set_value(-1.0).run())
    wanted = full.forest.predict_proba([[np.nan, np.nan, -1, np.nan]])[0, 1]
    for tab in ("Why", "What if", "One tree"):
        assert show(app, patient_new_tab=tab).main.metric[0].value == wording.percent(wanted)
        assert len(app.get("plotly_chart")) == 2


@pytest.mark.parametrize("has_rows", [True, False])
def test_next_walks_through_every_step(run_app, has_rows):
    full = mixed_study()
    bare = Study(Model.restored(full.schema, None, full.settings, full.forest.trees))
    app = run_app("learn", full if has_rows else bare)
    for step in STEPS:
        assert step.title in checked(app).title[0].value and len(app.get("plotly_chart")) == 1
        if step is not STEPS[-1]:
            app.main.button[0].click().run()
