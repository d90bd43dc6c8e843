import sys

import numpy as np
import pandas as pd
import pytest

import forestlab
from forestlab.cli import main


@pytest.fixture(scope="session")
def clinic():
    """Two eyes of 40 patients, with ids and values distinctive enough to search a file for."""
    rng = np.random.default_rng(5)
    ill = np.repeat(rng.random(40) < 0.45, 2)
    frame = pd.DataFrame(
        {
            "patient id": np.repeat([f"MRN-77{n:03}" for n in range(40)], 2),
            "surname": np.repeat(
                [f"Zq{chr(97 + n // 26)}{chr(97 + n % 26)}" for n in range(40)], 2
            ),
            "thickness": (300 + 40 * rng.normal(size=80) + 60 * ill).round(4),
            "slope": (rng.normal(size=80) - ill).round(6),
            "site": rng.choice(["north", "south", "west"], 80),
            "diagnosis": np.where(ill, "disease", "healthy"),
        }
    )
    frame.loc[[3, 17, 44], "slope"] = np.nan
    return frame


@pytest.fixture
def clinic_csv(clinic, tmp_path):
    path = tmp_path / "clinic.csv"
    clinic.to_csv(path, index=False)
    return path


@pytest.fixture(scope="session")
def study(clinic):
    content = clinic.to_csv(index=False).encode()
    return forestlab.load_study(content, settings={"n_estimators": 25}, name="Ward 9 list.csv")


@pytest.fixture
def command(monkeypatch, capsys):
    """Runs `forestlab ...` in this process; gives the exit code, stdout and stderr."""

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["forestlab", *map(str, arguments)])
        with pytest.raises(SystemExit) as ended:
            main()
        return (ended.value.code, *capsys.readouterr())

    return run
