"""The items that a run got wrong. They show gold labels, so only a local command lists them."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np

from politicit.errors import PoliticitError
from politicit.kinds.codes import NOT_ENTERED, Floats
from politicit.tables.labels import Labels
from politicit.tables.locate import TEST
from politicit.tables.texts import Texts, load_texts


def mistakes(gold: Labels, run: Labels, texts: Texts | None) -> Iterator[Sequence[object]]:
    """A header, then a row for each wrong answer that counts, with the largest errors first."""
    task, ids = gold.task, list(gold.ids)
    header = [task.id_column, "subtask", "gold", "predicted"]
    texts_of: dict[str, list[str]] = {}
    if texts:
        header.append(task.text_column)
        for item, text in zip(texts.ids, texts.texts, strict=True):
            texts_of.setdefault(item, []).append(text)
    yield header
    errors, truth, said = _errors(gold, run), gold.as_data(), run.as_data()
    wrong = np.argwhere(errors)
    for row, position in wrong[np.argsort(-errors[errors > 0], kind="stable")]:
        column = task.columns[position].name
        cells = [ids[row], column, truth[column][row], said[column][row]]
        if texts:
            cells.append(" | ".join(texts_of[ids[row]]))
        yield cells


def _errors(gold: Labels, run: Labels) -> Floats:
    """For each item and column, how far off the run is. It is 0 where nothing counts."""
    task, errors = gold.task, np.zeros(gold.codes.shape)
    for position, column in enumerate(task.columns):
        errors[:, position] = column.errors(gold.codes[:, position], run.codes[:, position])
    errors[run.codes == NOT_ENTERED] = 0
    for subtask in task.subtasks:
        errors[~subtask.kind.counted(gold.of(subtask)), task.span(subtask)] = 0
    return errors


def texts_near(reference: Path, gold: Labels) -> Texts | None:
    """The gold's texts, from its own file or from the test file beside it."""
    for path in reference, reference.parent / TEST:
        with suppress(PoliticitError):
            texts = load_texts(path, gold.task, labelled=False)
            if (texts.labels.ids.find(gold.ids) >= 0).all():
                return texts
    return None
