"""Which run counts for each team, and what an organizer should look into."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from politicit.config.phases import Phase
from politicit.errors import InputError, PoliticitError, Problem, reported_as
from politicit.ranking.rules import Rules
from politicit.ranking.runs import Run, Status
from politicit.ranking.teams import Team
from politicit.scoring.scores import compare
from politicit.tables.labels import Labels
from politicit.wording import listing, printable, quote


def select(runs: Sequence[Run], gold: Labels, rules: Rules) -> dict[Team, Labels]:
    """Mark one run of each team as counted. Where that would be a guess, stop and ask."""
    counted = {}
    problems: list[Problem] = []
    with reported_as(PoliticitError, "The ranking needs more from you"):
        for team, own in _by_team(runs).items():
            candidates = [run for run in own if run.status is Status.CANDIDATE]
            try:
                pick = _choice(own) or (_pick(candidates, gold, rules) if candidates else None)
                if pick:
                    counted[team] = _predictions(pick)
            except InputError as error:
                problems += error.problems
                continue
            for run in candidates:
                run.status = Status.COUNTED if run is pick else Status.SUPERSEDED
        if problems:
            raise InputError(*problems)
    return counted


def flags(runs: Sequence[Run], rules: Rules) -> Iterator[str]:
    if any(run.entry.board_only and not run.entry.earliest for run in runs):
        yield (
            "CodaLab's export has only the leaderboard's entries, so `rank` could not check that "
            "they are the runs that count. Pass CodaLab's list with --submissions."
        )
    yield from (f"The time of {r.entry.name} {r.entry.doubt}." for r in runs if r.entry.doubt)
    senders = defaultdict(set)
    for run in runs:
        if run.predictions is not None and not run.team.baseline:
            senders[run.predictions.codes.tobytes()].add(run.team.name)
    for names in dict.fromkeys(
        tuple(sorted(names)) for names in senders.values() if len(names) > 1
    ):
        yield f"Identical predictions from different teams: {listing(names, 100)}."
    for team, own in _by_team(runs).items():
        statuses = {run.status for run in own}
        if Status.COUNTED not in statuses:
            yield f"{team.name} is not ranked: no run counts ({listing(sorted(statuses))})."
        if rules.phase and not team.baseline:
            yield from _over_quota(team, own, rules.phase)


def _by_team(runs: Sequence[Run]) -> dict[Team, list[Run]]:
    teams = defaultdict(list)
    for run in runs:
        teams[run.team].append(run)
    return teams


def _choice(own: list[Run]) -> Run | None:
    chosen = [run for run in own if run.chosen]
    if len(chosen) > 1 or (chosen and chosen[0].status is Status.INVALID):
        cause = "names several runs." if len(chosen) > 1 else f"is invalid: {chosen[0].reason}"
        found = f"--choose for {quote(chosen[0].team.name)} {cause}"
        raise InputError(Problem(found, "Choose one valid run."))
    return chosen[0] if chosen else None


def _pick(runs: list[Run], gold: Labels, rules: Rules) -> Run:
    pick = _by_rule(runs, gold, rules)
    on_time = [run for run in runs if not rules.may_be_late(run.entry)]
    if pick in on_time or (on_time and not _differ([pick, _by_rule(on_time, gold, rules)])):
        return pick
    name = printable(pick.entry.name)
    if doubt := pick.entry.doubt:
        fix = (
            "The address of its file on the server has the true time. Put that in the list, or "
            "name the run that counts with --choose."
        )
        raise InputError(Problem(f"{name} may be late: its time {doubt}.", fix))
    found = f"{name} is from the deadline's day, and its name has no hour."
    raise InputError(Problem(found, "Pass the submission list with --submissions FILE."))


def _predictions(run: Run) -> Labels:
    if run.predictions is None:
        found = f"{run.entry.name} may count for {quote(run.team.name)}, but {run.reason}."
        fix = "If it failed on the platform, --submissions shows that; or --choose another run."
        raise InputError(Problem(printable(found, 900), fix))
    return run.predictions


def _differ(runs: Sequence[Run]) -> bool:
    return len({run.predictions.codes.tobytes() if run.predictions else run for run in runs}) > 1


def _by_rule(runs: Sequence[Run], gold: Labels, rules: Rules) -> Run:
    def score(run: Run) -> float:
        """A run that cannot be read yet might be the best."""
        return compare(gold, run.predictions).mean_f1 if run.predictions else math.inf

    if rules.counted_run == "last":
        rivals = [r for r in runs if not any(r.entry.is_before(other.entry) for other in runs)]
    else:  # Time matters only in that an undated run may be late.
        rivals = list(runs) if len({run.entry.earliest is None for run in runs}) > 1 else []
    if _differ(rivals):
        names = ", ".join(map(_described, rivals[:20]))
        found = f"{quote(runs[0].team.name)} has runs that cannot be put in order of time: {names}."
        raise InputError(Problem(found, "Name the one that counts with --choose FILE."))
    return rivals[-1] if rules.counted_run == "last" else max(runs, key=score)


def _described(run: Run) -> str:
    """With the hash on the sender's receipt, by which a team can say which run is which."""
    name = f'"{printable(run.entry.name)}"'
    return f"{name} (hash {run.predictions.digest()})" if run.predictions else name


def _over_quota(team: Team, own: list[Run], phase: Phase) -> Iterator[str]:
    """The platforms count for each account, so a team with two can exceed a quota."""
    attempts = [run for run in own if run.status in (Status.COUNTED, Status.SUPERSEDED)]
    if phase.max_submissions and len(attempts) > phase.max_submissions:
        yield f"{team.name} is over quota: {len(attempts)} runs, of {phase.max_submissions}."
    days = Counter(run.entry.earliest.date() for run in attempts if run.entry.earliest)
    for day, number in sorted(days.items()):
        if (allowed := phase.max_submissions_per_day) and number > allowed:
            yield f"{team.name} is over quota on {day}: {number} runs, of {allowed} a day."
