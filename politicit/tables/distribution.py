"""The table of how many items have each answer, in each split of the data."""

from collections.abc import Mapping, Sequence

import numpy as np

from politicit.tables.labels import Labels

MOST_LABELS, SHOWN_OF_MANY = 200, 25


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
        title = groups[0][0]
        for label, numbers in _lines([counts for _, counts in groups]).items():
            rows.append([title, label, *_cells([*numbers, sum(numbers)], sizes, shares)])
            title = ""
    return [*rows, [f"All {task.items}", "", *_cells(sizes, sizes, shares=False)]]


def _lines(splits: Sequence[Mapping[str, int]]) -> dict[str, list[int]]:
    """Each label's count in each split. Of very many, the first split's commonest, and the rest."""
    lines = {label: [counts[label] for counts in splits] for label in splits[0]}
    if len(lines) <= MOST_LABELS:
        return lines
    commonest_first = sorted(lines, key=lambda label: -splits[0][label])
    shown, rest = commonest_first[:SHOWN_OF_MANY], commonest_first[SHOWN_OF_MANY:]
    together = [sum(counts[label] for label in rest) for counts in splits]
    return {label: lines[label] for label in shown} | {f"({len(rest):,} others)": together}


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
