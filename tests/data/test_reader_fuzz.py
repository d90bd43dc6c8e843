"""Damaged and senseless files give a table or our own error, and never anything else."""

import io
import json
import random
import zipfile

import numpy as np
import pandas as pd
import pytest

from forestlab.data import Schema, apply_schema, audit, describe, load_table, table_one
from forestlab.errors import InputError

pytestmark = pytest.mark.filterwarnings("error")

FRAME = pd.DataFrame(
    {
        "patient id": [1, 1, 2, 3, 3, 4, 5, 6],
        "eye": ["OD", "OS", "OD", "OD", "OS", "OS", "OD", "OD"],
        "IOP": [14.5, 15, None, 22, 31.25, 18, 12, 1234],
        "CRP": ["<0.5", "1,2", "3", "n/a", "7", ">90", "2", "4"],
        "outcome": ["no", "no", "yes", "yes", "yes", "no", "no", "yes"],
    }
)
PIECES = [
    *',;\t|"\n\r\0 .-+<>%#?é²٣',
    *("\n", "\n\n", ",", ",", "1", "0", "12", "1,234", "1e999", "-inf", "NA", "id", "outcome"),
    *("Total", "sep=;\n", "yes", "no", "2024-01-31", "9" * 400, "\ufeff", "1e-99", "0" * 5000),
]


def exercise(data):
    """Whether the file was accepted."""
    try:
        table = load_table(data)
    except InputError as error:
        assert str(error).endswith((".", "?")) and len(str(error)) < 1500
        return False
    assert table.X.shape == (table.n_rows, len(table.schema.features))
    assert not np.isinf(table.X.astype(np.float32)).any()
    assert table.class_counts.all()
    json.dumps(describe(table), allow_nan=False)
    audit(table)
    table_one(table, shareable=True).to_frame()
    replayed = apply_schema(Schema.from_dict(table.schema.to_dict()), table.source)
    np.testing.assert_array_equal(replayed.X[table.source_rows], table.X)
    np.testing.assert_array_equal(replayed.y[table.source_rows], table.y)
    return True


def damaged(data, rng, pieces):
    data = bytearray(data)
    for _ in range(rng.choice([1, 1, 2, 5, 20])):
        at = rng.randrange(len(data) + 1)
        data[at : at + rng.choice([0, 1, 1, 4, 30])] = rng.choice(pieces)
    return bytes(data[: rng.randrange(len(data) + 1)] if rng.random() < 0.1 else data)


def workbook():
    file = io.BytesIO()
    FRAME.to_excel(file, index=False)
    return file.getvalue()


def test_edited_text(seed=0, runs=700):
    rng, pieces = random.Random(seed), [b"", b"\xff", *(piece.encode() for piece in PIECES)]
    data = FRAME.to_csv(index=False).encode()
    accepted = [exercise(damaged(data, rng, pieces)) for _ in range(runs)]
    assert any(accepted) and not all(accepted)


def test_senseless_text(seed=0, runs=1000):
    rng = random.Random(seed)
    texts = ("".join(rng.choices(PIECES, k=rng.randrange(60))) for _ in range(runs))
    assert not all([exercise(text.encode()) for text in texts])  # noqa: C419


def test_senseless_cells(seed=0, runs=500):
    rng, accepted = random.Random(seed), 0
    for _ in range(runs):
        kinds = [rng.choices(PIECES, k=rng.randint(1, 5)) for _ in range(rng.randint(1, 4))]
        frame = pd.DataFrame([map(rng.choice, kinds) for _ in range(rng.randint(1, 12))])
        frame.columns = rng.choices(PIECES, k=len(kinds))
        accepted += exercise(frame) + exercise(frame.to_csv(index=False).encode())
    assert accepted


@pytest.mark.parametrize("make", [workbook, FRAME.to_parquet])
def test_damaged_binary_files(make, seed=0, runs=300):
    rng, data = random.Random(seed), make()
    assert exercise(data)
    for _ in range(runs):
        changed = bytearray(data)
        for _ in range(rng.choice([1, 2, 8])):
            changed[rng.randrange(len(data))] = rng.randrange(256)
        exercise(bytes(changed[: rng.randrange(len(data))] if rng.random() < 0.1 else changed))


def test_parquet_with_broken_text():
    assert not exercise(FRAME.to_parquet(compression=None).replace(b"n/a", b"n\xf7a"))


def test_damaged_sheet_inside_a_sound_archive(seed=0, runs=200):
    rng, original = random.Random(seed), zipfile.ZipFile(io.BytesIO(workbook()))
    pieces = [b"", b"9", b"999999", b"ZZZ", b"<", b'"', b"-1", b"</row>", b'<c r="A0"/>']
    accepted = 0
    for _ in range(runs):
        file = io.BytesIO()
        with zipfile.ZipFile(file, "w") as archive:
            for name in original.namelist():
                content = original.read(name)
                archive.writestr(
                    name, damaged(content, rng, pieces) if "sheet" in name else content
                )
        accepted += exercise(file.getvalue())
    assert 0 < accepted < runs
