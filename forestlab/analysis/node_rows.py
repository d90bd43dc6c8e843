"""Who reaches one node of a tree?"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from forestlab.analysis.model import Model
from forestlab.analysis.tree_reading import TreeIndex, read_tree
from forestlab.analysis.tree_rules import Condition, as_text, conditions_at
from forestlab.data.table import Schema


@dataclass(frozen=True, eq=False)
class NodeRows:
    """Those whose outcome is not the node's answer come first."""

    schema: Schema
    conditions: tuple[Condition, ...]
    rows: NDArray[np.intp]
    y: NDArray[np.int64]
    draws: NDArray[np.uint8]
    asked: pd.DataFrame  # their values in the columns asked about on the way

    @property
    def sentence(self) -> str:
        return f"Those with {as_text(self.conditions)}." if self.conditions else "Everyone."

    def to_frame(self, labels: Sequence[str] | None = None) -> pd.DataFrame:
        """`labels` names each row of the table."""
        own = {
            "patient": [labels[row] if labels else f"Row {row + 1}" for row in self.rows],
            "outcome": np.array(self.schema.classes, object)[self.y],
            "times in the bag": self.draws,
        }
        asked = self.asked.rename(columns={name: f"{name} (feature)" for name in own})
        return pd.concat([pd.DataFrame(own), asked], axis=1)


def node_rows(model: Model, index: TreeIndex, node: int) -> NodeRows:
    table, reading = model.table, model.run(read_tree, index)
    tree, rows = reading.tree, reading.rows_at(node)
    rows = rows[np.lexsort((rows, table.y[rows] == tree.shares[node].argmax()))]
    asked = list(dict.fromkeys(tree.feature[tree.path(node)[:-1]].tolist()))
    columns = replace(table.schema, features=tuple(table.schema.features[at] for at in asked))
    return NodeRows(
        schema=table.schema,
        conditions=conditions_at(model, index, (node,))[0],
        rows=rows,
        y=table.y[rows],
        draws=reading.draws[rows],
        asked=columns.frame(table.X[rows][:, asked]),
    )
