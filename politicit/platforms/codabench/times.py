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
    numbered = [entry for entry in entries if entry.number is not None]
    timed = [entry for entry in numbered if entry.listed or entry.earliest]
    timed.sort(key=lambda entry: entry.number or 0)
    if not timed:
        return list(entries)
    listed = _seconds([entry.listed for entry in timed])
    # A file's name has no hour, so it gives a first and a last possible time.
    first = _seconds([entry.earliest for entry in timed])
    last = _seconds([entry.latest for entry in timed])
    reruns = _reruns(timed)
    fits_name = (listed >= first) & (listed <= last + LONGEST_UPLOAD)
    fits_name &= (listed - first) % HOUR <= LONGEST_UPLOAD
    # A rerun has its original's name, and some files have no time in theirs.
    exact = fits_name | (reruns & (listed >= first)) | np.isnan(first)
    low = np.where(exact, listed, np.where(reruns, np.nan, first))
    high = np.where(exact, listed, np.where(reruns, np.nan, np.fmax(last, listed)))
    disputed = _disputed(low, high, np.array([entry.account for entry in timed]))

    # Each was sent after the undisputed ones with lower ids, and before those with higher ids.
    after = np.fmax.accumulate(np.where(disputed, np.nan, low))
    before = np.fmin.accumulate(np.where(disputed, np.nan, high)[::-1])[::-1]
    at_most = np.where(disputed | reruns, np.fmax(last, np.fmax.accumulate(high)), high)
    believed = exact & ~disputed
    earliest = np.where(believed, listed, np.fmax(np.fmax(first, after), 0))
    latest = np.where(believed, listed, np.fmax(earliest, np.fmin(at_most, before)))

    settled = {}
    for index, entry in enumerate(timed):
        if disputed[index]:
            doubt = "does not fit the order of the ids"
        elif entry.listed and not exact[index]:
            doubt = "does not fit the time of its upload"
        else:
            doubt = entry.doubt
        settled[entry] = replace(
            entry,
            earliest=datetime.fromtimestamp(earliest[index], UTC),
            latest=datetime.fromtimestamp(latest[index], UTC),
            doubt=doubt,
        )
    return [settled.get(entry, entry) for entry in entries]


def _seconds(times: Sequence[datetime | None]) -> Seconds:
    """Timestamps, with NaN for a time that is not known."""
    return np.array([time.timestamp() if time else np.nan for time in times])


def _reruns(entries: Sequence[Entry]) -> NDArray[np.bool_]:
    """For each entry, whether it repeats an earlier upload of its account."""
    originals: dict[object, list[Entry]] = defaultdict(list)
    reruns = []
    for entry in entries:
        alike = originals[entry.account, entry.upload or entry.number]
        is_rerun = any(map(entry.has_the_file_of, alike))
        reruns.append(is_rerun)
        if not is_rerun:
            alike.append(entry)
    return np.array(reruns)


def _disputed(low: Seconds, high: Seconds, accounts: NDArray[np.str_]) -> NDArray[np.bool_]:
    """The times that break the order of the ids.

    Those that the most accounts contradict are set aside first, so one forged time takes no
    honest one with it. Where it is one account's word against another's, both are set aside.
    """
    disputed = np.zeros(len(low), bool)
    while True:
        against = np.zeros(len(low), int)
        for account in np.unique(accounts):
            of_account = (accounts == account) & ~disputed
            after = np.fmax.accumulate(np.where(of_account, low, np.nan))
            before = np.fmin.accumulate(np.where(of_account, high, np.nan)[::-1])[::-1]
            against += ~disputed & ((after > high + JITTER) | (before < low - JITTER))
        if not against.any():
            return disputed
        disputed |= against == against.max()
