"""Labels that lie in a file of their own. It gives the labels alone, and is joined by the id."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from politicit.archives import File
from politicit.config.task import Task
from politicit.errors import InputError, Problem
from politicit.tables.header import NO_HEADER, OTHER_NAMES, Column
from politicit.tables.labels import Labels
from politicit.tables.reader import Table
from politicit.tables.rows import Rows
from politicit.tables.validate import read_gold
from politicit.tables.whole import first_line, is_json
from politicit.wording import count, listing, printable, quote

EVERY_ID = "A label file has the id of every text, and no other."


class LabelTable(Table):
    """A label file. If it names no test sets, each row is in that of its text."""

    def __init__(
        self, file: File, columns: Sequence[Column], names: Sequence[str], items: Labels
    ) -> None:
        super().__init__(file, columns, names)
        self._items = items

    def __iter__(self) -> Iterator[Rows]:
        task = self._items.task
        for rows in super().__iter__():
            for column in task.set_columns:
                if column.name not in self.found:
                    # An unknown id is refused later, so any test set will do for it.
                    places = self._items.ids.find(rows.cells.get(task.id_column, ()))
                    rows.cells[column.name] = column.texts(self._items.sets[places]).tolist()
            yield rows


def read_labels(
    file: File, columns: Sequence[Column], task: Task, items: Labels, texts_path: Path
) -> Labels:
    """The labels of these items, in their order. `columns` are those of a gold file."""
    set_names = [column.name for column in task.set_columns]
    columns = [replace(c, required=False) if c.name in set_names else c for c in columns]
    names = [task.id_column, *task.label_columns] if starts_with_one(file, set(items.ids)) else []
    table = LabelTable(file, columns, names, items)
    try:
        gold = read_gold(table, task)
    except InputError as error:
        problems = [headerless(names[1:])] if names else []
        raise InputError(*problems, *map(_with_options, error.problems)) from None
    require_same_ids(set(gold.ids), set(items.ids), printable(str(texts_path)))
    labels = gold.only(items.ids)
    moved = int((labels.sets != items.sets).sum())
    if moved:
        found = f"It puts {count(moved, task.item)} in another test set than {texts_path} does."
        raise InputError(Problem(printable(found), "Give the label files in their texts' order."))
    return replace(labels, notes=gold.notes, doubts=gold.doubts)


def _with_options(problem: Problem) -> Problem:
    if problem.kind == NO_HEADER:
        return replace(problem, fix=f"{EVERY_ID} {problem.fix}")
    if problem.kind == OTHER_NAMES or problem.found.endswith('" is missing.'):
        option = "If the file has a column under another name, add --rename OLD=NEW."
        return replace(problem, fix=f"{option} {problem.fix}")
    return problem


def starts_with_one(file: File, ids: Collection[str]) -> bool:
    """Whether the first cell is one of these ids. The file then has no header."""
    return not is_json(file) and re.split(r"[,;\t]", first_line(file))[0].strip(' "') in ids


def headerless(label_names: Sequence[str]) -> Problem:
    found = f"It has no header, so it must have the id and then {listing(label_names, 20)}."
    return Problem(found, "If not, give it a header.")


def require_same_ids(labelled: set[str], with_texts: set[str], where: str) -> None:
    """`where` names the place of the texts' ids."""
    lacking, unknown = with_texts - labelled, labelled - with_texts
    if lacking:
        found = f"It lacks {count(len(lacking), 'id')} of {where}, such as {quote(min(lacking))}."
        raise InputError(Problem(found, EVERY_ID))
    if unknown:
        found = f"It has {count(len(unknown), 'id')} that {where} lacks"
        raise InputError(Problem(f"{found}, such as {quote(min(unknown))}.", EVERY_ID))
