"""What the server should hold: a built bundle, taken apart."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import yaml

from politicit.bundling.build import build
from politicit.config.competition import Competition
from politicit.config.phases import Release
from politicit.config.reader import CONFIG
from politicit.data.folder import Data
from politicit.errors import InputError
from politicit.platforms.codabench import CODABENCH
from politicit.platforms.upload import Files, Manifest, Upload, contents


@dataclass(frozen=True)
class Target:
    """The competition at one release, audited."""

    competition: Competition
    release: Release
    bundle: bytes
    manifest: Manifest
    files: Files
    notes: list[str]

    @classmethod
    def built(cls, competition: Competition, data: Data, release: Release) -> "Target":
        made = build(competition, data, release)
        bundle = made.files[CODABENCH.bundle]
        files = {name: file.read() for name, file in contents(bundle).items()}
        return cls(competition, release, bundle, yaml.safe_load(files[CONFIG]), files, made.notes)

    def parts(self, index: int) -> Files:
        """A phase's zips, by slot."""
        return self._hosted.phases[index].parts

    @cached_property
    def _hosted(self) -> Upload:
        return CODABENCH.host(self.manifest, self.files)

    @property
    def pages(self) -> Mapping[str, str]:
        return {page["title"]: self.files[page["file"]].decode() for page in self.manifest["pages"]}

    @property
    def logo(self) -> str:
        return hashlib.sha256(self.files[self.manifest["image"]]).hexdigest()[:16]

    @property
    def settings(self) -> dict[str, Any]:
        """The competition's fields that the API can change, by their names there."""
        keys = (
            "title description docker_image registration_auto_approve forum_enabled contact_email"
        )
        fields = {key: self.manifest.get(key) for key in keys.split()}
        return fields | {"terms": self.files[self.manifest["terms"]].decode()}

    def phase_settings(self, index: int) -> dict[str, Any]:
        phase, listed = self.competition.phases[index], self.manifest["phases"][index]
        keys = "name description max_submissions_per_day execution_time_limit"
        fields = {key: listed[key] for key in keys.split()}
        return {
            "start": phase.start,
            "end": phase.end,
            **fields,
            "max_submissions_per_person": listed["max_submissions"],
        }


def content_digest(archive: bytes | None) -> str:
    """The same for zips of the same files, however they were compressed. Nothing for no zip."""
    try:
        files = sorted((name, file.digest()) for name, file in contents(archive or b"").items())
    except InputError:
        return ""
    return hashlib.sha256(repr(files).encode()).hexdigest()[:16]
