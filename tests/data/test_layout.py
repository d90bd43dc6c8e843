import io
import zipfile

import openpyxl
import pandas as pd
import pytest

from forestlab.data import Choices, describe, limits, load_table, read_source
from forestlab.errors import InputError

HEADER = "id,age,sex,iop,outcome\n"
ROWS = (
    "P1,61,f,14.5,no\nP2,47,m,22,yes\nP3,70,f,31,yes\n"
    "P4,55,m,12,no\nP5,66,f,17,no\nP6,58,m,25.5,yes\n"
)


def reading(text, **choices):
    data = text.encode() if isinstance(text, str) else text
    return describe(load_table(data, Choices(**choices))) | {"notes": None}


def workbook(**sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, text in sheets.items():
        sheet = book.create_sheet(name)
        for line in text.splitlines():
            sheet.append(line.split(","))
    book.save(file)
    return file.getvalue()


@pytest.mark.parametrize(
    "text",
    [
        "Exported:,2024-01-31\nRows:,6\n\n" + HEADER + ROWS,
        "Glaucoma study, clinic A, second export\n" + HEADER + ROWS,
        ",Person,,Findings,\n" + HEADER + ROWS,
        HEADER + ",years,,mmHg,\n" + ROWS,
        HEADER + "Record,Age at visit,Sex,Pressure,Diagnosis\n" + ROWS,
        HEADER + ROWS + "Total,357,,122,\nMean,59.5,,20.3,\n",
        HEADER + ROWS + "Mean (SD),59.5 (8),,20.3 (7),\n",
        HEADER + ROWS + ",357,,122,\n",
        HEADER + ROWS + "\nLegend\nf,female\nm,male\n",
        HEADER + ROWS + "\n1 = measured twice\n",
        HEADER + ROWS + "Values are means, taken at the first visit\n",
        HEADER + ROWS + "(6 rows affected)\n",
        HEADER + ROWS.replace("P4", HEADER + "P4"),
        HEADER.replace("\n", ",,\n") + ROWS,
        HEADER + ROWS.replace("\n", ",\n"),
        (HEADER + ROWS).replace("\n", "\r\r\n"),
        (HEADER + ROWS).replace(",", " "),
        (HEADER + ROWS).replace(",", '", "').replace("\n", '"\n"').join('" ')[:-2],
        "".join(f'"{line}"\n' for line in (HEADER + ROWS).splitlines()),
        HEADER + ROWS + "\x1a",
        HEADER + ROWS.replace("yes\n", "yes,\n", 1),
    ],
)
def test_surroundings_change_nothing(text):
    assert reading(text) == reading(HEADER + ROWS)


def test_skipped_rows_are_named():
    notes = describe(load_table(f"Title\n{HEADER}{ROWS}Total,357,,122,\n".encode()))["notes"]
    assert notes == [
        "Skipped 1 row above the table (row 1).",
        "Skipped 1 row of totals or notes under the table (row 9).",
    ]


@pytest.mark.parametrize("row", ["P7,,,,yes", "Max,44,m,19,no", "P7,old,,,no", "P7,,,,", "P7,n/a"])
def test_a_sparse_or_odd_patient_is_kept_at_either_end(row):
    assert read_source(f"{HEADER}{ROWS}{row}\n".encode()).n_rows == 7
    assert read_source(f"{HEADER}{row}\n{ROWS}".encode()).n_rows == 7


@pytest.mark.parametrize(
    "text", [ROWS, "1.5,7,0\n2.5,3,1\n0.5,9,0\n", "y,n,a\nn,n,b\ny,y,a\nn,y,b\n"]
)
def test_no_header(text):
    source = read_source(text.encode())
    assert (source.names[0], source.n_rows) == ("column 1", text.count("\n"))


@pytest.mark.parametrize("header", ["0,1,2", "400,402.5,outcome", "2019,2021,died"])
def test_numbers_as_names(header):
    source = read_source(f"{header}\n1.5,7,0\n2.5,3,1\n0.5,9,0\n4,4,1\n".encode())
    assert source.names == header.split(",")


def test_padded_empty_and_repeated_names():
    source = read_source(b' a ,,a,a (2),"b\nc"\n1,2,3,4,5\n6,7,8,9,1\n')
    assert source.names == ["a", "column 2", "a (3)", "a (2)", "b c"]


@pytest.mark.parametrize("header", ["id,IOP,,CCT,\n,OD,OS,OD,OS\n", ",IOP,,CCT,\nid,OD,OS,OD,OS\n"])
def test_a_header_of_two_rows(header):
    source = read_source(f"{header}1,14,15,540,545\n2,22,19,510,500\n3,9,8,555,560\n".encode())
    assert (source.names, source.n_rows) == (["id", "IOP OD", "IOP OS", "CCT OD", "CCT OS"], 3)


def test_row_names_that_r_leaves_out_of_the_header():
    source = read_source((HEADER.removeprefix("id,") + ROWS).encode())
    assert source.names == ["column 1", "age", "sex", "iop", "outcome"]


def test_a_line_break_in_a_quoted_cell():
    assert read_source((HEADER + ROWS.replace("P3", '"P3\nagain, later"')).encode()).n_rows == 6


@pytest.mark.parametrize(
    ("encoding", "words"),
    [
        ("cp1252", ["légère", "sévère"]),
        ("cp1252", ["mäßig", "schwer"]),
        ("cp1253", ["υγιής", "ασθενής"]),
        ("cp1251", ["здоров", "болен"]),
        ("utf-16-le", ["légère", "sévère"]),
    ],
)
def test_code_pages(encoding, words):
    text = (HEADER + ROWS).replace("no", words[0]).replace("yes", words[1])
    assert set(load_table(text.encode(encoding)).schema.classes) == set(words)


def test_sheets():
    data = workbook(
        Notes="Read me first", Visit1=HEADER + ROWS, Visit2=HEADER + ROWS.partition("P5")[0]
    )
    source = read_source(data)
    assert (source.sheet, source.sheets) == ("Visit1", ("Notes", "Visit1", "Visit2"))
    assert reading(data) == reading(HEADER + ROWS)
    assert source.with_sheet("Visit2").n_rows == 4
    with pytest.raises(InputError, match='Did you mean "Visit2"'):
        read_source(data, sheet="Visit 2")


def test_merged_cells_hold_for_all_their_rows():
    book = openpyxl.load_workbook(io.BytesIO(workbook(Data=HEADER + ROWS)))
    book.active.merge_cells("A3:A4")
    book.active.merge_cells("E3:E4")
    book.save(file := io.BytesIO())
    table = load_table(file)
    assert table.groups.tolist() == [0, 1, 1, 2, 3, 4]
    assert table.y.tolist() == [0, 1, 1, 0, 0, 1]


def open_document(rows_xml):
    prefix = "urn:oasis:names:tc:opendocument:xmlns"
    spaces = " ".join(f'xmlns:{n}="{prefix}:{n}:1.0"' for n in ("office", "table", "text"))
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f"<office:document-content {spaces}><office:body><office:spreadsheet>"
            f'<table:table table:name="Data">{rows_xml}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        )
    return file.getvalue()


def test_open_document():
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    rows = ("".join(map(cell.format, line.split(","))) for line in (HEADER + ROWS).splitlines())
    data = open_document("".join(f"<table:table-row>{row}</table:table-row>" for row in rows))
    assert reading(data) == reading(HEADER + ROWS)


def test_paths_file_objects_and_frames(tmp_path):
    path = tmp_path / "eyes.xls"  # the extension decides nothing
    path.write_text(HEADER + ROWS)
    with path.open() as file:
        for source in (path, file, pd.read_csv(path), pd.read_csv(path, index_col="id")):
            assert reading(source) == reading(HEADER + ROWS)
    assert read_source(str(path)).name == "eyes.xls"
    with pytest.raises(InputError, match=r"Cannot open .*absent\.csv"):
        read_source(tmp_path / "absent.csv")


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "is empty"),
        (b"\xef\xbb\xbf\r\n,,\n", "is empty"),
        (HEADER, "header but no rows"),
        (HEADER.strip(), "header but no rows"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256)), "picture"),
        (b"\xff\xd8\xff\xe0\0\x10JFIF\0" + bytes(range(256)), "picture"),
        (b"%PDF-1.4\n1 0 obj\n<< /Type /Catalog >>\nendobj\n", "PDF"),
        ("<!DOCTYPE html>\n<html><body><p>Sign in, please</p></body></html>\n", "web page"),
        (b"PK\x03\x04 cut short", "damaged"),
        ("age\n61\n47\n", "only one column"),
        (HEADER + ROWS.replace("yes", "no"), 'only one class, "no"'),
        ("age,outcome\n" + "".join(f"{n % 7},{n * 1.37}\n" for n in range(30)), "continuous"),
        ("sex,volume\n" + "".join(f"{'mf'[n % 2]},{n * 1.37}\n" for n in range(30)), "continuous"),
        ("x,outcome\n" + "".join(f"{n % 7},c{n % 51}\n" for n in range(200)), "limit of 50"),
        ("id,site,outcome\n1,A,no\n2,A,yes\n3,A,no\n4,A,yes\n", "No usable feature"),
        (HEADER + ROWS.replace("25.5", "25,5"), "Row 7 has 6 fields"),
        ("id,iop,outcome\n1,14,5,no\n2,22,0,yes\n3,9,5,no\n", "Row 2 has 4 fields"),
        ("iop,outcome,note\n14,no,\n22,5,yes,\n9,no,\n31,yes,seen\n", "Row 3 has 4 fields"),
        (HEADER + ROWS.replace("P3", '"P3'), "Line 4 has a quotation mark"),
        (HEADER + ROWS.replace(",31,", ',",').replace(",17,", ',",'), "Line 4 has a quotation"),
    ],
)
def test_refusals_name_the_cause(data, cause):
    with pytest.raises(InputError, match=cause):
        reading(data)


