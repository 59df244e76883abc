"""Boards: one ranking for each score, with intervals and paired tests of its own."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import PurePosixPath

import numpy as np

from politicit.config.task import Cell, Measure, Task
from politicit.ranking.runs import Run
from politicit.ranking.selection import by_team
from politicit.ranking.teams import Team
from politicit.scoring.scores import DECIMALS, Scores
from politicit.scoring.significance import (
    ALPHA,
    Figure,
    PairedTests,
    Progress,
    measure,
    shared_ranks,
)
from politicit.tables.labels import Labels
from politicit.wording import listing


@dataclass(frozen=True, eq=False)
class Entrant:
    """What has a line on a board: one run, or a team's counted runs put together."""

    name: str
    team: Team
    runs: Mapping[Cell, Run]

    @cached_property
    def scores(self) -> Scores:
        scored = {cell: run.scores for cell, run in self.runs.items() if run.scores}
        cells = {cell: scores.cells[cell] for cell, scores in scored.items()}
        confusions = tuple(scores.confusion(cell) for cell, scores in scored.items())
        return replace(next(iter(scored.values())), cells=cells, confusions=confusions)

    def figure(self, of: Measure) -> Figure:
        runs = [(self.runs[cell].predictions, cell) for cell in self.scores.cells_of(of)]
        return tuple((predictions, cell) for predictions, cell in runs if predictions)


@dataclass(frozen=True)
class Standing:
    """A line of a board. A baseline has no rank, and takes part in no test."""

    entrant: Entrant
    score: float
    intervals: dict[str, list[float]]
    """By score key: the board's, and on the overall board every other too."""
    rank: int | None
    rank_interval: list[int]
    p: dict[str, float]
    p_holm: dict[str, float]

    @property
    def name(self) -> str:
        return self.entrant.name


@dataclass(frozen=True)
class Board:
    """A ranking by one score. It holds only those who entered all that this score averages."""

    measure: Measure
    ranked: list[Standing]
    baselines: list[Standing]
    resamples: int

    @property
    def standings(self) -> list[Standing]:
        return self.ranked + self.baselines

    @property
    def level_with_winner(self) -> list[str]:
        """Those that the corrected test cannot tell from the first."""
        return [name for top in self.ranked[:1] for name, p in top.p_holm.items() if p >= ALPHA]

    @property
    def conclusion(self) -> str:
        if not self.ranked:
            return "No team entered all of this."
        names = listing(self.level_with_winner, len(self.ranked)) or "none"
        return (
            f"Teams that cannot be told from {self.ranked[0].name} (Holm, p >= {ALPHA}): {names}."
        )

    def rank_of(self, entrant: Entrant) -> int | None:
        """The rank here of the same runs, under whatever name."""
        figure = entrant.figure(self.measure)
        return next((s.rank for s in self.ranked if s.entrant.figure(self.measure) == figure), None)


def make_boards(
    counted: Mapping[Measure, Sequence[Run]], gold: Labels, several: bool, progress: Progress
) -> list[Board]:
    """In the order of the task's measures. With `several` runs for each team, each is named."""
    task = gold.task
    single = _single_runs([run for runs in counted.values() for run in runs], several)
    entrants = {own: [single[run] for run in counted.get(own, ())] for own in task.measures}
    if task.partial_entries:
        entrants[task.measures[0]] = _whole_teams(counted, task)
    figures, tests = [], {}
    for own, listed in entrants.items():
        listed[:] = [entrant for entrant in listed if entrant.scores.has(own)]
        listed.sort(key=lambda e: (e.team.baseline, -round(e.scores.of(own), DECIMALS), e.name))
        figures += [e.figure(shown) for e in listed for shown in _with_intervals(own, e)]
        ranked = [entrant for entrant in listed if not entrant.team.baseline]
        tests[own] = PairedTests(
            [e.figure(own) for e in ranked], [e.scores.of(own) for e in ranked]
        )
    intervals = measure(gold, figures, list(tests.values()), progress)
    return [_board(own, entrants[own], tests[own], intervals) for own in task.measures]


def _single_runs(runs: Sequence[Run], several: bool) -> dict[Run, Entrant]:
    distinct = list(dict.fromkeys(runs))
    short = {run: str(PurePosixPath(run.entry.name).with_suffix("")) for run in distinct}
    runs_of, taken = Counter(run.team for run in distinct), Counter(short.values())
    entrants = {}
    for run in distinct:
        which = short[run] if taken[short[run]] == 1 else run.entry.name
        which = f"submission {run.entry.number}" if run.entry.number else which
        name = run.team.name + f" ({which})" * (several and runs_of[run.team] > 1)
        entrants[run] = Entrant(
            name, run.team, dict.fromkeys(run.scores.cells if run.scores else (), run)
        )
    return entrants


def _whole_teams(counted: Mapping[Measure, Sequence[Run]], task: Task) -> list[Entrant]:
    """Each team's best counted run in each cell."""
    best: dict[Team, dict[Cell, Run]] = {}
    for own in task.measures[1:]:
        for team, runs in by_team(counted[own]).items() if len(own.cells) == 1 else ():
            top = max(runs, key=lambda run: run.scores.of(own) if run.scores else 0)
            best.setdefault(team, {})[own.cells[0]] = top
    return [Entrant(team.name, team, runs) for team, runs in best.items()]


def _with_intervals(own: Measure, entrant: Entrant) -> list[Measure]:
    measures = entrant.scores.task.measures
    return list(filter(entrant.scores.has, measures)) if own is measures[0] else [own]


def _board(
    own: Measure,
    entrants: Sequence[Entrant],
    tests: PairedTests,
    intervals: Mapping[Figure, list[float]],
) -> Board:
    size = len(tests.figures)
    ranks = shared_ranks(np.array([entrant.scores.of(own) for entrant in entrants[:size]])).tolist()
    rank_intervals, (p, p_holm) = tests.rank_intervals(), tests.p_values()
    standings = []
    for at, entrant in enumerate(entrants):
        rivals = [(n, e.name) for n, e in enumerate(entrants[:size]) if n != at < size]
        standing = Standing(
            entrant,
            entrant.scores.of(own),
            {
                shown.key: intervals[entrant.figure(shown)]
                for shown in _with_intervals(own, entrant)
            },
            rank=ranks[at] if at < size else None,
            rank_interval=rank_intervals[at] if at < size else [],
            p={name: float(p[at, n]) for n, name in rivals},
            p_holm={name: float(p_holm[at, n]) for n, name in rivals},
        )
        standings.append(standing)
    return Board(own, standings[:size], standings[size:], tests.resamples)
