"""The official results as ranking.json has them, and each account's line on the leaderboard."""

import json
from dataclasses import dataclass
from pathlib import Path

from politicit.errors import PoliticitError
from politicit.platforms.codabench.hosted import Json
from politicit.scoring.signature import signature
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

    def by_account(self) -> dict[str, Line]:
        """An account that sent for several teams has one line, which goes to the first."""
        return {line.account: line for line in reversed(self.lines) if line.account}


def read_official(path: Path, gold: Labels) -> Official:
    """Raises PoliticitError unless `rank` wrote this file, for this gold and this task."""
    try:
        content = json.loads(path.read_bytes())
        if not set(signature(gold.task, gold).split("|")[1:]) <= set(
            content["signature"].split("|")
        ):
            raise PoliticitError(
                f"{printable(str(path))} was made with other gold labels or another task than this "
                "deployment's. Run `politicit rank` again."
            )
        official = _official(content, gold.task.worst_scores())
        if official.senders:
            return official
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        pass
    raise PoliticitError(
        f"{printable(str(path))} is not a ranking.json with submission ids. Run "
        "`politicit rank` on what `politicit fetch` saved."
    )


def _official(content: Json, worst: dict[str, float]) -> Official:
    overall, *others = worst
    rows = {overall: content["teams"] + content["baselines"]}
    rows |= {key: content["boards"][key] + content["board_baselines"][key] for key in others}
    boards = {key: list(map(_place, board)) for key, board in rows.items()}
    # An own metric may go below the worst value that it was given.
    worst = {key: min([worst[key], *(place.score for place in boards[key])]) for key in worst}

    scores: dict[str, dict[str, float]] = {}
    ranks: dict[str, int | None] = {}
    for row in reversed(rows[overall]):  # With several ranked runs, the best one stays.
        ranks[row["entered_by"]] = row["rank"]
        scores[row["entered_by"]] = {key: float(row[key]) for key in worst if row[key] is not None}
    for key, board in boards.items():
        for place in board:
            scores.setdefault(place.team, {}).setdefault(key, place.score)

    sent = [run for run in content["inputs"] if run["id"]]
    lines = []
    for team, figures in scores.items():
        runs = [run for run in sent if run["team"] == team]
        counted = [run for run in runs if run["status"] == "counted"]
        best = max(counted, key=lambda run: (run["scores"][overall], run["id"]), default=None)
        # A team whose counted run came by e-mail takes the account that it last used.
        account = str((best or runs[-1])["account"]) if runs else ""
        number = int(best["id"]) if best else None
        lines.append(Line(team, ranks.get(team), worst | figures, account, number))
    baselines = {place.team for board in boards.values() for place in board if not place.rank}
    lines.sort(key=lambda line: (line.team in baselines, not line.rank, line.rank or 0, line.team))
    return Official(boards, lines, worst, {int(run["id"]): str(run["account"]) for run in sent})


def _place(row: Json) -> Place:
    interval = tuple(map(float, row["interval"] or ()))
    rank = int(row["rank"]) if row["rank"] else None
    return Place(str(row["team"]), str(row["entered_by"]), rank, float(row["score"]), interval)
