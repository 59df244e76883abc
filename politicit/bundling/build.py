"""The whole build: audit the data, make both bundles, audit them."""

import base64
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime

import yaml

from politicit.bundling.held_back import held_back_files, stages_after
from politicit.bundling.kit import KIT, KIT_FILES, SAMPLE_TABLE, guide_files
from politicit.bundling.leaks import LeakSearch
from politicit.bundling.own_metrics import try_own_metrics
from politicit.bundling.pages import Pages
from politicit.bundling.parts import Parts
from politicit.bundling.template import edited_or_default, organizers_files
from politicit.config.competition import Competition
from politicit.config.phases import Release
from politicit.config.reader import CONFIG
from politicit.data.audit import audit_data
from politicit.data.folder import Data
from politicit.data.tracks import Track
from politicit.errors import PoliticitError
from politicit.platforms import PLATFORMS
from politicit.platforms.codabench.logo import logo_fault
from politicit.platforms.codabench.manifest import PUBLIC_QUEUE_LIMIT
from politicit.saving import zip_bytes
from politicit.wording import listing, printable, sentences

PREVIEW = "preview.html"


@dataclass(frozen=True)
class Build:
    """Both bundles and all that goes with them, audited and not yet written."""

    files: dict[str, bytes]
    """Everything for the output folder, by path."""
    release: Release
    data: Data
    notes: list[str]


def build(track: Track, release: Release | None, search: LeakSearch) -> Build:
    """The output folder's files at a release. By default only synthetic data is all released."""
    competition, data = track.competition, track.data
    if release is None:
        release = Release.LABELS if data.synthetic else Release.PRACTICE
    _require_due(release, competition, data)
    notes = [*audit_data(data), *_remarks(competition, data)]
    try_own_metrics(competition, data)

    parts, pages = Parts(competition, data), Pages(competition, data)
    notes += pages.remarks()
    logo_name, logo = _logo(competition)
    shared = pages.at(release) | {logo_name: logo}
    bundles: dict[str, bytes] = {}
    loose: dict[str, bytes] = {}
    for platform in PLATFORMS:
        phases = [parts.of(platform, phase, release) for phase in competition.phases]
        text = yaml.safe_dump(
            platform.manifest(competition, phases, pages.names, logo_name), sort_keys=False
        )
        # The manifest goes first: CodaLab opens the first entry with ".yaml" in its name.
        files = {CONFIG: text.encode()} | shared
        for slots in phases:
            files |= {part.name: part.data for part in slots.values()}
        bundles[platform.bundle] = zip_bytes(files)
        loose |= {f"parts/{platform.name}/{name}": content for name, content in files.items()}

    stages = stages_after(release, parts, pages)
    search.audit(bundles, track, release, parts.vetted(release) | {logo})
    for stage in stages:
        search.audit(stage.files, track, stage.release, parts.vetted(stage.release))
    if competition.tracks:
        search.audit_for_others(_sources(competition, pages), track, release)
    preview = {PREVIEW: pages.preview(release, base64.b64encode(logo).decode())}
    files = bundles | loose | preview | held_back_files(release, stages, parts, bundles)
    return Build(files, release, data, notes)


def _sources(competition: Competition, pages: Pages) -> dict[str, bytes]:
    """All that the organizer has written, and that reaches the bundles."""
    texts = [competition.description, *(phase.description for phase in competition.phases)]
    sources = {CONFIG: "\n".join(texts).encode(), **pages.sources}
    sources |= {f"{KIT}/{name}": content for name, content in guide_files(competition).items()}
    for subtask in competition.task.subtasks:
        sources |= {name: file.read_bytes() for name, file in subtask.metric.files().items()}
    return sources


def _require_due(release: Release, competition: Competition, data: Data) -> None:
    """Stop if the release has no test set to give out, or would give out real data early."""
    if release >= Release.TEST and data.evaluation is None:
        raise PoliticitError(
            f"--release {release} needs a test set. "
            "Add it with `politicit import --test FILE --out DIR`."
        )
    due = competition.due(release)
    if not data.synthetic and datetime.now(UTC) < due:
        found = (
            f"--release {release} is refused before {competition.when(due)}: participants could "
            "download what it adds."
        )
        fix = (
            "Build without --release; later/ then holds those files, and `politicit dry-run` "
            "rehearses them too."
        )
        raise PoliticitError(sentences(found, competition.why_due(release), fix))


def _logo(competition: Competition) -> tuple[str, bytes]:
    """The logo's name in the bundles, and its content."""
    folder, named = competition.folder, competition.image
    path = folder / named if named else edited_or_default(competition, "html/logo.png")
    fault = logo_fault(path.read_bytes()) if path.is_file() else "was not found"
    if fault:
        raise PoliticitError(f"image: {printable(str(path))} {fault}. Name a square PNG.")
    return f"logo{path.suffix.lower()}", path.read_bytes()


def _remarks(competition: Competition, data: Data) -> Iterator[str]:
    """Notes on files that are left out, and on settings that a platform will not follow."""
    kit = competition.folder / KIT
    in_kit = [file.name for file in organizers_files(competition, KIT)]
    unknown = [name for name in in_kit if name not in (*KIT_FILES, SAMPLE_TABLE)]
    for folder, names in {str(kit): unknown, "the data folder": list(data.strays)}.items():
        if names:
            yield f"Left out of the bundles, from {printable(folder)}: {listing(names)}."
    if competition.practice.private_labels:
        yield (
            "The bundles hold the private development gold, which a Codabench from before April "
            "2026 would give to anyone. `politicit deploy` checks the server first."
        )
    longest = max(phase.execution_time_limit for phase in competition.phases)
    if longest > PUBLIC_QUEUE_LIMIT and not competition.queue:
        yield (
            f"execution_time_limit is {longest:,} seconds, but Codabench's public queue has a cap: "
            f"{PUBLIC_QUEUE_LIMIT} seconds by default, and 1,200 on codabench.org in May 2025. It "
            "stops a longer run without a word. Lower the limit, or name a `queue` of your own."
        )
    if set(competition.docker_image) & set("_@"):
        yield "CodaLab drops _ and @ from docker_image, so codalab.zip needs another image name."
