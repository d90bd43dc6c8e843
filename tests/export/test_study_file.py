import io
import os
import zipfile
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import forestlab
from forestlab import InputError, Study, load_study, save_study
from forestlab.data import build_table, describe, load_sample, subgroup, subgroup_names
from forestlab.export.study_file import archive, is_study_file, study_bytes
from tests.export.study_zip import MANIFEST, probabilities, unzipped, zipped

VIEWS = [
    {},
    {"ccp_alpha": 0.02, "voting": "hard"},
    {"ccp_alpha": 0.9},
    {"n_estimators": 1, "max_features": 1.0},
    {"min_samples_leaf": 4, "max_depth": 3, "balance_classes": True, "random_state": 2**62},
]


@pytest.mark.parametrize("with_data", [True, False])
@pytest.mark.parametrize("changes", VIEWS)
def test_a_reopened_study_predicts_the_same(study, clinic, tmp_path, changes, with_data):
    saved = study.with_settings(**changes).with_threshold(0.3)
    save_study(saved, tmp_path / "s.forestlab", with_data=with_data)
    opened = load_study(tmp_path / "s.forestlab")
    assert (opened.settings, opened.threshold, opened.has_rows) == (saved.settings, 0.3, with_data)
    pd.testing.assert_frame_equal(opened.predict(clinic), saved.predict(clinic), check_exact=True)


@pytest.mark.parametrize("changes", VIEWS)
def test_the_documented_format_is_enough_to_predict(changes):
    penguins = Study(load_sample("penguins")).with_settings(**{"n_estimators": 7} | changes)
    X = penguins.table.X[:60]
    expected = probabilities(unzipped(study_bytes(penguins, with_data=False)), X)
    np.testing.assert_array_equal(penguins.forest.predict_proba(X), expected)


def test_every_field_of_the_trees_comes_back():
    saved = Study(load_sample("penguins")).with_settings(n_estimators=20, min_samples_leaf=3)
    before, after = saved.forest.trees, load_study(study_bytes(saved)).forest.trees
    for old, new in zip(before, after, strict=True):
        assert (new.dtype, new.flags.writeable, new.flags.c_contiguous) == (old.dtype, True, True)
        for field in old.dtype.names or [...]:
            np.testing.assert_array_equal(new[field], old[field])


def test_the_trees_are_read_and_not_regrown(study, monkeypatch):
    content, expected = study_bytes(study), study.forest.oob.proba
    monkeypatch.setattr("forestlab.forest.grove.Grove._grow", None)
    np.testing.assert_array_equal(load_study(content).forest.oob.proba, expected)


def test_a_study_with_rows_reopens_whole(study):
    old, new = study.table, load_study(study_bytes(study)).table
    assert describe(new) == describe(old)
    assert (new.name, new.patient_ids, new.choices) == (old.name, old.patient_ids, old.choices)
    pd.testing.assert_frame_equal(new.source.frame(), old.source.frame())
    assert subgroup_names(new) == subgroup_names(old) == ["site"]
    assert list(subgroup(new, "site")) == list(subgroup(old, "site"))


def test_a_reopened_study_grows_on_and_takes_other_columns(study, clinic):
    content = study_bytes(study)
    more = load_study(content, settings={"n_estimators": 40})
    expected = study.with_settings(n_estimators=40).forest.oob.proba
    np.testing.assert_array_equal(more.forest.oob.proba, expected)
    assert load_study(content, ignore="site").schema.feature_names == ["thickness", "slope"]


@pytest.mark.parametrize(
    "source",
    [
        b"dose;weight;y\n" + b"".join(b"1,23%d;7%d,5;%d\n" % (n, n, n % 2) for n in range(9)),
        b"count,y\n" + b"".join(b'"1,23%d",%d\n' % (n, n % 2) for n in range(9)),
        pd.DataFrame({"x": [1.234, 2.345, np.nan, 1e-9], "g": pd.Categorical([1, 2, 1, 2])}).assign(
            y=[True, False, None, False]
        ),
    ],
    ids=["decimal commas", "thousands", "typed frame"],
)
def test_the_saved_cells_are_read_again_as_before(source):
    saved = load_study(source, settings={"n_estimators": 2})
    table = load_study(study_bytes(saved)).table
    again = build_table(table.source, table.choices)
    assert again.schema == saved.schema
    np.testing.assert_array_equal(again.X, saved.table.X)


