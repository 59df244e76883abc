"""Finding a subtask's test labels in a file as a bare list, with no id beside them.

Only the pattern is compared: which entries equal the one before. So a list is found whether it
holds labels, aliases, initials or numbers.
"""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import pairwise, product

import numpy as np
from numpy.typing import NDArray

from politicit.bundling.mentions import Mention
from politicit.tables.labels import Labels
from politicit.tables.texts import Texts

STRETCH_BITS = 48  # A stretch of the pattern that is this unlikely is no coincidence.
WHOLE_BITS = 20  # Nor is the whole pattern of a small test set.
LEAST_CHANGES = 6
MOST_STRETCHES = 40
MOST_ENTRIES = 20_000


class LabelLists:
    def __init__(self, gold: Labels, test: Texts) -> None:
        self._gold, self._test = gold, test
        names = {name for own in gold.task.columns for name in (*own.values, *own.aliases)}
        odd = sorted((name for name in names if not re.fullmatch(r"\w+", name)), key=len)
        self._entry = re.compile("|".join([*map(re.escape, reversed(odd)), r"-?\w+(?:\.0\b)?"]))

    def found_in(self, text: str, mentions: Sequence[Mention]) -> str:
        """The column whose labels the text lists, in an order that participants will have."""
        widest = len(self._gold.task.columns) + 2  # A table, perhaps with an index.
        labels = [str(mention.codes) for mention in mentions if mention.codes]
        readings = (self._entry.findall(text), widest), (labels, widest), (list(text), 1)
        for entries, strides in readings:
            hashes = np.fromiter(map(hash, entries), np.int64, len(entries))
            for stride in range(1, strides + 1):
                columns = (hashes[start::stride] for start in range(stride))
                pattern = b"\2".join((own[1:] == own[:-1]).tobytes() for own in columns)
                for stretch, column in self._stretches.items():
                    if stretch in pattern:
                        return column
        return ""

    @cached_property
    def _stretches(self) -> dict[bytes, str]:
        stretches: dict[bytes, str] = {}
        for order in self._orders():
            for rows, column in product(self._parts(order), self._gold.task.label_columns):
                codes = self._gold.column(column)[rows]
                stretches |= dict.fromkeys(_unlikely_stretches(codes[1:] == codes[:-1]), column)
        return stretches

    def _parts(self, order: Sequence[str]) -> Iterator[NDArray[np.intp]]:
        """The rows of the whole test file, and of each test set."""
        rows = self._gold.ids.find(order)
        yield rows[:MOST_ENTRIES]
        for test_set in np.unique(self._gold.sets):
            yield rows[self._gold.sets[rows] == test_set][:MOST_ENTRIES]

    def _orders(self) -> Iterator[Sequence[str]]:
        by_text = sorted(self._gold.ids)
        yield from (by_text, sorted(by_text, key=len), list(self._gold.ids))
        for rows in self._test.ids, self._test.in_hash_order().ids:
            yield list(dict.fromkeys(rows))
            yield rows


def _unlikely_stretches(same: NDArray[np.bool_]) -> list[bytes]:
    share = float(np.clip(same.sum() / max(1, len(same)), 1e-6, 1 - 1e-6))
    bits = np.cumsum(-np.log2(np.where(same, share, 1 - share)))
    if not len(bits) or bits[-1] < WHOLE_BITS:
        return []
    cuts = np.searchsorted(bits, np.arange(0, bits[-1], STRETCH_BITS)[: MOST_STRETCHES + 1])
    stretches = [same[start:end] for start, end in pairwise(cuts)] or [same]
    # Ordinary files are full of long runs of either value.
    return [own.tobytes() for own in stretches if (own[1:] != own[:-1]).sum() >= LEAST_CHANGES]
