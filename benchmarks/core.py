"""The forest against its peers: fitting, viewing, predicting and permutation importance."""

import warnings
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.inspection import permutation_importance

from benchmarks.peers import OURS, Contender, available_peers
from benchmarks.tables import Case, cases
from benchmarks.timing import at_least, duration, median_seconds, once, print_table, side_by_side

_MOST_PREDICTED_CELLS = 50_000_000
_MOST_SHUFFLED_FEATURES = 60  # scikit-learn takes a quarter of an hour on 5,000


def run(files: list[Path]) -> None:
    warnings.filterwarnings("ignore", "Some inputs do not have OOB scores")
    contenders = {"Ours": OURS, **available_peers()}
    races = [Race(case, contenders) for case in cases(files)]
    names, table = list(contenders), "Rows x features, trees"
    print_table(
        "Fit with OOB (and OOB error)",
        [table, *names, "Against the faster of intelex and YDF", "Against scikit-learn"],
        (race.fitting() for race in races),
    )
    print_table(
        "Views and permutation importance, against scikit-learn",
        [
            table,
            "New tree count",
            "New alpha",
            "Refit over the slower",
            "Importance",
            "Theirs over ours",
        ],
        (race.viewing() + race.shuffling() for race in races),
    )
    print_table(
        "predict_proba",
        [table, "Rows", *names, "Against the fastest"],
        (row for race in races for row in race.predicting()),
    )


class Race:
    def __init__(self, case: Case, contenders: dict[str, Contender]) -> None:
        self.case, self.contenders = case, contenders
        self.fitted: dict[str, Any] = {}
        self.fit_seconds: dict[str, float] = {}

    def fitting(self) -> list[str]:
        case = self.case
        fits = {
            name: partial(contender.fit, contender.prepare(case.X), case.y, case.trees)
            for name, contender in self.contenders.items()
        }
        self.fitted = {name: fit() for name, fit in fits.items()}
        seconds = self.fit_seconds = side_by_side(fits)
        rivals = [seconds[name] for name in ("intelex", "YDF") if name in seconds]
        return [
            case.label,
            *(f"{duration(seconds[name])} ({self.fitted[name].oob_error:.1%})" for name in seconds),
            at_least(min(rivals) / seconds["Ours"], 2) if rivals else "no peer",
            at_least(seconds["scikit-learn"] / seconds["Ours"], 25 if len(case.y) < 1000 else 10),
        ]

    def viewing(self) -> list[str]:
        forest = self.fitted["Ours"].model
        fewer = median_seconds(lambda: forest.view(n_estimators=self.case.trees - 1).oob_score_)
        pruned = median_seconds(lambda: forest.view(ccp_alpha=2 / len(self.case.y)).oob_score_)
        ratio = self.fit_seconds["scikit-learn"] / max(fewer, pruned)
        return [self.case.label, duration(fewer), duration(pruned), at_least(ratio, 100)]

    def shuffling(self) -> list[str]:
        case, forest = self.case, self.fitted["Ours"].model
        ours = median_seconds(lambda: forest.permutation_importances_)
        if case.X.shape[1] > _MOST_SHUFFLED_FEATURES:
            return [duration(ours), "not run"]
        X = self.contenders["scikit-learn"].prepare(case.X)
        theirs = once(lambda: permutation_importance(self.fitted["scikit-learn"].model, X, case.y))
        return [duration(ours), at_least(theirs / ours, 100)]

    def predicting(self) -> Iterator[list[str]]:
        if self.case.X.shape[1] * 100_000 > _MOST_PREDICTED_CELLS:
            return
        for kind, X in (("200 x 200 grid", _grid(self.case.X)), ("100,000", _many(self.case.X))):
            predictions = {
                name: partial(self.fitted[name].predict_proba, contender.prepare(X))
                for name, contender in self.contenders.items()
            }
            seconds = side_by_side(predictions, rounds=3)
            ours, *others = seconds.values()
            yield [
                self.case.label,
                kind,
                *map(duration, seconds.values()),
                at_least(min(others) / ours, 2),
            ]


def _take(X: Any, rows: np.ndarray) -> Any:
    return X.iloc[rows].reset_index(drop=True) if isinstance(X, pd.DataFrame) else X[rows]


def _many(X: Any) -> Any:
    return _take(X, np.random.default_rng(0).integers(len(X), size=100_000))


def _grid(X: Any) -> Any:
    """The first row, with its first two numbers swept over their ranges."""
    known, grid = pd.DataFrame(X), pd.DataFrame(_take(X, np.zeros(200 * 200, int)))
    axes = known.select_dtypes("number").columns[:2]
    spans = (np.linspace(known[axis].min(), known[axis].max(), 200) for axis in axes)
    for axis, values in zip(axes, np.meshgrid(*spans), strict=True):
        grid[axis] = values.ravel()
    return grid if isinstance(X, pd.DataFrame) else np.ascontiguousarray(grid, np.float32)
