"""A bundle as a platform holds it after the upload, and the rules that both platforms share."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

import yaml

from politicit.archives import File, list_files
from politicit.config.task import Task
from politicit.errors import InputError
from politicit.saving import zip_bytes
from politicit.wording import quote

TASK_SLOTS = ("scoring_program", "reference_data", "ingestion_program", "input_data")
PUBLIC_SLOTS = ("public_data", "starting_kit")

Files = Mapping[str, bytes]
Manifest = Mapping[str, Any]


@dataclass(frozen=True)
class Part:
    """One of the zips in a bundle. A phase has a slot for each kind."""

    name: str
    data: bytes = field(repr=False)


EMPTY = Part("empty.zip", zip_bytes({"README.txt": b"This file only holds a place.\n"}))


@dataclass(frozen=True)
class HostedPhase:
    """A phase on the server."""

    name: str
    parts: Files
    """The component zips, by slot."""
    time_limit: int
    scoring_only: bool = False


@dataclass(frozen=True)
class Upload:
    """A competition on the server."""

    image: str
    columns: list[str]
    phases: list[HostedPhase]


def column_titles(task: Task, longest: int) -> dict[str, str]:
    """The leaderboard's keys and titles. A long title loses its middle, as the end may differ."""
    start = longest // 3
    end = longest - start - len("..")
    titles = {}
    for measure in task.shown_measures:
        title = task.heading(measure)
        if len(title) > longest:
            title = f"{title[:start]}..{title[-end:]}"
        titles[measure.key] = title
    return titles


def contents(archive: bytes) -> dict[str, File]:
    """A zip's files by name."""
    return {file.name: file for file in list_files(File.holding("part.zip", archive))}


def command_in(metadata: bytes) -> str:
    """The command in a program's `metadata` file, or nothing."""
    try:
        return str(yaml.safe_load(metadata)["command"] or "")
    except (yaml.YAMLError, KeyError, TypeError):
        return ""


def missing_keys(where: str, mapping: Manifest, keys: str) -> Iterator[str]:
    """A fault for each of the keys, given with spaces between them, that has no value."""
    for key in keys.split():
        if mapping.get(key) is None:
            yield f"{where} lacks `{key}`."


def too_long(where: str, mapping: Manifest, **limits: int) -> Iterator[str]:
    """A fault for each key whose value has more characters than its limit."""
    for key, limit in limits.items():
        if len(str(mapping.get(key, ""))) > limit:
            yield f"{where}: `{key}` is longer than {limit} characters."


def page_faults(name: str, files: Files) -> Iterator[str]:
    if not files.get(name):
        yield f"The page {quote(str(name))} is missing or empty."
        return
    try:
        files[name].decode()
    except UnicodeDecodeError:
        yield f"The page {quote(name)} is not UTF-8."


def part_faults(
    where: str, mapping: Manifest, slots: tuple[str, ...], files: Files
) -> Iterator[str]:
    """The faults of the zips that a task or a phase names in these slots."""
    for slot in slots:
        if slot not in mapping:
            continue
        name = mapping[slot]
        if name not in files or not name.endswith(".zip"):
            yield f"{where}: `{slot}` must name a zip in the bundle, not {quote(str(name))}."
            continue
        try:
            inside = contents(files[name])
        except InputError:
            yield f"{where}: {quote(name)} is not a valid zip."
            continue
        metadata = inside["metadata"].read() if "metadata" in inside else b""
        if slot.endswith("_program") and not command_in(metadata):
            yield f"{where}: {quote(name)} has no `metadata` file with a command at its root."
