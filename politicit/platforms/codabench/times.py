"""When each submission really reached Codabench.

The server lists whatever time the sender gave. Two things are its own: the ids, which rise with
time, and the day, minute and second of the upload in the file's name. A listed time is believed
if it fits both. Any other submission lies between its believed neighbours.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime

import numpy as np
from numpy.typing import NDArray

from politicit.platforms.entry import Entry

HOUR = 3600
LONGEST_UPLOAD = 600  # Seconds from the time in the name to the submission.
JITTER = 5  # Two honest submissions may get their ids and their times in opposite orders.

Seconds = NDArray[np.float64]


def with_true_times(entries: Sequence[Entry]) -> list[Entry]:
    """The entries, each with the span of time in which it was sent."""
    timed = [e for e in entries if e.number is not None and (e.listed or e.earliest)]
    timed.sort(key=lambda entry: entry.number or 0)
    if not timed:
        return list(entries)
    listed, first, last = (
        np.array([time.timestamp() if time else np.nan for time in times])
        for times in zip(*((e.listed, e.earliest, e.latest) for e in timed), strict=True)
    )
    reruns = _reruns(timed)
    fits_name = (listed >= first) & (listed <= last + LONGEST_UPLOAD)
    fits_name &= (listed - first) % HOUR <= LONGEST_UPLOAD
    # A rerun has its original's name, and some files have no time in theirs.
    exact = fits_name | (reruns & (listed >= first)) | np.isnan(first)
    low = np.where(exact, listed, np.where(reruns, np.nan, first))
    high = np.where(exact, listed, np.where(reruns, np.nan, np.fmax(last, listed)))
    disputed = _disputed(low, high, np.array([entry.account for entry in timed]))

    after = np.fmax.accumulate(np.where(disputed, np.nan, low))
    before = np.fmin.accumulate(np.where(disputed, np.nan, high)[::-1])[::-1]
    at_most = np.where(disputed | reruns, np.fmax(last, np.fmax.accumulate(high)), high)
    believed = exact & ~disputed
    earliest = np.where(believed, listed, np.fmax(np.fmax(first, after), 0))
    latest = np.where(believed, listed, np.fmax(earliest, np.fmin(at_most, before)))

    settled = {}
    for at, entry in enumerate(timed):
        doubt = (
            "does not fit the time of its upload" if entry.listed and not exact[at] else entry.doubt
        )
        settled[entry] = replace(
            entry,
            earliest=datetime.fromtimestamp(earliest[at], UTC),
            latest=datetime.fromtimestamp(latest[at], UTC),
            doubt="does not fit the order of the ids" if disputed[at] else doubt,
        )
    return [settled.get(entry, entry) for entry in entries]


def _reruns(entries: Sequence[Entry]) -> NDArray[np.bool_]:
    earlier: dict[object, list[Entry]] = defaultdict(list)
    repeats = []
    for entry in entries:
        alike = earlier[entry.account, entry.upload or entry.number]
        repeats.append(any(map(entry.has_the_file_of, alike)))
        alike += [] if repeats[-1] else [entry]
    return np.array(repeats)


def _disputed(low: Seconds, high: Seconds, accounts: NDArray[np.str_]) -> NDArray[np.bool_]:
    """The times that break the order of the ids.

    Those that the most accounts contradict are set aside first, so one forged time takes no
    honest one with it. Where it is one account's word against another's, both are set aside.
    """
    disputed = np.zeros(len(low), bool)
    while True:
        against = np.zeros(len(low), int)
        for account in np.unique(accounts):
            own = (accounts == account) & ~disputed
            after = np.fmax.accumulate(np.where(own, low, np.nan))
            before = np.fmin.accumulate(np.where(own, high, np.nan)[::-1])[::-1]
            against += ~disputed & ((after > high + JITTER) | (before < low - JITTER))
        if not against.any():
            return disputed
        disputed |= against == against.max()
