"""Spreadsheet workbooks, which organizers may use wherever a table is read, as they may Parquet.

Each becomes a text table for the one reader. The platforms' image cannot open them, so a
submission may not be one.
"""

import csv
import io
import re
import warnings
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from decimal import Decimal
from functools import cache
from pathlib import Path
from typing import Any

from politicit.archives import File, Source, list_files
from politicit.errors import InputError, Problem
from politicit.tables import parquet
from politicit.tables.header import Column, has_header
from politicit.wording import listing, printable, quote

SUFFIXES = (".xlsx", ".xlsm", parquet.SUFFIX)
MAX_UNPACKED = 256 << 20
MAX_CELLS = 20_000_000
EXACT_BELOW = 1e15  # A spreadsheet keeps 15 digits.
LONG_AS_TEXT = re.compile(r"\d{16,}")
LONG_AS_NUMBER = re.compile(r"\d\.\d{14}E\+\d\d")
FORMULA = re.compile(rb"<(?:\w+:)?f[ >]")
# The start of a real formula: a function, a cell's address or plain arithmetic.
COMPUTES = re.compile(
    r"=[-+(]*(?:[\w.]+[(\[]|(?:(?:'[^']+'|\w+)!)?\$?[A-Z]{1,3}\$?\d+|[\d.*/+-]+$|$)"
)
MERGED = re.compile(rb'<(?:\w+:)?mergeCell ref="([A-Z]+\d+:[A-Z]+\d+)"')
AS_CSV = 'Use "Save as" and choose "CSV UTF-8".'
TOO_MANY_CELLS = Problem(f"There are over {MAX_CELLS:,} cells.", AS_CSV)


def with_workbooks_opened(source: Source, columns: Sequence[Column]) -> Source:
    """The source with a text table in the place of each workbook."""
    if isinstance(source, Path) and source.is_file():
        source = File.at(source)
    if isinstance(source, File) and source.suffix in SUFFIXES:
        return _as_table(source, columns)
    files = []
    for file in list_files(source):
        files.append(_as_table(file, columns) if file.suffix in SUFFIXES else file)
    return files


def _as_table(file: File, columns: Sequence[Column]) -> File:
    """A workbook as a CSV file.

    It is opened only when it is read, as it may just lie beside the table that is wanted.
    """

    @cache
    def converted() -> bytes:
        if file.suffix == parquet.SUFFIX:
            return parquet.parquet_as_csv(file)
        return _the_sheet(file, columns)

    def opener() -> io.BytesIO:
        return io.BytesIO(converted())

    return File(f"{file.name}.csv", file.size, opener, file.origin)


def _the_sheet(file: File, columns: Sequence[Column]) -> bytes:
    """The one sheet that has the table."""
    if sum(part.size for part in list_files(file)) > MAX_UNPACKED:
        raise InputError(Problem(f"The workbook takes over {MAX_UNPACKED >> 20} MiB.", AS_CSV))
    sheets = {name: data for name, data in _sheets(file) if data.strip()}
    headed = [name for name, data in sheets.items() if has_header(File.holding("", data), columns)]
    names = headed or list(sheets)
    if len(names) > 1:
        found = f"Several sheets may hold the table: {listing(names)}."
        raise InputError(Problem(found, "Keep one of them.", "Several sheets may hold the table."))
    return sheets[names[0]] if names else b""


