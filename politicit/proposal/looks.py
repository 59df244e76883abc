"""What a column's cells look like, and what they tell of a column of answers."""

import re
from collections import Counter, defaultdict

from politicit.proposal.survey import Seen

GLANCE = 5_000  # Rows by which a column is judged.
MOST_LABELS = 200  # A column with more values is no label, unless the organizer says so.
NEARLY_ALL = 0.9
CODE = re.compile(r"(?=.*\d)(?!\d{4}-\d\d-\d\d)[\w@:-]{8,}", re.ASCII)
WORD = re.compile(r"#?\w+")


def length(column: Seen) -> float:
    cells = column.cells[:GLANCE]
    return sum(map(len, cells)) / len(cells)


def is_prose(column: Seen) -> bool:
    """Long cells of many words, or in a script without spaces."""
    cells = column.cells[:GLANCE]
    wordy = sum(cell.count(" ") >= 3 or not cell.isascii() for cell in cells)
    return _is_varied(column) and length(column) >= 20 and 2 * wordy > len(cells)


def is_words(column: Seen) -> bool:
    """Mostly letters, and neither handles nor addresses."""
    cells = column.cells[:GLANCE]
    plain = sum(not re.search(r"[\d_@/]", cell) and any(map(str.isalpha, cell)) for cell in cells)
    return _is_varied(column) and plain > 0.7 * len(cells)


def is_codes(column: Seen) -> bool:
    """Long runs of letters and digits, as hashes and the ids of posts are."""
    return all(map(CODE.fullmatch, column.cells[:GLANCE]))


def stands_in(column: Seen, text: Seen) -> bool:
    """Whether its cells are a part of their row's text, as a word to be rated is."""
    rows = list(zip(column.cells[:GLANCE], text.cells, strict=False))
    return sum(cell.casefold() in whole.casefold() for cell, whole in rows) > 0.95 * len(rows)


def decides(column: Seen, answer: Seen, text: Seen) -> bool:
    """Whether enough texts share a value to tell, and nearly all of those share their answer."""
    groups: dict[str, dict[str, str]] = defaultdict(dict)
    for value, label, whole in zip(column.cells, answer.cells, text.cells, strict=True):
        groups[value][whole] = label
    shared = [labels.values() for labels in groups.values() if len(labels) > 1]
    agreeing = sum(len(labels) for labels in shared if len(set(labels)) == 1)
    rows = sum(map(len, shared))
    return rows >= min(10, len(column.cells) / 2) and agreeing >= NEARLY_ALL * rows


def marks_a_class(column: Seen, answer: Seen, others: list[Seen]) -> bool:
    """Whether one word, or being a copy of another column, all but singles out a common class."""
    labels = answer.cells[:GLANCE]
    common = {label: size for label, size in Counter(labels).items() if 10 * size >= len(labels)}
    if len(set(labels)) < 2:
        return False
    times: Counter[str] = Counter()
    times_with: dict[str, Counter[str]] = {label: Counter() for label in common}
    for row, label in enumerate(labels):
        cell = column.cells[row]
        signs = set(WORD.findall(cell.casefold()))
        signs.update(f"={other.name}" for other in others if other.cells[row] == cell)
        times.update(signs)
        if label in common:
            times_with[label].update(signs)
    for label, size in common.items():
        for sign, hits in times_with[label].items():
            is_rare_elsewhere = times[sign] - hits <= (1 - NEARLY_ALL) * min(
                size, len(labels) - size
            )
            if hits >= max(5, NEARLY_ALL * size) and is_rare_elsewhere:
                return True
    return False


def _is_varied(column: Seen) -> bool:
    return column.distinct > min(MOST_LABELS, len(column.cells) / 4)
