"""Boards: one ranking for each score, with intervals and paired tests of its own."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from politicit.config.task import Measure
from politicit.kinds.codes import Floats
from politicit.ranking.entrants import Entrant
from politicit.scoring.bootstrap import Bootstrap, shared_ranks
from politicit.scoring.figures import Figure, Prepared, Progress
from politicit.scoring.significance import ALPHA, OWN_RESAMPLES, RESAMPLES, PairedTests, run_tests
from politicit.tables.labels import Labels
from politicit.wording import listing


@dataclass(frozen=True)
class Standing:
    """A line of a board. A baseline has no rank, and takes part in no test."""

    entrant: Entrant
    score: float
    intervals: dict[str, list[float] | None]
    """By score key: the board's, and on the overall board every other too."""
    rank: int | None = None
    rank_interval: list[int] | None = None
    p: Mapping[str, float | None] | None = None
    p_holm: Mapping[str, float | None] | None = None
    """By rival. None for a pair that was not tested."""

    @property
    def name(self) -> str:
        return self.entrant.name


@dataclass(frozen=True)
class Board:
    """A ranking by one score. It holds only those who entered all that this score averages."""

    measure: Measure
    ranked: list[Standing]
    baselines: list[Standing]
    resamples: int = 0
    swaps: int = 0
    """What its intervals and its tests rest on."""
    failure: str = ""
    """Why it has no tests, or a line has no interval: an own metric failed too often."""

    @property
    def standings(self) -> list[Standing]:
        return self.ranked + self.baselines

    @cached_property
    def level_with_winner(self) -> list[str] | None:
        """Those that the corrected test cannot tell from the first. None if it has no verdict."""
        if not self.ranked:
            return []
        rivals = self.ranked[0].p_holm or {}
        if None in rivals.values():
            return None
        return [name for name, p in rivals.items() if p is not None and p >= ALPHA]

    @property
    def conclusion(self) -> str:
        """What the tests say, as a sentence."""
        if not self.ranked:
            return "No team entered all of this."
        if self.level_with_winner is None:
            return f"There is no verdict on which teams differ. {self.failure}"
        names = listing(self.level_with_winner, len(self.ranked))
        winner = self.ranked[0].name
        if len(self.ranked) == 1:
            return f"Only {winner} is ranked."
        if not names:
            return f"{winner} is ahead of every other team beyond chance (Holm, p < {ALPHA})."
        return f"Teams that cannot be told from {winner} (Holm, p >= {ALPHA}): {names}."

    def rank_of(self, entrant: Entrant) -> int | None:
        """The rank here of the same runs, under whatever name."""
        return self._ranks.get(entrant.figure(self.measure))

    @cached_property
    def _ranks(self) -> dict[Figure, int | None]:
        return {standing.entrant.figure(self.measure): standing.rank for standing in self.ranked}


def make_boards(
    entrants: Mapping[Measure, Sequence[Entrant]], gold: Labels, progress: Progress
) -> list[Board]:
    """A board for each measure, from its entrants in their order."""
    figures: dict[Figure, None] = {}  # A set that keeps its order.
    for measure, listed in entrants.items():
        for entrant in listed:
            for shown in _with_intervals(measure, entrant):
                figures[entrant.figure(shown)] = None
    prepared = Prepared(gold, figures)
    bootstrap = Bootstrap(prepared, list(figures), RESAMPLES, OWN_RESAMPLES, progress)
    tests: dict[Measure, PairedTests] = {}
    by_figures: dict[tuple[Figure, ...], PairedTests] = {}  # Two keys may name one quantity.
    for measure, listed in entrants.items():
        ranked = [entrant for entrant in listed if not entrant.team.baseline]
        rivals = tuple(entrant.figure(measure) for entrant in ranked)
        if rivals not in by_figures:
            scores = [entrant.scores.of(measure) for entrant in ranked]
            by_figures[rivals] = PairedTests(prepared, rivals, scores)
        tests[measure] = by_figures[rivals]
    run_tests(prepared, list(by_figures.values()), progress)
    return [
        _board(measure, listed, prepared, bootstrap, tests[measure])
        for measure, listed in entrants.items()
    ]


def _with_intervals(measure: Measure, entrant: Entrant) -> list[Measure]:
    """The scores that a line shows: the board's, and on the overall board every other too."""
    measures = entrant.scores.task.measures
    if measure is measures[0]:
        return [other for other in measures if entrant.scores.has(other)]
    return [measure]


def _board(
    measure: Measure,
    entrants: Sequence[Entrant],
    prepared: Prepared,
    bootstrap: Bootstrap,
    tests: PairedTests,
) -> Board:
    unranked = []
    for entrant in entrants:
        shown = _with_intervals(measure, entrant)
        intervals = {
            other.key: bootstrap.interval(entrant.figure(other), entrant.scores.of(other))
            for other in shown
        }
        unranked.append(Standing(entrant, entrant.scores.of(measure), intervals))
    teams = [standing for standing in unranked if not standing.entrant.team.baseline]
    baselines = [standing for standing in unranked if standing.entrant.team.baseline]
    if not teams:
        return Board(measure, [], baselines)

    figures = [standing.entrant.figure(measure) for standing in teams]
    names = [standing.name for standing in teams]
    merits = [standing.entrant.scores.merit(measure) for standing in teams]
    ranks = shared_ranks(np.array(merits)).tolist()
    rank_intervals = bootstrap.rank_intervals(figures)
    p, p_holm = tests.p_values()
    if rank_intervals is None:  # A metric that fails on resamples is not trusted with swaps.
        p = p_holm = np.full_like(p, np.nan)
    ranked = [
        replace(
            standing,
            rank=ranks[line],
            rank_interval=rank_intervals[line] if rank_intervals else None,
            p=_by_rival(p[line], names, standing.name),
            p_holm=_by_rival(p_holm[line], names, standing.name),
        )
        for line, standing in enumerate(teams)
    ]
    failure = ""
    if rank_intervals is None or np.isnan(p[0, 1:]).any():
        failure = (
            f"{prepared.failure(tests.cells)}, on too many resamples. A resample may lack a class: "
            "make the function allow for that."
        )
    swaps = 0 if failure else tests.swaps
    return Board(measure, ranked, baselines, bootstrap.resamples(figures), swaps, failure)


def _by_rival(row: Floats, names: Sequence[str], name: str) -> dict[str, float | None]:
    """One team's p-values by each rival's name, with None for a pair that was not tested."""
    pairs = zip(names, row.tolist(), strict=True)
    return {rival: None if math.isnan(p) else p for rival, p in pairs if rival != name}
