"""Whether a public column all but determines a label, as a finer label left in the data does."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

import numpy as np

from politicit.config.task import Task
from politicit.data.character_clues import Groups, evidence
from politicit.data.folder import Split
from politicit.errors import Problem
from politicit.kinds.codes import Codes, Positions
from politicit.kinds.number_codes import number_in
from politicit.metrics.ranks import Ranks
from politicit.tables.texts import Texts
from politicit.wording import quote

MOST_ERRORS_SAVED = 0.9  # Of those that always giving the usual answer makes.
LEAST_ERRORS = 5
LEAST_NUMBERS = 20  # Among fewer, two columns could be in nearly the same order by chance.
FALSE_ALARMS = 1e-3  # For one column, within all test sets together.
STEPS = 64  # Into which a column of numbers is cut.
WORD = re.compile(r"[^\W\d_]+|\d+")
PARTS = 6  # Words from each end of a cell that are tried by themselves.


@dataclass(frozen=True)
class Items:
    """One public column's cells and the labels: first of the test items, then of the training."""

    cells: list[str]
    codes: Codes
    sets: Codes
    tested: int
    """How many of them are test items."""

    def only(self, rows: Positions) -> "Items":
        cells, tested = [self.cells[row] for row in rows], int((rows < self.tested).sum())
        return Items(cells, self.codes[rows], self.sets[rows], tested)


def context_findings(split: Split) -> Iterator[Problem]:
    """A problem for each public column that gives a label away.

    A lookup from the column to the label is tried on the test items, each left out in turn.
    It is tried on all of them, and within each test set: a large one must not hide a small one.
    """
    task = split.gold.task
    names = task.input_columns[:-1]
    if not names:
        return
    test, train = split.labelled_test(), split.train
    codes = np.concatenate([test.labels.codes, train.labels.codes])
    sets = np.concatenate([test.labels.sets, train.labels.sets])
    for name in names:
        cells = _first_cells(test, name) + _first_cells(train, name)
        items = Items(cells, codes, sets, len(test.labels))
        found = _telling(name, items, task, bar=-math.inf)
        if not found and len(task.set_names) > 1 and name in task.context_columns:
            found = _telling_in_a_set(name, items, task)
        if found:
            key = "context_columns" if name in task.context_columns else "test_sets"
            yield Problem(found, f"Participants would see it. Remove it from `{key}`.")


def _first_cells(texts: Texts, name: str) -> list[str]:
    """For each item, the cell of its first row."""
    cells = texts.columns()[name]
    first_rows = np.unique(texts.labels.ids.find(texts.ids), return_index=True)[1]
    return [cells[row] for row in first_rows]


def _telling_in_a_set(name: str, items: Items, task: Task) -> str:
    """What the column gives away within one test set, in words."""
    # Among many small test sets, one would pass the limit by chance.
    bar = math.log(len(task.set_names) * len(task.columns) / FALSE_ALARMS)
    for code, test_set in enumerate(task.set_names):
        within = items.only(np.flatnonzero(items.sets == code))
        if not within.tested:
            continue
        found = _telling(name, within, task, bar)
        if found:
            return f"In the test set {test_set}: {found}"
    return ""


def _telling(name: str, items: Items, task: Task, bar: float) -> str:
    """What the column gives away, in words. `bar` is the evidence that this must have."""
    views = [groups for cells in (items.cells, *_parts(items.cells)) for groups in _groups(cells)]
    strata, tested = task.strata(items.codes), items.tested
    for position, column in enumerate(task.columns):
        if not task.asked[items.sets, position].all():
            continue  # It is judged within the test sets that ask for it.
        codes, classes = items.codes[:, position], strata.codes[:, position]
        truth = codes[:tested]
        usual_errors = column.errors(truth, np.full(tested, column.usual(truth)))
        if np.count_nonzero(usual_errors) < LEAST_ERRORS:
            continue
        # The column may mean something else in training, or be empty there.
        for groups, size in product(views, (tested, len(codes))):
            errors = column.errors(
                truth, column.guess_by_group(groups[:size], codes[:size], tested)
            )
            if errors.sum() > (1 - MOST_ERRORS_SAVED + 1e-12) * usual_errors.sum():
                continue
            if evidence(strata.columns[position].by_group(groups[:size], classes[:size])) > bar:
                row = int((usual_errors - errors).argmax())
                return (
                    f"The column {name} all but determines {column.name}: "
                    f"{column.guessed_so_well(errors, usual_errors)}. For example, "
                    f"{quote(items.cells[row])} means {quote(column.text(truth[row]))}."
                )
    return _in_the_same_order(name, items, task)


def _in_the_same_order(name: str, items: Items, task: Task) -> str:
    """Which answers the column's numbers put in order. No lookup finds that among few items."""
    numbers = np.array([number_in(cell) for cell in items.cells[: items.tested]])
    rows = np.flatnonzero(~np.isnan(numbers))
    if len(rows) < LEAST_NUMBERS or np.ptp(numbers[rows]) == 0:
        return ""
    for column, codes in zip(task.columns, items.codes[rows].T, strict=True):
        if len(rows) - np.unique(codes, return_counts=True)[1].max() < LEAST_NUMBERS // 2:
            continue
        ones = np.ones((len(rows), 1))
        public, secret = (Ranks(values).under(ones)[:, 0] for values in (numbers[rows], codes))
        correlation = np.corrcoef(public, secret)[0, 1]
        if correlation**2 >= MOST_ERRORS_SAVED:
            return (
                f"The column {name} all but determines {column.name}: on {len(rows):,} test "
                f"{task.items}, their ranks have a correlation of {correlation:.2f}."
            )
    return ""


def _parts(cells: list[str]) -> Iterator[list[str]]:
    """The words and numbers near either end, as the folder in img/hate/123.jpg."""
    split_cells = [WORD.findall(cell) for cell in cells]
    most = min(PARTS, max(map(len, split_cells)))
    if most <= 1:
        return
    for place in range(most):
        yield [words[place] if place < len(words) else "" for words in split_cells]
        yield [words[-place - 1] if place < len(words) else "" for words in split_cells]


def _groups(cells: list[str]) -> Iterator[Groups]:
    """The cells grouped by their value, and then by quantile if they are many numbers."""
    values, groups = np.unique(np.array(cells, object), return_inverse=True)
    yield groups
    distinct = np.array([number_in(value) for value in values])
    if np.count_nonzero(~np.isnan(distinct)) > STEPS:
        numbers = distinct[groups]
        steps = np.searchsorted(np.sort(numbers), numbers) * STEPS // len(cells)
        yield np.where(np.isnan(numbers), STEPS, steps)
