"""The official results as ranking.json has them, and each account's line on the leaderboard."""

import json
import math
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from politicit.config.task import Task
from politicit.errors import PoliticitError
from politicit.platforms.codabench.hosted import Json
from politicit.platforms.entry import listed_time
from politicit.scoring.signature import is_signed_for
from politicit.tables.labels import Labels
from politicit.wording import printable


@dataclass(frozen=True)
class Place:
    """A line of one board. A baseline has no rank."""

    name: str
    team: str
    rank: int | None
    score: float
    interval: tuple[float, ...]


@dataclass(frozen=True)
class Line:
    """What the leaderboard should show for a team, and on which account's line."""

    team: str
    rank: int | None
    """On the overall board."""
    scores: dict[str, float]
    account: str
    """Empty if the team sent nothing through the platform."""
    submission: int | None
    """The best of its counted runs there."""


@dataclass(frozen=True)
class Official:
    """The parts of a ranking that go onto the site."""

    boards: dict[str, list[Place]]
    """By score key, with the overall board first."""
    lines: list[Line]
    """The ranked teams first, in their order."""
    worst: dict[str, float]
    """What a line shows where its team is on no board."""
    senders: dict[int, str]
    """The account behind each submission that `rank` saw."""
    late: set[int]
    deadline: datetime | None
    """The submissions that `rank` took for late, and the deadline that it had."""

    def by_account(self) -> dict[str, Line]:
        """An account that sent for several teams has one line, which goes to the first."""
        return {line.account: line for line in reversed(self.lines) if line.account}


def read_official(path: Path, gold: Labels, *, secret: bool) -> Official:
    """Raises PoliticitError unless `rank` wrote this file, for this gold and this task."""
    try:
        content = json.loads(path.read_bytes())
        if not is_signed_for(content["signature"], gold, secret=secret):
            raise PoliticitError(
                f"{printable(str(path))} was made with other gold labels or another task than this "
                "deployment's. Run `politicit rank` again."
            )
        official = _official(content, gold.task)
        if official.senders:
            return official
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        pass
    raise PoliticitError(
        f"{printable(str(path))} is not a ranking.json with submission ids. Run "
        "`politicit rank` on what `politicit fetch` saved."
    )


def _official(content: Json, task: Task) -> Official:
    worst = task.worst_scores()
    overall, *others = worst
    rows = {overall: content["teams"] + content["baselines"]}
    rows |= {key: content["boards"][key] + content["board_baselines"][key] for key in others}
    boards = {key: list(map(_place, board)) for key, board in rows.items()}
    # An own metric, or an error, may be worse than its worst value.
    for key, board in boards.items():
        worst[key] = min([worst[key], *(place.score for place in board)], key=task.merit)

    sent = [run for run in content["inputs"] if run["id"]]
    ranks = {place.team: place.rank for place in reversed(boards[overall])}
    lines = []
    for team, scores in _scores_by_team(rows[overall], boards).items():
        account, number = _best_run([run for run in sent if run["team"] == team], task)
        lines.append(Line(team, ranks.get(team), worst | scores, account, number))
    baselines = {place.team for board in boards.values() for place in board if not place.rank}
    lines.sort(key=lambda line: (line.team in baselines, line.rank or math.inf, line.team))

    senders = {int(run["id"]): str(run["account"]) for run in sent}
    late = {int(run["id"]) for run in sent if run["status"] == "late"}
    deadline = listed_time(content["deadline"]) if content.get("deadline") else None
    return Official(boards, lines, worst, senders, late, deadline)


def _scores_by_team(
    overall_rows: list[Json], boards: dict[str, list[Place]]
) -> dict[str, dict[str, float]]:
    """A team's figures are those of its first line on the overall board, or else on each board."""
    scores: dict[str, dict[str, float]] = {}
    for row in overall_rows:
        figures = {key: float(row[key]) for key in boards if row[key] is not None}
        scores.setdefault(row["entered_by"], figures)
    for key, board in boards.items():
        for place in board:
            scores.setdefault(place.team, {}).setdefault(key, place.score)
    return scores


def _best_run(runs: list[Json], task: Task) -> tuple[str, int | None]:
    """The account and the id of a team's best counted run on the platform."""
    counted = [run for run in runs if run["status"] == "counted"]
    if counted:
        key = task.measures[0].key
        best = max(counted, key=lambda run: (task.merit(run["scores"][key]), run["id"]))
        return str(best["account"]), int(best["id"])
    # A team whose counted run came by e-mail takes the account that it last used.
    return str(runs[-1]["account"]) if runs else "", None


def _place(row: Json) -> Place:
    interval = tuple(map(float, row["interval"] or ()))
    rank = int(row["rank"]) if row["rank"] else None
    return Place(str(row["team"]), str(row["entered_by"]), rank, float(row["score"]), interval)
