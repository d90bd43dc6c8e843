"""Files of simulated patients that every later release must open. Never write them anew."""

from pathlib import Path

import pytest

from forestlab import InputError, load_study
from forestlab.export.study_file import study_bytes
from forestlab.export.study_file.archive import VERSION
from tests.export.study_zip import MANIFEST, unzipped, zipped

FROZEN = Path(__file__).parent / "frozen"


def as_stored(frame):
    return frame.to_csv(index=False, lineterminator="\n")


@pytest.mark.parametrize("name", ["v1-rows", "v1-no-rows"])
def test_it_predicts_to_the_last_digit(name):
    scored = load_study(FROZEN / f"{name}.forestlab").predict(FROZEN / "new.csv")
    assert as_stored(scored) == (FROZEN / f"{name}.csv").read_text(encoding="utf-8")


def test_its_rows_and_bags_come_back():
    study = load_study(FROZEN / "v1-rows.forestlab")
    assert study.table.sentence == "35 rows from 18 patients, 3 features, 23 positive"
    assert (study.table.patient_ids[0], study.threshold) == ("001", 0.7)
    assert as_stored(study.predict_oob()) == (FROZEN / "v1-rows-oob.csv").read_text(
        encoding="utf-8"
    )


@pytest.mark.parametrize("kind", ["rows", "no-rows", "unit"])
def test_the_format_does_not_change_without_its_version(kind):
    frozen = (FROZEN / f"v{VERSION}-{kind}.forestlab").read_bytes()
    then, now = unzipped(frozen), unzipped(study_bytes(load_study(frozen)))
    now[MANIFEST]["written_by"] = then[MANIFEST]["written_by"]
    assert unzipped(zipped(now))["checksums.json"] == unzipped(zipped(then))["checksums.json"]


def test_a_columns_unit_comes_back():
    study = load_study(FROZEN / "v1-unit.forestlab")
    assert list(study.predict(b"weight\n56 kg\n92 kg")["predicted"]) == ["no", "yes"]
    with pytest.raises(InputError, match='learned it in "kg"'):
        study.predict(b"weight\n124 lb\n203 lb")
