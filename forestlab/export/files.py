"""Writing a file whole or not at all, and never over an input."""

import os
import secrets
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from forestlab.data import local
from forestlab.errors import InputError
from forestlab.study import Study

FilePath = str | os.PathLike[str]


@contextmanager
def explained(what_failed: str) -> Iterator[None]:
    """The system's refusals as our own error."""
    try:
        yield
    except OSError as error:
        raise InputError(f"{what_failed}: {error.strerror}.") from None


def write_whole(path: FilePath, content: bytes) -> None:
    """A failure at any point leaves what was at `path` as it was."""
    target = local(path)
    with explained(f"Cannot write {path}"):
        if target.exists() and not target.is_file():  # a pipe or a device must not be replaced
            target.write_bytes(content)
        else:
            _replace(target.resolve(), content)


def check_outputs(outputs: Iterable[FilePath | None], inputs: Iterable[FilePath | None]) -> None:
    """Refuse, before any work is done, what could not or must not be written."""
    taken = [(local(path), "an input") for path in inputs if path is not None]
    for path in (local(path) for path in outputs if path is not None):
        with explained(f"Cannot write {path}"):
            _check_output(path, taken)
        taken.append((path, "another output"))


def check_not_the_table(study: Study, path: FilePath) -> None:
    """A study remembers its table's file by name alone."""
    target = local(path).resolve()
    source = study.table.source if study.has_rows else None
    if source and source.name in (target.name, Path(path).name):
        check_outputs([target], [target] if target.exists() else [])


def _check_output(path: Path, taken: list[tuple[Path, str]]) -> None:
    for other, role in taken:
        if _is_same_file(path, other):
            raise InputError(f"{path} is {role} and would be overwritten. Choose another name.")
    if path.is_dir():
        raise InputError(f"Cannot write {path}: it is a folder.")
    if not path.parent.is_dir():
        raise InputError(f"Cannot write {path}: there is no folder {path.parent}.")


def _is_same_file(first: Path, second: Path) -> bool:
    if first.exists() and second.exists():
        return first.samefile(second)
    return first.resolve() == second.resolve()


def _replace(target: Path, content: bytes) -> None:
    draft = target.with_name(f".forestlab-{secrets.token_hex(8)}.part")
    try:
        with draft.open("xb") as file:
            if target.exists():
                shutil.copymode(target, draft)
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
