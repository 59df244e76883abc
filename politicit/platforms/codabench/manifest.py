"""Codabench's manifest, version 2."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any

from politicit.config.competition import Competition
from politicit.config.phases import Phase
from politicit.config.reader import Section
from politicit.platforms.portable import as_html, page_title
from politicit.platforms.upload import PUBLIC_SLOTS, TASK_SLOTS, Part, column_titles
from politicit.scoring.scores import DECIMALS
from politicit.wording import quote

UNLIMITED = 0
LONGEST_COLUMN = 36  # Characters in a leaderboard column's key or title.
PUBLIC_QUEUE_LIMIT = 600  # Seconds for a run, unless the server's keepers have set another.


def check_limits(competition: Competition, config: Section) -> None:
    """Complain of each leaderboard key or title that is too long for Codabench."""
    task, block = competition.task, config.section("task").section("subtasks")
    for measure in task.measures[1:]:
        subtask = task.subtasks[measure.cells[0].subtask]
        for kind, name in {"key": measure.key, "title": subtask.title}.items():
            if len(name) > LONGEST_COLUMN:
                found = f"the leaderboard {kind} {quote(name)} is too long."
                block.complain(subtask.name, found, f"Codabench takes {LONGEST_COLUMN} characters.")


def manifest(
    competition: Competition, parts: Sequence[Mapping[str, Part]], pages: Sequence[str], logo: str
) -> dict[str, Any]:
    """The bundle's competition.yaml, from each phase's parts, the pages' names and the logo's."""
    # A task for each phase, so that each can be given its files at its own time.
    tasks, phases = [], []
    for index, (phase, phase_parts) in enumerate(zip(competition.phases, parts, strict=True)):
        tasks.append(_task(competition, index, phase, phase_parts))
        phases.append(_phase(index, phase, phase_parts))
    # An optional key that is empty aborts the upload.
    optional = {"contact_email": competition.contact_email, "queue": competition.queue}
    titles = column_titles(competition.task, LONGEST_COLUMN)
    sorting = "desc" if competition.task.higher_is_better else "asc"
    columns = [
        {"title": title, "key": key, "index": index, "sorting": sorting, "precision": DECIMALS}
        for index, (key, title) in enumerate(titles.items())
    ]
    return {
        "version": 2,
        "title": competition.title,
        "description": competition.description,
        "image": logo,
        "terms": "terms.html",
        "docker_image": competition.docker_image,
        **{key: value for key, value in optional.items() if value},
        "registration_auto_approve": competition.registration_auto_approve,
        "forum_enabled": competition.forum_enabled,
        "enable_detailed_results": True,
        "make_programs_available": False,
        "make_input_data_available": False,
        "pages": [{"title": page_title(page), "file": f"{page}.html"} for page in pages],
        "tasks": tasks,
        "phases": phases,
        "leaderboards": [
            {
                "title": "Results",
                "key": "results",
                "primary_index": 0,
                "submission_rule": "Force_Best" if competition.board_keeps_best else "Force_Last",
                "columns": columns,
            }
        ],
    }


def _task(
    competition: Competition, index: int, phase: Phase, parts: Mapping[str, Part]
) -> dict[str, Any]:
    name = f"{competition.title}: {phase.name}"
    files = {slot: parts[slot].name for slot in TASK_SLOTS}
    return {"index": index, "name": name, "description": name, **files}


def _phase(index: int, phase: Phase, parts: Mapping[str, Part]) -> dict[str, Any]:
    return {
        "index": index,
        "name": phase.name,
        "description": as_html(phase.description or phase.name),
        "start": _date(phase.start),
        **({"end": _date(phase.end)} if phase.end else {}),
        "tasks": [index],
        "max_submissions": phase.max_submissions or UNLIMITED,
        "max_submissions_per_day": phase.max_submissions_per_day or UNLIMITED,
        "execution_time_limit": phase.execution_time_limit,
        **{slot: parts[slot].name for slot in PUBLIC_SLOTS if slot in parts},
    }


def _date(time: datetime) -> str:
    """Text in UTC: Codabench drops the time of a YAML timestamp and the offset of a text."""
    return f"{time:%Y-%m-%d %H:%M:%S}"
