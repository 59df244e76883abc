"""What gold labels lack: a subtask with no item that counts, or a class with no item."""

import numpy as np

from politicit.tables.labels import Labels
from politicit.wording import listing

MOST_SHOWN = 12


def gold_gaps(gold: Labels) -> list[str]:
    """A sentence for each gap. They tell of the gold, so they go only to those who may see it."""
    task, gaps = gold.task, []
    for cell in gold.entered:
        subtask, codes = task.subtasks[cell.subtask], gold.cell(cell)
        where = f" in the test set {task.set_names[cell.test_set]}" if task.test_sets else ""
        if cell not in gold.counting:
            gaps.append(f"No {task.item} counts for {subtask.name}{where}, so no mean includes it.")
            continue
        if subtask.columns:
            counts = codes.sum(axis=0)
        else:
            counts = np.bincount(codes[:, 0], minlength=len(subtask.labels))
        absent = [name for name, size in zip(subtask.classes, counts, strict=False) if not size]
        if absent:
            gaps.append(
                f"In the gold, no {task.item} has {subtask.name} {listing(absent)}{where}. "
                "Where an absent class is averaged, it counts as 0."
            )
    if len(gaps) > MOST_SHOWN:
        gaps[MOST_SHOWN:] = [f"The gold has {len(gaps) - MOST_SHOWN:,} more such gaps."]
    return gaps
