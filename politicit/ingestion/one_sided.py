"""Noticing a model that gives nearly every item the same label."""

import numpy as np

from politicit.kinds.codes import NOT_ENTERED
from politicit.tables.labels import Labels
from politicit.wording import quote

LEAST_ITEMS = 20
NEARLY_ALL = 0.9
RARER = 3  # The other labels must be so many times rarer than in training, or the label is common.
MOST_NOTES = 3


def one_sided(train: Labels, predictions: Labels) -> list[str]:
    """A note for each of the first columns in which one label has crowded out the others."""
    task, notes = train.task, []
    for column in task.listed_columns:
        place = task.label_columns.index(column.name)
        said, taught = (labels.blanked[:, place] for labels in (predictions, train))
        said, taught = said[said != NOT_ENTERED], taught[taught != NOT_ENTERED]
        if len(said) < LEAST_ITEMS or not len(taught):
            continue
        label = int(np.bincount(said).argmax())
        share, usual = (said == label).mean(), (taught == label).mean()
        if share >= NEARLY_ALL and RARER * (1 - share) < 1 - usual:
            notes.append(
                f"{column.name}: the model gave one label, {quote(column.values[label])}, to "
                f"{(said == label).sum():,} of the {len(said):,} {task.items}. In the training "
                f"file {usual:.0%} have it."
            )
    notes = notes[:MOST_NOTES]
    if notes:
        notes[-1] += " It has learnt little, or the test texts differ from the training texts."
    return notes
