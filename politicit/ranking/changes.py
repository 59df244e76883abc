"""What differs from an earlier ranking.json, as after a corrected gold file."""

import json
from pathlib import Path

from politicit.errors import PoliticitError
from politicit.ranking.result import Ranking
from politicit.scoring.scores import DECIMALS
from politicit.wording import printable

Places = dict[str, tuple[int | None, float]]
OVERALL = ""


def read_previous(path: Path) -> dict[str, Places]:
    """Each team's place, overall and on each board by its key."""
    try:
        content = json.loads(path.read_bytes())
        boards = {OVERALL: content["teams"], **content.get("boards", {})}
        return {
            key: {
                str(row["team"]): (int(row["rank"]), float(row.get("score", row.get("mean_f1"))))
                for row in rows
            }
            for key, rows in boards.items()
        }
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        raise PoliticitError(
            f"{printable(str(path))} is not a ranking.json. Name one that `politicit rank` wrote."
        ) from None


def changes_since(earlier: dict[str, Places], ranking: Ranking) -> list[str]:
    def place(places: Places, team: str) -> str:
        if team not in places:
            return "not ranked"
        rank, score = places[team]
        return f"rank {rank} ({score:.{DECIMALS}f})"

    changed = []
    for board in ranking.shown:
        overall = board is ranking.overall
        if (before := earlier.get(OVERALL if overall else board.measure.key)) is not None:
            now: Places = {own.name: (own.rank, own.score) for own in board.ranked}
            where = "" if overall else f" in {board.measure.title}"
            moves = [(team, place(before, team), place(now, team)) for team in now | before]
            changed += [f"{team}{where}: {old} -> {new}" for team, old, new in moves if old != new]
    return changed or ["No rank or score changed."]
