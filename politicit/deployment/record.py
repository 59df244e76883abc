"""codabench.json: which competition a folder is, and what was last deployed from it.

It is a convenience, and holds no secret. The server itself tells its release and its data, so a
record that is lost, old or written by hand only makes more differences count as edits. With tracks,
the key `tracks` has a record for each.
"""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from politicit.errors import PoliticitError
from politicit.folders import LOCK
from politicit.saving import save
from politicit.wording import printable

RECORD = "codabench.json"


@dataclass
class Record:
    """What the file says of one competition."""

    url: str = ""
    competition: int | None = None
    data: str = ""
    """The data folder, if `--data` named one; relative to this file."""
    files: dict[str, str] = field(default_factory=dict)
    """For the key of each dataset that came from this folder, a hash of its content."""
    release: str = "practice"
    test_ids: str = ""
    """The release and the hash of the test ids, for those of `files` whose names do not say."""
    deployed: dict[str, str] = field(default_factory=dict)
    """For each setting and page, a hash of the value that came from this folder."""
    attaching: list[int] = field(default_factory=list)
    """The phases that are being given files. Elsewhere, an empty slot was emptied on the site."""
    ranking: str = ""
    ranking_digest: str = ""
    """The ranking.json that is on the leaderboard, relative to this file, and a hash of it."""
    private_gold: bool = False
    """Whether the pages have promised that the test labels stay private."""
    logo: str = ""
    fetched: list[int] = field(default_factory=list)
    samples_due: bool = False
    creating: dict[str, Any] = field(default_factory=dict)
    """While the first upload is under way, what it takes to find its competition."""


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """For a command that saves records. A scheduled run and one by hand queue."""
    from filelock import FileLock

    with FileLock(folder / LOCK):
        yield


def read_record(folder: Path, track: str) -> Record:
    """A track's record, or a new one."""
    return read_records(folder).get(track, Record())


def read_records(folder: Path) -> dict[str, Record]:
    """The folder's records by track."""
    path = folder / RECORD
    if not path.is_file():
        return {}
    try:
        stored = json.loads(path.read_bytes())
        by_track = {"": stored, **stored.get("tracks", {})}
        records = {track: _record(fields) for track, fields in by_track.items()}
    except (ValueError, TypeError, AttributeError, RecursionError):
        raise PoliticitError(
            f"{printable(str(path))} is damaged. Delete it. Where a command then asks, name the "
            "data folder with --data, and the competition's page with --url."
        ) from None
    return {track: record for track, record in records.items() if record != Record()}


def save_record(folder: Path, track: str, record: Record) -> None:
    """Replace one track's record, and any that has its competition under an earlier name."""
    stored = {}
    for name, other in (read_records(folder) | {track: record}).items():
        if name == track or other.competition is None or other.competition != record.competition:
            stored[name] = asdict(other)
    content = stored.pop("", {})
    if stored:
        content["tracks"] = stored
    save({folder / RECORD: (json.dumps(content, indent=2) + "\n").encode()})


def relative_path(path: Path, folder: Path) -> str:
    """A path as a record in this folder has it."""
    try:
        return Path(os.path.relpath(path.resolve(), folder.resolve())).as_posix()
    except ValueError:  # On another drive.
        return str(path.resolve())


def _record(stored: dict[str, Any]) -> Record:
    """A key that is unknown or of another type is left out."""
    kinds = {name: type(value) for name, value in vars(Record(competition=0)).items()}
    if isinstance(stored.get("competition"), str):
        stored["competition"] = int(stored["competition"])
    return Record(**{key: value for key, value in stored.items() if type(value) is kinds.get(key)})
