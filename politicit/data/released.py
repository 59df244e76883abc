"""A task's files as they were released: several to a side, with or without header and ids."""

import re
import secrets
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain, combinations
from pathlib import Path

import numpy as np

from politicit.config.task import DEFAULT_ITEM, Task
from politicit.data.audit import overlap
from politicit.data.label_files import IN_ORDER, with_labels
from politicit.errors import InputError, PoliticitError, Problem, reading
from politicit.tables.header import NO_HEADER, OTHER_NAMES, Column
from politicit.tables.ids import Ids
from politicit.tables.labels import Labels
from politicit.tables.locate import locate_table
from politicit.tables.reader import Table
from politicit.tables.texts import Texts, read_texts, text_columns
from politicit.tables.validate import gold_columns
from politicit.wording import count, did_you_mean, fold, listing, nearest, printable, quote

LEAST_GROUPED = 0.25  # Of all rows: those that share a column's value, and their labels.
LEAST_AGREEING = 0.9  # Of the rows that share a value. Real files have a slip or two.


@dataclass(frozen=True)
class Released:
    """One released file, as it was read."""

    path: Path
    texts: Texts
    old_ids: dict[str, str]
    """For each new id, the one in the file, or its line there. Empty if the ids were kept."""
    notes: list[str]

    @property
    def name(self) -> str:
        """The file, for a message."""
        return printable(str(self.path))

    def with_new_ids(self) -> "Released":
        """Random ones, as a hash of the old id or of the position could be reversed."""
        texts = self.texts
        drawn = {item: _random_id() for item in texts.labels.ids}
        labels = replace(texts.labels, ids=Ids(drawn.values()))
        texts = replace(texts, ids=[drawn[item] for item in texts.ids], labels=labels)
        old_ids = {new: self.old_ids.get(item, item) for item, new in drawn.items()}
        return replace(self, texts=texts, old_ids=old_ids)


@dataclass(frozen=True)
class Layout:
    """How to read the files, as the options of `import` say."""

    header: Sequence[str]
    """The names for files that have none."""
    renames: Mapping[str, str]
    """For a column's name in a file, its name in the task. Both are folded."""
    new_ids: bool


def parse_renames(typed: Sequence[str], task: Task) -> dict[str, str]:
    """The values of --rename, each OLD=NEW."""
    names = [column.name for column in text_columns(task)]
    renames: dict[str, str] = {}
    for option in typed:
        old, equals, new = option.rpartition("=")
        if not equals or fold(new) not in map(fold, names):
            raise PoliticitError(
                f"--rename {printable(option)}: write OLD=NEW, where NEW is a column of the task. "
                f"{did_you_mean(new, names)}They are {listing(names, 20)}."
            )
        if renames.setdefault(fold(old), fold(new)) != fold(new):
            raise PoliticitError(f"--rename gives {quote(old)} two names. Keep one of them.")
    return renames


def read_released(
    argument: str, labels_file: str, side: str, task: Task, layout: Layout
) -> Released:
    """Read one file, and any label file. Each is FILE, or NAME=FILE for the rows of a test set.

    In a zip or a folder, the table that is named after the side is read.
    """
    test_set, path = _known_set_and_path(argument, task)
    header, new_ids = layout.header, layout.new_ids
    texts_task = task.unlabelled() if labels_file else task
    id_column, *columns = text_columns(texts_task)
    id_column = replace(id_column, renames=layout.renames)
    if not labels_file:  # Nothing but an id can join the two files.
        id_column = replace(id_column, required=False, stand_in="line {}".format)
    columns.insert(0, id_column)
    if test_set and task.test_sets:
        position = [column.name for column in columns].index(task.test_sets.column)
        columns[position] = replace(columns[position], required=False, stand_in=lambda _: test_set)
    with reading(path):
        table = Table(locate_table(path, f"{side}.csv", columns), columns, header)
        try:
            texts = read_texts(table, texts_task)
        except InputError as error:
            raise InputError(*_with_options(error.problems, task, path)) from None
        if test_set and not _all_lie_in(test_set, texts.labels):
            found = f"Its own column puts rows in other test sets than {test_set}."
            raise InputError(Problem(found, f"Leave `{test_set}=` out, or correct the column."))
        has_ids = task.id_column in table.found
        if not (has_ids or header or new_ids):
            _require_no_id_column(table, texts)
        notes = [*texts.labels.notes, *texts.labels.doubts, *_empty_texts(texts, table.others)]
    if labels_file:
        labels_set, labels_path = _known_set_and_path(labels_file, task)
        with reading(labels_path):
            if labels_set and not _all_lie_in(labels_set, texts.labels):
                found = f"It is for {labels_set}, and {printable(argument)} is not."
                raise InputError(Problem(found, IN_ORDER))
            file = locate_table(labels_path, f"{side}.csv", gold_columns(task))
            texts = with_labels(texts, table, file, task)
        notes += [
            f"In {labels_path}: {note}" for note in (*texts.labels.notes, *texts.labels.doubts)
        ]
    if not has_ids:
        notes.append(f"There is no column {task.id_column}: each row is one {task.item}.")
    released = Released(path, texts, {}, notes)
    return released if has_ids and not new_ids else released.with_new_ids()


def require_distinct_ids(files: Sequence[tuple[str, Iterable[str]]]) -> None:
    """Stop if two of these files, each given as its name and its ids, share an id."""
    problems: list[Problem] = []
    for first, second in combinations(files, 2):
        problems += overlap(*first, *second)
    if problems:
        raise PoliticitError("The files' ids collide", problems[:3])


