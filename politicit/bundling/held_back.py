"""What a release holds back: the files to attach later, and the checklist for them."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import jinja2

from politicit.bundling.pages import Pages
from politicit.bundling.parts import Parts
from politicit.config.competition import Competition
from politicit.config.phases import Release
from politicit.platforms import PLATFORMS

LATER, STEPS, CHECKLIST = "later", "steps.json", "CHECKLIST.md"
EARLY_TRAINING = "optional-training-data.zip"
FOLDERS = {Release.TEST: "1-evaluation-opens", Release.LABELS: "2-evaluation-has-closed"}
TITLES = {Release.TEST: "When Evaluation opens", Release.LABELS: "When Evaluation has closed"}


@dataclass(frozen=True)
class Attachment:
    """A file to put into one slot of one phase on a platform."""

    platform: str
    phase: str
    slot: str
    file: str


@dataclass(frozen=True)
class Stage:
    """What one release adds to the one before it."""

    release: Release
    attachments: list[Attachment]
    pages: list[str]
    files: dict[str, bytes]


def stages_after(release: Release, parts: Parts, pages: Pages) -> list[Stage]:
    """For each later release that has a date, exactly what differs from the one before."""
    if parts.data.evaluation is None:
        return []
    releases = [release, *(later for later in FOLDERS if later > release)]
    return [_stage(before, now, parts, pages) for before, now in pairwise(releases)]


def _stage(before: Release, now: Release, parts: Parts, pages: Pages) -> Stage:
    files = {}
    old_pages = pages.at(before)
    for name, page in pages.at(now).items():
        if page != old_pages[name]:
            files[f"{FOLDERS[now]}/{name}"] = page
    changed_pages = list(files)
    attachments = []
    for platform in PLATFORMS:
        for phase in parts.competition.phases:
            attached = parts.of(platform, phase, before)
            for slot, part in parts.of(platform, phase, now).items():
                if part != attached.get(slot):
                    file = f"{FOLDERS[now]}/{platform.name}/{part.name}"
                    attachments.append(Attachment(platform.name, phase.name, slot, file))
                    files[file] = part.data
    return Stage(now, attachments, changed_pages, files)


def held_back_files(
    release: Release, stages: list[Stage], parts: Parts, bundles: Mapping[str, bytes]
) -> dict[str, bytes]:
    """All of later/, by path: each stage's files, the steps as JSON, and the checklist."""
    files: dict[str, bytes] = {}
    for stage in stages:
        files |= stage.files
    early = release < Release.TEST and not parts.data.has_dev
    if early:
        files[EARLY_TRAINING] = parts.full_training()
    steps = {
        "bundles": [hashlib.sha256(bundle).hexdigest() for bundle in bundles.values()],
        "stages": [
            {"title": TITLES[stage.release], "attach": list(map(vars, stage.attachments))}
            for stage in stages
        ],
    }
    competition = parts.competition
    source = Path(__file__).with_name("checklist.md.jinja").read_text(encoding="utf-8")
    checklist = jinja2.Template(source, trim_blocks=True, undefined=jinja2.StrictUndefined).render(
        competition=competition,
        stages=stages,
        titles=TITLES,
        times={stage: competition.when(competition.due(stage)) for stage in TITLES},
        waits={stage: _wait(competition, stage) for stage in TITLES},
        early_training=EARLY_TRAINING if early else "",
        TEST=Release.TEST,
        LABELS=Release.LABELS,
        release=release,
        private_phases=[phase for phase in competition.phases if phase.private_labels],
        has_test_set=parts.data.evaluation is not None,
    )
    if stages:
        files[STEPS] = json.dumps(steps, indent=2).encode()
    files[CHECKLIST] = checklist.encode()
    return {f"{LATER}/{name}": data for name, data in files.items()}


def _wait(competition: Competition, release: Release) -> str:
    """What a release must wait for in other tracks, whatever their dates are by then."""
    reasons = [hold.reason for hold in competition.holds if hold.release is release]
    return f"**This step waits for other tracks.** {' '.join(reasons)}" if reasons else ""
