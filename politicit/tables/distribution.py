"""The table of how many items have each answer, in each split of the data."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from politicit.tables.labels import Labels

MOST_LABELS, SHOWN_OF_MANY = 200, 25


class Count(NamedTuple):
    """How many items have an answer, of how many that were asked for it."""

    items: int
    asked: int


def distribution(splits: Mapping[str, Labels], *, shares: bool = False) -> list[list[str]]:
    """The table with its header. With `shares` it has each count's share, and the totals."""
    task = next(iter(splits.values())).task
    header = list(splits)
    counted = [_counts(labels) for labels in splits.values()]
    sizes = [len(labels) for labels in splits.values()]
    has_total = shares and len(splits) > 1
    if has_total:
        header.append("Total")
        sizes.append(sum(sizes))
    rows = [["Subtask", "Label", *header]]
    for groups in zip(*counted, strict=True):
        title = groups[0][0]
        for label, counts in _lines([by_label for _, by_label in groups]).items():
            if has_total:
                counts.append(Count(*map(sum, zip(*counts, strict=True))))
            rows.append([title, label, *(_cell(count, shares=shares) for count in counts)])
            title = ""
    return [*rows, [f"All {task.items}", "", *(f"{size:,}" for size in sizes)]]


def _lines(splits: Sequence[Mapping[str, Count]]) -> dict[str, list[Count]]:
    """Each label's count in each split. Of very many, the first split's commonest, and the rest."""
    lines = {label: [counts[label] for counts in splits] for label in splits[0]}
    if len(lines) <= MOST_LABELS:
        return lines
    commonest_first = sorted(lines, key=lambda label: -splits[0][label].items)
    shown, rest = commonest_first[:SHOWN_OF_MANY], commonest_first[SHOWN_OF_MANY:]
    together = [
        Count(sum(counts[label].items for label in rest), counts[rest[0]].asked)
        for counts in splits
    ]
    return {label: lines[label] for label in shown} | {f"({len(rest):,} others)": together}


def _counts(labels: Labels) -> list[tuple[str, dict[str, Count]]]:
    """Under a title, the counts of each subtask's answers, and then of any named test sets."""
    groups = []
    for subtask in labels.task.subtasks:
        codes = labels.blanked[:, labels.task.span(subtask)]
        items = subtask.kind.distribution(codes)
        counts = map(Count, items.values(), subtask.kind.asked_for(codes, len(items)))
        groups.append((subtask.title, dict(zip(items, counts, strict=True))))
    for column in labels.task.set_columns:
        sizes = np.bincount(labels.sets, minlength=len(column.values)).tolist()
        in_sets = [Count(size, len(labels)) for size in sizes]
        groups.append((column.name, dict(zip(column.values, in_sets, strict=True))))
    return groups


def _cell(count: Count, *, shares: bool) -> str:
    if shares and count.asked:
        return f"{count.items:,} ({count.items / count.asked:.1%})"
    return f"{count.items:,}"
