"""The items that a run got wrong. They show gold labels, so only a local command lists them."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import numpy as np

from politicit.errors import PoliticitError
from politicit.tables.labels import NOT_ENTERED, Labels
from politicit.tables.locate import TEST
from politicit.tables.texts import Texts, load_texts


def mistakes(gold: Labels, run: Labels, texts: Texts | None) -> Iterator[list[str]]:
    """A header, then a row for each wrong label that counts."""
    task, ids = gold.task, list(gold.ids)
    joined: dict[str, list[str]] = {}
    for item, text in zip(texts.ids, texts.texts, strict=True) if texts else ():
        joined.setdefault(item, []).append(text)
    wrong = (gold.codes != run.codes) & (run.codes != NOT_ENTERED)
    for subtask in task.subtasks:
        if subtask.unscored:
            wrong[gold.column(subtask.name) == len(subtask.labels), task.span(subtask)] = False
    yield [task.id_column, "subtask", "gold", "predicted", *[task.text_column] * bool(texts)]
    for row, at in np.argwhere(wrong):
        column = task.columns[at]
        labels = [column.values[own.codes[row, at]] for own in (gold, run)]
        cells = [" | ".join(joined[ids[row]])] * bool(texts)
        yield [ids[row], column.name, *labels, *cells]


def texts_near(reference: Path, gold: Labels) -> Texts | None:
    """The gold's texts, from its own file or from the test file beside it."""
    for path in reference, reference.parent / TEST:
        with suppress(PoliticitError):
            texts = load_texts(path, gold.task, labelled=False)
            if (texts.labels.ids.find(gold.ids) >= 0).all():
                return texts
    return None
