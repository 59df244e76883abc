"""Finding a subtask's test labels in a file as a bare list, with no id beside them.

Only the pattern is compared: which entries equal the one before. So a list is found whether it
holds labels, aliases, initials or numbers. Rounding moves a number into the next band, so a list
of numbers is also found if its bands closely follow the gold's, and a list on another scale by
which entries are larger than the one before.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from politicit.bundling.mentions import Mention
from politicit.kinds.bands import SIGNED
from politicit.kinds.codes import Codes, Floats
from politicit.kinds.number_codes import number_in
from politicit.tables.labels import Labels
from politicit.tables.texts import Texts

STRETCH_BITS = 48  # A stretch of the pattern that is this unlikely is no coincidence.
WHOLE_BITS = 20  # Nor is the whole pattern of a small test set.
RISING_BITS = 64  # Any list of numbers rises and falls, and mostly in turns, so that needs more.
LEAST_CHANGES = 6
MOST_STRETCHES = 40
MOST_ENTRIES = 20_000
KEY = 24  # A stretch is looked up by so many of its first entries.
WINDOW, MOST_WINDOWS = 60, 5  # Numbers that are compared at a time.
LEAST_CORRELATION, LEAST_UNUSUAL = 0.9, 20  # Of those, in other bands than the commonest.
NUMBER = re.compile(SIGNED)

Comparison = Callable[[NDArray[Any], NDArray[Any]], NDArray[np.bool_]]


class Stretches:
    """Pieces of patterns, each with its column. A search takes no longer if there are many."""

    def __init__(self, columns: Mapping[bytes, str]) -> None:
        self._columns = columns
        self._short = [stretch for stretch in columns if len(stretch) < KEY]
        self._by_key: dict[float, list[bytes]] = defaultdict(list)
        for stretch in columns:
            for key in _keys(np.frombuffer(stretch[:KEY], np.uint8)):
                self._by_key[key].append(stretch)

    def found_in(self, pattern: NDArray[np.uint8]) -> str:
        """The column of a stretch that the pattern holds; nothing if it holds none."""
        candidates = list(self._short)
        for key in sorted(self._by_key.keys() & _keys(pattern)):
            candidates += self._by_key[key]
        whole = pattern.tobytes()
        return next((self._columns[stretch] for stretch in candidates if stretch in whole), "")


def _keys(pattern: NDArray[np.uint8]) -> set[float]:
    """Each run of KEY entries, as one number."""
    if len(pattern) < KEY:
        return set()
    return set(np.unique(np.correlate(pattern, 3.0 ** np.arange(KEY))).tolist())


class LabelLists:
    """The patterns that the test labels make as a list, and the search for them in a text."""

    def __init__(self, gold: Labels, test: Texts) -> None:
        self._gold, self._test = gold, test
        names: set[str] = set()
        for column in gold.strata.columns:
            names.update(column.values, column.aliases)
        # A label that is no single word is matched whole, the longest first.
        odd = sorted((name for name in names if not re.fullmatch(r"\w+", name)), key=len)
        self._entry = re.compile("|".join([*map(re.escape, reversed(odd)), r"-?\w+(?:\.0\b)?"]))

    def found_in(self, text: str, mentions: Sequence[Mention]) -> str:
        """The column whose labels the text lists, in an order that participants will have."""
        widest = len(self._gold.task.columns) + 2  # A table, perhaps with an index.
        labels = [str(mention.codes) for mention in mentions if mention.codes]
        # The entries may be words, labels or characters. In a table, a column is every nth entry.
        readings = (self._entry.findall(text), widest), (labels, widest), (list(text), 1)
        for entries, most_columns in readings:
            hashes = np.fromiter(map(hash, entries), np.int64, len(entries))
            for stride in range(1, most_columns + 1):
                column = self._repeats.found_in(_pattern(hashes, stride, np.equal))
                if column:
                    return column
        return self._numbers_in(mentions, widest) or self._rescaled_in(text, widest)

    def _rescaled_in(self, text: str, widest: int) -> str:
        """The column whose numbers rise and fall as the text's do."""
        if not self._windows:
            return ""
        numbers = np.array(list(map(number_in, NUMBER.findall(text))))
        patterns = (_pattern(numbers, stride, np.greater) for stride in range(1, widest + 1))
        return next(filter(None, map(self._rises.found_in, patterns)), "")

    def _numbers_in(self, mentions: Sequence[Mention], widest: int) -> str:
        """The column whose numbers the mentions follow."""
        for position, windows in self._windows.items():
            codes = [(mention.codes or {}).get(position) for mention in mentions]
            bands = np.array([code for code in codes if code is not None], np.float64)
            for stride in range(1, widest + 1):
                in_columns = np.concatenate([bands[start::stride] for start in range(stride)])
                if any(_is_followed(window, in_columns) for window in windows):
                    return self._gold.strata.columns[position].name
        return ""

    @cached_property
    def _windows(self) -> dict[int, list[Floats]]:
        """By the position of each column of numbers, stretches of its bands in each order."""
        strata = self._gold.strata
        found: dict[int, dict[bytes, Floats]] = {}
        for position, column in enumerate(strata.columns):
            if not column.prose_pattern:
                continue
            for rows in (part for order in self._orders() for part in self._parts(order)):
                for start in range(0, min(len(rows), MOST_WINDOWS * WINDOW), WINDOW):
                    bands = strata.codes[rows[start : start + WINDOW], position]
                    if len(bands) - np.bincount(bands).max() >= LEAST_UNUSUAL:
                        found.setdefault(position, {})[bands.tobytes()] = bands - bands.mean()
        return {position: list(windows.values()) for position, windows in found.items()}

    @cached_property
    def _repeats(self) -> Stretches:
        strata = self._gold.strata
        return self._stretches(strata.codes, range(len(strata.columns)), np.equal)

    @cached_property
    def _rises(self) -> Stretches:
        return self._stretches(self._gold.codes, list(self._windows), np.greater)

    def _stretches(self, codes: Codes, positions: Iterable[int], compare: Comparison) -> Stretches:
        """Each stretch of these columns' patterns that would give the answers away."""
        stretches: dict[bytes, str] = {}
        bits = (STRETCH_BITS, WHOLE_BITS) if compare is np.equal else (RISING_BITS, RISING_BITS)
        parts = [rows for order in self._orders() for rows in self._parts(order)]
        for position in positions:
            name = self._gold.strata.columns[position].name
            for rows in parts:
                answers = codes[rows, position]
                unlikely = _unlikely_stretches(compare(answers[1:], answers[:-1]), *bits)
                stretches |= dict.fromkeys(unlikely, name)
        return Stretches(stretches)

    def _parts(self, order: Sequence[str]) -> Iterator[NDArray[np.intp]]:
        """The rows of the whole test file, and of each test set."""
        rows = self._gold.ids.find(order)
        yield rows[:MOST_ENTRIES]
        for test_set in np.unique(self._gold.sets):
            yield rows[self._gold.sets[rows] == test_set][:MOST_ENTRIES]

    def _orders(self) -> list[tuple[str, ...]]:
        """The test ids in each order that a list may have: sorted, or as in one of the files."""
        by_text = sorted(self._gold.ids)
        orders: list[Iterable[str]] = [by_text, sorted(by_text, key=len), self._gold.ids]
        for rows in self._test.ids, self._test.in_hash_order().ids:
            orders += [dict.fromkeys(rows), rows]
        return list(dict.fromkeys(map(tuple, orders)))