def test_a_table_made_from_arrays_is_saved_too(study):
    bare = Study(replace(study.table, source=None, source_rows=None), study.settings)
    np.testing.assert_array_equal(load_study(study_bytes(bare)).table.X, study.table.X)


def test_without_data_nothing_of_a_patient_is_left(study, clinic):
    with zipfile.ZipFile(io.BytesIO(study_bytes(study, with_data=False))) as file:
        assert not [name for name in file.namelist() if name.startswith(("rows/", "source/"))]
        everything = b"".join(map(file.read, file.namelist()))
    values = pd.concat([clinic["thickness"], clinic["slope"]]).dropna()
    secrets = [*clinic["patient id"], *clinic["surname"], "Ward 9", *map(str, values)]
    assert not [secret for secret in secrets if secret.encode() in everything]
    assert not [value for value in values if np.float64(value).tobytes() in everything]


def test_without_data_the_rest_says_why_not(study):
    content = study_bytes(study, with_data=False)
    opened = load_study(content)
    for needs_rows in (
        lambda: opened.table,
        lambda: opened.with_settings(n_estimators=26).forest,
        lambda: load_study(content, ignore="site"),
    ):
        with pytest.raises(InputError, match="saved without"):
            needs_rows()
    assert study_bytes(opened) == content
    for wide, exact in zip(opened.schema.features[:2], study.schema.features, strict=False):
        margin = (exact.high - exact.low) / 5
        assert (
            exact.low - margin < wide.low < exact.low < exact.high < wide.high < exact.high + margin
        )


def test_a_forest_that_splits_on_names_is_not_saved_as_anonymous(clinic):
    named = load_study(clinic, settings={"include": ["surname"], "n_estimators": 2})
    with pytest.raises(InputError, match='"surname" holds names'):
        study_bytes(named, with_data=False)


def test_a_study_file_is_told_by_its_content(study, tmp_path):
    content, workbook = study_bytes(study), io.BytesIO()
    pd.DataFrame({"a": [1]}).to_excel(workbook)
    assert is_study_file(content) and is_study_file(content[:60])
    assert is_study_file(zipped(dict(sorted(unzipped(content).items()))))
    assert not is_study_file(workbook.getvalue()) and not is_study_file(MANIFEST.encode())
    (tmp_path / "renamed.csv").write_bytes(content)
    for source in (tmp_path / "renamed.csv", io.BytesIO(content), content):
        assert load_study(source).settings == study.settings


def test_a_failed_save_leaves_the_old_file(study, tmp_path, monkeypatch):
    path = tmp_path / "s.forestlab"
    save_study(study, path)
    before = path.read_bytes()

    def full_disk(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(InputError, match="No space left"):
        save_study(study.with_threshold(0.2), path)
    assert path.read_bytes() == before
    assert list(tmp_path.iterdir()) == [path]


def test_a_study_is_not_saved_over_its_table(clinic_csv):
    before = clinic_csv.read_bytes()
    with pytest.raises(InputError, match="would be overwritten"):
        save_study(forestlab.load_study(clinic_csv), clinic_csv)
    assert clinic_csv.read_bytes() == before


def test_past_the_limit_it_is_neither_saved_nor_opened(study, tmp_path, monkeypatch):
    content = study_bytes(study)
    monkeypatch.setattr(archive, "MAX_STUDY_BYTES", len(content) + 1)  # too small once unpacked
    with pytest.raises(InputError, match="larger than the limit"):
        save_study(study, tmp_path / "s.forestlab")
    with pytest.raises(InputError, match="larger than the limit"):
        load_study(content)
    assert not list(tmp_path.iterdir())


def test_a_huge_file_is_refused_unread(tmp_path):
    with (tmp_path / "s.forestlab").open("wb") as file:
        file.truncate(archive.MAX_STUDY_BYTES + 1)
    with pytest.raises(InputError, match="1,024 MB"):
        load_study(tmp_path / "s.forestlab")
