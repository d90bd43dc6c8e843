"""What ten times the rows, columns, classes or trees costs, each fit in a fresh process."""

import multiprocessing
import resource
import sys
from concurrent.futures import ProcessPoolExecutor

import numpy as np

from benchmarks.timing import duration, once, print_table

# (rows, features, classes, trees)
SIZES = [
    (10_000, 50, 2, 100),
    (100_000, 50, 2, 100),
    (1_000_000, 50, 2, 100),
    (10_000, 500, 2, 100),
    (10_000, 50, 20, 100),
    (10_000, 50, 2, 1000),
]


def run() -> None:
    print_table(
        "Growth in time and memory",
        ["Rows", "Features", "Classes", "Trees", "Fit with OOB", "Leaves a tree", "Peak memory"],
        ([*(f"{number:,}" for number in size), *_in_fresh_process(size)] for size in SIZES),
    )


def _in_fresh_process(size: tuple[int, int, int, int]) -> list[str]:
    # A spawned process would start with this one's peak memory on its record.
    with ProcessPoolExecutor(1, multiprocessing.get_context("forkserver")) as process:
        return process.submit(_measure, *size).result()


def _measure(rows: int, features: int, classes: int, trees: int) -> list[str]:
    from forestlab import ForestClassifier
    from forestlab.forest import warm_up

    rng = np.random.default_rng(0)
    X = rng.normal(size=(rows, features))
    risk = X[:, :5].sum(axis=1) + rng.normal(size=rows)
    y = risk.argsort().argsort() * classes // rows
    warm_up()
    forest = ForestClassifier(trees)
    seconds = once(lambda: forest.fit(X, y).oob_score_)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (
        1 if sys.platform == "darwin" else 1024
    )
    return [duration(seconds), f"{forest.forest_.leaf_counts.mean():,.0f}", f"{peak / 1e9:.2f} GB"]
