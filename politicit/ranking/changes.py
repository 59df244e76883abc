"""What differs from an earlier ranking.json, as after a corrected gold file."""

import json
import re
from pathlib import Path
from typing import Any

from politicit.errors import PoliticitError
from politicit.ranking.result import Ranking
from politicit.scoring.scores import DECIMALS
from politicit.wording import printable

Places = dict[str, tuple[int | None, float]]
"""Each team's rank and score on one board."""
OVERALL = ""


def read_previous(path: Path, track: str) -> dict[str, Places]:
    """Each team's place, overall and on each board by its key."""
    try:
        content = json.loads(path.read_bytes())
        other = re.search(r"\|track:([^|]+)", content.get("signature", ""))
        if other and other[1] != track:
            raise PoliticitError(
                f"{printable(str(path))} is the ranking of the track {printable(other[1])}. Name "
                "the folder that `rank` wrote, or that track with --track."
            )
        boards = {OVERALL: content["teams"], **content.get("boards", {})}
        return {key: _places(rows) for key, rows in boards.items()}
    except (ValueError, KeyError, TypeError, AttributeError, OverflowError, RecursionError):
        raise PoliticitError(
            f"{printable(str(path))} is not a ranking.json. Name one that `politicit rank` wrote."
        ) from None


def _places(rows: list[dict[str, Any]]) -> Places:
    places: Places = {}
    for row in rows:
        score: Any = row.get("score", row.get("mean_f1"))
        places[str(row["team"])] = int(row["rank"]), float(score)
    return places


def changes_since(earlier: dict[str, Places], ranking: Ranking) -> list[str]:
    """A line for each team whose rank or score has changed, on each board that both have."""
    changed = []
    for board in ranking.shown:
        overall = board is ranking.overall
        before = earlier.get(OVERALL if overall else board.measure.key)
        if before is None:
            continue
        now: Places = {standing.name: (standing.rank, standing.score) for standing in board.ranked}
        where = "" if overall else f" in {board.measure.title}"
        for team in now | before:
            old, new = _described(before, team), _described(now, team)
            if old != new:
                changed.append(f"{team}{where}: {old} -> {new}")
    return changed or ["No rank or score changed."]


def _described(places: Places, team: str) -> str:
    if team not in places:
        return "not ranked"
    rank, score = places[team]
    return f"rank {rank} ({score:.{DECIMALS}f})"
