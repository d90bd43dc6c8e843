import json

import numpy as np
import pytest

from forestlab.analysis import effort
from forestlab.analysis.tuning import OPTIMISM, tuning
from forestlab.study import Study

FOREST_TABS = ("By trees", "By alpha", "By max features", "Both knobs", "Confusion matrix")
IMPORTANCE_TABS = ("Ranking", "Correlated groups", "One feature")


def press(app, label):
    next(button for button in app.button if button.label == label).click().run()
    assert not app.exception


def open_tab(app, page, tab):
    app.session_state[f"table0-{page}-tab"] = tab
    app.run()
    assert not app.exception and not app.error


def notes(app):
    return " ".join(caption.value for caption in app.main.caption)


@pytest.fixture
def study(model_of, shifted):
    return Study(model_of(*shifted()))


@pytest.mark.parametrize(
    ("page", "tabs"), [("forest", FOREST_TABS), ("importance", IMPORTANCE_TABS)]
)
@pytest.mark.parametrize("settings", [{}, {"n_estimators": 1}, {"ccp_alpha": 1.0}])
def test_only_the_open_tab_draws(run_app, study, page, tabs, settings):
    app = run_app(page, study, **settings)
    for tab in tabs:
        open_tab(app, page, tab)
        assert [each.label for each in app.tabs if each.get("plotly_chart")] == [tab]


def test_a_suggestion_is_applied_and_called_optimistic_until_it_is_left(run_app, study):
    app = run_app("forest", study)
    assert OPTIMISM not in notes(app)
    press(app, "Suggest settings")
    assert app.session_state["desk"].study.settings == tuning(study.model).suggested
    assert OPTIMISM in notes(app)
    app.sidebar.select_slider[2].set_value(0.0).run()
    assert OPTIMISM not in notes(app)


def test_pin_compare_and_go_back(run_app, study):
    app = run_app("forest", study)
    press(app, "Pin settings")
    app.sidebar.select_slider[0].set_value(5).run()
    open_tab(app, "forest", "Compare")
    assert app.dataframe[0].value.set_index("Item").loc["Trees"].tolist() == ["80", "5"]
    press(app, "Go back to pinned")
    assert app.session_state["desk"].study.settings.n_estimators == 80


def test_slow_work_waits_to_be_asked_for(run_app, study, monkeypatch):
    monkeypatch.setattr(effort, "UNASKED", 0)
    app = run_app("forest", study)
    for tab in ("By alpha", "By max features", "Both knobs"):
        open_tab(app, "forest", tab)
        assert not app.get("plotly_chart")
        app.session_state["table0-forest-tab"] = tab
        press(app, "Try them")
        assert app.get("plotly_chart")


def test_the_table_lists_every_feature_in_the_figure_s_units(run_app, study):
    app = run_app("importance", study)
    open_tab(app, "importance", "All features")
    points = app.dataframe[0].value["OOB permutation importance"]
    assert points.to_numpy() == pytest.approx(
        100 * np.sort(study.forest.permutation_losses().mean(axis=0))[::-1]
    )


def test_features_above_noise_are_starred_once_tested(run_app, study):
    def starred():
        labels = json.loads(app.get("plotly_chart")[0].proto.spec)["layout"]["yaxis"]["ticktext"]
        return sorted(label for label in labels if "★" in label)

    app = run_app("importance", study)
    assert starred() == []
    press(app, "Test against chance")
    assert starred() == ["<b>★ x0</b>", "<b>★ x1</b>"]
    app.sidebar.select_slider[0].set_value(5).run()
    assert starred() == []


def test_the_shap_tab_draws_or_says_why_not(run_app, study):
    app = run_app("importance", study, n_estimators=5)
    open_tab(app, "importance", "Each patient (SHAP)")
    assert app.get("plotly_chart")
    app = run_app("importance", study, ccp_alpha=1.0)
    open_tab(app, "importance", "Each patient (SHAP)")
    assert "alpha" in app.warning[0].value
