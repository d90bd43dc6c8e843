"""The Trees and Boundary pages, and their figures on odd tables."""

import numpy as np
import pytest

from forestlab.analysis.boundary import boundary
from forestlab.analysis.model import Model
from forestlab.analysis.node_rows import node_rows
from forestlab.analysis.single_tree import single_tree
from forestlab.analysis.tree_rules import tree_rules
from forestlab.analysis.tree_view import tree_view, typical_tree
from forestlab.figures import plot
from forestlab.figures.tree_outline import outline_figure
from forestlab.study import Study
from tests.odd_tables import ODD
from tests.trees.tree_tables import mixed, model_of


def words(app):
    return " ".join(element.value for element in [*app.main.markdown, *app.main.caption])


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("case", ODD)
def test_every_view_works_on_an_odd_table(case):
    model = ODD[case]().model
    for index in (typical_tree(model), None):
        view = tree_view(model, index, 0)
        assert len(plot(view).layout.shapes) == len(view.to_frame()) - 1
        assert len(outline_figure(view).data[-1].x) == len(view.nodes)
        assert tree_rules(model, index).to_frame()["in bag"].sum() == view.nodes[0].in_bag.sum()
        assert 0 in node_rows(model, index, view.path.nodes[-1]).rows
    assert "Cross-validated error" in single_tree(model).sentence
    for mode in ("follow", "patient", "refit"):
        result = boundary(model, None, mode, 0, None if case == "very wide" else 0)
        np.testing.assert_allclose(result.proba.sum(axis=2), 1)
        assert len(result.to_frame()) == result.proba[:, :, 0].size
        assert plot(result).data and "nan" not in result.sentence


@pytest.mark.parametrize("page", ["trees", "boundary"])
@pytest.mark.parametrize("case", ["six rows", "one feature", "fifty classes", "only roots"])
def test_the_pages_draw_an_odd_table(run_app, page, case):
    app = run_app(page, ODD[case]())
    assert len(app.main.get("plotly_chart")) == 1 and not app.main.error


def test_each_kind_of_tree_is_named(run_app):
    app = run_app("trees", mixed(), n_estimators=12)
    app.main.number_input[0].set_value(7).run()
    assert "Tree 7 first asks" in words(app)
    app.main.segmented_control[0].set_value("Most typical").run()
    assert f"Tree {typical_tree(model_of(mixed())) + 1} first asks" in words(app)
    app.main.segmented_control[0].set_value("Single CART tree").run()
    assert single_tree(model_of(mixed())).sentence in words(app)
    app.main.segmented_control[0].set_value("Any tree").run()
    assert "Tree 7 first asks" in words(app)


def test_a_slow_comparison_waits_for_its_button(run_app, monkeypatch):
    monkeypatch.setattr("forestlab.analysis.effort.UNASKED", 0)
    app = run_app("trees", mixed(), n_estimators=12)
    app.main.segmented_control[0].set_value("Single CART tree").run()
    assert "Cross-validated" not in words(app)
    assert "Cross-validated" in words(app.main.button[0].click().run())


def test_a_study_without_rows_shows_trees_and_says_why_it_has_no_boundary(run_app):
    model = model_of(mixed())
    study = Study(Model.restored(model.schema, None, model.settings, model.forest.trees))
    assert "Tree 1 first asks" in words(run_app("trees", study))
    assert "without its rows" in run_app("boundary", study).main.warning[0].value


def test_choosing_the_other_axis_swaps_the_two(run_app):
    app = run_app("boundary", mixed(), n_estimators=12)
    across, up = (box.value for box in app.main.selectbox[:2])
    app.main.selectbox[0].set_value(up).run()
    assert [box.value for box in app.main.selectbox[:2]] == [up, across]


@pytest.mark.parametrize("presenting", [False, True])
def test_ids_show_unless_presenting(run_app, presenting):
    table = mixed(ids=tuple(f"MRN{number}" for number in range(80)))
    trees = run_app("trees", table, presenting=presenting, n_estimators=12)
    assert ("MRN" in str(trees.main.selectbox[0].options)) != presenting
    figure = run_app("boundary", table, presenting=presenting, n_estimators=12).get("plotly_chart")
    assert ("MRN" in figure[0].proto.spec) != presenting
