"""Columns from sources that are typed already: a DataFrame or a Parquet file."""

import io

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from forestlab.data.limits import check_bytes, check_shape
from forestlab.errors import InputError

PARQUET_MARK = b"PAR1"


def read_parquet(data: bytes) -> pd.DataFrame:
    import pyarrow.parquet as parquet

    try:
        metadata = parquet.read_metadata(io.BytesIO(data))
        check_shape(metadata.num_rows, metadata.num_columns)
        groups = map(metadata.row_group, range(metadata.num_row_groups))
        check_bytes(sum(group.total_byte_size for group in groups), unpacked=True)
        check_bytes(metadata.num_rows * metadata.num_columns, unpacked=True)
        schema = metadata.schema.to_arrow_schema()
        file = parquet.ParquetFile(io.BytesIO(data), read_dictionary=schema.names)
        tables, size = [], 0
        for batch in file.iter_batches(batch_size=4096):  # repeated values unpack further still
            batch.validate(full=True)
            size += sum(map(_unpacked_size, batch.columns))
            check_bytes(size, unpacked=True)
            tables.append(pa.Table.from_batches([batch]).cast(schema))
        frame: pd.DataFrame = pa.concat_tables(tables or [schema.empty_table()]).to_pandas()
    except (InputError, MemoryError):
        raise
    except Exception:  # damage also shows as errors from the JSON that pandas stores inside
        raise InputError("The Parquet file is damaged and cannot be opened.") from None
    return frame


def _unpacked_size(cells: pa.Array) -> int:
    if not pa.types.is_dictionary(cells.type):
        return int(cells.nbytes)
    return int(pc.sum(pc.binary_length(cells.dictionary).take(cells.indices)).as_py() or 0)


def frame_columns(frame: pd.DataFrame) -> list[tuple[str, pa.Array, bool]]:
    """Each column's name, cells, and whether it is declared a category."""
    check_shape(*frame.shape)
    if frame.empty:
        raise InputError("The table has no rows of data.")
    named_levels = [name for name in frame.index.names if name and name not in frame.columns]
    if named_levels:  # often the patient's id
        frame = frame.reset_index(named_levels)
    return [
        (_name(name), _cells(series), isinstance(series.dtype, pd.CategoricalDtype))
        for name, series in frame.items()
    ]


def _name(name: object) -> str:
    return " ".join(map(str, name)) if isinstance(name, tuple) else str(name)


def _cells(series: pd.Series) -> pa.Array:
    if isinstance(series.dtype, pd.SparseDtype):  # as pd.get_dummies can give
        series = pd.Series(series.to_numpy())
    if series.dtype.kind == "m":  # one date less another
        series = pd.to_timedelta(series).dt.total_seconds() / 86_400
    if series.dtype.kind in "iuf":
        cells = pa.array(series.astype("float32") if series.dtype == "float16" else series)
    else:
        texts = series.astype("str").where(series.notna(), "")
        cells = pa.array(texts).cast(pa.string())
    return cells.combine_chunks() if isinstance(cells, pa.ChunkedArray) else cells
