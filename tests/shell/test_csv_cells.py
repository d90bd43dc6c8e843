import csv
import io

import pandas as pd
import pytest

from forestlab.export.csv import csv_bytes


def cells(frame):
    return list(csv.reader(io.StringIO(csv_bytes(frame).decode("utf-8-sig"), newline="")))


@pytest.mark.parametrize("text", ["=1+1", "+A1", "-A1", "@SUM(A1)", "\t=1", " =1", "-1+1"])
@pytest.mark.parametrize("dtype", ["str", "object", "category"])
def test_formulas_stay_text_in_cells_headers_and_the_index(text, dtype):
    frame = pd.DataFrame({text: [text]}, index=pd.Index([text], name=text), dtype=dtype)
    assert cells(frame) == [[f"'{text}"] * 2] * 2


def test_numbers_and_plain_text_are_unchanged():
    frame = pd.DataFrame({"x": [-1.5, None], "typed": ["-2e3", None], "mixed": [-3, "µm, é"]})
    before = frame.copy()
    assert cells(frame)[1:] == [["-1.5", "-2e3", "-3"], ["", "", "µm, é"]]
    pd.testing.assert_frame_equal(frame, before)
