"""Parquet files, which organizers may use wherever a table is read. A submission may not be one."""

import io
import json

from politicit.archives import File
from politicit.errors import InputError, Problem
from politicit.saving import csv_bytes
from politicit.wording import printable, quote

SUFFIX = ".parquet"
MAX_BYTES = 256 << 20
PARQUET = Problem(
    "This is a Parquet file, not a text table.",
    'Convert it: pandas.read_parquet("FILE").to_csv("results.csv", index=False)',
)


def parquet_as_csv(file: File) -> bytes:
    import pandas as pd

    if file.size > MAX_BYTES:
        raise InputError(Problem(f"A Parquet file may have {MAX_BYTES >> 20} MiB.", PARQUET.fix))
    try:
        # With its own types, a column with a gap keeps its long numbers whole.
        frame = pd.read_parquet(io.BytesIO(file.read()), "pyarrow", dtype_backend="pyarrow")
    except ImportError:
        fix = 'Run `pip install ".[parquet]"` in a clone, or `pip install pyarrow`.'
        raise InputError(Problem("Reading Parquet needs the package pyarrow.", fix)) from None
    except (ValueError, OSError, TypeError, NotImplementedError) as error:
        found = f"{quote(file.name)} is not a readable Parquet file ({printable(str(error))})."
        raise InputError(Problem(found, "Save it again.", "The Parquet file is damaged.")) from None
    frame = frame.reset_index() if frame.index.name not in (None, *frame.columns) else frame
    columns = []
    for name, cells in frame.items():
        values = zip(cells.tolist(), cells.isna(), strict=True)
        columns.append(
            [name, *("" if is_missing else _text(value) for value, is_missing in values)]
        )
    return csv_bytes(zip(*columns, strict=True), quote_all=True)


def _text(value: object) -> str:
    if isinstance(value, list | dict):
        return json.dumps(value, ensure_ascii=False, default=str)
    return str(value).lower() if isinstance(value, bool) else str(value)
