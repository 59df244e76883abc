"""The official results as one object, which every output renders."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from politicit.config.task import MEAN_KEY, Task
from politicit.errors import CheckError, Problem
from politicit.ranking.exports import Export
from politicit.ranking.rules import Rules, require_applicable
from politicit.ranking.runs import Status, judge_entries
from politicit.ranking.selection import flags, select
from politicit.ranking.significance import ALPHA, Progress, measure, shared_ranks
from politicit.ranking.teams import Team, TeamsTable, assign_teams
from politicit.scoring.scores import DECIMALS, Scores, compare
from politicit.scoring.signature import signature
from politicit.tables.labels import Labels
from politicit.wording import listing, printable


@dataclass(frozen=True)
class Standing:
    team: str
    scores: Scores
    intervals: dict[str, list[float]]
    ranks: dict[str, int]
    """By score key; empty for a baseline, as are the fields below."""
    rank_interval: list[int]
    p: dict[str, float]
    p_holm: dict[str, float]

    @property
    def rank(self) -> int | None:
        return self.ranks.get(MEAN_KEY)


@dataclass(frozen=True)
class Input:
    file: str
    team: str
    status: str
    reason: str
    id: int | None = None
    """The platform's id of the submission."""


@dataclass(frozen=True)
class Ranking:
    task: Task
    teams: list[Standing]
    baselines: list[Standing]
    inputs: list[Input]
    flags: list[str]
    counted_run: str
    resamples: int
    signature: str

    @property
    def standings(self) -> list[Standing]:
        return self.teams + self.baselines

    @property
    def level_with_winner(self) -> list[str]:
        """The teams that the corrected test cannot tell from the first."""
        return [team for team, p in self.teams[0].p_holm.items() if p >= ALPHA]

    @property
    def conclusion(self) -> str:
        names = listing(self.level_with_winner, len(self.teams)) or "none"
        return f"Teams that cannot be told from {self.teams[0].team} (Holm, p >= {ALPHA}): {names}."


def rank(
    export: Export, gold: Labels, table: TeamsTable, rules: Rules, progress: Progress
) -> Ranking:
    require_applicable(export.entries, rules)
    teams, remarks = assign_teams(export.entries, table)
    runs = judge_entries(export.entries, teams, gold, rules)
    counted = select(runs, gold, rules)
    inputs = [
        Input(run.entry.name, run.team.name, run.status, run.reason, run.entry.number)
        for run in runs
    ]
    if all(team.baseline for team in counted):
        unused = [item for item in inputs if item.status != Status.COUNTED][:18]
        causes = [Problem(printable(f"{i.file}: {i.status}: {i.reason}", 400)) for i in unused]
        raise CheckError("No team has a run that counts", causes)
    inputs += [Input(name, "", "not a run", reason) for name, reason in export.others.items()]
    remarks += flags(runs, rules)
    standings, resamples = _standings(counted, gold, progress)
    return Ranking(
        gold.task,
        [standing for standing in standings if standing.rank],
        [standing for standing in standings if not standing.rank],
        inputs,
        remarks,
        rules.counted_run,
        resamples,
        f"{signature(gold.task, gold)}|resamples:{resamples}|run:{rules.counted_run}",
    )


def _standings(
    counted: Mapping[Team, Labels], gold: Labels, progress: Progress
) -> tuple[Sequence[Standing], int]:
    scores = {team: compare(gold, predictions) for team, predictions in counted.items()}
    order = sorted(scores, key=lambda t: (t.baseline, -round(scores[t].mean_f1, DECIMALS), t.name))
    ranked = [team for team in order if not team.baseline]
    table = np.array([list(scores[team].as_dict().values()) for team in ranked])
    ranks = shared_ranks(table.T).T
    found = measure(gold, [counted[team] for team in order], table[:, 0], progress)

    keys = gold.task.score_keys
    standings = []
    for at, team in enumerate(order):
        rivals = [] if team.baseline else [(n, t.name) for n, t in enumerate(ranked) if n != at]
        standing = Standing(
            team.name,
            scores[team],
            intervals=dict(zip(keys, found.intervals[at].tolist(), strict=True)),
            ranks={} if team.baseline else dict(zip(keys, ranks[at].tolist(), strict=True)),
            rank_interval=[] if team.baseline else found.rank_intervals[at].tolist(),
            p={name: float(found.p[at, n]) for n, name in rivals},
            p_holm={name: float(found.p_holm[at, n]) for n, name in rivals},
        )
        standings.append(standing)
    return standings, found.resamples
