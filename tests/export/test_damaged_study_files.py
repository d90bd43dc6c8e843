"""Each input gives a study that works or our own error, and never a crash."""

import contextlib
import copy

import numpy as np
import pytest

from forestlab import InputError, load_study
from forestlab.analysis.importance import importance
from forestlab.analysis.predictions import oob_predictions
from forestlab.data import audit, describe, subgroup_names
from forestlab.export.study_file import open_study_file, study_bytes
from tests.export.study_zip import MANIFEST, probabilities, unzipped, zipped

ODD_JSON = [
    None,
    True,
    -1,
    0,
    1,
    3,
    0.5,
    2**40,
    10**400,
    np.nan,
    "",
    "site",
    "\ud800",
    [],
    [[]],
    {},
]
ODD_FLOATS = [np.nan, np.inf, -np.inf, -1, 0, 0.5, 1, 2, 1e-30, 3e38]


@pytest.fixture(scope="module")
def small(study):
    return study.with_settings(n_estimators=3, min_samples_leaf=3)


@pytest.fixture(scope="module")
def content(small):
    return study_bytes(small)


def test_any_truncation_is_refused(content):
    for length in [*range(100), *range(100, len(content), 37), len(content) - 1]:
        with pytest.raises(InputError, match="study file"):
            open_study_file(content[:length])


def test_a_changed_byte_is_refused_or_changes_nothing(content):
    rng, refused = np.random.default_rng(0), 0
    for place in [*rng.integers(0, len(content), 300), *range(len(content) - 400, len(content))]:
        changed = bytearray(content)
        changed[place] ^= 1 << rng.integers(8)
        try:
            assert study_bytes(open_study_file(bytes(changed))) == content
        except InputError:
            refused += 1
    assert refused > 350


def test_an_edit_is_noticed_though_the_zip_is_sound(content):
    parts = unzipped(content)
    assert load_study(zipped(parts, reseal=False)).threshold == 0.5
    for name, edit in {
        MANIFEST: lambda manifest: manifest | {"threshold": 0.1},
        "splits/threshold.f32": lambda thresholds: thresholds + 1,
    }.items():
        with pytest.raises(InputError, match=f"altered: {name} does not match"):
            load_study(zipped(parts | {name: edit(parts[name])}, reseal=False))
    with pytest.raises(InputError, match="added or removed"):
        load_study(zipped(parts | {"extra.json": 1}, reseal=False))


def test_a_member_with_no_name_is_refused(content):
    at = content.rindex(b"rows/bag.u8")
    with pytest.raises(InputError, match="damaged"):
        load_study(content[:at] + b"\0" + content[at + 1 :])


def test_a_newer_version_says_so_whatever_else_it_holds():
    with pytest.raises(InputError, match="version 2, from a newer Forest Lab"):
        load_study(zipped({MANIFEST: {"version": 2}}, reseal=False))


@pytest.mark.parametrize(
    ("name", "place", "value", "problem"),
    [
        ("trees/node_count.u32", 0, 0, "no root"),
        ("trees/node_count.u32", 0, 2**32 - 1, "wrong size"),
        ("nodes/left.u32", 0, 10**6, "outside its tree"),
        ("nodes/left.u32", 0, 2**32 - 1, "outside its tree"),
        ("nodes/left.u32", 0, 3, "no parent, or two"),
        ("nodes/left.u32", 0, 0, "no parent, or two"),
        ("nodes/left.u32", 2, 1, "before its parent"),
        ("nodes/class_count.u16", 0, 0, "no class"),
        ("splits/feature.u32", 0, 3, "unknown feature"),
        ("splits/missing_right.u8", 0, 2, "missing values"),
        ("splits/collapse.f64", 0, 1e-200, "outlasts its parent"),
        ("splits/collapse.f64", 0, np.nan, "alpha"),
        ("splits/threshold.f32", 0, np.nan, "no threshold"),
        ("splits/gain.f64", 0, np.inf, "gain"),
        ("classes/class.u16", 1, 2, "unknown class"),
        ("classes/class.u16", 1, 0, "repeated"),
        ("classes/share.f64", 0, 0.001, "add up"),
        ("classes/draws.u32", 0, 999, "those of its children"),
        ("trees/class_weight.f64", 0, 0, "weight"),
        ("trees/level_rank.f32", 0, 3, "rank"),
        ("rows/bag.u8", 0, 200, "its bag"),
        ("rows/class.u16", 0, 2, "classes"),
        ("rows/patient.u32", 0, 40, "numbered"),
        ("rows/features.f64", 2, 3, "unknown level"),
        ("rows/features.f64", 0, np.inf, "too large"),
        ("rows/source_row.u32", -1, 80, "not in its source"),
        ("source/cells.utf8", 0, 0xFF, "cells"),
    ],
)
def test_each_broken_rule_is_named(content, name, place, value, problem):
    parts = unzipped(content)
    parts[name][place] = value
    with pytest.raises(InputError, match=problem):
        load_study(zipped(parts))


