"""95% intervals that count patients, never collapse, and allow for the forest's own luck.

Each is a score interval: it holds every true value from which the estimate is within 1.96 standard
errors, the error being worked out at that true value. docs/method/validation.md has the argument.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from forestlab import wording

Z = 1.959964
# Each patient's OOB score comes from the other patients, so their errors move together. These are
# the extra variance, in units of the usual one, for a wholly unstable forest. Out of bag also
# underrates such a forest a little, hence the larger share on the better side.
_EXTRA_IF_WORSE, _EXTRA_IF_BETTER = 1.25, 2.0
_FEW_EVENTS = 3
_SURPRISE = 0.25  # the weight of one imagined patient whose squared error is the worst possible


@dataclass(frozen=True)
class Estimate:
    """A figure with its 95% interval; all NaN where it has no patients."""

    value: float = math.nan
    low: float = math.nan
    high: float = math.nan

    def text(self, write: Callable[[float], str] = wording.number, lead: str = "") -> str:
        """0.861 (0.752 to 0.925); `lead` goes first in the brackets."""
        if math.isnan(self.low):
            return write(self.value)
        return f"{write(self.value)} ({lead}{self.range(write)})"

    def range(self, write: Callable[[float], str] = wording.number) -> str:
        return f"{write(self.low)} to {write(self.high)}"

    def to_dict(self) -> dict[str, float | None]:
        return {name: json_number(value) for name, value in vars(self).items()}


def json_number(value: float) -> float | None:
    return None if math.isnan(value) else float(value)


def effective_patients(groups: NDArray[Any]) -> float:
    """Kish's count: what these rows are worth if each patient's rows say one and the same."""
    rows = np.bincount(groups)
    return float(len(groups) ** 2 / (rows @ rows)) if len(groups) else 0.0


def share(hits: NDArray[np.bool_], groups: NDArray[Any], instability: float = 0.0) -> Estimate:
    """The share of rows that are hits. With no instability this is Wilson's interval."""
    if not len(hits):
        return Estimate()
    return wilson(float(hits.mean()), effective_patients(groups), instability)


def wilson(value: float, patients: float, instability: float = 0.0) -> Estimate:
    worse, better = _inflation(instability)
    low = _lowest_share(value, patients / worse)
    return Estimate(value, low, 1 - _lowest_share(1 - value, patients / better))


def placements(is_case: NDArray[np.bool_], score: NDArray[np.float64]) -> NDArray[np.float64]:
    """For each row, the share of the other class that it is rightly ranked against."""
    right = np.empty(len(score))
    for side, signed in ((is_case, score), (~is_case, -score)):
        others, rows = np.sort(signed[~side]), np.flatnonzero(side)
        rows = rows[np.argsort(signed[rows])]  # searching in order is several times quicker
        beaten = others.searchsorted(signed[rows]) + others.searchsorted(signed[rows], "right")
        right[rows] = beaten / (2 * len(others))
    return right


def auc_influence(
    is_case: NDArray[np.bool_], score: NDArray[np.float64], groups: NDArray[Any]
) -> tuple[float, NDArray[np.float64]]:
    """The AUC, and how far each patient pulls it: their squares sum to DeLong's variance."""
    right, cases = placements(is_case, score), np.count_nonzero(is_case)
    value = float(right[is_case].mean())
    pull = (right - value) / np.where(is_case, cases, len(score) - cases)
    return value, np.bincount(groups, pull).astype(np.float64)


def auc_estimate(
    is_case: NDArray[np.bool_],
    score: NDArray[np.float64],
    groups: NDArray[Any],
    instability: float = 0.0,
) -> Estimate:
    if is_case.all() or not is_case.any():
        return Estimate()
    value, pull = auc_influence(is_case, score, groups)
    return auc_interval(value, is_case, groups, instability, float(pull @ pull))


def auc_interval(
    value: float,
    is_case: NDArray[np.bool_],
    groups: NDArray[Any],
    instability: float,
    observed_variance: float = 0.0,
) -> Estimate:
    """On Hanley and McNeil's variance, scaled up where the observed one is larger."""
    if math.isnan(value):
        return Estimate()
    cases, others = effective_patients(groups[is_case]), effective_patients(groups[~is_case])

    def variance(area: float) -> float:
        ties = ((cases + others) / 2 - 1) * ((1 - area) / (2 - area) + area / (1 + area))
        return area * (1 - area) * (1 + ties) / (cases * others)

    scale = max(observed_variance / variance(value), 1) if 0 < value < 1 else 1
    worse, better = _inflation(instability)
    low = _furthest(value, 0.0, lambda area: worse * scale * variance(area))
    return Estimate(value, low, _furthest(value, 1.0, lambda area: better * scale * variance(area)))


def mean_loss(
    losses: NDArray[np.float64], groups: NDArray[Any], instability: float = 0.0
) -> Estimate:
    """For losses from 0 to 1: as a share, among as many patients as would give its variance."""
    if not len(losses):
        return Estimate()
    value, patients = float(losses.mean()), effective_patients(groups)
    pull = np.bincount(groups, losses - value) / len(losses)
    variance = float(pull @ pull) + _SURPRISE / patients**2
    worth = (value * (1 - value) + _SURPRISE / patients) / variance
    gain = wilson(1 - value, worth, instability)
    return Estimate(value, min(1 - gain.high, value), max(1 - gain.low, value))


def spanning(first: Estimate, *others: Estimate) -> Estimate:
    """The first figure, with an interval that holds all of theirs."""
    if math.isnan(first.value):
        return first
    lows, highs = zip(*((each.low, each.high) for each in (first, *others)), strict=True)
    return Estimate(first.value, float(np.nanmin(lows)), float(np.nanmax(highs)))


def macro(estimates: Sequence[Estimate]) -> Estimate:
    """The mean over the classes that have a figure.

    Their margins add in squares, twice over, since each mistake touches two classes.
    """
    known = np.array([[e.value, e.low, e.high] for e in estimates if not math.isnan(e.value)])
    if not len(known):
        return Estimate()
    value, margins = float(known[:, 0].mean()), known[:, 1:] - known[:, :1]
    below, above = np.sqrt(min(len(known), 2) * (margins**2).sum(axis=0)) / len(known)
    return Estimate(value, max(value - float(below), 0.0), min(value + float(above), 1.0))


def _inflation(instability: float) -> tuple[float, float]:
    return 1 + _EXTRA_IF_WORSE * instability, 1 + _EXTRA_IF_BETTER * instability


def _lowest_share(value: float, patients: float) -> float:
    events = value * patients
    if events <= 0:
        return 0.0
    low = (events + Z**2 / 2 - Z * math.sqrt(events * (1 - value) + Z**2 / 4)) / (patients + Z**2)
    if events <= _FEW_EVENTS:
        # Wilson's bound is too bold after an event or two. This one is just under Poisson's 5%.
        low = min(low, (0.05 * math.gamma(events + 1)) ** (1 / events) / patients)
    return min(max(low, 0.0), value)


def _furthest(value: float, end: float, variance: Callable[[float], float]) -> float:
    """The true value furthest towards `end` that could have given `value`, by bisection."""
    inside, outside = value, end
    for _ in range(40):
        middle = (inside + outside) / 2
        if (middle - value) ** 2 <= Z**2 * variance(middle):
            inside = middle
        else:
            outside = middle
    return inside
