"""Tables for the Patient and Learn tests, read as a user's would be."""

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
