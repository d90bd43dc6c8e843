"""Cross-validation folds that keep each patient's rows together and each class's share."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from forestlab.errors import InputError
from forestlab.forest.training import patient_classes


class Fold(NamedTuple):
    """Row positions, in the table's order."""

    train: NDArray[np.intp]
    test: NDArray[np.intp]


def patient_folds(
    y: NDArray[Any], groups: NDArray[Any], n_folds: int = 5, repeats: int = 1, seed: int = 0
) -> list[Fold]:
    """Repeated stratified grouped folds, one repeat after another.

    Patients are shuffled within their class and dealt round like cards. Unlike scikit-learn's
    splitters this takes classes smaller than the number of folds, so a test fold can lack a class.
    With fewer patients than `n_folds`, each patient is a fold.
    """
    patients = np.unique(groups, return_inverse=True)[1]
    strata = patient_classes(y, patients)
    if len(strata) < 2:
        raise InputError("Cross-validation needs at least two patients.")
    n_folds, random = min(n_folds, len(strata)), np.random.default_rng(seed)
    folds = []
    for _ in range(repeats):
        fold_of_row = (dealing_order(strata, random) % n_folds)[patients]
        for index in range(n_folds):
            held_out = fold_of_row == index
            folds.append(Fold(np.flatnonzero(~held_out), np.flatnonzero(held_out)))
    return folds


def dealing_order(strata: NDArray[Any], random: np.random.Generator) -> NDArray[np.intp]:
    """Each patient's place in a queue that is sorted by stratum and random within each."""
    return np.argsort(np.lexsort((random.random(len(strata)), strata)))


def folds_for_every_class(y: NDArray[Any], groups: NDArray[Any], most: int = 5) -> int:
    """As many folds as leave every class a patient in each, but at least two."""
    sizes = np.bincount(patient_classes(y, np.unique(groups, return_inverse=True)[1]))
    return int(np.clip(sizes[sizes > 1].min(initial=most), 2, most))


def some_patients(
    y: NDArray[Any], groups: NDArray[Any], share: float, seed: int = 0
) -> NDArray[np.intp]:
    """The rows of this share of each class's patients, rounded up. A larger share adds to them."""
    patients = np.unique(groups, return_inverse=True)[1]
    strata = patient_classes(y, patients)
    sizes = np.bincount(strata)
    place = dealing_order(strata, np.random.default_rng(seed)) - (sizes.cumsum() - sizes)[strata]
    return np.flatnonzero((place < share * sizes[strata])[patients])
