"""codabench.json: which competition a folder is, and what was last deployed from it.

It is a convenience, and holds no secret. The server itself tells its release and its data, so a
record that is lost, old or written by hand only makes more differences count as edits.
"""

import json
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
    """The file's contents."""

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
    logo: str = ""
    fetched: list[int] = field(default_factory=list)
    samples_due: bool = False
    creating: dict[str, Any] = field(default_factory=dict)
    """While the first upload is under way, what it takes to find its competition."""

    def save(self, folder: Path) -> None:
        save({folder / RECORD: (json.dumps(asdict(self), indent=2) + "\n").encode()})


@contextmanager
def locked_record(folder: Path) -> Iterator[Record]:
    """The folder's record, for a command that saves it. A scheduled run and one by hand queue."""
    from filelock import FileLock

    with FileLock(folder / LOCK):
        yield read_record(folder)


def read_record(folder: Path) -> Record:
    """The folder's record, or a new one. A key that is unknown or of another type is left out."""
    path = folder / RECORD
    if not path.is_file():
        return Record()
    kinds = {name: type(value) for name, value in vars(Record(competition=0)).items()}
    try:
        stored = json.loads(path.read_bytes())
        if isinstance(stored.get("competition"), str):
            stored["competition"] = int(stored["competition"])
        return Record(
            **{key: value for key, value in stored.items() if type(value) is kinds.get(key)}
        )
    except (ValueError, AttributeError, RecursionError):
        raise PoliticitError(
            f"{printable(str(path))} is damaged. Delete it. Where a command then asks, name the "
            "data folder with --data, and the competition's page with --url."
        ) from None
