"""Whether a public column all but determines a label, as a finer label left in the data does."""

import re
from collections.abc import Iterator

import numpy as np

from politicit.data.character_clues import Groups, by_group
from politicit.data.folder import Split
from politicit.errors import Problem
from politicit.tables.labels import Codes
from politicit.wording import quote

MOST_ERRORS_SAVED = 0.9  # Of those that always giving the commonest label makes.
LEAST_ERRORS = 5
STEPS = 64  # Into which a column of numbers is cut.
WORD, PARTS = re.compile(r"[^\W\d_]+|\d+"), 6


def context_findings(split: Split) -> Iterator[Problem]:
    """A lookup from the column to the label is tried on the test items, each left out in turn."""
    task = split.gold.task
    if not (names := task.input_columns[:-1]):
        return
    rows = split.gold.ids.find(split.test.ids)
    tested = np.unique(rows, return_index=True)[1]
    trained = np.unique(split.train.labels.ids.find(split.train.ids), return_index=True)[1]
    size = len(tested)
    train, test = split.train.columns(), split.test.columns()
    for name in names:
        cells = [test[name][at] for at in tested] + [train[name][at] for at in trained]
        views = [*map(_groups, [cells, *_parts(cells)])]
        for at, column in enumerate(task.columns):
            codes = np.concatenate([split.gold.codes[:, at], split.train.labels.codes[:, at]])
            # The column may mean something else in training, or be empty there.
            right = max(
                (
                    _guesses(groups[:n], codes[:n], len(column.values))[:size] == codes[:size]
                    for groups in views
                    for n in (size, len(cells))
                ),
                key=np.count_nonzero,
            )
            usual = np.bincount(codes[:size])
            errors = size - usual.max()
            if errors >= LEAST_ERRORS and (~right).sum() <= (1 - MOST_ERRORS_SAVED) * errors + 1e-9:
                row = int((right & (codes[:size] != usual.argmax())).argmax())
                found = (
                    f"The column {name} all but determines {column.name}: it gives "
                    f"{right.mean():.0%} of the test labels, against {1 - errors / size:.0%} "
                    f"without. For example, {quote(cells[row])} means "
                    f"{quote(column.values[codes[row]])}."
                )
                key = "context_columns" if name in task.context_columns else "test_sets"
                yield Problem(found, f"Participants would see it. Remove it from `{key}`.")
                break


def _parts(cells: list[str]) -> Iterator[list[str]]:
    """The words and numbers near either end, as the folder in img/hate/123.jpg."""
    words = [WORD.findall(cell) for cell in cells]
    if (most := min(PARTS, max(map(len, words)))) > 1:
        for at in range(most):
            yield ["".join(own[at : at + 1]) for own in words]
            yield [own[-at - 1] if at < len(own) else "" for own in words]


def _groups(cells: list[str]) -> Groups:
    values, groups = np.unique(np.array(cells, object), return_inverse=True)
    try:
        numbers = values.astype(float)[groups]
    except ValueError:
        return groups
    if len(values) <= STEPS:
        return groups
    return np.searchsorted(np.sort(numbers), numbers) * STEPS // len(cells)


def _guesses(groups: Groups, codes: Codes, labels: int) -> Groups:
    """For each item, the commonest label among the others in its group, or else among all."""
    counts = by_group(groups, codes, labels)
    others = counts[groups].astype(np.float32) + counts.sum(axis=0, dtype=np.float32) / (
        2 * len(codes)
    )
    others[np.arange(len(codes)), codes] -= 1
    return np.asarray(others.argmax(axis=1))
