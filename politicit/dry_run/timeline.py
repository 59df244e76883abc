"""Opening a bundle under its platform's upload rules, and attaching what comes later."""

import json
import zipfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import yaml

from politicit.archives import File, list_files, require_small
from politicit.bundling.held_back import LATER, STEPS
from politicit.config.reader import CONFIG
from politicit.errors import CheckError, InputError, PoliticitError, Problem, reported_as
from politicit.platforms.codabench import CODABENCH
from politicit.platforms.codalab import CODALAB
from politicit.platforms.platform import Platform
from politicit.platforms.upload import Files, HostedPhase, Upload
from politicit.wording import printable

MALFORMED = (yaml.YAMLError, AttributeError, IndexError, KeyError, TypeError, ValueError)


def upload(bundle: Path) -> tuple[Platform, Upload]:
    """The bundle's platform, and what the upload leaves there. Raises CheckError on a fault."""
    with reported_as(CheckError, f"{printable(str(bundle))} would not work once uploaded"):
        listed = list_files(bundle)
        if not zipfile.is_zipfile(bundle):
            raise PoliticitError(f"{printable(str(bundle))} is not a zip. Name a built bundle.")
        require_small(listed)
        with zipfile.ZipFile(bundle) as archive:  # The order matters to CodaLab.
            order = {name: position for position, name in enumerate(archive.namelist())}
        in_order = sorted(listed, key=lambda file: order.get(file.name, 0))
        files = {file.name: file.read() for file in in_order}
        try:
            return _accept(files)
        except MALFORMED as error:
            raise InputError(Problem(f"{CONFIG} is malformed: {printable(repr(error))}")) from None


def _accept(files: Files) -> tuple[Platform, Upload]:
    """Tell the platform from the manifest, and apply its upload rules."""
    if CONFIG not in files:
        raise InputError(Problem(f"There is no {CONFIG} at the root of the zip."))
    manifest = yaml.safe_load(files[CONFIG])
    platform = CODALAB if "html" in manifest or "leaderboard" in manifest else CODABENCH
    faults = list(platform.upload_faults(manifest, files))
    if faults:
        raise InputError(*(Problem(printable(fault)) for fault in faults))
    return platform, platform.host(manifest, files)


def timeline(
    bundle: Path, platform: Platform, hosted: Upload
) -> Iterator[tuple[str, list[HostedPhase]]]:
    """The phases as uploaded, then for each stage in later/ the phases that it changes."""
    yield "As uploaded", hosted.phases
    later = bundle.parent / LATER
    if not (later / STEPS).is_file():
        return
    phases = {phase.name: phase for phase in hosted.phases}
    try:
        steps = json.loads((later / STEPS).read_bytes())
        if File.at(bundle).digest() not in steps["bundles"]:
            yield f"{LATER}/ belongs to another build, so it is not rehearsed", []
            return
        for stage in steps["stages"]:
            changed = {}
            for attachment in stage["attach"]:
                if attachment["platform"] != platform.name:
                    continue
                phase = phases[attachment["phase"]]
                attached = {attachment["slot"]: (later / attachment["file"]).read_bytes()}
                phase = replace(phase, parts={**phase.parts, **attached})
                phases[phase.name] = changed[phase.name] = phase
            yield stage["title"], list(changed.values())
    except MALFORMED:
        raise PoliticitError(
            f"{printable(str(later))} is not as this version writes it. If an earlier version "
            "built it, upgrade it by running `politicit bundle` again."
        ) from None