def joined(files: Sequence[Released]) -> Texts | None:
    """One side's files as one table."""
    if not files:
        return None
    tables = [file.texts for file in files]
    labels = Labels(
        tables[0].labels.task,
        Ids(chain.from_iterable(table.labels.ids for table in tables)),
        np.concatenate([table.labels.codes for table in tables]),
        np.concatenate([table.labels.sets for table in tables]),
    )
    ids: list[str] = []
    texts: list[str] = []
    context: dict[str, list[str]] = {name: [] for name in tables[0].context}
    for table in tables:
        ids += table.ids
        texts += table.texts
        for name, cells in context.items():
            cells.extend(table.context[name])
    return Texts(ids, texts, labels, context)


def set_and_path(argument: str) -> tuple[str, Path]:
    """The two halves of NAME=FILE. A plain FILE names no test set."""
    name, _, path = argument.partition("=")
    if not path or Path(argument).exists():
        return "", Path(argument)
    return name, Path(path).expanduser()


def _known_set_and_path(argument: str, task: Task) -> tuple[str, Path]:
    name, path = set_and_path(argument)
    if not name:
        return "", path
    if not task.test_sets:
        raise PoliticitError(
            f"{printable(argument)} names a test set, so add `test_sets` to the task."
        )
    code = task.set_columns[0].spellings.get(fold(name))
    if code is None:
        known = f"{did_you_mean(name, task.set_names)}They are {listing(task.set_names, 20)}."
        raise PoliticitError(f"{quote(name)} is not a test set. {known}")
    return task.set_names[code], path


def _all_lie_in(test_set: str, items: Labels) -> bool:
    return bool((items.sets == items.task.set_names.index(test_set)).all())


def _random_id() -> str:
    """A leading letter keeps it text."""
    return secrets.choice("abcdf") + secrets.token_hex(8)[1:]


def _with_options(problems: Sequence[Problem], task: Task, path: Path) -> Iterator[Problem]:
    """Name the option of `import` that mends a problem."""
    for problem in problems:
        if problem.kind in (NO_HEADER, OTHER_NAMES):
            option = "If the file has no header, name its columns with --columns."
            problem = replace(problem, fix=f"{option} Or: {problem.fix}")
        elif (
            task.test_sets
            and problem.found == f"The column {quote(task.test_sets.column)} is missing."
        ):
            example = f"{task.set_names[0]}={printable(path.name)}"
            problem = Problem(
                problem.found, f"Add it, or name the file's test set, as in {example}."
            )
        elif " is not a label (" in problem.found:
            option = "If it marks rows that this subtask is not about, name it in `unscored`."
            problem = replace(problem, fix=f"{problem.fix} {option}")
        elif problem.found.endswith('" is missing.'):
            option = "If the file has it under another name, add --rename OLD=NEW."
            if any(quote(name) in problem.found for name in task.label_columns):
                option += " If it is in a file of its own, see --train-labels and --test-labels."
            problem = replace(problem, fix=f"{option} {problem.fix}")
        yield problem


def _empty_texts(texts: Texts, others: Sequence[str]) -> list[str]:
    """A note on the empty texts. Raises if most are empty: the texts are then somewhere else."""
    empty, column = texts.text_keys.count(b""), texts.labels.task.text_column
    found = f"{column} is empty in {empty:,} of {count(len(texts.ids), 'row')}."
    if 2 * empty > len(texts.ids):
        hint = f"The file also has {listing(others)}." if others else ""
        raise InputError(Problem(found, f"Put every row's text under {column}.", hint=hint))
    return [found] if empty else []


def _require_no_id_column(table: Table, texts: Texts) -> None:
    """Stop if the file seems to have its ids under another name.

    Taken for a file without ids, each of its items would fall apart into its texts.
    """
    task = texts.labels.task
    suspects = [name for name in table.others if _may_name_the_id(name, task)]
    if not suspects:
        suspects = _grouping_columns(table, texts)
    if suspects:
        found = f"The column {quote(task.id_column)} is missing; there is {listing(suspects)}."
        fix = "Name the id in `id_column` or `id_aliases`. If the rows have none, add --new-ids."
        raise InputError(Problem(found, fix))


def _may_name_the_id(name: str, task: Task) -> bool:
    if task.item == DEFAULT_ITEM:
        return True
    return bool(nearest(name, [task.id_column]) or re.search(r"(^|_)id|id$|index", fold(name)))


def _grouping_columns(table: Table, texts: Texts) -> list[str]:
    """The unused columns that behave like an id: rows share a value, and then their labels too."""
    labels = list(map(tuple, texts.labels.codes.tolist()))
    cells: dict[str, list[str]] = {name: [] for name in table.others}
    if cells:
        others = [Column(name, required=False) for name in cells]
        for rows in table.with_columns([*table.columns, *others]):
            for name, column in cells.items():
                column += rows.cells.get(name, [])
    grouping = []
    for name, column in cells.items():
        groups = defaultdict(list)
        for value, row_labels in zip(column, labels, strict=False):
            groups[value].append(row_labels)
        shared = [group for value, group in groups.items() if value and len(group) > 1]
        agreeing = sum(len(group) for group in shared if len(set(group)) == 1)
        enough = max(LEAST_GROUPED * len(labels), LEAST_AGREEING * sum(map(len, shared)))
        if len(groups) > 1 and agreeing >= enough:
            grouping.append(name)
    return grouping
