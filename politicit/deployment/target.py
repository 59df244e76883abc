"""What the server should hold: a built bundle, taken apart."""

import hashlib
from dataclasses import dataclass
from functools import cached_property, lru_cache

import yaml

from politicit.bundling.build import build
from politicit.bundling.leaks import LeakSearch
from politicit.bundling.pages import Pages
from politicit.config.competition import Competition
from politicit.config.mode import Mode
from politicit.config.phases import Release
from politicit.config.reader import CONFIG
from politicit.data.folder import Data
from politicit.data.tracks import Track
from politicit.platforms.codabench import CODABENCH
from politicit.platforms.upload import EMPTY, PUBLIC_SLOTS, Files, Manifest, Upload, contents
from politicit.saving import zip_bytes
from politicit.scoring.reference import MARKER, Marker


@dataclass(frozen=True)
class Target:
    """The competition at one release, audited."""

    competition: Competition
    data: Data
    release: Release
    manifest: Manifest
    files: Files
    notes: list[str]

    @classmethod
    def built(cls, track: Track, release: Release, search: LeakSearch) -> "Target":
        competition, data, made = track.competition, track.data, build(track, release, search)
        files = {name: file.read() for name, file in contents(made.files[CODABENCH.bundle]).items()}
        return cls(competition, data, release, yaml.safe_load(files[CONFIG]), files, made.notes)

    def parts(self, index: int) -> Files:
        """A phase's zips, by the slot that each fills, such as `reference_data`."""
        return self._hosted.phases[index].parts

    def mode(self, index: int) -> Mode:
        return self.competition.timeline.mode(self.competition.phases[index], self.release)

    def pages(self, release: Release) -> dict[str, str]:
        """The pages at this release or at an earlier one, by their files' names."""
        pages = (
            self.files
            if release is self.release
            else Pages(self.competition, self.data).at(release)
        )
        return {page["file"]: pages[page["file"]].decode() for page in self.manifest["pages"]}

    @property
    def logo(self) -> str:
        """A hash of the logo."""
        return hashlib.sha256(self.files[self.manifest["image"]]).hexdigest()[:16]

    def empty_bundle(self) -> bytes:
        """A bundle with no data, whose phases all wait for their files.

        The server would give a bundle's files names that tell nothing, so they follow one by one.
        """
        manifest = yaml.safe_load(self.files[CONFIG])
        files = {manifest["image"]: self.files[manifest["image"]], EMPTY.name: EMPTY.data}
        files["waiting.zip"] = zip_bytes({MARKER: Marker(Mode.WAITING).to_json()})
        files |= {name: page.encode() for name, page in self.pages(Release.PRACTICE).items()}
        for task, phase in zip(manifest["tasks"], manifest["phases"], strict=True):
            task.update(reference_data="waiting.zip", input_data=EMPTY.name)
            for slot in "scoring_program", "ingestion_program":
                files[task[slot]] = self.files[task[slot]]
            for slot in PUBLIC_SLOTS:
                phase.pop(slot, None)
        return zip_bytes({CONFIG: yaml.safe_dump(manifest, sort_keys=False).encode(), **files})

    @cached_property
    def _hosted(self) -> Upload:
        """The bundle as a server would hold it after an upload."""
        return CODABENCH.host(self.manifest, self.files)


@lru_cache(maxsize=32)  # The phases share most of their files.
def content_digest(archive: bytes) -> str:
    """The same for zips of the same files, however they were compressed."""
    files = sorted((name, file.digest()) for name, file in contents(archive).items())
    return hashlib.sha256(repr(files).encode()).hexdigest()[:16]
