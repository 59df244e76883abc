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
from politicit.platforms.codabench import upload_rules as codabench_upload
from politicit.platforms.codalab import upload_rules as codalab_upload
from politicit.platforms.upload import Files, HostedPhase, Upload
from politicit.wording import printable

MALFORMED = (yaml.YAMLError, AttributeError, IndexError, KeyError, TypeError, ValueError)


def upload(bundle: Path) -> Upload:
    with reported_as(CheckError, f"{printable(str(bundle))} would not work once uploaded"):
        listed = list_files(bundle)
        if not zipfile.is_zipfile(bundle):
            raise PoliticitError(f"{printable(str(bundle))} is not a zip. Name a built bundle.")
        require_small(listed)
        files = {file.name: file.read() for file in listed}
        with zipfile.ZipFile(bundle) as archive:
            first_yaml = next((name for name in archive.namelist() if ".yaml" in name), "")
        try:
            return _accept(files, first_yaml)
        except MALFORMED as error:
            raise InputError(Problem(f"{CONFIG} is malformed: {printable(repr(error))}")) from None


def _accept(files: Files, first_yaml: str) -> Upload:
    if CONFIG not in files:
        raise InputError(Problem(f"There is no {CONFIG} at the root of the zip."))
    manifest = yaml.safe_load(files[CONFIG])
    rules = codalab_upload if "html" in manifest or "leaderboard" in manifest else codabench_upload
    faults = list(rules.faults(manifest, files))
    if rules is codalab_upload and first_yaml != CONFIG:
        faults.append(f"CodaLab would open {first_yaml}, the first .yaml entry, as the manifest.")
    if faults:
        raise InputError(*(Problem(printable(fault)) for fault in faults))
    hosted: Upload = rules.host(manifest, files)
    return hosted


def timeline(bundle: Path, hosted: Upload) -> Iterator[tuple[str, list[HostedPhase]]]:
    """The phases as uploaded, then for each moment in later/ the phases that it changes."""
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
        for moment in steps["moments"]:
            own = [item for item in moment["attach"] if item["platform"] == hosted.platform]
            for item in own:
                phase = phases[item["phase"]]
                attached = {item["slot"]: (later / item["file"]).read_bytes()}
                phases[phase.name] = replace(phase, parts={**phase.parts, **attached})
            yield moment["title"], [phases[n] for n in dict.fromkeys(item["phase"] for item in own)]
    except MALFORMED:
        raise PoliticitError(f"{later / STEPS} is damaged. Build the bundle again.") from None