def _pattern(entries: NDArray[Any], stride: int, compare: Comparison) -> NDArray[np.uint8]:
    """For each column of a table so wide, each cell against the one above. A 2 ends a column."""
    same = compare(entries[stride:], entries[:-stride])
    table = np.full((len(same) // stride + 2, stride), 2, np.uint8)
    table.reshape(-1)[: len(same)] = same
    return table.T.reshape(-1)


def _is_followed(window: Floats, entries: Floats) -> bool:
    """Whether any stretch of the entries correlates closely with a window whose mean is 0."""
    if len(entries) < len(window):
        return False
    ones = np.ones(len(window))
    spreads = np.correlate(entries**2, ones) - np.correlate(entries, ones) ** 2 / len(window)
    least = LEAST_CORRELATION * np.sqrt(np.maximum(spreads, 1) * (window @ window))
    return bool((np.correlate(entries, window) > least).any())


def _unlikely_stretches(same: NDArray[np.bool_], stretch_bits: int, whole_bits: int) -> list[bytes]:
    """Pieces of a pattern that no file has by chance. `same` says which neighbours are equal."""
    share = float(np.clip(same.sum() / max(1, len(same)), 1e-6, 1 - 1e-6))
    bits = np.cumsum(-np.log2(np.where(same, share, 1 - share)))
    if not len(bits) or bits[-1] < whole_bits:
        return []
    cuts = np.searchsorted(bits, np.arange(0, bits[-1], stretch_bits)[: MOST_STRETCHES + 1])
    stretches = [same[start:end] for start, end in pairwise(cuts)] or [same]
    # Ordinary files are full of long runs of either value.
    return [
        stretch.tobytes()
        for stretch in stretches
        if (stretch[1:] != stretch[:-1]).sum() >= LEAST_CHANGES
    ]
