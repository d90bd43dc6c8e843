"""The random forest. Importing this package alone loads neither Numba nor scikit-learn."""

from forestlab.forest.cache import kernel_cache_dir

_KERNELS_FOR_FIRST_PAGE = ("grow_trees", "sum_oob_votes")


def kernels_cached() -> bool:
    """Whether the first forest will come at once, and not after a compilation."""
    folder = kernel_cache_dir()
    return all(any(folder.glob(f"*/*.{name}-*.nbc")) for name in _KERNELS_FOR_FIRST_PAGE)


def warm_up() -> None:
    """Compile every kernel, or load it from the cache. Safe on any thread."""
    from forestlab.forest.forest import Forest
    from forestlab.forest.settings import Settings
    from forestlab.forest.training import Training, code_columns

    training = Training.of(code_columns([[0], [1]], [0]), [0, 1], n_classes=2)
    forest = Forest.grow(training, Settings(n_estimators=1))
    _ = forest.oob, forest.leaf_counts, forest.permutation_losses()
    forest.predict_proba([[0], [1]])
    forest.predict_proba([[0], [1], [0]])  # no sweep, so this takes the other path
    forest.tree_votes(training.X, [0], 0)
