"""Which rows of a test set and of the labelled tables repeat each other.

A row repeats another if it has the same text and the same context. The same text with another
context, such as another claim, is a new question, unless such texts give the labels away.
"""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from politicit.config.task import Task
from politicit.data.character_clues import evidence
from politicit.kinds.codes import Codes
from politicit.tables.texts import Texts, text_key

MOST_ERRORS_SAVED = 0.5  # Of those that always giving the commonest label makes.
LEAST_ROWS, LEAST_ERRORS = 20, 10
FALSE_ALARMS = 1e-3


@dataclass(frozen=True)
class Repeats:
    """What a test set shares with labelled tables: texts with their context, and bare texts."""

    inputs: set[bytes]
    texts: set[bytes]

    def __bool__(self) -> bool:
        return bool(self.inputs or self.texts)

    def rows_of(self, table: Texts) -> list[bool]:
        """For each row of a table on either side, whether it is a repeat."""
        keys = zip(_input_keys(table), table.text_keys, strict=True)
        return [whole in self.inputs or text in self.texts for whole, text in keys]


def find_repeats(test: Texts, seen: Sequence[Texts]) -> Repeats:
    """What the test set shares with the labelled tables `seen`.

    The test set must have its labels too. An empty text repeats nothing.
    """
    seen_inputs = {key for table in seen for key in _input_keys(table)}
    inputs = seen_inputs.intersection(_input_keys(test)) - {b""}
    if not test.context:
        return Repeats(inputs, set())
    guesses = _labels_by_text(seen, set(test.text_keys) - {b""})
    items = test.labels.ids.find(test.ids)
    rows_by_set = defaultdict(list)
    for row, (whole, text) in enumerate(zip(_input_keys(test), test.text_keys, strict=True)):
        if text in guesses and whole not in inputs:
            rows_by_set[test.labels.sets[items[row]]].append(row)
    telling = set()
    for rows in rows_by_set.values():
        texts = [test.text_keys[row] for row in rows]
        guessed = np.array([guesses[text] for text in texts])
        if _gives_away(guessed, test.labels.codes[items[rows]], test.labels.task):
            telling.update(texts)
    return Repeats(inputs, telling)


def without_repeats(test: Texts, seen: Sequence[Texts]) -> list[Texts]:
    """The labelled tables, less every row that the test set repeats."""
    kept = list(seen)
    while True:  # What is left may tell of the labels in its turn.
        repeats = find_repeats(test, kept)
        if not repeats:
            return kept
        kept = [table.without(repeats.rows_of(table)) for table in kept]


def _input_keys(table: Texts) -> list[bytes]:
    """For each row, a key of its text and its context together. Empty if the text is."""
    if not table.context:
        return table.text_keys
    contexts = [map(text_key, cells) for cells in table.context.values()]
    rows = zip(table.text_keys, *contexts, strict=True)
    return [b" ".join(keys) if keys[0] else b"" for keys in rows]


def _labels_by_text(tables: Sequence[Texts], wanted: set[bytes]) -> dict[bytes, list[int]]:
    """For each wanted text that the tables have, its commonest label in each column."""
    found = defaultdict(list)
    for table in tables:
        items = table.labels.ids.find(table.ids)
        for text, item in zip(table.text_keys, items, strict=True):
            if text in wanted:
                found[text].append(table.labels.codes[item].tolist())
    commonest = {}
    for text, rows in found.items():
        columns = zip(*rows, strict=True)
        commonest[text] = [max(set(column), key=column.count) for column in columns]
    return commonest


def _gives_away(trained: Codes, truth: Codes, task: Task) -> bool:
    """Whether the texts' training labels, copied or turned round, beat the commonest label by far.

    Of too few rows to judge that, it is whether most have their training labels.
    """
    strata = task.strata(np.vstack([trained, truth]))
    trained, truth = np.split(strata.codes, 2)
    if len(truth) < LEAST_ROWS:
        return bool((2 * (trained == truth).sum(axis=0) > len(truth)).all())
    for column, before, codes in zip(strata.columns, trained.T, truth.T, strict=True):
        errors = len(codes) - np.bincount(codes).max()
        allowed = (1 - MOST_ERRORS_SAVED) * errors
        if errors >= LEAST_ERRORS and (before != codes).sum() <= allowed:
            return True
        counts = column.by_group(before.astype(np.intp), codes)
        is_no_chance = evidence(counts) > math.log(truth.shape[1] / FALSE_ALARMS)
        if is_no_chance and len(codes) - counts.max(axis=1).sum() <= allowed:
            return True
    return False
