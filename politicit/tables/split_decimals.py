"""Noticing decimal commas that have cut a number into two cells.

Under the header `id,y,comment`, the row `a,0,53` would pass for 0 with the comment 53.
"""

from collections.abc import Iterator

import numpy as np

from politicit.errors import Problem
from politicit.tables.header import Column
from politicit.tables.labels import Labels
from politicit.tables.reader import Table
from politicit.wording import quote


def split_decimals(run: Labels, table: Table) -> Iterator[Problem]:
    """A problem for each column of whole numbers that is followed by an unused one of digits."""
    for column, codes in zip(run.task.columns, run.codes.T, strict=True):
        unused = table.unused_after.get(column.name)
        if not unused or column.spellings or np.any(column.data(codes) % 1 > 0):
            continue
        cells: set[str] = set()
        for rows in table.with_columns([table.columns[0], Column(unused)]):
            cells.update(map(str.strip, rows.cells.get(unused, ())))
        if "".join(cells).isdecimal():
            found = f"{column.name} has whole numbers only, and the next column digits only."
            fix = "If those are decimals, write a point in place of the comma. If not, remove it."
            yield Problem(found, fix, found, f"That column is {quote(unused)}.")
