from itertools import combinations
from math import comb

import numpy as np
import pytest

from forestlab import InputError, plot
from forestlab.analysis import beeswarm as beeswarm_module
from forestlab.analysis import explanation as explanation_module
from forestlab.analysis.beeswarm import beeswarm
from forestlab.analysis.case import Case
from forestlab.analysis.explanation import explanation
from tests.demo.tables import mixed_study, study_of


def expected_vote(tree, x, known, label, node=0):
    """Follow the known features, and at any other go both ways in the bag's proportions."""
    if not tree.is_split[node]:
        return tree.votes[node, label]
    left, feature = tree.left[node], tree.feature[node]
    if feature not in known:
        votes = [expected_vote(tree, x, known, label, child) for child in (left, left + 1)]
        return np.average(votes, weights=tree.weight[left : left + 2])
    value, ranks = np.float32(x[feature]), tree.ranks(feature)
    if len(ranks) and not np.isnan(value):
        value = ranks[int(value)]
    right = tree.missing_right[node] if np.isnan(value) else value > tree.threshold[node]
    return expected_vote(tree, x, known, label, left + int(right))


def shapley_by_definition(trees, x, label):
    n = len(x)
    sets = [frozenset(each) for size in range(n + 1) for each in combinations(range(n), size)]
    worth = {known: np.mean([expected_vote(t, x, known, label) for t in trees]) for known in sets}
    values = [
        sum((worth[s | {j}] - worth[s]) / (n * comb(n - 1, len(s))) for s in sets if j not in s)
        for j in range(n)
    ]
    return worth[frozenset()], values


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("voting", ["soft", "hard"])
@pytest.mark.parametrize("alpha", [0, 0.04, 1])
def test_contributions_are_shapley_values_of_the_unseen_trees(classes, voting, alpha):
    study = mixed_study(classes, voting=voting, ccp_alpha=alpha)
    forest, X, positive = study.forest, study.table.X, study.schema.positive_index
    for row in (0, *np.isnan(X[:, :2]).argmax(axis=0)):
        unseen = [forest.tree(t) for t in range(forest.n_trees) if forest.draws(t)[row] == 0]
        base, values = shapley_by_definition(unseen, X[row], positive)
        result = study.explain(row)
        assert list(result.contributions.index) == ["size", "colour", "a", "b"]
        assert result.base == pytest.approx(base, abs=1e-12)
        assert result.contributions.to_numpy() == pytest.approx(values, abs=1e-12)
        assert result.probability == pytest.approx(forest.oob.proba[row, positive], abs=1e-12)
        assert result.base + result.contributions.sum() == pytest.approx(
            result.probability, abs=1e-12
        )


def test_batches_of_trees_give_the_same_explanation(monkeypatch):
    model = mixed_study().model
    whole = explanation(model, Case(3))
    monkeypatch.setattr(explanation_module, "_BATCH_NODES", 50)
    parts = explanation(model, Case(3))
    assert parts.contributions.to_numpy() == pytest.approx(whole.contributions.to_numpy())
    assert parts.base == pytest.approx(whole.base)


def test_a_new_patient_is_explained_by_all_the_trees():
    study = mixed_study(3)
    result = study.run(explanation, Case(None, ((1, 2), (2, 0.5))), 2)
    wanted = study.forest.predict_proba([[np.nan, 2, 0.5, np.nan]])[0, 2]
    assert result.base + result.contributions.sum() == pytest.approx(wanted)


@pytest.mark.parametrize("row", [-1, 90, 1.0, "3", True, None])
def test_a_row_that_does_not_exist_is_refused(row):
    with pytest.raises(InputError, match="row"):
        mixed_study().explain(row)


def test_a_patient_in_every_bag_is_not_explained():
    study = mixed_study(n_estimators=1)
    with pytest.raises(InputError, match="Add more trees"):
        study.explain(study.forest.draws(0).argmax())
    lone = study_of(np.random.default_rng(0).random((21, 2)), [2, *[0, 1] * 10])
    with pytest.raises(InputError, match="only patient of their class"):
        lone.explain(0)


def test_the_waterfall_runs_from_the_base_to_the_probability():
    X = np.random.default_rng(0).normal(size=(80, 25))
    result = study_of(X, X[:, 0] > 0).explain(5)
    bars = plot(result).data[1]
    assert len(bars.x) == 9 and bars.customdata[0] == 0
    ends = np.add(bars.base, bars.x)
    assert [*bars.base, 100 * result.probability] == pytest.approx([100 * result.base, *ends])


def test_each_dot_of_the_beeswarm_is_that_rows_own_explanation():
    study = mixed_study(ccp_alpha=0.01)
    swarm = study.run(beeswarm)
    own = np.array([study.explain(row).contributions for row in swarm.rows])
    assert len(swarm.rows) == 90
    assert swarm.contributions == pytest.approx(own[:, swarm.features], abs=1e-12)
    assert list(swarm.features) == list(np.argsort(-np.abs(own).mean(axis=0)))


def test_a_costly_beeswarm_is_bounded_and_says_so(monkeypatch):
    X = np.random.default_rng(0).normal(size=(400, 3))
    study = study_of(X, X[:, 0] > X[:, 1])
    monkeypatch.setattr(beeswarm_module, "_STEP_BUDGET", 1)
    swarm = study.run(beeswarm)
    assert "a random 100 of 400 patients, from the first 20 of 30 trees" in swarm.caption
    own = study.with_settings(n_estimators=20).explain(swarm.rows[7]).contributions.to_numpy()
    assert swarm.contributions[7] == pytest.approx(own[swarm.features])
