from dataclasses import replace

import numpy as np
import pytest

from forestlab import ForestClassifier, InputError, Study, progress
from forestlab.analysis.alphas import alpha_steps
from forestlab.analysis.oob import oob_summary
from forestlab.data import load_sample


@pytest.fixture
def study():
    return Study(load_sample("breast_cancer"))


@pytest.mark.parametrize("sample", ["breast_cancer", "penguins"])
def test_a_study_and_the_estimator_agree(sample):
    table = load_sample(sample)
    forest = ForestClassifier().fit(table.frame(), table.y, table.groups)
    summary = Study(table).run(oob_summary)
    np.testing.assert_array_equal(Study(table).forest.oob.proba, forest.oob_decision_function_)
    assert summary.error == pytest.approx(1 - forest.oob_score_)


def test_settings_share_trees_and_results(study):
    summary = study.run(oob_summary)
    fewer = study.with_settings(n_estimators=50, ccp_alpha=0.01)
    assert fewer.forest.grove is study.forest.grove
    assert fewer.peek(oob_summary) is None
    assert fewer.with_settings(n_estimators=500, ccp_alpha=0).run(oob_summary) is summary


def test_one_feature_a_split_is_not_all_features(study):
    one = study.with_settings(max_features=1)
    assert (one.features_per_split, one.with_settings(max_features=1.0).features_per_split) == (
        1,
        30,
    )


def test_every_alpha_step_prunes_more_until_only_roots_are_left(study):
    steps = study.run(alpha_steps)
    leaves = [study.forest.view(ccp_alpha=alpha).leaf_counts.sum() for alpha in steps]
    assert len(steps) > 25
    assert (np.diff(leaves) < 0).all()
    assert leaves[-1] == 500
    assert study.with_settings(n_estimators=3, ccp_alpha=0.1).run(alpha_steps) == steps


def test_a_class_of_one_is_said_to_be_unscorable():
    table = load_sample("penguins")
    y = np.minimum(table.y, 1)
    y[0] = 2
    summary = Study(replace(table, y=y)).run(oob_summary)
    assert summary.unscored_rows == 1
    assert f"cannot be scored: {table.schema.classes[2]}" in summary.sentence


def test_a_cancelled_fit_leaves_nothing_half_done(study):
    def cancel(label, done):
        if label == "Growing trees":
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt), progress.listening(cancel):
        study.run(oob_summary)
    assert study.run(oob_summary).wrong == Study(study.table).run(oob_summary).wrong


def test_an_unknown_setting_is_named(study):
    with pytest.raises(InputError, match="no setting 'trees'"):
        study.with_settings(trees=5)
