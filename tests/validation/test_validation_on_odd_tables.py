import json
import re
from dataclasses import replace

import numpy as np
import pytest

from benchmarks.simulated import table_of
from forestlab import InputError, Study, plot
from forestlab.analysis.comparison import comparison
from forestlab.analysis.leave_one_out import leave_one_out
from forestlab.analysis.sizes import few_features, learning_curve
from forestlab.analysis.subgroups import subgroups
from forestlab.data import Feature

pytestmark = pytest.mark.filterwarnings("error")

X = np.random.default_rng(0).normal(size=(100, 3))
Y = (X[:, 0] > 0).astype(int)
ANALYSES = {
    "performance": lambda study: study.performance(),
    "roc": lambda study: study.performance().roc(),
    "precision": lambda study: study.performance().precision_recall(),
    "confusion": lambda study: study.performance().confusion(),
    "calibration": lambda study: study.performance().calibration(),
    "decision": lambda study: study.performance().decision_curve(),
    "chance": lambda study: study.chance(5),
    "tuned": lambda study: study.tuned(),
    "comparison": lambda study: study.run(comparison),
    "leave one out": lambda study: study.run(leave_one_out),
    "few features": lambda study: study.run(few_features),
    "learning": lambda study: study.run(learning_curve),
}
NEED_TWO_CLASSES = {"roc", "precision", "chance", "tuned", "comparison", "few features", "learning"}


def study_of(X, y, levels=None, groups=None, **settings):
    y = np.array(y, np.int64)
    table = table_of(X.astype(float), y, np.arange(len(y)) if groups is None else groups)
    if levels:
        features = tuple(Feature(name, levels) for name in table.schema.feature_names)
        table = replace(table, schema=replace(table.schema, features=features))
    return Study(table).with_settings(**{"n_estimators": 10} | settings)


ODD = {  # a study, and the analyses that must say why they do not apply
    "two rows": (study_of(X[:2], [0, 1]), set(ANALYSES)),
    "one patient": (study_of(X[:4], [0, 1] * 2, groups=np.zeros(4, int)), set(ANALYSES)),
    "six rows": (study_of(X[:6], [0, 1] * 3, n_estimators=40), set()),
    "one feature": (study_of(X[:, :1], Y), {"few features"}),
    "only categories": (study_of((X * 9).astype(int) % 9, Y, tuple("abcdefghi")), set()),
    "fifty classes": (study_of(X, np.arange(100) % 50), {"decision"}),
    "a third class of one": (study_of(X, np.append(Y[1:], 2)), {"decision"}),
    "one positive": (study_of(X, np.arange(100) < 1), NEED_TWO_CLASSES),
    "rare positives": (study_of(X, np.arange(100) < 2), set()),
    "identical rows": (study_of(np.ones((20, 3)), [0, 1] * 10), set()),
    "mostly missing": (study_of(np.where(X > 1.9, X, np.nan), Y), set()),
    "huge values": (study_of(X * 1e37, Y), set()),
    "very wide": (study_of(np.random.default_rng(0).random((8, 20_000)), [0, 1] * 4), set()),
    "one tree": (study_of(X, Y, n_estimators=1), set()),
    "only roots": (study_of(X, Y, ccp_alpha=1.0), set()),
}


@pytest.mark.parametrize("name", ODD)
def test_every_analysis_answers_or_says_why_not(name):
    study, inapplicable = ODD[name]
    refused = set()
    for analysis, run in ANALYSES.items():
        try:
            result = run(study)
        except InputError:
            refused.add(analysis)
            continue
        assert not re.search(r"\bnan\b|n/a", getattr(result, "sentence", "")), analysis
        assert len(result.to_frame()) and len(plot(result).to_json()) < 400_000
        json.dumps(getattr(result, "to_dict", dict)(), allow_nan=False)
    assert refused == inapplicable


def test_names_stay_text_in_every_figure():
    table = study_of(X > 0, Y, ("<i>no", "<i>%{x}$c$")).table
    schema = replace(table.schema, classes=("<i>0", "<i>$c$"), positive="<i>$c$")
    study = Study(replace(table, schema=schema)).with_settings(n_estimators=10)
    for run in (*ANALYSES.values(), lambda study: study.run(subgroups, "x1")):
        text = json.dumps(json.loads(plot(run(study)).to_json()))
        assert "<i>" not in text and "$c$" not in text
