"""codabench.json: which competition a folder is, and how far it has come. It holds no secret."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from politicit.config.phases import Release
from politicit.errors import PoliticitError
from politicit.folders import LOCK
from politicit.saving import save
from politicit.wording import printable

RECORD = "codabench.json"


@dataclass
class Record:
    """Each step is saved before it is taken, so that the next run can finish it."""

    url: str = ""
    competition: int | None = None
    data: str = ""
    """The data folder, if `--data` named one; relative to this file."""
    release: str = "practice"
    test_ids: str = ""
    """A hash of the test ids that the release is for."""
    real_ids_out: str = ""
    """The same for real test ids, from the time that they reached the server."""
    files: dict[str, str] = field(default_factory=dict)
    """For each dataset's key, a hash of its content."""
    logo: str = ""
    fetched: list[int] = field(default_factory=list)
    releasing: bool = False
    """Whether the release was cut off, so that its checks are still due."""
    samples_due: bool = False
    publish: bool = False
    creating: dict[str, Any] = field(default_factory=dict)
    """While the first upload is under way, what it takes to find its competition."""

    def save(self, folder: Path) -> None:
        save({folder / RECORD: (json.dumps(asdict(self), indent=2) + "\n").encode()})


@contextmanager
def locked_record(folder: Path) -> Iterator[Record]:
    """The folder's record, or a new one. A scheduled run and one by hand take turns."""
    from filelock import FileLock

    with FileLock(folder / LOCK):
        yield _read(folder)


def _read(folder: Path) -> Record:
    if not (path := folder / RECORD).is_file():
        return Record()
    try:
        record = Record(**json.loads(path.read_bytes()))
        sound = isinstance(record.competition, int | None) and record.release in map(str, Release)
        kinds = {name: type(value) for name, value in vars(Record()).items() if value is not None}
        if sound and all(isinstance(getattr(record, name), kind) for name, kind in kinds.items()):
            return record
    except (ValueError, TypeError):
        pass
    raise PoliticitError(
        f"{printable(str(path))} is damaged. Restore it, or write it anew as "
        '{"url": "https://HOST", "competition": ID}.'
    )
