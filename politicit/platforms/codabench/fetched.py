"""The folder that `politicit fetch` writes and `politicit rank` reads.

It has a subfolder for each submission, named by its id, so no name from the server is in a path.
"""

import json
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import timedelta
from pathlib import Path

from politicit.archives import File
from politicit.errors import PoliticitError
from politicit.platforms.entry import Entry, listed_time
from politicit.wording import printable

INDEX = "fetched.json"
RECORD = "submission.json"
SUBMISSION = "submission.zip"
OUTPUT = "output.zip"
JITTER = timedelta(seconds=5)  # By which the server's times may be out of order.
LONGEST_START = timedelta(minutes=1)  # From a submission to the start of its run.


NO_ACCOUNTS = (
    "The fetched folder does not say which accounts are organizers' or were denied, so those are "
    "ranked too. Run `politicit fetch` on it again."
)


@dataclass(frozen=True)
class Fetched:
    """What the server said of one submission. Times are ISO text, or empty if it did not say."""

    id: int
    owner: str
    file_name: str
    status: str
    listed: str
    """Whatever its sender said."""
    uploaded: str = ""
    started: str = ""
    """The server's own times: when it made room for the file, and for the run's results."""
    stored_as: str = ""
    """The file's path in storage, which a rerun shares with its original."""
    deleted: bool = False


def is_fetched(path: Path) -> bool:
    return (path / INDEX).is_file()


def read_saved(folder: Path) -> Fetched:
    """The record in one submission's subfolder."""
    return Fetched(**json.loads((folder / RECORD).read_bytes()))


def read_fetched(folder: Path) -> Iterator[Entry]:
    """An entry for each submission in a folder that `fetch` wrote."""
    try:
        index = json.loads((folder / INDEX).read_bytes())
        deadline = listed_time(index["deadline"]) if index.get("deadline") else None
        for number in index["submissions"]:
            record = read_saved(folder / str(int(number)))
            team = index["organizations"].get(record.owner, "")
            entry = _entry(record, folder / str(record.id), team, int(index["phase"]))
            unranked = index.get("unranked", {}).get(record.owner, "")
            caveat = "" if "unranked" in index else NO_ACCOUNTS
            yield replace(entry, unranked=unranked, caveat=caveat, site_deadline=deadline)
    except (ValueError, KeyError, TypeError, AttributeError, FileNotFoundError):
        raise PoliticitError(
            f"{printable(str(folder))} is incomplete or damaged. Run `politicit fetch` on it again."
        ) from None


def _file_if_there(path: Path) -> File | None:
    return File.at(path) if path.is_file() else None


def _entry(record: Fetched, folder: Path, team: str, phase: int) -> Entry:
    """A saved submission. Its listed time is believed only if the server's own times fit it."""
    file = _file_if_there(folder / SUBMISSION)
    output = _file_if_there(folder / OUTPUT)
    listed = listed_time(record.listed)
    uploaded = listed_time(record.uploaded) if record.uploaded else None
    started = listed_time(record.started) if record.started else None
    earliest, latest, doubt = uploaded, uploaded, ""
    if uploaded and started and uploaded <= started + JITTER:
        # A sender may upload early and submit late, so only the run's start confirms a time.
        if uploaded <= listed + JITTER and -JITTER <= started - listed <= LONGEST_START:
            earliest = latest = listed
        else:
            latest, doubt = max(uploaded, started), "does not fit the server's own times"
    return Entry(
        f"{record.id}_{record.owner}_{record.file_name}",
        record.owner,
        file,
        team,
        number=record.id,
        phase_id=phase,
        earliest=earliest,
        latest=latest,
        listed=None if doubt else listed,
        doubt=doubt,
        upload=record.stored_as,
        failed=record.status == "Failed" or (record.deleted and not file),
        unfinished=record.status not in ("Finished", "Failed"),
        output=output,
    )
