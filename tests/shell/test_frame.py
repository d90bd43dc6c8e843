"""The sidebar, a visitor's state and the link, without a browser."""

import random

import numpy as np
import pandas as pd
import pytest
from streamlit.testing.v1 import AppTest

from forestlab import ForestClassifier, wording
from forestlab.data import SAMPLES, Choices, load_sample, load_table
from forestlab.paths import APP_DIR
from forestlab.study import Study
from forestlab.ui import link
from forestlab.ui.sidebar import ADVANCED_KEY, feature_steps
from tests.browser.driver import PAGES


def knob(app, label):
    return next(slider for slider in app.sidebar.select_slider if slider.label == label)


def unfold_advanced(app):
    app.session_state["desk"].notes[ADVANCED_KEY] = True
    return app


def study_in(app):
    return app.session_state["desk"].study


def fresh_error(study):
    table = study.table
    forest = ForestClassifier(**vars(study.settings)).fit(table.frame(), table.y, table.groups)
    return wording.percent(1 - forest.oob_score_)


def table_of(**columns):
    return load_table(pd.DataFrame(columns), Choices(label="outcome"))


def test_each_knob_changes_the_study_and_the_oob_error_is_a_fresh_fits(run_app):
    app = run_app("forest")
    knob(app, "Trees").set_value(20).run()
    knob(app, "Max features").set_value(12).run()
    alpha = float(knob(app, "Pruning alpha").options[-9])
    knob(app, "Pruning alpha").set_value(alpha).run()
    unfold_advanced(app).run().sidebar.radio[0].set_value("hard")
    app.sidebar.number_input[1].set_value(3)
    unfold_advanced(app).run()
    settings = study_in(app).settings
    assert (settings.n_estimators, settings.max_features, settings.ccp_alpha) == (20, 12, alpha)
    assert (settings.voting, settings.max_depth) == ("hard", 3)
    assert app.sidebar.metric[0].value == fresh_error(study_in(app))


def test_values_between_the_steps_are_shown_and_kept(run_app):
    app = run_app("forest", "penguins", n_estimators=1234, ccp_alpha=0.0123456789).run()
    assert (knob(app, "Trees").value, knob(app, "Pruning alpha").value) == (1234, 0.0123456789)
    assert study_in(app).settings.ccp_alpha == 0.0123456789


def test_a_seed_too_large_for_a_browser_is_kept(run_app):
    app = run_app("forest", "penguins", random_state=2**63 - 1).run()
    assert study_in(app).settings.random_state == 2**63 - 1


def test_a_knob_with_one_step_is_disabled(run_app):
    table = table_of(x=np.arange(40.0) % 7, outcome=["a", "b"] * 20)
    app = run_app("forest", table, min_samples_leaf=40)
    assert [slider.disabled for slider in app.sidebar.select_slider] == [False, True, True]


def test_a_wide_table_gets_few_steps_with_both_ends_and_the_default():
    steps = feature_steps(20_000)
    assert len(steps) < 70
    assert {1, 141, 20_000} <= set(steps)


@pytest.mark.parametrize("page", PAGES)
def test_every_page_opens_a_study_saved_without_rows(run_app, page, tmp_path):
    from forestlab import load_study, save_study

    study = Study(load_sample("penguins")).with_settings(n_estimators=7)
    save_study(study, tmp_path / "saved.forestlab", with_data=False)
    app = run_app(page, load_study(tmp_path / "saved.forestlab"))
    assert knob(app, "Trees").value == 7
    assert all(slider.disabled for slider in app.sidebar.select_slider)
    assert app.main.title or app.main.warning


def page_with_state():
    import streamlit as st

    from forestlab.data import load_sample
    from forestlab.ui import state

    if st.button("Fill"):
        state.pick_patient(3)
        state.page_state()["pin"] = 1
        state.change_settings(n_estimators=9, max_features=20)
    if st.button("Replace"):
        state.open_table(load_sample("penguins"))
    if st.toggle("Shown", value=True):
        st.number_input("Depth", value=0, **state.kept("depth"))
    settings = state.current_study().settings
    st.text((state.picked_patient(), state.page_state(), settings.n_estimators))


def test_state_lasts_until_the_table_changes():
    app = AppTest.from_function(page_with_state, default_timeout=60).run()
    app.button[0].click().run().number_input[0].set_value(4).run()
    app.toggle[0].set_value(False).run().toggle[0].set_value(True).run()
    assert (app.number_input[0].value, app.text[0].value) == (4, "(3, {'pin': 1}, 9)")
    app.button[1].click().run()
    assert (app.number_input[0].value, app.text[0].value) == (0, "(None, {}, 500)")


