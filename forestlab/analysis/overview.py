"""What is this study: which table, which outcome, which settings?"""

import pandas as pd

from forestlab import wording
from forestlab.analysis.model import Model
from forestlab.data import Schema
from forestlab.data.messages import quoted

_VOTES = {"soft": "averaged probabilities", "hard": "winner takes all"}


def overview(model: Model) -> str:
    """One sentence, for which nothing is grown. It holds names as they were typed."""
    schema, settings = model.schema, model.settings
    grown_on = "saved without its rows"
    if model.has_rows:
        grown_on = f"on {wording.cohort(model.table.n_rows, model.table.n_patients)}"
    return (
        f"A forest of {wording.count(settings.n_estimators, 'tree')}, {grown_on}, that predicts "
        f"{quoted(schema.label)} from {wording.count(len(schema.features), 'feature')}."
    )


def feature_kinds(schema: Schema) -> str:
    """5 numeric and 2 categorical"""
    categories = int((schema.level_counts > 0).sum())
    kinds = {"numeric": len(schema.features) - categories, "categorical": categories}
    return wording.listing([f"{count:,} {kind}" for kind, count in kinds.items() if count])


def role_lines(model: Model) -> dict[str, str]:
    schema = model.schema
    classes = [quoted(name) for name in schema.classes]
    if model.has_rows:
        counts = model.table.class_counts
        classes = [f"{name} ({count:,})" for name, count in zip(classes, counts, strict=True)]
    return {
        "Outcome": schema.label,
        "Classes": wording.listing(classes, most=len(classes)),
        "Positive class": schema.positive,
        "Patient column": schema.patient or "none: each row is its own patient",
        "Features": feature_kinds(schema),
    }


def setting_lines(model: Model, threshold: float) -> dict[str, str]:
    settings, is_binary = model.settings, len(model.schema.classes) == 2
    return {
        "Trees": f"{settings.n_estimators:,}",
        "Max features": f"{model.features_per_split:,} of {len(model.schema.features):,}",
        "Pruning alpha": f"{settings.ccp_alpha:.15g}",
        "Vote": _VOTES[settings.voting],
        "Leaf size": f"{settings.min_samples_leaf:,}",
        "Depth": f"{settings.max_depth:,}" if settings.max_depth else "no limit",
        "Classes balanced": "yes" if settings.balance_classes else "no",
        **({"Threshold": f"{threshold:.15g}"} if is_binary else {}),
        "Seed": str(settings.random_state),
    }


def overview_frame(model: Model, threshold: float) -> pd.DataFrame:
    lines = role_lines(model) | setting_lines(model, threshold)
    return pd.DataFrame(lines.items(), columns=["item", "value"])
