"""The tables on which every page, analysis and export must work or say why it does not apply."""

from dataclasses import replace

import numpy as np

from forestlab import Study
from tests.demo.tables import study_of
from tests.trees.tree_tables import table_of

_X = np.random.default_rng(0).normal(size=(200, 4))
_Y, _TWO = _X[:, 0] > 0, np.arange(200) % 2
_LEVELS = np.char.add("level ", ((_X[:, :2] * [1, 40]).astype(int) % 40).astype(str))
_IS_GAP = np.random.default_rng(1).random(_X.shape) < 0.9


def _past_the_reader(X):
    """The reader would refuse these values or leave their columns out."""
    table = study_of(_X[: len(X), : X.shape[1]], _TWO[: len(X)]).table
    return Study(replace(table, X=X)).with_settings(n_estimators=30)


ODD = {
    "six rows": lambda: study_of(_X[:6], _TWO[:6]),
    "one feature": lambda: study_of(_X[:, :1], _X[:, 0] + _X[:, 1] > 0),
    "one category": lambda: study_of(np.array([*"abc"])[np.arange(200) % 3, None], _TWO + _Y),
    "only categories": lambda: study_of(_LEVELS, _Y),
    "fifty classes": lambda: study_of(_X, np.arange(200) % 50),
    "a class of one": lambda: study_of(_X, np.append(2, _Y[1:])),
    "rare positives": lambda: study_of(_X, np.arange(200) < 4),
    "identical rows": lambda: _past_the_reader(np.ones((20, 4))),
    "mostly missing": lambda: study_of(np.where(_X > 0.9, _X, np.nan), _Y),
    "nearly all missing": lambda: _past_the_reader(np.where(_IS_GAP, np.nan, _X)),
    "never together": lambda: _past_the_reader(np.where(np.eye(2)[_TWO], _X[:, :2], np.nan)),
    "huge values": lambda: study_of(_X * 1e37, _Y),
    "the largest values": lambda: study_of(np.clip(_X * 2e38, -3.4e38, 3.4e38), _TWO),
    "very wide": lambda: study_of(np.random.default_rng(0).random((12, 19_999)), _TWO[:12]),
    "one tree": lambda: study_of(_X, _Y, n_estimators=1),
    "only roots": lambda: study_of(_X, _Y, ccp_alpha=1.0),
}


def two_rows():
    """No row is ever out of bag, so only the views that need no score apply."""
    return Study(table_of(_X[:2], [0, 1])).with_settings(n_estimators=10)
