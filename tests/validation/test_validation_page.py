import pytest

from forestlab import Study
from forestlab.analysis import effort
from forestlab.analysis.model import Model
from forestlab.analysis.scores import CHOSEN_HERE
from forestlab.analysis.tuning import OPTIMISM, tuning

TAB, FIGURE = "table0-validation-tab", "table0-validation-oob-figure"
REFITS = (
    "Other methods", "Did tuning flatter it?", "Fewer features", "Could it be chance?",
    "More patients",
)  # fmt: skip


def rerun(app, key, value):
    app.session_state[key] = value
    app.run()
    assert not app.exception and not app.error and not app.warning


def words(app):
    return " ".join(each.value for each in (*app.main.markdown, *app.main.caption))


@pytest.mark.parametrize("sample", ["optic_disc_simulated", "penguins"])
def test_every_figure_and_tab_draws_one_chart(run_app, sample):
    app = run_app("validation", sample, n_estimators=20)
    for figure in app.main.segmented_control[0].options:
        rerun(app, FIGURE, figure)
        assert len(app.get("plotly_chart")) == (figure != "By class")
    for tab in REFITS:
        rerun(app, TAB, tab)
        assert [each.label for each in app.tabs if each.get("plotly_chart")] == [tab]


def test_the_threshold_belongs_to_the_study_and_spares_the_sidebar(run_app, simulated):
    app = run_app("validation", simulated())
    error = app.sidebar.metric[0].value
    app.main.slider[0].set_value(0.3).run()
    study = app.session_state["desk"].study
    assert study.threshold == 0.3 and app.sidebar.metric[0].value == error
    assert CHOSEN_HERE in words(app) and study.performance().confusion().sentence in words(app)


def test_own_prevalence_and_patient_means(run_app, simulated):
    study = simulated(eyes=2)
    app = run_app("validation", study)
    app.main.number_input[0].set_value(2.0).run()
    assert f"{100 * study.performance().at_prevalence(0.02)[0].value:.3g}%" in words(app)
    app.main.toggle[0].set_value(True).run()
    assert study.performance(by_patient=True).sentence in words(app)


def test_long_work_waits_to_be_asked_for_and_is_then_kept(run_app, simulated, monkeypatch):
    monkeypatch.setattr(effort, "UNASKED", 1)
    app = run_app("validation", simulated(trees=10))
    rerun(app, TAB, "Could it be chance?")
    assert not app.get("plotly_chart")
    app.session_state[TAB] = "Could it be chance?"
    app.main.button[0].click().run()
    rerun(app, TAB, "More patients")
    rerun(app, TAB, "Could it be chance?")
    assert len(app.get("plotly_chart")) == 1 and not app.main.button


def test_a_study_without_rows_offers_a_second_table_but_a_demo_does_not(
    run_app, simulated, monkeypatch
):
    study = simulated()
    bare = Study(Model.restored(study.schema, None, study.settings, study.forest.trees))
    assert len(run_app("validation", bare).get("file_uploader")) == 1
    monkeypatch.setenv("FORESTLAB_DEMO", "1")
    assert not run_app("validation", bare).get("file_uploader")


def test_suggested_settings_are_called_optimistic(run_app, simulated):
    study = simulated(trees=20)
    suggested = tuning(study.model).suggested
    assert OPTIMISM in words(run_app("validation", study, **vars(suggested)))
    assert OPTIMISM not in words(run_app("validation", study, ccp_alpha=0.9))
