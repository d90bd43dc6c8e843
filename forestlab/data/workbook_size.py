"""Refusing a workbook that would exhaust memory, before calamine sees it: that cannot be stopped.

A small file can stand for a huge sheet, through one far cell, repeated cells or a shared text.
"""

import io
import re
import zipfile

from forestlab.data.limits import MAX_BYTES, MAX_SHEET_CELLS, check_bytes
from forestlab.errors import InputError

_CELL_COLUMN = re.compile(rb"""\sr=["']([A-Za-z]+)\d""")
_CELL_ROW = re.compile(rb"""\sr=["'][A-Za-z]*(\d{1,12})""")
_SHARED_TEXT_END = re.compile(rb"</(?:\w+:)?si>|<(?:\w+:)?si/>")
_SHARED_TEXT_USE = re.compile(rb"""t=["']s["'][^<>]{0,200}>\s*<(?:\w+:)?v>(\d{1,12})""")
_OPEN_TAG = re.compile(rb"<table:(?:covered-)?(table-row|table-cell|table)(?=[\s/>])([^<>]*)>")
_REPEATS = re.compile(rb"""-repeated=["'](\d{1,18})""")


def check_archive(data: bytes) -> None:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        members = archive.infolist()
        check_bytes(sum(member.file_size for member in members), unpacked=True)
        shared = [m for m in members if m.filename.casefold().endswith("sharedstrings.xml")]
        sizes = [*map(len, _SHARED_TEXT_END.split(archive.read(shared[0])))] if shared else []
        for member in members:
            content = archive.read(member)  # also proves the stated size
            if member.filename == "content.xml":
                _check_open_document(content)
            elif b"sheetData" in content:
                _check_excel_extent(content)
                _check_shared_texts(content, sizes)


def _check_extent(rows: int, columns: int) -> None:
    if rows * columns > MAX_SHEET_CELLS:
        raise InputError(
            f"A sheet reaches row {rows:,} and column {columns:,}, past the limit of "
            f"{MAX_SHEET_CELLS:,} cells in a sheet. Delete the rows and columns outside the "
            "table, or save it as CSV."
        )


def _check_excel_extent(sheet: bytes) -> None:
    letters, rows = {b"A"}, 0
    for start in range(0, len(sheet), 2**22):
        piece = sheet[start : start + 2**22 + 32]
        letters.update(_CELL_COLUMN.findall(piece))
        rows = max(rows, *map(int, set(_CELL_ROW.findall(piece))), 0)
    columns = 0
    for letter in max(letters, key=lambda name: (len(name), name.upper())).upper()[:8]:
        columns = columns * 26 + letter - ord("A") + 1
    _check_extent(rows, columns)


def _check_shared_texts(sheet: bytes, sizes: list[int]) -> None:
    if max(sizes, default=0) * sheet.count(b"v>") > MAX_BYTES:
        used = (int(match[1]) for match in _SHARED_TEXT_USE.finditer(sheet))
        check_bytes(sum(sizes[index] for index in used if index < len(sizes)), unpacked=True)


def _check_open_document(content: bytes) -> None:
    rows = columns = widest = height = size = 0
    for tag in _OPEN_TAG.finditer(content):
        kind, repeats = tag[1], _REPEATS.search(tag[2])
        count = int(repeats[1]) if repeats else 1
        if kind == b"table":
            rows = widest = 0
        elif kind == b"table-row":
            rows, columns, height = rows + count, 0, count
        else:
            columns += count
            if b"value" in tag[2]:  # every sheet ends in a great many empty cells, which are free
                widest = max(widest, columns)
                _check_extent(rows, widest)
                if count * height > 1:
                    end = content.find(b"<table:", tag.end())
                    size += count * height * ((len(content) if end < 0 else end) - tag.end())
                    check_bytes(size, unpacked=True)
