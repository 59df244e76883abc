"""What the two platforms' workers have in common."""

import math
import tempfile
import zipfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from io import BytesIO
from pathlib import Path

from politicit.archives import DAMAGE
from politicit.platforms.upload import command_in

Leaderboard = dict[str, float]
WORKER_METADATA = "exitCode: 0\nelapsedTime: 1.0\n"


@dataclass(frozen=True)
class Job:
    """One program to run. Every path but those that `mounts` maps to is the container's."""

    command: list[str]
    mounts: Mapping[str, Path]
    folder: str
    image: str
    seconds: int
    read_only: tuple[str, ...] = ()
    environment: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Exit:
    """How a job ended. The status is None after a time-out."""

    status: int | None
    log: str


Runner = Callable[[Job], Exit]


class RunFailedError(Exception):
    """The platform would mark the submission as failed; the text is what it would show."""


@contextmanager
def scratch() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="politicit-", ignore_cleanup_errors=True) as folder:
        yield Path(folder).resolve()


def extract(archive: bytes | None, folder: Path) -> Path:
    """Unzip as the workers do, clutter and odd names included."""
    folder.mkdir(parents=True, exist_ok=True)
    try:
        if archive is not None:
            zipfile.ZipFile(BytesIO(archive)).extractall(folder)
    except (*DAMAGE, RuntimeError, ValueError) as error:
        raise RunFailedError(f"The worker cannot unzip a file: {error}") from None
    return folder


def command_of(program: Path, places: Mapping[str, str]) -> str:
    """A program's command after the workers' plain replacement of text, in order."""
    metadata = program / "metadata"
    command = command_in(metadata.read_bytes()) if metadata.is_file() else ""
    for name, place in places.items():
        command = command.replace(name, place)
    return command


def require_success(scoring: Exit, ingestion_log: str) -> None:
    """Raise RunFailedError with the logs, unless the scorer exited with 0."""
    if scoring.status != 0:
        # A refusal comes three times: from ingestion, and on both of the scorer's streams.
        half = scoring.log[: len(scoring.log) // 2]
        log = half if scoring.log == 2 * half else scoring.log
        rest = ingestion_log.replace(log, "").strip()
        message = f"Scoring log:\n{log}"
        if rest:
            message = f"Ingestion log:\n{rest}\n{message}"
        raise RunFailedError(message)


def on_the_board(written: Mapping[str, object], columns: list[str]) -> Leaderboard:
    """The scorer's numbers as the leaderboard would hold them.

    Both platforms would quietly show a broken entry, so a rehearsal fails instead.
    """
    scores = {}
    for key in columns:
        try:
            scores[key] = round(float(str(written[key])), 10)
        except (KeyError, ValueError):
            scores[key] = math.nan
        if not abs(scores[key]) < 1e10:
            raise RunFailedError(f"The scorer wrote no usable number for the column {key}.")
    return scores
