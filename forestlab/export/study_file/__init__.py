"""A study as one file that every later release opens. docs/study-file.md gives the format."""

from dataclasses import asdict
from pathlib import Path

from forestlab.analysis.model import Model
from forestlab.data import Schema
from forestlab.data.messages import quoted
from forestlab.errors import InputError
from forestlab.export.files import FilePath, check_not_the_table, explained, write_whole
from forestlab.export.privacy import identifying_features, with_round_ranges
from forestlab.export.study_file.archive import (
    MAX_STUDY_BYTES,
    Archive,
    check_size,
    is_study_file,
    pack,
    reading,
    require,
)
from forestlab.export.study_file.rows import read_table, table_members
from forestlab.export.study_file.trees import read_trees, tree_members
from forestlab.export.versions import own_version
from forestlab.forest.settings import Settings
from forestlab.study import Study

__all__ = [
    "MAX_STUDY_BYTES",
    "SUFFIX",
    "check_shareable",
    "is_study_file",
    "open_study_file",
    "read_study_file",
    "save_study",
    "study_bytes",
]

SUFFIX = ".forestlab"


def save_study(study: Study, path: FilePath, with_data: bool = True) -> None:
    """Save the column rules, settings, threshold and trees; `load_study` opens them again.

    With `with_data=False` the file holds no rows and no patient ids, and still predicts.
    """
    check_not_the_table(study, path)
    write_whole(path, study_bytes(study, with_data))


def study_bytes(study: Study, with_data: bool = True) -> bytes:
    with_rows, schema = with_data and study.has_rows, study.schema
    if study.has_rows and not with_rows:
        check_shareable(study)
        schema = with_round_ranges(schema)
    manifest = {
        "written_by": f"forestlab {own_version()}",
        "columns": schema.to_dict(),
        "settings": asdict(study.settings),
        "threshold": study.threshold,
        "has_rows": with_rows,
    }
    members = tree_members(study.forest.trees, with_rows)
    content = pack(manifest, members | (table_members(study.table) if with_rows else {}))
    open_study_file(content)  # never hand out a file that would be refused
    return content


def check_shareable(study: Study) -> None:
    for name, reason in identifying_features(study.table).items():
        raise InputError(
            f"The feature {quoted(name)} holds {reason}, which the trees would give away even "
            "without the rows. Leave it out of the features first."
        )


def read_study_file(path: Path) -> Study:
    with explained(f"Cannot open {path}"):
        check_size(path.stat().st_size)
        with path.open("rb") as file:
            content = file.read(MAX_STUDY_BYTES + 1)
    return open_study_file(content)


def open_study_file(content: bytes) -> Study:
    """Nothing in the file is run, and nothing reaches a kernel unchecked."""
    archive = Archive(content)
    manifest = archive.manifest
    with reading("its settings"):
        schema = Schema.from_dict(manifest["columns"])
        settings = Settings(**manifest["settings"])
        threshold, has_rows = manifest["threshold"], manifest["has_rows"]
    require(isinstance(has_rows, bool), "it does not say whether it has rows")
    table = read_table(archive, schema) if has_rows else None
    trees = read_trees(archive, schema, settings.n_estimators, table)
    with reading("its threshold"):
        return Study(Model.restored(schema, table, settings, trees), threshold=threshold)
