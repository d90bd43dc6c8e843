import numpy as np
import pytest
from pytest import approx
from scipy import stats

from benchmarks.coverage import simulate
from benchmarks.simulated import Population
from forestlab.analysis import intervals
from forestlab.analysis.stability import instability


@pytest.mark.parametrize(("hits", "rows"), [(0, 20), (8, 20), (49, 57), (57, 57)])
def test_a_share_of_new_patients_has_wilsons_interval(hits, rows):
    found = intervals.share(np.arange(rows) < hits, np.arange(rows))
    expected = stats.binomtest(hits, rows).proportion_ci(method="wilson")
    assert (found.low, found.high) == approx(tuple(expected), abs=1e-6)


def test_a_share_keeps_its_coverage_near_the_ends():
    found = [intervals.wilson(hits / 97, 97) for hits in range(98)]
    for true in np.linspace(0.9, 0.9999, 200):
        covered = [each.low <= true <= each.high for each in found]
        assert stats.binom.pmf(np.arange(98), 97, true) @ covered > 0.92


def test_copying_each_patients_row_narrows_nothing():
    random, once = np.random.default_rng(0), np.arange(60)
    is_case, thrice = once % 2 == 0, np.repeat(once, 3)
    score = random.random(60) * 0.7 + 0.3 * is_case

    def figures(rows):
        found = (
            intervals.auc_estimate(is_case[rows], score[rows], rows),
            intervals.share(score[rows] > 0.4, rows),
            intervals.mean_loss(score[rows], rows),
        )
        return [[each.value, each.low, each.high] for each in found]

    np.testing.assert_allclose(figures(thrice), figures(once))


def test_pulls_give_delongs_variance():
    random = np.random.default_rng(0)
    is_case = np.arange(50) < 18
    score = random.integers(0, 6, 50) + is_case * 1.0
    wins = (np.sign(score[is_case][:, None] - score[~is_case]) + 1) / 2
    value, pull = intervals.auc_influence(is_case, score, np.arange(50))
    assert value == approx(wins.mean())
    assert pull @ pull == approx(wins.mean(axis=1).var() / 18 + wins.mean(axis=0).var() / 32)


def test_a_perfect_score_keeps_an_interval(simulated):
    result = simulated(6).performance()
    assert (result.auc.value, result.sensitivity.value) == (1, 1)
    assert result.auc.low < 0.98 and result.sensitivity.low < 0.94 and result.brier.high > 0.01


def test_a_forest_of_noise_is_unstable_and_one_of_signal_is_not(simulated):
    noise, signal = (
        np.mean([simulated(shift, seed).run(instability) for seed in range(4)])
        for shift in (0, 1.2)
    )
    assert noise > 0.9 and signal < 0.6


@pytest.mark.parametrize(
    "population",
    [Population(0), Population(0.8, eyes=2, patients=57), Population(0.8, positives=0.15)],
)
def test_intervals_cover_the_fitted_forests_performance(population):
    """Of 100 tables, a true 95% seldom covers fewer than 90, and a true 82% mostly does."""
    results = simulate(population, tables=100, seed=1, new_rows=1500, n_estimators=100)
    for measure in ("auc", "sensitivity", "specificity"):
        assert results[measure][0] >= 0.9
    if population == Population(0):
        assert results["auc"][1] < 0.36
