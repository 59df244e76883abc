"""A DataFrame as a table, without the detour through a file."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

from politicit.archives import File
from politicit.errors import InputError, Problem
from politicit.kinds.codes import Positions
from politicit.tables.header import Column, header_of
from politicit.tables.reader import Table
from politicit.tables.rows import Rows
from politicit.wording import count

GLANCE = 2_000  # Rows in which ids repeat, if there is a row for each text.


class FrameTable(Table):
    """A table whose rows come from a DataFrame.

    Lines are numbered as in the frame's CSV file. Rows that repeat another are passed over.
    """

    def __init__(self, frame: pd.DataFrame, name: str, columns: Sequence[Column]) -> None:
        super().__init__(File.holding(name, b""), columns)
        named_index = frame.index.name is not None and frame.index.name not in frame.columns
        self._frame = frame.reset_index() if named_index else frame

    def with_columns(self, columns: Sequence[Column]) -> Table:
        return FrameTable(self._frame, self.file.name, columns)

    def _blocks(self) -> Iterator[Rows]:
        frame = self._frame
        header = header_of([str(name).strip() for name in frame.columns], self.columns)
        self._take_header(header)
        if not header.places:
            return
        wanted = frame.iloc[:, [places[0] for places in header.places.values()]]
        for name, dtype in wanted.dtypes.items():
            if isinstance(dtype, pd.ArrowDtype):  # For some of those, pandas lacks what follows.
                wanted = wanted.astype({name: object})
        rows = np.arange(len(frame))
        try:
            if not wanted.iloc[:GLANCE, 0].is_unique:
                rows = _distinct_rows(wanted)
                wanted = wanted.iloc[rows]
                self.notes.append(f"Merged {count(len(frame) - len(rows), 'repeated row')}.")
        except TypeError:  # A cell holds a list. The checks will say where.
            pass
        cells = [_as_text(column) for _, column in wanted.items()]
        cells[0] = list(map(str.strip, cells[0]))
        if "" in cells[0]:
            filled = [index for index, row in enumerate(zip(*cells, strict=True)) if any(row)]
            rows = rows[filled]
            for place, column in enumerate(cells):
                cells[place] = [column[index] for index in filled]
        if not len(rows):
            raise InputError(Problem("There is no row.", "Pass a table with a row for each id."))
        lines = (rows + 2).tolist()  # They count from 1, and the first is the header.
        yield Rows(lines, dict(zip((column.name for column in header.places), cells, strict=True)))


def _distinct_rows(frame: pd.DataFrame) -> Positions:
    """The rows that repeat no earlier one.

    As a rule all rows of an id are alike, and to check that is quicker than to hash every cell.
    """
    first_of_row = _first_rows(frame.iloc[:, 0])
    answers = [column.array for _, column in frame.iloc[:, 1:].items()]
    if all(cells.take(first_of_row).equals(cells) for cells in answers):
        return np.flatnonzero(first_of_row == np.arange(len(frame)))
    return np.flatnonzero(~frame.duplicated())


def _first_rows(ids: "pd.Series[Any]") -> Positions:
    """For each row, the first row with its id."""
    if isinstance(ids.array, pd.arrays.ArrowExtensionArray):
        numbers, _ = pd.factorize(ids, use_na_sentinel=False)  # In the order of their first rows.
        return np.flatnonzero(~pd.Index(numbers).duplicated())[numbers]
    # Python's strings keep their hashes, which a dict uses and `factorize` does not.
    first_of_id: dict[object, int] = {}
    cells = np.asarray(ids.array, object).tolist()
    return np.fromiter(map(first_of_id.setdefault, cells, range(len(ids))), np.intp)


def _as_text(column: "pd.Series[Any]") -> list[str]:
    """A column's cells as text, in which a missing value is empty."""
    cells = np.asarray(column.array, object)
    if pd.api.types.infer_dtype(cells, skipna=False) == "string":
        return list(cells.tolist())
    # One missing value makes pandas hold the labels 0 and 1 as 0.0 and 1.0.
    if column.hasnans:
        column = column.convert_dtypes()
    return list(map(str, column.astype(object).where(column.notna(), "").tolist()))
