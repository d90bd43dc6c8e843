"""A forest's settings, checked once."""

import math
from dataclasses import dataclass, fields, replace
from numbers import Integral, Real
from typing import Any

import numpy as np

from forestlab.errors import InputError

MAX_TREES = 100_000
_MAX_INTEGER = 2**63 - 1


def _is_whole(value: Any, low: int, high: int = _MAX_INTEGER) -> bool:
    return isinstance(value, Integral) and not isinstance(value, bool) and low <= int(value) <= high


def _is_real(value: Any) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool) and -1e308 < float(value) < 1e308


def _is_max_features(value: Any) -> bool:
    is_fraction = _is_real(value) and 0 < value <= 1
    return is_fraction or _is_whole(value, 1) or value in (None, "sqrt", "log2")


_CHECKS = {
    "n_estimators": (lambda v: _is_whole(v, 1, MAX_TREES), f"a whole number, 1 to {MAX_TREES:,}"),
    "max_features": (_is_max_features, 'a count, a fraction up to 1, "sqrt", "log2" or None'),
    "ccp_alpha": (lambda v: _is_real(v) and v >= 0, "a number, 0 or more"),
    "voting": (lambda v: v in ("soft", "hard"), '"soft" or "hard"'),
    "min_samples_leaf": (lambda v: _is_whole(v, 1, 2**31), "a whole number, 1 or more"),
    "max_depth": (lambda v: v is None or _is_whole(v, 1), "a whole number, 1 or more, or None"),
    "balance_classes": (lambda v: isinstance(v, bool), "True or False"),
    "random_state": (lambda v: _is_whole(v, 0), "a whole number, 0 or more"),
}


@dataclass(frozen=True, eq=False)
class Settings:
    """The estimator's parameters, under the same names."""

    n_estimators: int = 500
    max_features: int | float | str | None = "sqrt"
    ccp_alpha: float = 0.0
    voting: str = "soft"
    min_samples_leaf: int = 1
    max_depth: int | None = None
    balance_classes: bool = False
    random_state: int = 0

    def __post_init__(self) -> None:
        for name, (is_valid, wanted) in _CHECKS.items():
            value = getattr(self, name)
            if isinstance(value, np.generic):
                value = value.item()
                object.__setattr__(self, name, value)
            if not is_valid(value):
                raise InputError(f"{name} must be {wanted}, not {value!r}.")
        object.__setattr__(self, "ccp_alpha", float(self.ccp_alpha))

    def _identity(self) -> tuple[Any, ...]:
        # max_features=1 is one feature and 1.0 is all of them, though Python calls them equal.
        return (*vars(self).values(), type(self.max_features))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Settings) and self._identity() == other._identity()

    def __hash__(self) -> int:
        return hash(self._identity())

    def changed(self, **changes: Any) -> "Settings":
        names = [field.name for field in fields(self)]
        if unknown := sorted(changes.keys() - names):
            raise InputError(f"There is no setting {unknown[0]!r}. There are: {', '.join(names)}.")
        return replace(self, **changes)

    def features_per_split(self, n_features: int) -> int:
        match self.max_features:
            case "sqrt":
                count = math.isqrt(n_features)
            case "log2":
                count = int(math.log2(n_features))
            case float(fraction):
                count = int(fraction * n_features)
            case int(whole):
                count = whole
            case _:
                count = n_features
        return min(max(count, 1), n_features)

    def growth(self, n_features: int) -> "Settings":
        """Only what shapes the grown trees. Settings that agree on this share one forest."""
        count = self.features_per_split(n_features)
        return replace(self, n_estimators=1, max_features=count, ccp_alpha=0.0, voting="soft")
