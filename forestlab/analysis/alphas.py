"""Which pruning alphas are worth a stop on the slider?"""

import numpy as np
from numpy.typing import NDArray

from forestlab.analysis.model import Model

_SAMPLE_TREES = 32
_STEPS = 40
_FEWEST_MEAN_SPLITS = 0.5


def alpha_steps(model: Model) -> tuple[float, ...]:
    """From 0 to an alpha that leaves only roots, each step cutting a like share of the splits.

    The steps do not depend on the tree count, the vote or the current alpha.
    """
    sample = model.with_settings(n_estimators=_SAMPLE_TREES, ccp_alpha=0.0, voting="soft")
    return sample.run(_steps_of)


def _steps_of(model: Model) -> tuple[float, ...]:
    collapse = model.forest.trees.nodes["collapse"]
    falls = np.sort(collapse[collapse > 0])
    if not len(falls):
        return (0.0,)
    fewest = min(_FEWEST_MEAN_SPLITS * _SAMPLE_TREES, len(falls))
    splits_left = np.geomspace(len(falls), fewest, _STEPS).astype(np.int64)
    # No split gains more than its root's impurity, so that alpha fells every tree of any forest.
    roots_only = _rounded_up(np.array([model.forest.tree(0).gini[0] * (1 + 1e-9)]))[0]
    candidates = _rounded_up(np.maximum(falls[len(falls) - splits_left], 1e-12))
    cut, first = np.unique(falls.searchsorted(candidates, "right"), return_index=True)
    steps = candidates[first][(cut < len(falls)) & (candidates[first] < roots_only)]
    return (0.0, *steps.tolist(), float(roots_only))


def _rounded_up(alphas: NDArray[np.float64]) -> NDArray[np.float64]:
    """To two significant digits."""
    unit = 10.0 ** (np.floor(np.log10(alphas)) - 1)
    return np.array([float(f"{alpha:.2g}") for alpha in np.ceil(alphas / unit) * unit])
