"""Which runs count for each team on each board. Where that would be a guess, it stops and asks."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence

from politicit.config.task import Cell, Measure
from politicit.errors import InputError, PoliticitError, Problem, reported_as
from politicit.ranking.rules import Rules
from politicit.ranking.runs import Run, Status
from politicit.ranking.teams_table import Team
from politicit.tables.labels import Labels
from politicit.wording import count, printable, quote


def select(runs: Sequence[Run], gold: Labels, rules: Rules) -> dict[Cell, list[Run]]:
    """The runs that count in each cell. Every candidate becomes counted or superseded.

    With partial entries each cell has its own. Otherwise the leaderboard score decides for all.
    """
    task, measures = gold.task, [gold.task.measures[0]]
    if task.partial_entries:
        of_one_cell = {measure.cells: measure for measure in task.measures}
        measures = [of_one_cell[(cell,)] for cell in sorted(gold.counting)]
    counted: dict[Measure, list[Run]] = {measure: [] for measure in measures}
    problems: list[Problem] = []
    for own in by_team(runs).values():
        for measure in measures:
            try:
                counted[measure] += _pick(own, measure, rules)
            except InputError as error:
                problems += error.problems
    if problems:
        with reported_as(PoliticitError, "The ranking needs more from you"):
            raise InputError(*problems)
    picked = {run for own in counted.values() for run in own}
    for run in runs:
        if run.status is Status.CANDIDATE:
            run.status = Status.COUNTED if run in picked else Status.SUPERSEDED
    return {
        cell: counted[measure]
        for measure in measures
        for cell in measure.cells
        if cell in gold.counting
    }


def by_team(runs: Sequence[Run]) -> dict[Team, list[Run]]:
    teams = defaultdict(list)
    for run in runs:
        teams[run.team].append(run)
    return teams


def _pick(own: Sequence[Run], measure: Measure, rules: Rules) -> list[Run]:
    for run in own:
        if run.chosen and run.status is not Status.CANDIDATE:
            found = f"--choose for {quote(run.team.name)} is {run.status}: {run.reason}"
            raise InputError(Problem(found, "Choose a run that may count."))
    # A run that cannot be read yet might have entered anything.
    runs = [
        r for r in own if r.status is Status.CANDIDATE and (not r.scores or r.scores.has(measure))
    ]
    picks = [run for run in runs if run.chosen]
    if (room := rules.counting.runs - len(picks)) < 0:
        found = f"--choose for {quote(own[0].team.name)} names several runs."
        raise InputError(Problem(found, f"Choose at most {count(rules.counting.runs, 'run')}."))
    if room:
        picks += _on_time([run for run in runs if not run.chosen], room, measure, rules)
    for run in picks:
        if run.predictions is None:
            found = f"{run.entry.name} may count for {quote(run.team.name)}, but {run.reason}."
            fix = "If it failed on the platform, --submissions shows that; or --choose another run."
            raise InputError(Problem(printable(found, 900), fix))
    return picks


def _on_time(runs: Sequence[Run], room: int, measure: Measure, rules: Rules) -> list[Run]:
    """The rule's picks, if it makes no difference whether the doubtful runs were late."""
    picks = _by_rule(runs, room, measure, rules)
    doubtful = next((run.entry for run in picks if rules.may_be_late(run.entry)), None)
    if doubtful is None:
        return picks
    others = _by_rule(
        [run for run in runs if not rules.may_be_late(run.entry)], room, measure, rules
    )
    if _contents(picks, measure) == _contents(others, measure):
        return picks
    name = printable(doubtful.name)
    if doubtful.doubt:
        fix = (
            "The address of its file on the server has the true time. Put that in the list, or "
            "name the run that counts with --choose."
        )
        raise InputError(Problem(f"{name} may be late: its time {doubtful.doubt}.", fix))
    found = f"{name} is from the deadline's day, and its name has no hour."
    raise InputError(Problem(found, "Pass the submission list with --submissions FILE."))


def _by_rule(runs: Sequence[Run], room: int, measure: Measure, rules: Rules) -> list[Run]:
    if rules.counting.rule == "best":
        # Time matters only in that a run from outside the platform may be late.
        if len({run.entry.earliest is None for run in runs}) > 1:
            _require_alike(runs, measure)
        return sorted(runs, key=lambda r: -r.scores.of(measure) if r.scores else -math.inf)[:room]
    possible = [r for r in runs if sum(r.entry.is_before(o.entry) for o in runs) < room]
    certain = [r for r in possible if sum(not o.entry.is_before(r.entry) for o in runs) <= room]
    undecided = [run for run in reversed(possible) if run not in certain]
    if len(possible) > room:
        _require_alike(undecided, measure)
    return (certain + undecided)[:room]


def _require_alike(runs: Sequence[Run], measure: Measure) -> None:
    if len(_contents(runs, measure)) > 1:
        names = ", ".join(map(_described, runs[:20]))
        found = f"{quote(runs[0].team.name)} has runs that cannot be put in order of time: {names}."
        raise InputError(Problem(found, "Name each one that counts with --choose FILE."))


def _contents(runs: Sequence[Run], measure: Measure) -> Counter[object]:
    return Counter(
        b"".join(run.predictions.cell(cell).tobytes() for cell in measure.cells)
        if run.predictions
        else run
        for run in runs
    )


def _described(run: Run) -> str:
    """With the hash on the sender's receipt, by which a team can say which run is which."""
    name = f'"{printable(run.entry.name)}"'
    return f"{name} (hash {run.predictions.digest()})" if run.predictions else name
