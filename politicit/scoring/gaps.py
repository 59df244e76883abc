"""What gold labels lack: a subtask with no item that counts, or a class with no item."""

from politicit.tables.labels import Labels

MOST_SHOWN = 12


def gold_gaps(gold: Labels) -> list[str]:
    """A sentence for each gap. They tell of the gold, so they go only to those who may see it."""
    task, gaps = gold.task, []
    for cell in gold.entered:
        subtask, where = task.subtask_in(cell), task.in_test_set(cell.test_set)
        if cell not in gold.counting:
            gaps.append(f"No {task.item} counts for {subtask.name}{where}, so no mean includes it.")
            continue
        gap = subtask.kind.gap(gold.cell(cell), task.item, where)
        if gap:
            gaps.append(f"{gap} {subtask.metric.with_a_gap(subtask.kind)}".rstrip())
    if len(gaps) > MOST_SHOWN:
        gaps[MOST_SHOWN:] = [f"The gold has {len(gaps) - MOST_SHOWN:,} more such gaps."]
    return gaps
