import numpy as np
import pandas as pd
import pytest

from forestlab.data import apply_schema, load_table, read_source
from forestlab.errors import InputError

ROWS = "".join(f"{i + 1},{i % 3 % 2 + 1},{12 + i * 5 % 11},{i % 2}\n" for i in range(12))
GAPPED = 100 + np.cumsum(np.random.default_rng(0).integers(1, 9, 40))
SHUFFLE = np.random.default_rng(0).permutation(40)


def halves(n):
    return np.arange(n) * 2 // n


@pytest.mark.parametrize(
    ("values", "outcome"),
    [
        (GAPPED[:8], halves(8)),
        (GAPPED[::-1], halves(40)),
        (np.r_[2001:2007, 1001:1007], halves(12)),
        (np.repeat(GAPPED[:10], 2), halves(20)),
        (GAPPED[SHUFFLE] + 7000, halves(40)[SHUFFLE]),
    ],
)
def test_an_id_that_follows_the_outcome_is_no_feature_under_any_name(table_with, values, outcome):
    assert table_with({"akte": values, "outcome": outcome}).ignored == {"akte": "an id"}


@pytest.mark.parametrize(
    ("name", "values", "outcome"),
    [
        ("ferritin", GAPPED[SHUFFLE], halves(40)),
        ("ferritin", (GAPPED**2)[SHUFFLE], halves(40)[SHUFFLE]),
        ("glucose", GAPPED[:8], halves(8)),
    ],
)
def test_a_measurement_without_ties_is_a_feature(table_with, name, values, outcome):
    assert table_with({name: values, "outcome": outcome}).ignored == {}


def test_dates_typed_as_eight_digits(table_with):
    table = table_with({"surgery": [20200131, 20191105, 20210708, 20200922]})
    assert table.ignored == {"surgery": "dates or times"}


@pytest.mark.parametrize("word", ["unknown", "ND", "not done"])
def test_a_word_for_no_answer_leaves_numbers_numbers(table_with, word):
    table = table_with({"crp": [1.5, word, 12, word, 3, word], "smoker": [0, 1, word] * 2})
    np.testing.assert_array_equal(table.X[:, 0], [1.5, np.nan, 12, np.nan, 3, np.nan])
    assert any(word in str(note) for note in table.notes)
    assert table.schema.features[1].levels == ("0", "1", word)


def test_a_first_row_of_no_answers_is_not_a_row_of_units():
    schema = load_table(f"id,sex,iop,outcome\n{ROWS}".encode()).schema
    new = read_source(b"eye,sex,iop\nOD,unknown,ND\nOS,1,15\nOS,2,16\n")
    np.testing.assert_array_equal(apply_schema(schema, new).X[:, 1], [np.nan, 15, 16])


@pytest.mark.parametrize(
    ("ids", "groups"),
    [
        ("P1_OD,P1_OS,P2_OD,P3_OS,P3_OD", "00122"),
        ("01R,01L,02R,02L,03L", "00112"),
        ("a7,unknown,k2,unknown,c9,x1", "012345"),
        ("a7,same,k2,same,c9,same", "001122"),
        ("1a,1r,2a,2r,3a", "01234"),
    ],
)
def test_ids_as_they_are_typed(table_with, ids, groups):
    assert "".join(map(str, table_with({"patient id": ids.split(",")}).groups)) == groups


@pytest.mark.parametrize(
    "footer",
    [
        ",,,\n,1=male,,0=no\n,2=female,,1=yes\n",
        "N,12,12,12\nMean,1.3,16.6,0.5\n",
        "\n,1.3,16.6,0.5\n",
    ],
)
def test_legends_counts_and_rounded_means_under_the_table(footer):
    clean = f"id,sex,iop,outcome\n{ROWS}"
    table, twin = load_table((clean + footer).encode()), load_table(clean.encode())
    assert table.schema == twin.schema
    np.testing.assert_array_equal(table.X, twin.X)


def test_one_row_from_write_table():
    source = read_source(b'"age" "sex"\n"1" 55 "M"\n')
    assert [source.column(name).text(0) for name in ("age", "sex")] == ["55", "M"]


def test_turkish_code_page():
    text = "Yaş,Basınç,Tanı\n51,12.5,Sağlıklı\n64,25.5,Hasta\n47,14.0,Sağlıklı\n"
    assert read_source(text.encode("cp1254")).names == ["Yaş", "Basınç", "Tanı"]


def test_a_sparse_column():
    frame = pd.DataFrame({"x": pd.arrays.SparseArray([0, 5, 0, 2]), "outcome": [0, 1, 0, 1]})
    assert load_table(frame).X[:, 0].tolist() == [0, 5, 0, 2]


def test_a_duration_is_a_number_of_days():
    frame = pd.DataFrame({"stay": pd.to_timedelta([36, 240, None, 0], "h"), "outcome": [0, 1] * 2})
    np.testing.assert_array_equal(load_table(frame).X[:, 0], [1.5, 10, np.nan, 0])


def test_an_open_quote_early_in_a_long_file_is_named():
    with pytest.raises(InputError, match="Line 3 has a quotation mark"):
        read_source(b'a,b\n1,2\n"3,4\n' + (b"5," + b"6" * 97 + b"\n") * 100_000)


def test_a_file_name_that_starts_with_a_tilde(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "~draft.csv").write_text(f"id,sex,iop,outcome\n{ROWS}")
    assert load_table("~draft.csv").n_rows == 12


@pytest.mark.parametrize("labels", [("Mean", "SD"), ("Mean of the group", "Median:")])
def test_each_groups_summary_rows_are_not_patients(labels):
    lines = ["id,age,outcome"]
    for group in (0, 1):
        lines += [f"P{group}{row},{40 + row * 7 % 13},{group}" for row in range(10)]
        lines += [f"{label},45.5,{group}" for label in labels]
    table = load_table("\n".join(lines).encode())
    assert table.n_rows == 20 and 45.5 not in table.X
    assert "rows 12, 13, 24 and 25" in table.notes[0].text
