"""Teams against tracks, from each track's ranking.json. So tracks may be ranked apart."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from politicit.config.task import Task
from politicit.errors import PoliticitError
from politicit.wording import listing


@dataclass(frozen=True)
class Result:
    """A team's best line on a track's overall board."""

    score: float
    rank: int | None
    """None for a baseline."""


@dataclass(frozen=True)
class TrackResults:
    """What the summary shows of one track."""

    title: str
    task: Task
    results: dict[str, Result]
    """By team."""
    in_part: set[str]
    """The teams that entered some of it, and are on its other boards only."""
    baselines: set[str]
    teams: int
    runs: int
    team_of_account: dict[str, str]
    signature: str

    @property
    def metric(self) -> str:
        title = self.task.measures[0].metric_title
        return title if self.task.higher_is_better else f"{title}, lower is better"

    @property
    def winners(self) -> list[str]:
        return [team for team, result in self.results.items() if result.rank == 1]


def read_track(title: str, task: Task, ranking: bytes) -> TrackResults:
    """From the contents of the track's ranking.json."""
    try:
        return _track(title, task, json.loads(ranking))
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        raise PoliticitError(
            "Its ranking.json is damaged, or is of another task. Rank this track again too."
        ) from None


def _track(title: str, task: Task, content: dict[str, Any]) -> TrackResults:
    results: dict[str, Result] = {}
    for row in content["teams"] + content["baselines"]:
        results.setdefault(str(row["entered_by"]), Result(float(row["score"]), row["rank"]))
    ranked = [row for board in content["boards"].values() for row in board]
    unranked = [row for board in content["board_baselines"].values() for row in board]
    numbers = content["participation"][task.measures[0].key]
    sent = [run for run in content["inputs"] if run["id"] and run["status"] == "counted"]
    return TrackResults(
        title,
        task,
        results,
        in_part={str(row["entered_by"]) for row in ranked + unranked} - set(results),
        baselines={str(row["entered_by"]) for row in content["baselines"] + unranked},
        teams=int(numbers["teams"]),
        runs=int(numbers["valid_runs"]),
        team_of_account={str(run["account"]): str(run["team"]) for run in sent},
        signature=str(content["signature"]),
    )


def teams_and_baselines(tracks: Sequence[TrackResults]) -> tuple[list[str], list[str]]:
    """Each in alphabetical order: the tracks' scores have no mean to go by."""
    everyone = {team for track in tracks for team in (*track.results, *track.in_part)}
    baselines = {team for track in tracks for team in track.baselines}
    in_order = sorted(everyone, key=lambda team: (team.casefold(), team))
    teams = [team for team in in_order if team not in baselines]
    return teams, [team for team in in_order if team in baselines]


def split_accounts(tracks: Sequence[TrackResults]) -> Iterator[str]:
    """A remark for each account whose runs count for different teams in different tracks."""
    teams = defaultdict(set)
    for track in tracks:
        for account, team in track.team_of_account.items():
            teams[account].add(team)
    for account, names in sorted(teams.items()):
        if len(names) > 1:
            yield (
                f"The account {account} ranks as {listing(sorted(names))} in different tracks. "
                "If that is one team, give the account a row in --teams."
            )
