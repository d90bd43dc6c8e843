import json
from dataclasses import replace

import numpy as np
import pytest

from forestlab import plot
from forestlab.analysis.correlated import group_importance
from forestlab.analysis.dependence import dependence
from forestlab.analysis.importance import importance
from forestlab.analysis.model import Model
from forestlab.analysis.oob import oob_summary
from forestlab.analysis.oob_curve import oob_curve
from forestlab.analysis.pinned import against_pinned, snapshot
from forestlab.analysis.sweep import sweep
from forestlab.analysis.tuning import tuning
from forestlab.data import Feature
from forestlab.errors import InputError
from tests.odd_tables import ODD, two_rows

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

X = np.random.default_rng(0).normal(size=(200, 4))
Y = (X[:, 0] > 0).astype(int)
TABLES = ODD | {"two rows": two_rows}
ANALYSES = (
    oob_curve,
    oob_summary,
    tuning,
    importance,
    group_importance,
    lambda model: sweep(model, "ccp_alpha"),
    lambda model: sweep(model, "max_features"),
    lambda model: dependence(model, 0),
    lambda model: against_pinned(model, snapshot(model.with_settings(random_state=1))),
)


@pytest.mark.parametrize("name", TABLES)
def test_every_view_has_words_numbers_and_a_small_figure(name):
    model = TABLES[name]().model
    for analysis in ANALYSES:
        result = analysis(model)
        assert "nan" not in result.sentence and "n/a" not in result.sentence
        assert len(result.to_frame())
        assert len(plot(result).to_json()) < 400_000


def test_names_stay_text_in_every_figure(model_of):
    table = model_of(np.column_stack([X[:, 0] > 0, X[:, 0], X[:, 0]]), Y).table
    features = (Feature("<i>a", ("<i>no", "<i>%{x}")), Feature("<i>b"), Feature("<i>$c$"))
    schema = replace(table.schema, features=features, classes=("<i>0", "<i>1"), positive="<i>1")
    model = Model.of(replace(table, schema=schema)).with_settings(n_estimators=10)
    for analysis in (*ANALYSES, lambda model: dependence(model, 2)):
        text = json.dumps(json.loads(plot(analysis(model)).to_json()))
        assert "<i>" not in text and "$c$" not in text


def test_a_study_without_rows_says_so(model_of):
    grown = model_of(X, Y)
    bare = Model.restored(grown.schema, None, grown.settings, grown.forest.trees)
    for analysis in ANALYSES:
        with pytest.raises(InputError, match="without its rows"):
            analysis(bare)
