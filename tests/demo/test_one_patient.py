import numpy as np
import pytest

from forestlab import InputError, plot
from forestlab.analysis.case import Case
from forestlab.analysis.neighbours import neighbours
from forestlab.analysis.shortlist import find_row, shortlist
from forestlab.analysis.votes import votes
from forestlab.analysis.what_if import cautions, response
from forestlab.forest.bridge import to_sklearn
from tests.demo.tables import mixed_study, study_of


def unseen_trees(study, row):
    return [t for t in range(study.forest.n_trees) if study.forest.draws(t)[row] == 0]


@pytest.mark.parametrize("voting", ["soft", "hard"])
def test_each_icon_is_one_unseen_trees_own_answer(voting):
    study = mixed_study(3, voting=voting, min_samples_leaf=6)
    result = study.run(votes, Case(4))
    model, columns = to_sklearn(study.forest, unseen_trees(study, 4))
    own = [tree.predict_proba(columns(study.table.X[[4]]))[0] for tree in model.estimators_]
    assert result.by_tree == pytest.approx(np.array(own))
    assert result.proba == pytest.approx(study.forest.oob.proba[4])
    assert sorted(plot(result, 1).data[0].marker.color) == pytest.approx(
        sorted(np.array(own)[:, 1])
    )
    assert ("votes" in result.basis()) == (voting == "hard")


def test_the_verdict_follows_the_threshold():
    result = mixed_study().run(votes, Case(0))
    assert "“c1” at your threshold of 0%, but the recorded outcome is “c0”" in result.verdict(
        "A", 0
    )


def test_no_call_is_made_while_the_telling_values_are_blank():
    X = np.random.default_rng(0).normal(size=(200, 3))
    study = study_of(X, X[:, 0] > 0.5)
    assert "Too much is missing" in study.run(votes, Case(None, ((1, 0.0),))).verdict("A")
    assert "Too much is missing" in study.run(votes, Case(0, ((0, None),))).verdict("A")
    assert "calls A “c1”" in study.run(votes, Case(None, ((0, 2.0),))).verdict("A")


@pytest.mark.parametrize("feature", [0, 1])
def test_the_response_is_the_unseen_trees_answer_with_one_value_changed(feature):
    study, case = mixed_study(), Case(6, ((2, None), (3, 0.25)))
    result = study.run(response, case, feature)
    X = np.tile(study.table.X[6], (len(result.grid), 1))
    X[:, 2], X[:, 3], X[:, feature] = np.nan, 0.25, result.grid
    model, columns = to_sklearn(study.forest, unseen_trees(study, 6))
    assert result.curve == pytest.approx(model.predict_proba(columns(X))[:, 1])
    assert np.ptp(result.curve) > 0
    assert result.probability == pytest.approx(study.run(votes, case).proba[1])


def test_a_count_is_tried_at_whole_numbers_only():
    X = np.random.default_rng(0).integers(0, 4, (60, 2))
    assert list(study_of(X, X[:, 0] > 1).run(response, Case(0), 0).grid) == [0, 1, 2, 3]


def test_a_value_past_the_training_range_is_marked():
    study = mixed_study()
    edge, past = (Case(None, ((2, study.table.X[:, 2].max() + gap),)) for gap in (0, 5))
    assert cautions(study.model, edge) == ["Missing: 3 of 4 values."]
    assert cautions(study.model, past)[0].endswith("learned from: a.")
    assert not plot(study.run(response, edge, 2)).layout.shapes
    assert "outside" in plot(study.run(response, past, 2)).layout.shapes[0].label.text
    with pytest.raises(InputError, match="too large"):
        study.run(votes, Case(None, ((2, 1e39),)))


def test_proximity_counts_only_trees_that_saw_neither():
    study = mixed_study(n_estimators=200)
    model, columns = to_sklearn(study.forest)
    leaves = model.apply(columns(study.table.X))
    unseen = np.array([study.forest.draws(tree) == 0 for tree in range(200)]).T
    both = unseen & unseen[10]
    proximity = ((leaves == leaves[10]) & both).sum(axis=1) / both.sum(axis=1)
    near = study.run(neighbours, Case(10))
    by_patient = np.delete(proximity.reshape(45, 2).max(axis=1), 5)
    assert near.proximity == pytest.approx(proximity[near.rows])
    assert near.proximity == pytest.approx(np.sort(by_patient)[::-1][:10])
    assert len({5, *(near.rows // 2)}) == 11


def test_on_two_eyed_noise_neighbours_share_the_outcome_half_the_time():
    shared = []
    for seed in range(4):
        random = np.random.default_rng(seed)
        patients = np.repeat(np.arange(80), 2)
        X = random.normal(size=(80, 20))[patients] + 0.05 * random.normal(size=(160, 20))
        study = study_of(X, patients < 40, patients, n_estimators=200)
        for row in range(0, 160, 2):
            shared += list(neighbours(study.model, Case(row)).outcomes == study.table.y[row])
    assert np.mean(shared) == pytest.approx(0.5, abs=0.04)


@pytest.mark.parametrize("threshold", [0.5, 0.3])
def test_the_shortlists_come_from_the_oob_probabilities(threshold):
    study = mixed_study(n_estimators=101, min_samples_leaf=3)
    gap, y = study.forest.oob.proba[:, 1] - threshold, study.table.y
    lists = study.run(shortlist, threshold)
    assert set(lists.close_calls) == set(np.flatnonzero(abs(gap) < 0.15))
    assert set(lists.mistakes) == set(np.flatnonzero((abs(gap) >= 0.15) & ((gap > 0) != y)))
    assert len(lists.mistakes) > 1 and np.all(np.diff(abs(gap[lists.mistakes])) <= 0)
    assert np.all(np.diff(abs(gap[lists.close_calls])) >= 0)


def test_a_patient_is_found_by_id_before_row_number():
    names = ("P01 (row 1)", "P01 (row 2)", "002", "x")
    assert [find_row(names, typed) for typed in ("p01", " 2", "row 2", "4")] == [0, 2, 1, 3]
    for typed in ("P02", "0", "5", "9" * 5000):
        with pytest.raises(InputError, match="1 to 4"):
            find_row(names, typed)
