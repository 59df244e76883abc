"""Which runs count for each team on each board. Where that would be a guess, it stops and asks."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import chain

from politicit.config.task import Cell, Measure
from politicit.errors import InputError, PoliticitError, Problem, reported_as
from politicit.ranking.rules import Rules
from politicit.ranking.runs import Run, Status
from politicit.ranking.teams_table import Team
from politicit.tables.labels import Labels
from politicit.wording import count, printable, quote


def select(runs: Sequence[Run], gold: Labels, rules: Rules) -> dict[Cell, list[Run]]:
    """The runs that count in each cell. Every candidate becomes counted or superseded.

    Each part of the task picks by its own score.
    """
    # A part in which every gold item is unscored has no ranking.
    measures = [part for part in gold.task.parts if not gold.counting.isdisjoint(part.cells)]
    counted: dict[Measure, list[Run]] = {measure: [] for measure in measures}
    problems: list[Problem] = []
    for team_runs in by_team(runs).values():
        for measure in measures:
            try:
                counted[measure] += _pick(team_runs, measure, rules)
            except InputError as error:
                problems += error.problems
    if problems:
        with reported_as(PoliticitError, "The ranking needs more from you"):
            raise InputError(*problems)
    picked = set(chain.from_iterable(counted.values()))
    for run in runs:
        if run.status is Status.CANDIDATE:
            run.status = Status.COUNTED if run in picked else Status.SUPERSEDED
    by_cell = {}
    for measure in measures:
        for cell in measure.cells:
            if cell in gold.counting:
                by_cell[cell] = counted[measure]
    return by_cell


def by_team(runs: Sequence[Run]) -> dict[Team, list[Run]]:
    teams = defaultdict(list)
    for run in runs:
        teams[run.team].append(run)
    return teams


def _pick(team_runs: Sequence[Run], measure: Measure, rules: Rules) -> list[Run]:
    """One team's runs that count for a measure: the chosen ones, and then the rule's."""
    for run in team_runs:
        if run.chosen and run.status is not Status.CANDIDATE:
            found = f"--choose for {quote(run.team.name)} is {run.status}: {run.reason}"
            raise InputError(Problem(found, "Choose a run that may count."))
    candidates = [run for run in team_runs if run.status is Status.CANDIDATE]
    # A run that cannot be read yet might have entered anything.
    runs = [run for run in candidates if not run.scores or run.scores.has(measure)]
    picks = [run for run in runs if run.chosen]
    room = rules.counting.runs - len(picks)
    if room < 0:
        found = f"--choose for {quote(team_runs[0].team.name)} names several runs."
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
    surely_on_time = [run for run in runs if not rules.may_be_late(run.entry)]
    others = _by_rule(surely_on_time, room, measure, rules)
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
    """The best runs or the last ones, as the rule says. At most `room` of them."""
    if rules.counting.rule == "best":
        return _best(runs, room, measure)
    return _last(runs, room, measure)


def _best(runs: Sequence[Run], room: int, measure: Measure) -> list[Run]:
    # Time matters only in that a run from outside the platform may be late.
    if len({run.entry.earliest is None for run in runs}) > 1:
        _require_alike(runs, measure)

    def merit(run: Run) -> float:
        return run.scores.merit(measure) if run.scores else math.inf  # Unread, it may be the best.

    return sorted(runs, key=merit, reverse=True)[:room]


def _last(runs: Sequence[Run], room: int, measure: Measure) -> list[Run]:
    """The last runs. Times may be inexact, so some are among them for certain and some may be."""
    possible, certain = [], []
    for run in runs:
        surely_later = sum(run.entry.is_before(other.entry) for other in runs)
        if surely_later >= room:
            continue
        possible.append(run)
        not_earlier = sum(not other.entry.is_before(run.entry) for other in runs)  # Itself too.
        if not_earlier <= room:
            certain.append(run)
    undecided = [run for run in reversed(possible) if run not in certain]
    if len(possible) > room:
        _require_alike(undecided, measure)
    return (certain + undecided)[:room]


def _require_alike(runs: Sequence[Run], measure: Measure) -> None:
    """Stop unless these runs, whose order is unknown, all predict the same."""
    if len(_contents(runs, measure)) > 1:
        names = ", ".join(map(_described, runs[:20]))
        found = f"{quote(runs[0].team.name)} has runs that cannot be put in order of time: {names}."
        fix = "Name each one that counts with --choose FILE, and any track with --track."
        raise InputError(Problem(found, fix))


def _contents(runs: Sequence[Run], measure: Measure) -> Counter[object]:
    """How often each set of predictions occurs. A run that cannot be read is like no other."""
    contents: Counter[object] = Counter()
    for run in runs:
        if run.predictions:
            cells = [run.predictions.cell(cell).tobytes() for cell in measure.cells]
            contents[b"".join(cells)] += 1
        else:
            contents[run] += 1
    return contents


def _described(run: Run) -> str:
    """A run's name, with the hash on its receipt, by which a team can say which is which."""
    name = f'"{printable(run.entry.name)}"'
    return f"{name} (hash {run.predictions.digest()})" if run.predictions else name