@pytest.mark.parametrize("with_data", [True, False])
def test_fuzzed_arrays_with_good_checksums(small, with_data):
    original, rng, opened = unzipped(study_bytes(small, with_data)), np.random.default_rng(1), 0
    names = [name for name in original if not name.endswith(".json")]
    for _ in range(400):
        parts = dict(original)
        for name in rng.choice(names, rng.integers(1, 3)):
            parts[name] = _mutated(parts[name], rng)
        with contextlib.suppress(InputError):
            study = load_study(zipped(parts))
            opened += 1
            X = small.table.X[:8]
            np.testing.assert_allclose(study.forest.predict_proba(X), probabilities(parts, X))
            _use(study)
    assert 10 < opened < 300


@pytest.mark.parametrize("name", [MANIFEST, "rows/table.json"])
def test_fuzzed_json_with_good_checksums(content, clinic, name):
    original, opened = unzipped(content), 0
    for path in _paths(original[name]):
        for value in [*ODD_JSON, KeyError]:
            edited = _with_value(original[name], path, value)
            with contextlib.suppress(InputError):
                study = load_study(zipped(original | {name: edited}))
                opened += 1
                _use(study)
    assert opened > 10


def _use(study):
    assert all(study.forest.tree(index).depth[0] == 0 for index in range(study.forest.n_trees))
    study.run(importance).sentence.encode()
    oob_predictions(study.model).to_frame().to_csv().encode()
    repr((describe(study.table), audit(study.table), subgroup_names(study.table)))
    " ".join([study.table.name, *(study.table.patient_ids or ())]).encode()


def _mutated(array, rng):
    array, (first, second) = array.copy(), rng.integers(0, len(array), 2)
    match rng.integers(6):
        case 0:
            return np.delete(array, first) if len(array) > 1 else array
        case 1:
            array[[first, second]] = array[[second, first]]
        case 2:
            array[first:] = np.roll(array[first:], 1)
        case 3:
            array.view(np.uint8)[first * array.itemsize + rng.integers(array.itemsize)] ^= 0x81
        case _:
            odd = ODD_FLOATS if array.dtype.kind == "f" else [0, 1, 2, 3, np.iinfo(array.dtype).max]
            array[first] = rng.choice(odd)
    return array


def _paths(value, path=()):
    """The place of every value, but of only the first and last in a list."""
    yield path
    if isinstance(value, dict):
        for key, item in value.items():
            yield from _paths(item, (*path, key))
    elif isinstance(value, list) and value:
        for index in {0, len(value) - 1}:
            yield from _paths(value[index], (*path, index))


def _with_value(document, path, value):
    """KeyError for a value removes the entry."""
    holder = whole = {"root": copy.deepcopy(document)}
    *steps, last = ("root", *path)
    for step in steps:
        holder = holder[step]
    if value is KeyError:
        del holder[last]
    else:
        holder[last] = value
    return whole.get("root")
