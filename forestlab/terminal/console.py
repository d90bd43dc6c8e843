"""Results go to standard output; progress and remarks go to standard error."""

import json
import math
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import pandas as pd
from rich import box
from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn
from rich.table import Column, Table

from forestlab.progress import listening

_WIDTH_IN_A_PIPE = 200


def say(text: str) -> None:
    _console().print(text, soft_wrap=True)


def heading(text: str) -> None:
    _console().print(f"\n{text}", style="bold")


def remark(text: str) -> None:
    print(text, file=sys.stderr)


def show_table(cells: pd.DataFrame, text_columns: int = 1) -> None:
    """The first `text_columns` are set to the left, and the rest as numbers."""
    columns = (
        Column(str(name), justify="left" if index < text_columns else "right", overflow="fold")
        for index, name in enumerate(cells.columns)
    )
    table = Table(*columns, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for row in cells.itertuples(index=False):
        table.add_row(*map(str, row))
    _console().print(table)


def show_json(result: dict[str, Any]) -> None:
    print(json.dumps(_with_nulls(result), indent=2, allow_nan=False))


@contextmanager
def showing_progress() -> Iterator[None]:
    """A bar that vanishes when the work is done. Nothing unless standard error is a terminal."""
    if not sys.stderr.isatty():
        yield
        return
    label = TextColumn("{task.description}", markup=False)
    columns = (label, BarColumn(), TaskProgressColumn(), TimeElapsedColumn())
    console = Console(stderr=True)
    with Progress(*columns, console=console, transient=True, redirect_stdout=False) as bar:
        task = bar.add_task("Reading", total=1)
        with listening(lambda step, done: bar.update(task, description=step, completed=done)):
            yield


def _console() -> Console:
    """With markup off, so that a column named [bold] or :smile: shows as typed."""
    if hasattr(sys.stdout, "reconfigure"):  # a Windows pipe cannot encode every name
        sys.stdout.reconfigure(errors="replace")
    width = None if sys.stdout.isatty() else _WIDTH_IN_A_PIPE
    return Console(markup=False, emoji=False, highlight=False, width=width)


def _with_nulls(value: Any) -> Any:
    """JSON has no NaN."""
    if isinstance(value, dict):
        return {key: _with_nulls(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_with_nulls(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value
