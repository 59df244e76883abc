"""CodaLab's manifest, version 1.5. It rejects any key that it does not know."""

import re
from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime
from typing import Any

from politicit.config.competition import Competition
from politicit.config.phases import SECOND
from politicit.platforms.upload import EMPTY, Part, column_titles
from politicit.scoring.scores import DECIMALS

CLOSED = "Closed"
LONGEST_COLUMN = 50
BREAKS_YAML = re.compile(r":+(?=[\s#]|$)|#")
UNLIMITED = 999_999  # Here 0 allows none.


def manifest(
    competition: Competition, parts: Sequence[Mapping[str, Part]], pages: Sequence[str], logo: str
) -> dict[str, Any]:
    """The bundle's competition.yaml, from each phase's parts, the pages' names and the logo's."""
    board = {"label": "Results", "rank": 1}
    titles = column_titles(competition.task, LONGEST_COLUMN)
    columns = {}
    for rank, (key, title) in enumerate(titles.items(), 1):
        columns[key] = {
            "leaderboard": board,
            "label": _harmless(title),
            "rank": rank,
            "sort": "desc" if competition.task.higher_is_better else "asc",
            "numeric_format": DECIMALS,
            "selection_default": int(rank == 1),  # This, not the rank, orders the rows.
        }
    phases = {}
    for number, phase in enumerate(_phases(competition, parts), 1):
        phases[number] = {"phasenumber": number, **phase}
    end = competition.phases[-1].end
    return {
        "title": competition.title,
        "description": competition.description,
        "image": logo,
        "competition_docker_image": competition.docker_image,
        **({"end_date": _date(end)} if end else {}),
        "has_registration": not competition.registration_auto_approve,
        "enable_forum": competition.forum_enabled,
        "force_submission_to_leaderboard": not competition.board_keeps_best,
        "disallow_leaderboard_modifying": True,
        "enable_detailed_results": True,
        "hide_chart": True,
        "html": {page: f"{page}.html" for page in pages},
        "phases": phases,
        "leaderboard": {"leaderboards": {"results": board}, "columns": columns},
    }


def _phases(
    competition: Competition, parts: Sequence[Mapping[str, Part]]
) -> Iterator[dict[str, Any]]:
    """The manifest's phases: the competition's own, and a closed one in each gap."""
    following = [*competition.phases[1:], None]
    for phase, phase_parts, after in zip(competition.phases, parts, following, strict=True):
        yield {
            "label": phase.name,
            "description": phase.description,
            "start_date": _date(phase.start),
            "max_submissions": phase.max_submissions or UNLIMITED,
            "max_submissions_per_day": phase.max_submissions_per_day or UNLIMITED,
            "execution_time_limit": phase.execution_time_limit,
            "is_scoring_only": not phase.takes_code,
            "force_best_submission_to_leaderboard": competition.board_keeps_best,
            **{slot: part.name for slot, part in phase_parts.items()},
        }
        # A phase runs until the next one starts, so a gap needs a phase that takes nothing.
        if after and phase.end and phase.end + SECOND < after.start:
            yield {
                "label": CLOSED,
                "description": "No submissions are taken between phases.",
                "start_date": _date(phase.end + SECOND),
                "max_submissions": 0,
                "max_submissions_per_day": 0,
                "reference_data": EMPTY.name,
                # Never run, but the editor does not save a phase without one.
                "scoring_program": parts[0]["scoring_program"].name,
            }


def _harmless(label: str) -> str:
    """A label with nothing that breaks YAML: the worker reads the leaderboard as a YAML file."""
    return " ".join(BREAKS_YAML.sub(" ", label).split()) or "Score"


def _date(time: datetime) -> datetime:
    """A YAML timestamp without an offset, which CodaLab takes as UTC."""
    return time.replace(tzinfo=None)
