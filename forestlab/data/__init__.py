"""Reading a table: its cells, each column's kind and role, and what might mislead."""

from forestlab.data.audit import audit
from forestlab.data.build import BY_HAND, build_table, load_table
from forestlab.data.choices import Choices
from forestlab.data.messages import Note
from forestlab.data.patients import id_key
from forestlab.data.replay import NewRows, apply_schema
from forestlab.data.samples import SAMPLES, Sample, load_sample
from forestlab.data.source import Readable, Source, local, read_bytes, read_source
from forestlab.data.summary import describe, subgroup, subgroup_names
from forestlab.data.table import Feature, Schema, Table
from forestlab.data.table_one import TableOne, table_one

__all__ = [
    "BY_HAND",
    "SAMPLES",
    "Choices",
    "Feature",
    "NewRows",
    "Note",
    "Readable",
    "Sample",
    "Schema",
    "Source",
    "Table",
    "TableOne",
    "apply_schema",
    "audit",
    "build_table",
    "describe",
    "id_key",
    "load_sample",
    "load_table",
    "local",
    "read_bytes",
    "read_source",
    "subgroup",
    "subgroup_names",
    "table_one",
]
