"""Ids and their positions.

A dict of a million ids spends most of its time waiting for memory, one id after another.
This hash table looks a whole block up at once, so the waits overlap.
"""

from collections.abc import Iterable, Iterator

import numpy as np
from numpy.typing import NDArray

from politicit.kinds.codes import Positions

ABSENT = -1


class Ids:
    """Distinct ids in order of first appearance."""

    def __init__(self, ids: Iterable[str] = ()) -> None:
        self._size = 0
        self._ids = np.empty(0, object)
        self._hashes = np.empty(0, np.intp)
        self._table = np.full(1, ABSENT, np.int32)  # Open addressing; at most a quarter full.
        self.add(list(ids))

    def __len__(self) -> int:
        return self._size

    def __iter__(self) -> Iterator[str]:
        return iter(self._ids[: self._size])

    def find(self, ids: Iterable[str]) -> Positions:
        """Each id's position, or ABSENT."""
        return self._find(*_with_hashes(list(ids)))

    def add(self, ids: list[str]) -> Positions:
        """Each id's position, after appending those that are new."""
        distinct, hashes = _with_hashes(list(dict.fromkeys(ids)))
        positions = self._find(distinct, hashes)
        new = positions == ABSENT
        start, end = self._size, self._size + int(new.sum())
        if end > len(self._ids):
            self._grow(end)
        positions[new] = np.arange(start, end)
        self._ids[start:end], self._hashes[start:end] = distinct[new], hashes[new]
        self._size = end
        self._place(positions[new])
        return positions if len(distinct) == len(ids) else self.find(ids)

    def _find(self, ids: NDArray[np.object_], hashes: Positions) -> Positions:
        found = np.full(len(ids), ABSENT)
        asking, step = np.arange(len(ids)), 0
        while asking.size:
            there = self._table[(hashes[asking] + step) & (len(self._table) - 1)]
            asking, there = asking[there != ABSENT], there[there != ABSENT]
            same = self._hashes[there] == hashes[asking]
            same[same] = self._ids[there[same]] == ids[asking[same]]
            found[asking[same]] = there[same]
            asking, step = asking[~same], step + 1
        return found

    def _place(self, positions: Positions) -> None:
        cells = self._hashes[positions]
        while positions.size:
            cells &= len(self._table) - 1
            free = self._table[cells] == ABSENT
            self._table[cells[free]] = positions[free]  # Of several for one cell, one stays.
            waiting = self._table[cells] != positions
            positions, cells = positions[waiting], cells[waiting] + 1

    def _grow(self, needed: int) -> None:
        room = 1 << needed.bit_length()
        self._ids = np.concatenate([self._ids, np.empty(room - len(self._ids), object)])
        self._hashes = np.resize(self._hashes, room)
        self._table = np.full(4 * room, ABSENT, np.int32)
        self._place(np.arange(self._size))


def _with_hashes(ids: list[str]) -> tuple[NDArray[np.object_], Positions]:
    return np.fromiter(ids, object, len(ids)), np.fromiter(map(hash, ids), np.intp, len(ids))
