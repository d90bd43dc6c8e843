"""Tables for the Patient and Learn tests, read as a user's would be."""

from dataclasses import replace

import numpy as np
import pandas as pd

from forestlab import Study
from forestlab.data import Choices, load_table


def study_of(columns, outcome, patients=None, **settings):
    frame = pd.DataFrame(columns).rename(columns=lambda c: c if isinstance(c, str) else f"x{c}")
    frame["outcome"] = [f"c{int(label)}" for label in outcome]
    if patients is not None:
        frame["patient_id"] = [f"MRN{patient}" for patient in patients]
    table = load_table(frame, Choices(label="outcome", positive="c1"))
    return Study(table).with_settings(**{"n_estimators": 30} | settings)


def mixed_study(classes=2, **settings):
    """Two rows a patient, with a category and missing values."""
    random = np.random.default_rng(0)
    y = np.repeat(np.arange(45) % classes, 2)
    size = random.normal(size=90) + y
    size[random.random(90) < 0.2] = np.nan
    colour = np.array(["red", "green", "blue", "grey", None])[(y + random.integers(0, 4, 90)) % 5]
    columns = {
        "size": size,
        "colour": colour,
        "a": random.normal(size=90) - y,
        "b": random.random(90),
    }
    return study_of(columns, y, np.repeat(np.arange(45), 2), **settings)


_X = np.random.default_rng(0).normal(size=(200, 4))
_Y = _X[:, 0] > 0
_LEVELS = np.char.add("level ", ((_X[:, :2] * [1, 40]).astype(int) % 30).astype(str))
ODD = {
    "six rows": lambda: study_of(_X[:6], [0, 1] * 3),
    "one feature": lambda: study_of(_X[:, :1], _Y),
    "only categories": lambda: study_of(_LEVELS, _Y),
    "fifty classes": lambda: study_of(_X, np.arange(200) % 50),
    "a class of one": lambda: study_of(_X, np.append(2, _Y[1:])),
    "rare positives": lambda: study_of(_X, np.arange(200) < 4),
    "identical rows": lambda: identical_rows(),
    "mostly missing": lambda: study_of(np.where(_X > 0.9, _X, np.nan), _Y),
    "huge values": lambda: study_of(_X * 1e37, _Y),
    "very wide": lambda: study_of(np.random.default_rng(0).random((12, 19_999)), [0, 1] * 6),
    "one tree": lambda: study_of(_X, _Y, n_estimators=1),
    "only roots": lambda: study_of(_X, _Y, ccp_alpha=1.0),
}


def identical_rows():
    """The reader would refuse these, so they are made past it."""
    table = study_of(_X[:20], [0, 1] * 10).table
    return Study(replace(table, X=np.ones_like(table.X))).with_settings(n_estimators=30)
