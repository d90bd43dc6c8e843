from collections import Counter

import numpy as np
import pytest
from pytest import approx

from benchmarks.false_positives import NOISE, SIGNAL, shuffle_rates
from forestlab import InputError
from forestlab.analysis.chance import Shuffler, chance


def test_p_counts_the_real_result_among_the_shuffles(simulated):
    result = simulated(0.2).chance(30)
    assert result.p_value == approx((1 + np.sum(result.shuffled >= result.auc)) / 31)
    assert simulated(2).chance(30).p_value == approx(1 / 31)
    with pytest.raises(InputError, match="1 or more"):
        simulated().chance(0)


def test_the_result_is_kept_and_ignores_the_threshold(simulated):
    study = simulated(patients=30, trees=20)
    result = study.chance()
    assert len(result.shuffled) == 200 and result.auc == approx(study.performance().auc.value)
    assert study.peek(chance) is result is study.with_threshold(0.2).chance()
    assert (simulated(patients=30, trees=20).chance().shuffled == result.shuffled).all()


def test_a_tie_is_no_evidence(simulated):
    result = simulated().with_settings(ccp_alpha=1.0).chance(20)
    assert result.p_value == 1 and result.above_noise == []


def test_a_patient_with_one_outcome_keeps_one():
    groups = np.array([0, 1, 0, 2, 3, 3, 3, 4])
    y = np.array([1, 0, 0, 1, 0])[groups]
    draws = {tuple(Shuffler(y, groups).draw(np.random.default_rng(seed))) for seed in range(200)}
    assert len(draws) == 10  # the ways to pick two patients of five
    assert all(len(set(zip(groups, draw, strict=True))) == 5 for draw in draws)


def test_mixed_outcomes_move_between_like_patients_and_then_within_them():
    groups, y = np.array([0, 1, 0, 2, 1, 3]), np.array([1, 0, 0, 1, 0, 0])
    shuffler = Shuffler(y, groups)
    draws = Counter(tuple(shuffler.draw(np.random.default_rng(seed))) for seed in range(800))
    # One of the two pairs' four rows is positive, and one of the two single rows.
    assert all(np.take(draw, [0, 1, 2, 4]).sum() == draw[3] + draw[5] == 1 for draw in draws)
    assert len(draws) == 8 and min(draws.values()) > 70


@pytest.mark.parametrize("name", NOISE)
def test_noise_is_seldom_called_real(name):
    small_p, listed, _ = shuffle_rates(NOISE[name], 40, seed=1, shuffles=24, n_estimators=25)
    assert small_p <= 0.1 and listed <= 0.1


def test_shifted_features_and_affected_eyes_are_found():
    small_p, _, found = shuffle_rates(SIGNAL["Shift 1"], 6, seed=1, shuffles=39, n_estimators=200)
    assert small_p == 1 and found >= 0.5
    eyes = SIGNAL["Affected and fellow eye, shift 0.5"]
    assert shuffle_rates(eyes, 6, seed=1, shuffles=39, n_estimators=100)[0] > 0.8


def test_a_large_table_is_sampled_and_says_so(simulated):
    result = simulated(patients=12_000, features=5, trees=2).chance(3)
    assert result.p_value == 0.25 and "a sample of 10,000 patients" in result.sentence
