"""The table of how many items have each answer, in each split of the data."""

from collections.abc import Mapping, Sequence

import numpy as np

from politicit.tables.labels import Labels


def distribution(splits: Mapping[str, Labels], *, shares: bool = False) -> list[list[str]]:
    """The table with its header. With `shares` it has each count's share, and the totals."""
    task = next(iter(splits.values())).task
    header = list(splits)
    counted = [_counts(labels) for labels in splits.values()]
    sizes = [len(labels) for labels in splits.values()]
    if shares and len(splits) > 1:
        header.append("Total")
        sizes.append(sum(sizes))
    rows = [["Subtask", "Label", *header]]
    for groups in zip(*counted, strict=True):
        title, first_split = groups[0]
        for label in first_split:
            numbers = [counts[label] for _, counts in groups]
            rows.append([title, label, *_cells([*numbers, sum(numbers)], sizes, shares)])
            title = ""
    return [*rows, [f"All {task.items}", "", *_cells(sizes, sizes, shares=False)]]


def _counts(labels: Labels) -> list[tuple[str, dict[str, int]]]:
    """Under a title, the counts of each subtask's answers, and then of any named test sets."""
    groups = []
    for subtask in labels.task.subtasks:
        codes = labels.blanked[:, labels.task.span(subtask)]
        groups.append((subtask.title, subtask.kind.distribution(codes)))
    for column in labels.task.set_columns:
        sizes = np.bincount(labels.sets, minlength=len(column.values)).tolist()
        groups.append((column.name, dict(zip(column.values, sizes, strict=True))))
    return groups


def _cells(numbers: Sequence[int], sizes: Sequence[int], shares: bool) -> list[str]:
    """One for each size. The last number is a total, which has no size unless it is shown."""
    pairs = zip(numbers, sizes, strict=False)
    if shares:
        return [f"{number:,} ({number / size:.1%})" for number, size in pairs]
    return [f"{number:,}" for number, _ in pairs]
