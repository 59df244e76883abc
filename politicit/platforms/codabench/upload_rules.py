"""Codabench's upload rules, with those that it lacks and that would fail later."""

import re
from collections.abc import Iterator
from datetime import datetime
from itertools import pairwise

from politicit.config.competition import EMAIL
from politicit.platforms.codabench.logo import logo_fault
from politicit.platforms.codabench.manifest import LONGEST_COLUMN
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

RULES = "Add Add_And_Delete Add_And_Delete_Multiple Force_Last Force_Latest_Multiple Force_Best"
IGNORED_IN_PHASE = {"max_submissions_per_person", "accepts_only_result_submissions"}
UTC_TEXT = r"\d{4}-\d\d-\d\d[ T]\d\d:\d\d:\d\d(Z|\+00:00)?"


def faults(manifest: Manifest, files: Files) -> Iterator[str]:
    """Each reason why Codabench would refuse this bundle, or fail on it later."""
    required = "version title image terms pages tasks phases leaderboards"
    missing = list(missing_keys("The manifest", manifest, required))
    if missing:
        yield from missing
        return
    if str(manifest["version"]) != "2":
        yield "`version` must be 2."
    yield from too_long("The manifest", manifest, title=225, docker_image=128)
    if not manifest.get("docker_image", True):
        yield "`docker_image` is empty."
    if "contact_email" in manifest and not re.fullmatch(EMAIL, str(manifest["contact_email"])):
        yield "`contact_email` is not an e-mail address."
    fault = logo_fault(files.get(manifest["image"], b""))
    if fault:
        yield f"The logo {fault}."
    yield from page_faults(manifest["terms"], files)
    for page in manifest["pages"]:
        yield from missing_keys("A page", page, "title")
        yield from too_long("A page", page, title=255)
        yield from page_faults(page.get("file"), files)
    yield from _task_faults(manifest, files)
    yield from _phase_faults(manifest, files)
    yield from _date_faults(_phases(manifest))
    for board in manifest["leaderboards"]:
        yield from _board_faults(board)


def host(manifest: Manifest, files: Files) -> Upload:
    """A faultless bundle as Codabench holds it."""
    tasks = {task["index"]: task for task in manifest["tasks"]}
    phases = []
    for phase in _phases(manifest):
        named = {**tasks[phase["tasks"][0]], **phase}
        parts = {slot: files[named[slot]] for slot in TASK_SLOTS + PUBLIC_SLOTS if slot in named}
        phases.append(HostedPhase(phase["name"], parts, phase.get("execution_time_limit", 600)))
    columns = sorted(manifest["leaderboards"][0]["columns"], key=lambda column: column["index"])
    image = manifest.get("docker_image", "codalab/codalab-legacy:py37")
    return Upload(image, [column["key"] for column in columns], phases)


def _phases(manifest: Manifest) -> list[Manifest]:
    return sorted(manifest["phases"], key=lambda phase: phase.get("index", 0))


def _task_faults(manifest: Manifest, files: Files) -> Iterator[str]:
    if len({task.get("index") for task in manifest["tasks"]}) < len(manifest["tasks"]):
        yield "Two tasks have the same index."
    for task in manifest["tasks"]:
        where = f"Task {task.get('index')}"
        yield from missing_keys(where, task, "index name scoring_program")
        yield from too_long(where, task, name=256)
        yield from part_faults(where, task, TASK_SLOTS, files)
        if task.get("ingestion_only_during_scoring"):
            yield f"{where}: `ingestion_only_during_scoring` lets submitted code read the gold."


def _phase_faults(manifest: Manifest, files: Files) -> Iterator[str]:
    indexes = {task.get("index") for task in manifest["tasks"]}
    for position, phase in enumerate(_phases(manifest)):
        where = f"Phase {position}"
        last = position == len(manifest["phases"]) - 1
        yield from missing_keys(where, phase, "name start" if last else "name start end")
        yield from too_long(where, phase, name=256)
        yield from part_faults(where, phase, PUBLIC_SLOTS, files)
        if not phase.get("tasks") or not indexes.issuperset(phase["tasks"]):
            yield f"{where}: `tasks` must list the index of a task."
        for key in sorted(IGNORED_IN_PHASE.intersection(phase)):
            yield f"{where}: `{key}` would be ignored."
        if position == 0 and phase.get("auto_migrate_to_this_phase"):
            yield f"{where}: nothing can migrate to the first phase."


def _date_faults(phases: list[Manifest]) -> Iterator[str]:
    times = []
    for position, phase in enumerate(phases):
        for key in "start", "end":
            value = phase.get(key)
            if not value:
                continue
            where = f"Phase {position}: `{key}`"
            if isinstance(value, str) and re.fullmatch(UTC_TEXT, value):
                times.append((datetime.fromisoformat(value[:19]), where))
            else:
                yield f"{where} would be misread; it must be a quoted time in UTC."
    for (earlier, _), (later, where) in pairwise(times):
        if later <= earlier:
            yield f"{where} is not after the date before it."


def _board_faults(board: Manifest) -> Iterator[str]:
    yield from missing_keys("The leaderboard", board, "title key columns")
    yield from too_long("The leaderboard", board, title=64, key=LONGEST_COLUMN)
    if board.get("submission_rule", "Add") not in RULES.split():
        yield f"`submission_rule` must be one of {RULES}."
    columns = board.get("columns", [])
    for column in columns:
        yield from missing_keys("A column", column, "title key index")
        yield from too_long("A column", column, title=LONGEST_COLUMN, key=LONGEST_COLUMN)
    if board.get("primary_index", 0) not in [column.get("index") for column in columns]:
        yield "`primary_index` matches no column."
