"""Why did one patient get this probability?"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from forestlab import wording
from forestlab.analysis.case import Case, label_or_positive
from forestlab.analysis.model import Model
from forestlab.analysis.questions import brief_text, value_text
from forestlab.analysis.shapley import summed_shap
from forestlab.data.table import Schema
from forestlab.display import Displayed
from forestlab.progress import track

_BATCH_NODES = 100_000  # bounds shap's copy of the trees, and the wait between progress reports
NEGLIGIBLE = 1e-12  # rounding leaves this much where a feature does nothing


@dataclass(frozen=True, eq=False)
class Explanation(Displayed):
    """`base + contributions.sum()` is `probability`."""

    schema: Schema
    label: int  # the class whose probability is explained
    base: float  # the trees' mean answer over their own bags
    contributions: "pd.Series[float]"  # by feature name, in the table's order
    probability: float
    values: NDArray[np.float64]  # the patient's, coded
    is_oob: bool

    @property
    def order(self) -> NDArray[np.int64]:
        """The features that move the probability, the strongest first."""
        sizes = np.abs(self.contributions.to_numpy())
        return np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes > NEGLIGIBLE)]

    def finding(self, index: int) -> str:
        feature = self.schema.features[index]
        return f"{feature.name} = {brief_text(feature, self.values[index])}"

    @property
    def sentence(self) -> str:
        start = f"The average patient gets {wording.percent(self.base)}."
        if not len(self.order):
            return f"{start} No value moves this patient from there."
        top = self.order[0]
        push = self.contributions.iloc[top]
        return (
            f"{start} What counts most here is {self.finding(top)}, which "
            f"{'adds' if push > 0 else 'takes off'} {wording.number(100 * abs(push))} points."
        )

    def to_frame(self) -> pd.DataFrame:
        features = self.schema.features
        frame = pd.DataFrame(
            {
                "feature": self.schema.feature_names,
                "value": list(map(value_text, features, self.values)),
                "contribution": self.contributions.to_numpy(),
            }
        )
        return frame.sort_values(
            "contribution", key=abs, ascending=False, kind="stable", ignore_index=True
        )


def explanation(model: Model, case: Case, label: int | None = None) -> Explanation:
    """TreeSHAP over the trees that never saw the patient, by default for the positive class."""
    schema, forest = model.schema, model.forest
    label = label_or_positive(schema, label)
    X, trees = case.values(model)[None], case.voters(model)
    nodes = int(np.diff(forest.trees.node_starts)[trees].sum())
    parts = np.array_split(trees, min(nodes // _BATCH_NODES + 1, len(trees)))
    base, sums = 0.0, np.zeros(len(schema.features))
    for part in track(parts, "Weighing each value", len(parts)):
        part_base, features, values = summed_shap(forest, part.tolist(), X, label)
        base += part_base
        sums[features] += values[0]
    return Explanation(
        schema=schema,
        label=label,
        base=base / len(trees),
        contributions=pd.Series(sums / len(trees), schema.feature_names, name="contribution"),
        probability=float(forest.tree_votes(X, trees, label).mean()),
        values=X[0],
        is_oob=case.row is not None,
    )
