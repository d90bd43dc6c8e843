"""A fitted forest, as `forestlab fit` prints it."""

from dataclasses import asdict
from typing import Any

import pandas as pd

from forestlab import wording
from forestlab.study import Study
from forestlab.terminal import reading
from forestlab.terminal.console import heading, say, show_table

_MOST_FEATURES = 15
_MOST_CLASSES = 8  # a wider confusion matrix does not fit a terminal


def as_json(study: Study) -> dict[str, Any]:
    ranking = study.importance()
    return forest_json(study) | {
        "importance": {
            "gini": dict(zip(ranking.names, ranking.gini.tolist(), strict=True)),
            "permutation": dict(zip(ranking.names, ranking.permutation.tolist(), strict=True)),
        }
    }


def forest_json(study: Study) -> dict[str, Any]:
    oob = study.oob()
    return reading.as_json(study.table) | {
        "settings": asdict(study.settings),
        "threshold": study.threshold,
        "oob": {"error": oob.error, "auc": oob.auc, "scored_rows": oob.scored_rows},
    }


def show(study: Study) -> None:
    show_forest(study)
    oob, ranking = study.oob(), study.importance()
    heading("Out of bag")
    say(f"{oob.sentence} AUC: {wording.number(oob.auc)}.")
    if len(study.schema.classes) <= _MOST_CLASSES:
        show_table(oob.to_frame())
    top = ranking.order[:_MOST_FEATURES]
    is_cut = len(top) < len(ranking.names)
    heading("Importance" + is_cut * f" (top {len(top)} of {len(ranking.names):,})")
    columns = {
        "Feature": [ranking.names[feature] for feature in top],
        "OOB permutation (points)": [wording.number(100 * x) for x in ranking.permutation[top]],
        "Gini (top = 100)": [wording.number(x) for x in ranking.gini[top]],
    }
    show_table(pd.DataFrame(columns))
    reading.show_notes(study.table)


def show_forest(study: Study) -> None:
    settings = study.settings
    reading.show_roles(study.table)
    say(
        f"Forest: {wording.count(settings.n_estimators, 'tree')}, "
        f"{wording.count(study.features_per_split, 'feature')} tried at each split, "
        f"pruning alpha {settings.ccp_alpha:g}, seed {settings.random_state}."
    )