@pytest.mark.parametrize("page", PAGES)
def test_presenting_shows_no_patient_id_on_any_page(run_app, page):
    rng = np.random.default_rng(0)
    ids = np.repeat([f"MRN{n:04}" for n in range(30)], 2)
    outcome = np.repeat(["a", "b"], 30)
    table = table_of(patient_id=ids, x=rng.normal(size=60), z=rng.normal(size=60), outcome=outcome)
    assert table.patient_ids[0] == "MRN0000"
    app = run_app(page, table, presenting=True, n_estimators=20)
    sent = [node.proto.SerializeToString() for node in app._tree if getattr(node, "proto", None)]
    assert sent
    assert not [message for message in sent if b"MRN0" in message]
    assert not app.sidebar.expander


@pytest.mark.parametrize("max_features", [1, 1.0, None, "log2"])
def test_a_link_restores_the_columns_settings_and_threshold(max_features):
    sample = SAMPLES[-1]
    table = load_table(sample.path, Choices(label="sex", ignore=("island",)), sample.title)
    study = Study(table).with_threshold(0.3)
    study = study.with_settings(
        n_estimators=7, max_features=max_features, ccp_alpha=1 / 3, voting="hard",
        min_samples_leaf=2, max_depth=3, balance_classes=True, random_state=5,
    )  # fmt: skip
    restored, key = link.study_of(link.query_of(study, sample.key))
    assert (key, restored.settings, restored.threshold) == (sample.key, study.settings, 0.3)
    assert restored.schema == study.schema


def test_a_link_holds_nothing_of_an_upload():
    study = Study(table_of(x=np.arange(40.0) % 7, outcome=["a", "b"] * 20))
    assert link.query_of(study.with_settings(ccp_alpha=0.1), None) == {"own_file": "1"}


@pytest.mark.parametrize(
    "query",
    [
        {"sample": "../app"}, {"trees": "many"}, {"trees": "99999"}, {"alpha": "NaN"},
        {"vote": "[]"}, {"columns": "3"}, {"columns": '{"label": "none"}'}, {"threshold": "2"},
        {"max_features": "{}"},
    ],
)  # fmt: skip
def test_a_broken_link_says_so_and_opens_the_default(run_app, query):
    app = run_app("forest", query=query)
    assert "could not be followed" in app.warning[0].value
    assert knob(app, "Trees").value == 500


def operate(widget, rng):
    if widget.type in ("toggle", "checkbox"):
        widget.set_value(not widget.value)
    elif widget.type == "selectbox":
        widget.select_index(rng.randrange(len(widget.options)))
    elif widget.type == "select_slider":
        text = rng.choice(widget.options[:20])  # few trees keep the walk quick
        widget.set_value(type(widget.value)(text))
    else:
        widget.set_value(type(widget.value)(rng.choice([widget.min, widget.max])))


@pytest.mark.parametrize("seed", range(3))
def test_a_random_walk_through_the_controls_meets_no_error(run_app, seed):
    rng = random.Random(seed)
    app = unfold_advanced(run_app("data", "optic_disc_simulated", n_estimators=20)).run()
    for _ in range(40):
        move = rng.random()
        if move < 0.3:
            app.switch_page(f"pages/{rng.choice(PAGES)}.py")
        elif move < 0.4:
            app.switch_page("pages/data.py").run().pills[0].set_value(rng.choice(SAMPLES).key)
            knob(app.run(), "Trees").set_value(20)
            if rng.random() < 0.5 and not app.run().sidebar.toggle[0].value:
                features = app.multiselect[0]
                features.select(rng.choice(features.options))
        else:
            knobs = list(app.sidebar.select_slider)
            others = [*app.selectbox, *app.toggle, *app.checkbox, *app.slider]
            choices = [widget for widget in rng.choice([knobs, others]) if not widget.disabled]
            operate(rng.choice(choices), rng)
        unfold_advanced(app).run()
        assert not app.exception, app.exception[0].value
        assert knob(app, "Trees").value == study_in(app).settings.n_estimators
        if app.sidebar.metric[0].value.endswith("%"):
            assert app.sidebar.metric[0].value == fresh_error(study_in(app))


def test_with_a_login_configured_a_stranger_sees_only_its_button():
    app = AppTest.from_file(APP_DIR / "app.py", default_timeout=60)
    app.user = {"is_logged_in": False}
    app.run()
    assert [button.label for button in app.button] == ["Log in to Forest Lab"]
    assert "desk" not in app.session_state


def test_the_oob_error_points_to_the_audits_findings_from_any_page(run_app):
    sick = np.arange(40) % 2
    leaky = run_app("forest", table_of(dose=sick * 7.5, outcome=sick))
    assert any("1 warning on Data" in line.value for line in leaky.sidebar.markdown)
    assert not any("warning" in line.value for line in run_app("forest").sidebar.markdown)
