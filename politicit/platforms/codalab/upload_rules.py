"""CodaLab's upload rules, with those that it lacks and that would fail later."""

import re
from collections.abc import Iterator
from datetime import date

from politicit.config.reader import CONFIG
from politicit.platforms.codalab.manifest import BREAKS_YAML, CLOSED
from politicit.platforms.upload import (
    PUBLIC_SLOTS,
    TASK_SLOTS,
    Files,
    HostedPhase,
    Manifest,
    Upload,
    missing_keys,
    page_faults,
    part_faults,
    too_long,
)

SLOTS = TASK_SLOTS + PUBLIC_SLOTS
TOP_KEYS = """title description image html phases leaderboard admin_names end_date published
    competition_docker_image has_registration force_submission_to_leaderboard hide_chart
    disallow_leaderboard_modifying enable_detailed_results hide_top_three anonymous_leaderboard
    allow_teams enable_teams enable_forum enable_per_submission_metadata allow_public_submissions"""
PHASE_KEYS = f"""phasenumber start_date label description color is_scoring_only auto_migration
    max_submissions max_submissions_per_day max_submission_size execution_time_limit
    leaderboard_management_mode force_best_submission_to_leaderboard phase_never_ends
    {" ".join(SLOTS)}"""


def faults(manifest: Manifest, files: Files) -> Iterator[str]:
    """Each reason why CodaLab would refuse this bundle, or fail on it later."""
    missing = list(missing_keys("The manifest", manifest, "title html phases leaderboard"))
    if missing:
        yield from missing
        return
    first = next(name for name in files if ".yaml" in name)
    if first != CONFIG:
        yield f"CodaLab would open {first}, the first .yaml entry, as the manifest."
    yield from _unknown_keys("The manifest", manifest, TOP_KEYS)
    yield from too_long("The manifest", manifest, title=100, competition_docker_image=128)
    if re.search("[_@]", manifest.get("competition_docker_image", "")):
        yield "The worker deletes _ and @ from `competition_docker_image`."
    if "image" in manifest and manifest["image"] not in files:
        yield "The logo is missing."
    yield from missing_keys("`html`", manifest["html"], "overview evaluation terms data")
    for page in manifest["html"].values():
        yield from page_faults(page, files)
    yield from _board_faults(manifest["leaderboard"])
    if not isinstance(manifest["phases"], dict):
        yield "`phases` must be a mapping, not a list."
        return
    numbers = sorted(phase.get("phasenumber", 0) for phase in manifest["phases"].values())
    if numbers != list(range(numbers[0], numbers[0] + len(numbers))):
        yield "Phase numbers must be consecutive, or a phase stays open."
    for key, phase in manifest["phases"].items():
        yield from _phase_faults(f"Phase {key}", phase, files)


def host(manifest: Manifest, files: Files) -> Upload:
    """A faultless bundle as CodaLab holds it, less the phases that take no submissions."""
    phases = []
    for phase in sorted(manifest["phases"].values(), key=lambda phase: phase["phasenumber"]):
        if not _is_open(phase):
            continue
        hosted = HostedPhase(
            name=phase.get("label", ""),
            parts={slot: files[phase[slot]] for slot in SLOTS if slot in phase},
            time_limit=phase.get("execution_time_limit", 300),
            scoring_only=phase.get("is_scoring_only", True),
        )
        phases.append(hosted)
    image = manifest.get("competition_docker_image", "codalab/codalab-legacy:latest")
    return Upload(image, list(manifest["leaderboard"]["columns"]), phases)


def _is_open(phase: Manifest) -> bool:
    return 0 not in (phase.get("max_submissions"), phase.get("max_submissions_per_day"))


def _unknown_keys(where: str, mapping: Manifest, known: str) -> Iterator[str]:
    for key in mapping:
        if key not in known.split():
            yield f"{where}: unknown key `{key}`."


def _phase_faults(where: str, phase: Manifest, files: Files) -> Iterator[str]:
    yield from _unknown_keys(where, phase, PHASE_KEYS)
    yield from missing_keys(where, phase, "phasenumber start_date reference_data scoring_program")
    yield from too_long(where, phase, label=50, description=1000)
    yield from part_faults(where, phase, SLOTS, files)
    if not _is_open(phase) and phase.get("label") != CLOSED:
        yield f"{where}: a quota of 0 allows no submission."
    start = phase.get("start_date")
    if start and not isinstance(start, date) and ":" not in str(start):
        yield f"{where}: a quoted `start_date` needs a time."
    if phase.get("leaderboard_management_mode", "default") not in ("default", "hide_results"):
        yield f"{where}: `leaderboard_management_mode` must be default or hide_results."


def _board_faults(leaderboard: Manifest) -> Iterator[str]:
    for board in leaderboard["leaderboards"].values():
        yield from missing_keys("A leaderboard", board, "label rank")
    labels = [board.get("label") for board in leaderboard["leaderboards"].values()]
    for key, column in leaderboard["columns"].items():
        yield from too_long("A column", {**column, "key": key}, key=50, label=50)
        if BREAKS_YAML.search(str(column.get("label", ""))):
            yield f'Column {key}: every submission fails if a label holds ": " or "#".'
        board = column.get("leaderboard")
        if not isinstance(board, dict) or board.get("label") not in labels:
            yield f"Column {key}: `leaderboard` must be a mapping with a leaderboard's label."
