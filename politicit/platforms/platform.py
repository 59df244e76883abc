"""What the toolkit needs to know of a platform."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from politicit.archives import File
from politicit.config.competition import Competition
from politicit.config.reader import Section
from politicit.platforms.entry import Entry
from politicit.platforms.upload import Files, HostedPhase, Manifest, Part, Upload
from politicit.platforms.worker import Leaderboard, Runner

Worker = Callable[[Upload, HostedPhase, bytes, Runner], Leaderboard]
"""Runs one submission as a compute worker would, or raises RunFailedError."""


@dataclass(frozen=True)
class Platform:
    """One platform, from the bundle that it takes to the export that it gives."""

    name: str
    shows_reference_to_code: bool
    """If so, the gold travels in the scoring program, which submitted code never sees."""
    check_limits: Callable[[Competition, Section], None]
    """Complains of settings that the platform cannot hold."""
    manifest: Callable[[Competition, Sequence[Mapping[str, Part]], Sequence[str], str], Manifest]
    """From each phase's parts by slot, the pages' names and the logo's."""
    upload_faults: Callable[[Manifest, Files], Iterator[str]]
    host: Callable[[Manifest, Files], Upload]
    """A faultless bundle as the platform holds it."""
    workers: Mapping[str, Worker]
    """By version."""
    exported: Callable[[File], Entry | None]
    """The submission that a file is, if the platform's export gave it its name."""

    @property
    def bundle(self) -> str:
        return f"{self.name}.zip"
