import csv
import io

import pytest

from forestlab.data import Choices, load_table


def _csv(columns):
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(columns)
    writer.writerows(zip(*columns.values(), strict=True))
    return text.getvalue().encode()


@pytest.fixture
def csv_of():
    """A CSV's bytes from a dictionary of columns."""
    return _csv


@pytest.fixture
def table_with():
    """The table of these columns, beside a sound feature and an outcome unless they hold one."""

    def make(columns, **choices):
        n = len(next(iter(columns.values())))
        filler = {"filler": [row * 7 % 11 + row / 1000 + 0.5 for row in range(n)]}
        outcome = {} if "outcome" in columns else {"outcome": (["no", "yes"] * n)[:n]}
        return load_table(_csv({**columns, **filler, **outcome}), Choices(**choices))

    return make
