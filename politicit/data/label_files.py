"""Joining a file of texts with the file that has their labels."""

import csv
import io
import re
from collections.abc import Sequence
from pathlib import Path

from politicit.archives import File
from politicit.errors import InputError, Problem, reading
from politicit.tables.locate import TRAIN, locate_table
from politicit.tables.whole import ID, NO_NAMES, Whole, first_line, is_json, read_whole
from politicit.wording import count, fold, listing, printable, quote

NO_IDS = Problem(
    "It starts neither with the names of two columns nor with the id of a text.",
    "Give it two columns or more: the ids of the texts, and then the labels.",
)


def read_joined(
    path: Path, header: Sequence[str], labels: Path | None, label_names: Sequence[str]
) -> Whole:
    """A file's columns, and then those of its label file if it has one.

    `label_names` are the columns after the id, should the label file have no header.
    """
    with reading(path):
        texts = read_whole(locate_table(path, TRAIN, [ID]), header)
    if labels is None:
        return texts
    with reading(labels):
        answers = _read_labels(locate_table(labels, TRAIN, [ID]), texts, label_names)
        return Whole(_joined(texts, answers, path), texts.doubts + answers.doubts)


def as_file(table: Whole, name: str) -> File:
    """The table as a file in memory, with quotes everywhere so that it has one reading."""
    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_ALL, lineterminator="\n")
    writer.writerow(table.cells)
    writer.writerows(zip(*table.cells.values(), strict=True))
    return File.holding(name, text.getvalue().encode())


def _read_labels(file: File, texts: Whole, label_names: Sequence[str]) -> Whole:
    """It has no header if it starts with one of the ids."""
    first_cell = "" if is_json(file) else re.split(r"[,;\t]", first_line(file))[0].strip(' "')
    if not first_cell or not any(first_cell in map(str.strip, c) for c in texts.cells.values()):
        try:
            return read_whole(file, ())
        except InputError as error:
            raise InputError(*(NO_IDS if p == NO_NAMES else p for p in error.problems)) from None
    try:
        return read_whole(file, ["(id)", *label_names])
    except InputError as error:
        found = f"It has no header, so it must have the id and then {listing(label_names, 20)}."
        raise InputError(Problem(found, "If not, give it a header."), *error.problems) from None


def _joined(texts: Whole, answers: Whole, path: Path) -> dict[str, list[str]]:
    # The ids are in the column with the most different cells.
    (id_name, ids), *columns = sorted(answers.cells.items(), key=lambda pair: -len(set(pair[1])))
    columns.sort(key=lambda pair: list(answers.cells).index(pair[0]))
    if not columns:
        raise InputError(NO_IDS)
    rows: dict[str, tuple[str, ...]] = {}
    for item, *cells in zip(ids, *(cells for _, cells in columns), strict=True):
        if rows.setdefault(item.strip(), tuple(cells)) != tuple(cells):
            raise InputError(
                Problem(f"The id {quote(item)} has two rows that differ.", "Keep one.")
            )
    items = _id_column(texts, id_name, set(rows), path)
    joined, names = dict(texts.cells), {fold(name): name for name in texts.cells}
    for place, (name, _) in enumerate(columns):
        own = names.get(fold(name), name)
        column = [rows[item][place] for item in items]
        # A test file may have had an empty column of labels, or one with a placeholder.
        before = joined.get(own, [])
        if len(set(before)) > 1 and list(map(str.strip, before)) != list(map(str.strip, column)):
            found = f"{printable(str(path))} has the column {quote(name)} too, with other values."
            raise InputError(Problem(found, "Remove it from one of the two files."))
        joined[own] = column
    return joined


def _id_column(texts: Whole, name: str, ids: set[str], path: Path) -> list[str]:
    """The cells of the texts' column with that name, or else of the one with just these ids."""
    columns = {own: list(map(str.strip, cells)) for own, cells in texts.cells.items()}
    candidates = [own for own in columns if fold(own) == fold(name)] or list(columns)
    best = min(candidates, key=lambda own: len(ids.symmetric_difference(columns[own])))
    where = f"the column {quote(best)} of {printable(str(path))}"
    fix = "A label file has the id of every text, and no other."
    lacking, unknown = set(columns[best]) - ids, ids - set(columns[best])
    if lacking:
        found = f"It lacks {count(len(lacking), 'id')} of {where}, such as {quote(min(lacking))}."
        raise InputError(Problem(found, fix))
    if unknown:
        found = f"It has {count(len(unknown), 'id')} that are not in {where}"
        raise InputError(Problem(f"{found}, such as {quote(min(unknown))}.", fix))
    for other in candidates:
        if set(columns[other]) == ids and columns[other] != columns[best]:
            found = f"Its ids are those of {where}, and of {quote(other)} too."
            raise InputError(Problem(found, "Give it a header that names the right one."))
    return columns[best]
