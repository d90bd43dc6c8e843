"""Would another method say the same?"""

from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from forestlab import wording
from forestlab.analysis import effort
from forestlab.analysis.crossval import Design, held_out, margin, plan
from forestlab.analysis.folds import Fold
from forestlab.analysis.model import Model
from forestlab.analysis.scoring import auc
from forestlab.display import Displayed

FOREST, LOGISTIC, TREE = "Random forest", "Logistic regression", "One pruned tree"
METHODS = (FOREST, "Bagging", LOGISTIC, "SVM", TREE, "Commonest class")
_MOST_ROWS = 5000  # an SVM's cost grows with their square
_AS_WELL = 0.01  # of AUC


@dataclass(frozen=True, eq=False)
class Comparison(Displayed):
    """Each array is (folds, METHODS)."""

    design: Design
    fold_auc: NDArray[np.float64]
    fold_accuracy: NDArray[np.float64]  # of the likeliest class

    @property
    def auc(self) -> dict[str, float]:
        return dict(zip(METHODS, self.fold_auc.mean(axis=0).tolist(), strict=True))

    @property
    def accuracy(self) -> dict[str, float]:
        return dict(zip(METHODS, self.fold_accuracy.mean(axis=0).tolist(), strict=True))

    def lead_over(self, method: str) -> tuple[float, float]:
        """The forest's lead in AUC, and its 95% margin."""
        leads = self.fold_auc[:, 0] - self.fold_auc[:, METHODS.index(method)]
        return float(leads.mean()), margin(leads, self.design)

    @property
    def sentence(self) -> str:
        lead, noise = self.lead_over(LOGISTIC)
        if lead < -max(noise, _AS_WELL):
            verdict = "Logistic regression does better than the forest"
        elif lead <= _AS_WELL:
            verdict = "Logistic regression does as well as the forest"
        elif lead <= noise:
            verdict = "Logistic regression may do as well: the forest's lead is within noise"
        else:
            verdict = "The forest does better than logistic regression"
        areas = {method: wording.number(area) for method, area in self.auc.items()}
        return (
            f"{verdict}. Cross-validated, the AUC is {areas[FOREST]} for the forest, "
            f"{areas[LOGISTIC]} for logistic regression and {areas[TREE]} for one tree."
        )

    def to_frame(self) -> pd.DataFrame:
        folds, methods = np.indices(self.fold_auc.shape).reshape(2, -1)
        scores = {"AUC": self.fold_auc.ravel(), "accuracy": self.fold_accuracy.ravel()}
        return pd.DataFrame({"method": np.array(METHODS)[methods], "fold": folds + 1, **scores})

    def to_text_frame(self) -> pd.DataFrame:
        """Means over the folds, written out for reading."""
        leads = map(self.lead_over, METHODS[1:])
        columns = {
            "Method": METHODS,
            "AUC": [*map(wording.number, self.auc.values())],
            "Accuracy": [*map(wording.percent, self.accuracy.values())],
            "Forest's lead": ["", *(f"{lead:+.3f} ± {noise:.3f}" for lead, noise in leads)],
        }
        return pd.DataFrame(columns)

    def to_dict(self) -> dict[str, Any]:
        methods = {
            name: {"auc": self.auc[name], "accuracy": self.accuracy[name]} for name in METHODS
        }
        return {"design": asdict(self.design), "methods": methods}


def comparison(model: Model) -> Comparison:
    """Every method on the same folds."""
    from forestlab.analysis import baselines  # it imports scikit-learn

    folds, y = plan(model, comparison_steps(model), _MOST_ROWS), model.table.y

    def score(fold: Fold) -> list[tuple[float, float]]:
        answers = [
            held_out(model, fold, folds.settings),
            held_out(model, fold, folds.settings.changed(max_features=None)),
            *baselines.logistic_and_svm(model, fold),
            baselines.pruned_tree(model, fold),
            baselines.commonest_class(model, fold),
        ]
        truth = y[fold.test]
        return [(auc(truth, each), np.mean(each.argmax(axis=1) == truth)) for each in answers]

    with baselines.fitting():
        scores = np.array(folds.run(score, "Comparing methods"))
    return Comparison(folds.design, scores[:, :, 0], scores[:, :, 1])


def comparison_steps(model: Model) -> float:
    grown = [model.features_per_split, len(model.schema.features)]
    return effort.tree_steps(model.training(), grown)
