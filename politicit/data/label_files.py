"""Labels that lie in a file of their own. It gives the labels alone, and is joined by the id."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import chain

from politicit.archives import File
from politicit.config.task import Task
from politicit.errors import InputError, Problem
from politicit.tables.header import NO_HEADER, OTHER_NAMES, Column
from politicit.tables.labels import Labels
from politicit.tables.reader import Table
from politicit.tables.rows import Rows
from politicit.tables.texts import Texts, text_key
from politicit.tables.validate import gold_columns, read_gold
from politicit.tables.whole import first_line, is_json
from politicit.wording import count, listing, printable, quote

EVERY_ID = "A label file has the id of every text, and no other."
IN_ORDER = "Give the label files in their texts' order."
MOST_DIFFERING = 0.1  # Of the items, in a column that both files have. A few may be corrections.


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


def with_labels(texts: Texts, table: Table, file: File, task: Task) -> Texts:
    """The texts that were read from `table` without labels, with those of the label file."""
    items, set_names = texts.labels, [column.name for column in task.set_columns]
    columns = [table.columns[0]]
    for column in gold_columns(task)[1:]:
        is_optional = column.name in set_names
        columns.append(replace(column, required=False, is_answer=False) if is_optional else column)
    names = [task.id_column, *task.label_columns] if starts_with_one(file, set(items.ids)) else []
    label_table = LabelTable(file, columns, names, items)
    try:
        gold = read_gold(label_table, task)
    except InputError as error:
        problems = [headerless(names[1:])] if names else []
        raise InputError(*problems, *map(_with_options, error.problems)) from None
    texts_name = printable(table.file.name)
    require_same_ids(set(gold.ids), set(items.ids), texts_name)
    labels = replace(gold.only(items.ids), notes=gold.notes, doubts=gold.doubts)
    moved = int((labels.sets != items.sets).sum())
    if moved:
        found = f"It puts {count(moved, task.item)} in another test set than {texts_name} does."
        raise InputError(Problem(found, IN_ORDER))
    for name, differing in chain(_other_texts(label_table, texts), _other_labels(table, labels)):
        if len(differing) > MOST_DIFFERING * len(labels):
            found = (
                f"{texts_name} has the column {quote(name)} too, and the two differ in "
                f"{count(len(differing), task.item)}, such as {quote(min(differing))}."
            )
            fix = f"{IN_ORDER} If these two belong together, remove that column from the wrong one."
            raise InputError(Problem(found, fix))
    return replace(texts, labels=labels)


def _other_texts(label_table: Table, texts: Texts) -> Iterator[tuple[str, set[str]]]:
    """The text column, with the ids for which the label file has another text."""
    name = texts.labels.task.text_column
    pairs = _cells_by_id(label_table, [Column(name, required=False, is_text=True)])[name]
    if pairs:
        known = set(zip(texts.ids, texts.text_keys, strict=True))
        yield name, {item for item, text in pairs if (item, text_key(text)) not in known}


def _other_labels(table: Table, labels: Labels) -> Iterator[tuple[str, set[str]]]:
    """Each label column, with the ids for which the texts' file has another label."""
    wanted = [Column(c.name, c.other_names, required=False) for c in labels.task.columns]
    found = _cells_by_id(table, wanted)
    for column in labels.task.columns:
        pairs = found[column.name]
        code_of = {cell: column.code_of(cell) for _, cell in pairs}
        if len(set(code_of.values()) - {None}) < 2:  # One value throughout is a placeholder.
            continue
        gold = dict(zip(labels.ids, labels.column(column.name).tolist(), strict=True))
        differing = {item for item, cell in pairs if code_of[cell] not in (None, gold[item])}
        yield column.name, differing


def _cells_by_id(table: Table, columns: Sequence[Column]) -> dict[str, set[tuple[str, str]]]:
    """For each of these columns, its filled cells with their ids. The table may lack it."""
    found: dict[str, set[tuple[str, str]]] = {column.name: set() for column in columns}
    if table.others:
        for rows in table.with_columns([table.columns[0], *columns]):
            for name, pairs in found.items():
                cells = zip(
                    rows.cells[table.columns[0].name], rows.cells.get(name, ()), strict=False
                )
                pairs.update((item, cell) for item, cell in cells if cell.strip())
    return found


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
