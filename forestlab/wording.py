"""How numbers and counts are written, the same in every page, figure, report and command."""

import math

FEWEST_PATIENTS_FOR_A_RATE = 5
NO_VALUE = "n/a"


def number(value: float) -> str:
    """Three significant digits: 0.0312, 12.3, 0.500, 1,230, 1.23e-07."""
    if math.isnan(value):
        return NO_VALUE
    if value == 0:
        return "0"
    rounded = float(f"{value:.3g}")
    if not 1e-4 <= abs(rounded) < 1e9:
        return f"{value:.3g}"
    decimals = max(2 - math.floor(math.log10(abs(rounded))), 0)
    return f"{rounded:,.{decimals}f}"


def percent(fraction: float) -> str:
    """Three significant digits, 3.87% or 86.0%. Only an exact 1 is written as 100%."""
    if math.isnan(fraction):
        return NO_VALUE
    if 0.9995 <= fraction < 1:
        return ">99.9%"
    if 0 < fraction < 1e-5:
        return "<0.001%"
    return f"{number(100 * fraction)}%"


def count(n: int, noun: str, plural: str | None = None) -> str:
    """1 tree, 1,000 trees; give `plural` where an s will not do."""
    return f"{n:,} {noun if n == 1 else plural or noun + 's'}"


def rate(part: int, whole: int, patients: int | None = None) -> str:
    """`part` of `whole` rows as a percent, or as "2 of 3" where they are from too few patients."""
    if (whole if patients is None else patients) < FEWEST_PATIENTS_FOR_A_RATE or whole == 0:
        return f"{part:,} of {whole:,}"
    return percent(part / whole)


def row_noun(rows: int, patients: int) -> str:
    """What a figure counts: "patient" where each has one row, else "row"."""
    return "patient" if rows == patients else "row"


def cohort(rows: int, patients: int) -> str:
    """569 patients, or 195 rows from 32 patients."""
    people = count(patients, "patient")
    return people if rows == patients else f"{count(rows, 'row')} from {people}"


def listing(items: list[str] | tuple[str, ...], most: int = 5) -> str:
    """a, b and c; past `most` items, a, b and 7 more."""
    shown = [*items[:most], f"{len(items) - most:,} more"] if len(items) > most else list(items)
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))
