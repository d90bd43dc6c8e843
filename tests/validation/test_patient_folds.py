import numpy as np
import pytest

from forestlab.analysis.folds import folds_for_every_class, patient_folds
from forestlab.errors import InputError


def test_each_repeat_holds_out_every_patient_once_and_whole():
    groups = np.random.default_rng(0).integers(0, 40, 150) * 3
    folds = patient_folds(groups % 2, groups, n_folds=5, repeats=2)
    for repeat in (folds[:5], folds[5:]):
        assert sorted(np.concatenate([fold.test for fold in repeat])) == list(range(150))
    for train, test in folds:
        assert len(train) + len(test) == 150
        assert not set(groups[train]) & set(groups[test])
    assert not np.array_equal(folds[0].test, folds[5].test)


def test_folds_share_each_class_evenly():
    y = np.repeat([0, 1, 2], [52, 11, 1])
    counts = [np.bincount(y[test], minlength=3) for _, test in patient_folds(y, np.arange(64))]
    assert np.ptp(counts, axis=0).max() == 1
    assert np.ptp(np.sum(counts, axis=1)) == 1


def test_few_patients_give_few_folds():
    y = np.array([0, 0, 0, 1, 1, 1, 1, 2])
    assert folds_for_every_class(y, np.arange(8)) == 3
    assert len(patient_folds(y[2:5], np.arange(3))) == 3
    with pytest.raises(InputError, match="two patients"):
        patient_folds(y, np.zeros(8, int))
