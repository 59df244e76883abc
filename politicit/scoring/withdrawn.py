"""Withdrawn items: test items that a run may answer or not, and that never count."""

from collections.abc import Sequence

from politicit.archives import File
from politicit.config.task import Task
from politicit.errors import InputError, Problem
from politicit.saving import csv_bytes
from politicit.tables.header import BLANK, Column, has_header
from politicit.tables.labels import Labels
from politicit.tables.reader import Table, read_records
from politicit.wording import count, listing

WITHDRAWN = "withdrawn.csv"


def list_beside(table: File, files: Sequence[File] = ()) -> File | None:
    """The list that lies beside a table, on disk or among the files of its zip."""
    if table.origin:
        path = table.origin.with_name(WITHDRAWN)
        return File.at(path) if path.is_file() else None
    return next((file for file in files if file.path == table.path.with_name(WITHDRAWN)), None)


def read_withdrawn(file: File | None, task: Task) -> frozenset[str]:
    """The ids in the list: one on each line, or in the id column of a table."""
    if file is None:
        return frozenset()
    columns = [Column(task.id_column, task.id_aliases)]
    headed = has_header(file, columns)
    lines = file.read(1 << 16).decode("utf-8-sig", "replace").splitlines()
    if sum(bool(line.strip(BLANK)) for line in lines) <= headed:
        return frozenset()
    table = Table(file, columns, () if headed else [task.id_column])
    try:
        return frozenset(row[task.id_column] for _, row in read_records(table)) - {""}
    except InputError as error:
        fix = f"Give it one id on each line, or a header with {task.id_column}."
        found = f"{WITHDRAWN} cannot be read"
        raise InputError(Problem(f"{found}: {error.problems[0].found}", fix, f"{found}.")) from None


def without_withdrawn(labels: Labels, withdrawn: frozenset[str]) -> Labels:
    """The items that count. A mistyped id would leave its item in, so every id must be known."""
    if unknown := sorted(withdrawn.difference(labels.ids)):
        found = f"{WITHDRAWN} has {count(len(unknown), 'id')} that the test set lacks"
        fix = "Correct them. A withdrawn item keeps its rows in gold.csv and test.csv."
        raise InputError(Problem(f"{found}: {listing(unknown, 3)}.", fix, f"{found}."))
    if withdrawn and len(withdrawn) == len(labels):
        raise InputError(
            Problem(f"{WITHDRAWN} has every id.", "List only those that do not count.")
        )
    return labels.without(withdrawn)


def withdrawn_files(withdrawn: frozenset[str], task: Task) -> dict[str, bytes]:
    """The list as it travels with the gold; nothing if it is empty."""
    rows = [[item] for item in (task.id_column, *sorted(withdrawn))]
    return {WITHDRAWN: csv_bytes(rows)} if withdrawn else {}