def _sheets(file: File) -> Iterator[tuple[str, bytes]]:
    """Each sheet's name, and its cells as CSV."""
    from openpyxl import load_workbook

    room = MAX_CELLS
    try:
        with warnings.catch_warnings(action="ignore"):  # Of styles and the like.
            typed = load_workbook(io.BytesIO(file.read()), read_only=True)
            shown = load_workbook(io.BytesIO(file.read()), read_only=True, data_only=True)
            for sheet in typed.worksheets:
                with sheet._get_source() as source:  # openpyxl streams no merged cells.
                    markup = source.read()
                results = shown[sheet.title] if FORMULA.search(markup) else None
                rows, size = [], 0
                for row in _values(sheet, results):
                    rows.append(list(map(_text, row)))
                    room -= 1 + len(row)
                    size += sum(map(len, rows[-1]))
                    if room < 0 or size > MAX_UNPACKED:
                        raise InputError(TOO_MANY_CELLS)
                _fill_merged_cells(rows, markup)
                yield sheet.title, _as_csv(rows)
    except (InputError, MemoryError, ModuleNotFoundError):
        raise
    except Exception as error:  # openpyxl lets the errors of every layer through.
        found = f"{quote(file.name)} is not a readable workbook ({printable(str(error))})."
        raise InputError(Problem(found, AS_CSV, "The workbook is damaged.")) from None


def _values(sheet: Any, results: Any) -> Iterator[Sequence[object]]:
    """A sheet's rows, with each formula's result from `results`.

    Programs store any text that starts with an equals sign as a formula. It then has no result,
    or 0, or an error, and it starts with neither a function nor a cell's address.
    """
    sheet.reset_dimensions()  # Many writers state a wrong size.
    if results is None:
        yield from sheet.values
        return
    results.reset_dimensions()
    for typed_row, result_row in zip(sheet.values, results.rows, strict=True):
        row = []
        for typed, result in zip(typed_row, result_row, strict=True):
            has_no_result = result.data_type == "e" or (
                result.data_type == "n" and not result.value
            )
            is_text = has_no_result and isinstance(typed, str) and not COMPUTES.match(typed)
            row.append(typed if is_text else result.value)
        yield row


def _fill_merged_cells(rows: list[list[str]], markup: bytes) -> None:
    """Copy a cell that is merged over several rows into each of them."""
    from openpyxl.utils import range_boundaries

    room = MAX_CELLS
    for area in MERGED.findall(markup):
        column, top, _, bottom = range_boundaries(area.decode())
        covered = rows[top - 1 : bottom]
        room -= len(covered) * column
        if room < 0:
            raise InputError(TOO_MANY_CELLS)
        if not covered or len(covered[0]) < column:
            continue
        for row in covered[1:]:
            if any(row):
                row += [""] * (column - len(row))
                row[column - 1] = covered[0][column - 1]


def _as_csv(rows: list[list[str]]) -> bytes:
    """The rows as CSV, all of one width: a sheet leaves out a row's empty last cells."""
    for row in rows:
        while row and not row[-1]:
            row.pop()
    width = max(map(len, rows), default=0)
    if width * sum(map(bool, rows)) > MAX_CELLS:
        raise InputError(TOO_MANY_CELLS)
    _restore_long_numbers(rows)
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n", quoting=csv.QUOTE_ALL)
    writer.writerows(row + [""] * (width - len(row)) if row else row for row in rows)
    return text.getvalue().encode(errors="replace")


def _restore_long_numbers(rows: list[list[str]]) -> None:
    """Write long numbers out in full, in the columns where they have lost no digits.

    Some programs keep a long id as text unless it ends in enough zeros to be exact as a number.
    So where most long ids of a column are text, the numbers among them have lost nothing.
    """
    text_counts = Counter[int]()
    rows_with_number = defaultdict(list)
    for row in rows:
        for place, cell in enumerate(row):
            if LONG_AS_TEXT.fullmatch(cell):
                text_counts[place] += 1
            elif LONG_AS_NUMBER.fullmatch(cell):
                rows_with_number[place].append(row)
    for place, number_rows in rows_with_number.items():
        if text_counts[place] > 10 * len(number_rows):
            for row in number_rows:
                row[place] = f"{Decimal(row[place]):f}"


def _text(value: Any) -> str:
    """A cell's value as a text table would have it."""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, int | float):
        if abs(value) >= EXACT_BELOW:  # In the form by which the id checks know lost digits.
            return f"{value:.14E}" if float(f"{value:.14E}") == value else f"{value:.16E}"
        return str(int(value)) if value == int(value) else str(value)
    return "" if value is None else str(value).replace("_x000D_", "\r")
