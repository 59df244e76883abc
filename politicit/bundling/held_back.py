"""What a release holds back: the files to attach later, and the checklist for them."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import jinja2

from politicit.bundling.pages import Pages
from politicit.bundling.parts import CODABENCH, CODALAB, Parts
from politicit.config.phases import Release

LATER, STEPS, CHECKLIST = "later", "steps.json", "CHECKLIST.md"
EARLY_TRAINING = "optional-training-data.zip"
FOLDERS = {Release.TEST: "1-evaluation-opens", Release.LABELS: "2-evaluation-has-closed"}
TITLES = {Release.TEST: "When Evaluation opens", Release.LABELS: "When Evaluation has closed"}


@dataclass(frozen=True)
class Attachment:
    platform: str
    phase: str
    slot: str
    file: str


@dataclass(frozen=True)
class Moment:
    release: Release
    attachments: list[Attachment]
    pages: list[str]
    files: dict[str, bytes]


def moments_after(release: Release, parts: Parts, pages: Pages) -> list[Moment]:
    """For each later release, exactly what differs from the one before."""
    moments = []
    for before, now in pairwise(stage for stage in Release if stage >= release):
        old = pages.at(before)
        files = {f"{FOLDERS[now]}/{n}": page for n, page in pages.at(now).items() if page != old[n]}
        changed_pages, attachments = list(files), []
        for platform in CODABENCH, CODALAB:
            for phase in parts.competition.phases:
                attached = parts.of(platform, phase, before)
                for slot, part in parts.of(platform, phase, now).items():
                    if part != attached.get(slot):
                        file = f"{FOLDERS[now]}/{platform}/{part.name}"
                        attachments.append(Attachment(platform, phase.name, slot, file))
                        files[file] = part.data
        moments.append(Moment(now, attachments, changed_pages, files))
    return moments


def later_files(
    moments: list[Moment], parts: Parts, bundles: Mapping[str, bytes]
) -> dict[str, bytes]:
    if not moments:
        return {}
    files = {name: data for moment in moments for name, data in moment.files.items()}
    if early := moments[0].release is Release.TEST:
        files[EARLY_TRAINING] = parts.evaluation.train_zip
    steps = {
        "bundles": [hashlib.sha256(bundle).hexdigest() for bundle in bundles.values()],
        "moments": [
            {"title": TITLES[moment.release], "attach": list(map(vars, moment.attachments))}
            for moment in moments
        ],
    }
    competition = parts.competition
    source = Path(__file__).with_name("checklist.md.jinja").read_text(encoding="utf-8")
    checklist = jinja2.Template(source, trim_blocks=True, undefined=jinja2.StrictUndefined).render(
        competition=competition,
        moments=moments,
        titles=TITLES,
        times={stage: competition.when(competition.due(stage)) for stage in TITLES},
        early_training=EARLY_TRAINING if early else "",
        LABELS=Release.LABELS,
    )
    files |= {STEPS: json.dumps(steps, indent=2).encode(), CHECKLIST: checklist.encode()}
    return {f"{LATER}/{name}": data for name, data in files.items()}
