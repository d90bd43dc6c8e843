"""What could point to one patient, and so stays out of anything that is meant to be shared."""

import math
from dataclasses import replace
from decimal import ROUND_CEILING, ROUND_FLOOR, Decimal

import numpy as np
from numpy.typing import NDArray

from forestlab.analysis.model import Model
from forestlab.data import Feature, Schema, Table
from forestlab.data.levels import MISSING, Levels
from forestlab.data.names import patient_likeness
from forestlab.data.unusable import DATE, FREE_TEXT, ID, NAME, category_reason, number_reason
from forestlab.wording import FEWEST_PATIENTS_FOR_A_RATE

_IDENTIFYING = (ID, NAME, DATE, FREE_TEXT)


def identifying_features(table: Table) -> dict[str, str]:
    """Ids, names, dates and free text among the features, each with what it is."""
    reasons = {}
    for feature, values in zip(table.schema.features, table.X.T, strict=True):
        # The reader takes a handful of ids that do not link the rows for a category.
        if patient_likeness(feature.name) and len(np.unique(values[~np.isnan(values)])) > 2:
            reasons[feature.name] = ID
        elif table.choices.include and (reason := _reason(feature, values)) in _IDENTIFYING:
            reasons[feature.name] = str(reason)
    return reasons


def _reason(feature: Feature, values: NDArray[np.float64]) -> str | None:
    """Why the reader would have left this feature out."""
    if feature.levels is None:
        return number_reason(feature.name, values)
    codes = np.nan_to_num(values, nan=MISSING).astype(np.int64)
    return category_reason(feature.name, Levels(feature.levels, codes, (), ()))


def with_round_ranges(schema: Schema) -> Schema:
    """A lowest or highest value is one patient's, so widen each range to round numbers."""
    return replace(schema, features=tuple(map(_widened, schema.features)))


def _widened(feature: Feature) -> Feature:
    low, high = feature.low, feature.high
    if low is None or high is None or low == high:
        return feature
    unit = Decimal(1).scaleb(math.floor(math.log10(high - low) - math.log10(5)))
    return replace(
        feature,
        low=float(Decimal(repr(low)).quantize(unit, ROUND_FLOOR)),
        high=float(Decimal(repr(high)).quantize(unit, ROUND_CEILING)),
    )


def with_rare_levels_hidden(model: Model) -> Model:
    """The same forest, but a level that only a few patients have is known by a number."""
    table, schema = model.table, model.schema
    features = tuple(
        _hidden(feature, values, table.groups) if feature.levels else feature
        for feature, values in zip(schema.features, table.X.T, strict=True)
    )
    if features == schema.features:
        return model
    schema = replace(schema, features=features)
    return Model.restored(schema, replace(table, schema=schema), model.settings, model.forest.trees)


def _hidden(feature: Feature, values: NDArray[np.float64], groups: NDArray[np.int64]) -> Feature:
    levels, known = feature.levels or (), ~np.isnan(values)
    pairs = np.unique(groups[known] * len(levels) + values[known].astype(np.int64))
    is_rare = np.bincount(pairs % len(levels), minlength=len(levels)) < FEWEST_PATIENTS_FOR_A_RATE
    numbers = is_rare.cumsum()
    names = (f"rare level {numbers[at]}" if is_rare[at] else name for at, name in enumerate(levels))
    return replace(feature, levels=tuple(names))
