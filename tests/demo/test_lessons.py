import numpy as np
import pytest
from sklearn.tree import DecisionTreeClassifier

from forestlab import plot
from forestlab.analysis.lessons.growth import growth_lesson
from forestlab.analysis.lessons.pruning import pruning_lesson
from forestlab.analysis.lessons.question import question_lesson
from forestlab.analysis.lessons.resampling import bagging_lesson, instability_lesson
from forestlab.analysis.lessons.tally import tally_lesson
from forestlab.analysis.lessons.two_eyes import two_eyes_lesson
from forestlab.analysis.lessons.variance import variance_and_correlation, variance_lesson
from forestlab.forest.bridge import to_sklearn
from forestlab.ui.lessons import STEPS
from tests.demo.tables import mixed_study, study_of
from tests.odd_tables import ODD


@pytest.mark.parametrize("classes", [2, 3])
def test_the_best_threshold_and_its_decrease_are_scikit_learns(classes):
    y = np.arange(150) % classes
    X = np.random.default_rng(0).normal(size=(150, 3)).round(2) + np.outer(y, [0, 2, 1])
    lesson = study_of(X, y).run(question_lesson)
    stump = DecisionTreeClassifier(max_depth=1).fit(X, y).tree_
    assert lesson.feature.name == f"x{stump.feature[0]}"
    assert lesson.decrease.argmax() == lesson.best
    assert lesson.before == pytest.approx(stump.impurity[0])
    assert lesson.impurity[lesson.best] == pytest.approx(stump.impurity[1:])
    assert lesson.decrease.max() == pytest.approx(stump.compute_feature_importances(False).sum())
    for limit, counts in zip(lesson.limits, lesson.counts, strict=True):
        assert list(counts[0]) == list(np.bincount(y[X[:, 1] <= limit], minlength=classes))


def test_computed_values_are_written_short():
    study = study_of({"mean": 50 + np.arange(60) / 3 + 1 / 7}, np.arange(60) >= 30)
    assert study.run(question_lesson).lines[0].startswith("Is mean at most 50.6?")
    assert "mean = 50.1429," in study.explain(0).sentence


def test_a_table_without_numbers_gets_simulated_patients_and_says_so():
    assert "simulated" in ODD["only categories"]().run(question_lesson).caption


def test_the_growing_tree_is_scikit_learns_at_each_depth():
    lesson = growth_lesson()
    X, y = lesson.table.X, lesson.table.y
    for depth in (1, 2, 3):
        tree = DecisionTreeClassifier(max_depth=depth, random_state=0).fit(X, y)
        stop = tree.get_n_leaves() - 1
        assert lesson.wrong[stop] == np.sum(tree.predict(X) != y)
        assert len(lesson.views[stop].nodes) == tree.tree_.node_count
    assert np.ptp(lesson.maps[0]) == 0 and lesson.wrong[-1] == 0


def test_pruning_raises_the_training_error_and_first_lowers_the_held_out_error():
    lesson = pruning_lesson()
    assert lesson.training_error[0] == 0 and np.all(np.diff(lesson.training_error) >= 0)
    assert lesson.held_out_error.min() < lesson.held_out_error[[0, -1]].min() - 0.02
    for stop in range(-4, 0):
        tree = DecisionTreeClassifier(ccp_alpha=lesson.alphas[stop], random_state=0)
        accuracy = tree.fit(lesson.table.X, lesson.table.y).score(lesson.table.X, lesson.table.y)
        assert tree.get_n_leaves() == lesson.leaves[stop]
        assert 1 - accuracy == pytest.approx(lesson.training_error[stop])


def test_one_tree_is_unstable_and_many_do_better():
    assert instability_lesson().changed.min() > 0.05
    lesson = bagging_lesson()
    assert np.all(lesson.errors[-1] < lesson.errors[0])
    assert lesson.averaged[1] == pytest.approx(lesson.newest[:2].mean(axis=0))
    assert lesson.voted[1] == pytest.approx((lesson.newest[:2] > 0.5).mean(axis=0))
    assert np.mean(lesson.draws > 0) == pytest.approx(0.632, abs=0.03)


def test_variance_and_correlation_recover_known_values():
    random = np.random.default_rng(0)
    votes = random.normal(size=(300, 50, 1)) + 2 * random.normal(size=(300, 50, 8))
    offsets = 10 * random.normal(size=(50, 1))  # patients differ, which is not variance
    assert variance_and_correlation(votes + offsets) == pytest.approx((5, 0.2), rel=0.04)


def test_the_formula_predicts_the_variance_of_other_tables():
    lesson = variance_lesson()
    assert lesson.observed == pytest.approx(lesson.predicted(), rel=0.2)
    assert not np.allclose(lesson.observed[:, -1], lesson.predicted()[:, -1], rtol=1e-3)
    assert np.all(np.diff(lesson.r) < 0) and lesson.bias2[-1] > 2 * lesson.bias2[0]
    assert lesson.error.min() < 0.95 * lesson.error[[0, -1]].min()


def test_oob_is_honest_only_when_both_eyes_leave_together():
    lesson = two_eyes_lesson()
    (together, apart), truth = lesson.oob_error[:, -1], lesson.new_error[:, -1]
    assert together == pytest.approx(truth[0], abs=0.03) and apart < truth[1] - 0.06
    is_parted = lesson.in_bag[..., 0] != lesson.in_bag[..., 1]
    assert not is_parted[0].any() and is_parted[1].any()


def test_the_tally_ends_at_the_sum_of_scikit_learns_impurity_decreases():
    X = np.random.default_rng(0).normal(size=(120, 14))
    study = study_of(X, X[:, 0] + X[:, 1] > 0, ccp_alpha=0.005)
    lesson, trees = study.run(tally_lesson), to_sklearn(study.forest)[0].estimators_
    sums = sum(tree.tree_.compute_feature_importances(False) for tree in trees)
    shown = [study.schema.feature_names.index(name) for name in lesson.names]
    assert lesson.sums[-1] == pytest.approx(sums[shown])
    assert lesson.scaled[-1] == pytest.approx(100 * sums[shown] / sums.max())
    assert lesson.scaled[-1, 0] == pytest.approx(100)
    assert np.all(np.diff(lesson.sums, axis=0) > -1e-12)


@pytest.mark.parametrize("step", STEPS, ids=lambda step: step.name)
def test_every_stop_of_the_slider_has_a_frame_of_the_same_traces(step):
    lesson = step.lesson(mixed_study())
    figure = plot(lesson)
    targets = [stop.args[0][0] for stop in figure.layout.sliders[0].steps]
    assert targets == [frame.name for frame in figure.frames] and len(targets) > 5
    kinds = {tuple(trace.type for trace in frame.data) for frame in figure.frames}
    assert kinds == {tuple(trace.type for trace in figure.data[: len(figure.frames[0].data)])}
    assert len(lesson.to_frame())
