import numpy as np
import pytest
from scipy.stats import binomtest

from forestlab import plot
from forestlab.analysis import effort
from forestlab.analysis.alphas import alpha_steps
from forestlab.analysis.noise import standard_error
from forestlab.analysis.oob_curve import enough_trees, oob_curve
from forestlab.analysis.pinned import against_pinned, snapshot
from forestlab.analysis.sweep import known_sweep, sweep
from forestlab.forest.bridge import to_sklearn
from forestlab.forest.forest import Forest


def test_curve_equals_a_recount_from_scikit_learn_trees(model_of, shifted):
    X, y = shifted()
    model = model_of(X, y, groups=np.arange(len(y)) // 2, n_estimators=40)
    curve, sums = oob_curve(model), np.zeros((len(y), 2))
    for index, tree in enumerate(to_sklearn(model.forest)[0].estimators_):
        sums += tree.predict_proba(X) * (model.forest.draws(index) == 0)[:, None]
        scored, wrong = sums.any(axis=1), sums.argmax(axis=1) != y
        assert curve.error[index] == pytest.approx(wrong[scored].mean())
        by_class = [wrong[scored & (y == label)].mean() for label in (0, 1)]
        assert curve.class_errors[index] == pytest.approx(by_class)


def test_a_small_forest_is_shown_what_more_trees_would_bring(model_of, shifted):
    model = model_of(*shifted(positives=0.25), n_estimators=2)
    curve = oob_curve(model)
    assert (curve.n_trees, len(curve.error), curve.baseline) == (2, 500, 0.25)
    assert curve.error[1] == model.forest.oob.error
    assert curve.sentence.startswith("More trees would help")
    assert "stop helping" in oob_curve(model.with_settings(n_estimators=500)).sentence


def test_a_large_table_grows_no_trees_beyond_those_asked_for(model_of, shifted, monkeypatch):
    monkeypatch.setattr(effort, "AT_ONCE", 0)
    curve = oob_curve(model_of(*shifted(), n_estimators=7))
    assert len(curve.error) == 7
    assert "not settled" in curve.sentence


def test_where_trees_stop_helping():
    trees, scored = np.arange(1, 501), np.full(500, 1000)
    levels_off = np.where(trees < 30, 300, 100)
    assert 30 <= enough_trees(scored, levels_off, 0.01) <= 45
    late_blip = levels_off + 20 * (abs(trees - 400) < 5)
    assert enough_trees(scored, late_blip, 0.01) == enough_trees(scored, levels_off, 0.01)
    assert enough_trees(scored, 600 - trees, 0.01) is None


def test_a_patient_s_rows_are_one_draw():
    wrong = np.arange(100) < 20
    assert standard_error(wrong, np.arange(100)) == pytest.approx(np.sqrt(0.2 * 0.8 / 100))
    assert standard_error(wrong, np.arange(100) // 4) == pytest.approx(np.sqrt(0.2 * 0.8 / 25))


def test_a_tiny_class_gets_no_line_and_many_trees_a_bounded_one(model_of, shifted):
    X, y = shifted(rows=40, columns=2)
    y[:3] = 2
    traces = plot(oob_curve(model_of(X, y, n_estimators=3000))).data
    assert [trace.name for trace in traces if trace.name] == ["c0", "c1", "All patients"]
    assert max(len(trace.x) for trace in traces) < 320


@pytest.mark.parametrize("knob", ["ccp_alpha", "max_features"])
def test_each_point_of_a_sweep_is_a_fresh_fit(model_of, shifted, knob):
    model = model_of(*shifted(), n_estimators=30, max_features=4, ccp_alpha=0.01, voting="hard")
    result = sweep(model, knob)
    for value, error, leaves in zip(result.values, result.error, result.leaves, strict=True):
        fresh = Forest.grow(model.training(), model.settings.changed(**{knob: value}))
        assert error == fresh.oob.error
        trees = to_sklearn(fresh)[0].estimators_
        assert leaves == pytest.approx(np.mean([tree.get_n_leaves() for tree in trees]))
    assert known_sweep(model.with_settings(**{knob: result.values[-1]}), knob) is result


def test_the_alpha_sweep_stops_where_the_slider_does(model_of, shifted):
    model = model_of(*shifted())
    result = sweep(model, "ccp_alpha")
    assert result.values == alpha_steps(model)
    assert result.leaves[-1] == 1


def test_pinned_comparison_is_mcnemar_s_exact_test(model_of, shifted):
    X, y = shifted()
    model = model_of(X, y)
    stumps = model.with_settings(ccp_alpha=1.0)
    result = against_pinned(stumps, snapshot(model))
    before, now = (each.forest.oob.predicted == y for each in (model, stumps))
    assert (result.better, result.worse) == ((now & ~before).sum(), (before & ~now).sum())
    expected = binomtest(result.better, result.better + result.worse).pvalue
    assert result.p_value == pytest.approx(expected)
    assert "more than" in result.sentence
    assert "are pinned" in against_pinned(model, snapshot(model)).sentence


def test_pinned_comparison_counts_patients_and_not_rows(model_of, shifted):
    X, y = shifted(rows=40)
    model = model_of(X.repeat(5, axis=0), y.repeat(5), groups=np.arange(200) // 5)
    stumps = model.with_settings(ccp_alpha=1.0)
    before, now = (each.forest.oob.predicted == model.table.y for each in (model, stumps))
    assert against_pinned(stumps, snapshot(model)).worse == (before & ~now).sum() / 5