def test_limits(monkeypatch):
    with pytest.raises(InputError, match="20,000 columns"):
        read_source(b"a," * 20_000 + b"b\n" + b"1," * 20_000 + b"2\n")
    with pytest.raises(InputError, match="1,000,000 rows"):
        read_source(b"a,b\n" + b"1,2\n" * 1_000_001)
    monkeypatch.setattr(limits, "MAX_BYTES", 2**20)
    with pytest.raises(InputError, match=r"limit of 1 MB\."):
        read_source(b"1,2\n" * 2**19)
    with pytest.raises(InputError, match="1 MB when unpacked"):
        read_source(workbook(Data="".join(f"{n}{'x' * 30_000}\n" for n in range(50))))
    with pytest.raises(InputError, match="1 MB when unpacked"):
        read_source(pd.DataFrame({"a": ["x" * 10_000] * 500}).to_parquet())


def test_a_stray_cell_far_away_does_not_exhaust_memory():
    book = openpyxl.load_workbook(io.BytesIO(workbook(Data=HEADER + ROWS)))
    book.active["XFD1048576"] = 1
    book.save(file := io.BytesIO())
    with pytest.raises(InputError, match="row 1,048,576 and column 16,384"):
        read_source(file)


def test_a_small_file_that_stands_for_a_huge_one_is_refused():
    repeated = (
        '<table:table-row table:number-rows-repeated="900000"><table:table-cell '
        'table:number-columns-repeated="100" office:value-type="float" office:value="1"/>'
        "</table:table-row>"
    )
    with pytest.raises(InputError, match="row 900,000 and column 100"):
        read_source(open_document(repeated))
    with pytest.raises(InputError, match="100,000,000 cells"):
        read_source((b"a," * 9_999 + b"b\n") * 3 + b"\n" * 20_000 + b'"end"')
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr("xl/sharedStrings.xml", f"<sst><si><t>{'x' * 30_000}</t></si></sst>")
        archive.writestr("xl/sheet1.xml", "<sheetData>" + '<c t="s"><v>0</v></c>' * 8_000)
    with pytest.raises(InputError, match="200 MB when unpacked"):
        read_source(file)
