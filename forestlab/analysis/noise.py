"""How much would an OOB figure move with another sample of patients?"""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from forestlab.forest.forest import Forest


def standard_error(values: NDArray[Any], groups: NDArray[Any]) -> float:
    """Of the mean of `values` over rows, where the rows of one patient count as one draw."""
    if not len(values):
        return math.nan
    by_patient = np.bincount(groups, values - values.mean())
    return float(np.linalg.norm(by_patient) / len(values))


def error_noise(forest: Forest) -> float:
    """The standard error of the forest's OOB error."""
    training, scored = forest.grove.training, forest.oob.is_scored
    return standard_error((forest.oob.predicted != training.y)[scored], training.groups[scored])
