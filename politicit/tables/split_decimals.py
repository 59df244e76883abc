"""Noticing decimal commas that have cut a number into two cells.

Under the header `id,y,comment`, the row `a,0,53` would pass for 0 with the comment 53.
"""

from collections.abc import Iterator

import numpy as np

from politicit.errors import Problem
from politicit.tables.header import Column
from politicit.tables.labels import Labels
from politicit.tables.reader import Table
from politicit.wording import fold, quote


def split_decimals(run: Labels, table: Table) -> Iterator[Problem]:
    """A problem for each column of whole numbers that is followed by an unused one of digits."""
    known = {fold(column.name) for column in run.task.set_columns}  # Those may be named 2019.
    if fold(run.task.text_column) in map(fold, table.others):  # It is a whole file of ours.
        known.update(map(fold, run.task.context_columns))
    for column, codes in zip(run.task.columns, run.codes.T, strict=True):
        unused = table.unused_after.get(column.name)
        if not unused or fold(unused) in known or column.spellings:
            continue
        if np.any(column.data(codes) % 1 > 0):
            continue
        wholes, decimals = "", ""
        answers = Column(column.name, column.other_names)
        for rows in table.with_columns([table.columns[0], answers, Column(unused)]):
            wholes += "".join(cell.strip("-+ ") for cell in set(rows.cells[column.name]))
            decimals += "".join(cell.strip() for cell in set(rows.cells.get(unused, ())))
        if wholes.isdecimal() and decimals.isdecimal():
            found = f"{column.name} has whole numbers only, and the next column digits only."
            fix = "If those are decimals, write a point for the comma. If not, remove the latter."
            yield Problem(found, fix, found, f"That column is {quote(unused)}.")
