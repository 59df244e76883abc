"""What differs from an earlier ranking.json, as after a corrected gold file."""

import json
from pathlib import Path

from politicit.config.task import MEAN_KEY
from politicit.errors import PoliticitError
from politicit.ranking.result import Ranking
from politicit.scoring.scores import DECIMALS
from politicit.wording import printable

Places = dict[str, tuple[int | None, float]]


def read_previous(path: Path) -> Places:
    try:
        teams = json.loads(path.read_bytes())["teams"]
        return {str(team["team"]): (int(team["rank"]), float(team[MEAN_KEY])) for team in teams}
    except (ValueError, KeyError, TypeError, RecursionError):
        raise PoliticitError(
            f"{printable(str(path))} is not a ranking.json. Name one that `politicit rank` wrote."
        ) from None


def changes_since(before: Places, ranking: Ranking) -> list[str]:
    def place(places: Places, team: str) -> str:
        if team not in places:
            return "not ranked"
        rank, mean = places[team]
        return f"rank {rank} ({mean:.{DECIMALS}f})"

    now: Places = {team.team: (team.rank, team.scores.mean_f1) for team in ranking.teams}
    moves = [(team, place(before, team), place(now, team)) for team in now | before]
    changed = [f"{team}: {old} -> {new}" for team, old, new in moves if old != new]
    return changed or ["No rank or score changed."]
