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

INDEX, RECORD, SUBMISSION, OUTPUT = (
    "fetched.json",
    "submission.json",
    "submission.zip",
    "output.zip",
)
JITTER, LONGEST_START = timedelta(seconds=5), timedelta(minutes=1)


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
    return Fetched(**json.loads((folder / RECORD).read_bytes()))


def read_fetched(folder: Path) -> Iterator[Entry]:
    try:
        index = json.loads((folder / INDEX).read_bytes())
        deadline = listed_time(index["deadline"]) if index.get("deadline") else None
        for number in index["submissions"]:
            record = read_saved(folder / str(int(number)))
            team = index["organizations"].get(record.owner, "")
            entry = _entry(record, folder / str(record.id), team, int(index["phase"]))
            unranked = index.get("unranked", {}).get(record.owner, "")
            yield replace(entry, unranked=unranked, site_deadline=deadline)
    except (ValueError, KeyError, TypeError, AttributeError, FileNotFoundError):
        raise PoliticitError(
            f"{printable(str(folder))} is incomplete or damaged. Run `politicit fetch` on it again."
        ) from None


def _entry(record: Fetched, folder: Path, team: str, phase: int) -> Entry:
    file, output = (
        File.at(p) if p.is_file() else None for p in (folder / SUBMISSION, folder / OUTPUT)
    )
    listed = listed_time(record.listed)
    uploaded, started = (listed_time(t) if t else None for t in (record.uploaded, record.started))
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
