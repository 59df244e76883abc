"""Finding short ids in a file. They turn up by chance, so they count only beside their labels."""

import re
from collections.abc import Collection, Iterator
from itertools import product

from politicit.tables.labels import Labels

CELL = re.compile(r"""[^\s,;:"'`*<>|\\()\[\]{}=]+""")
WORD = re.compile(r"[^\W_]+")
LEAST = 10
# Any table of figures has numbers beside a 0 or a 1, so these need more, and mostly right ones.
LEAST_WITH_NUMBERS, AGREEMENT_WITH_NUMBERS = 30, 0.85


def tokens(text: str) -> set[str]:
    return {*CELL.findall(text), *WORD.findall(text)}


def beside_their_labels(text: str, ids: set[str], labels: Labels) -> set[str]:
    """Those of the ids that a column's true labels follow, or precede."""
    columns = labels.task.columns
    values = {value for column in columns for value in column.values}
    gold = {row[0]: row[1:] for row in labels.rows(with_sets=False)[1:]}
    known = ids | values
    lines = [list(_known(own, known)) for own in re.sub(r'style="[^"]*"', "", text).splitlines()]
    for step in 1, -1:
        beside = _labels_after([line[::step] for line in lines], values)
        for place, (at, column) in product(range(len(columns)), enumerate(columns)):
            said = [(item, own[place]) for item, own in beside if place < len(own)]
            right = [item for item, label in said if label == gold[item][at]]
            numbers = any(map(str.isdecimal, column.values))
            if len(set(right)) >= min(LEAST_WITH_NUMBERS if numbers else LEAST, len(labels)) and (
                not numbers or len(right) >= AGREEMENT_WITH_NUMBERS * len(said)
            ):
                return set(right)
    return set()


def _known(line: str, known: Collection[str]) -> Iterator[str]:
    for cell in CELL.findall(line):
        yield from [cell] if cell in known else (w for w in WORD.findall(cell) if w in known)


def _labels_after(lines: list[list[str]], values: set[str]) -> list[tuple[str, list[str]]]:
    """Each id, with the labels between it and the next id on its line."""
    found: list[tuple[str, list[str]]] = []
    for line in lines:
        own: list[str] = []
        for token in line:
            if token in values:
                own.append(token)
            else:
                found.append((token, own := []))
    return found
