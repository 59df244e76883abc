"""Which run counts for each team, and what an organizer should look into."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from politicit.ranking.runs import Rules, Run, Status, Window
from politicit.ranking.teams import Team
from politicit.scoring.errors import InputError, PoliticitError, Problem, reported_as
from politicit.scoring.labels import Labels
from politicit.scoring.metrics import compare
from politicit.scoring.wording import listing, printable, quote


def select(runs: Sequence[Run], gold: Labels, rules: Rules) -> dict[Team, Labels]:
    """Mark one run of each team as counted. Where that would be a guess, stop and ask."""
    counted = {}
    problems: list[Problem] = []
    with reported_as(PoliticitError, "The ranking needs more from you"):
        for team, own in _by_team(runs).items():
            try:
                run = _pick(team, own, gold, rules)
            except InputError as error:
                problems += error.problems
                continue
            if run and run.predictions is not None:
                run.status, counted[team] = Status.COUNTED, run.predictions
        if problems:
            raise InputError(*problems)
    return counted


def flags(runs: Sequence[Run], rules: Rules) -> Iterator[str]:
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
        if rules.window and not team.baseline:
            yield from _over_quota(team, own, rules.window)


def _by_team(runs: Sequence[Run]) -> dict[Team, list[Run]]:
    """Names that differ only by where they were typed are one team."""
    named = {run.team.name: run.team for run in sorted(runs, key=lambda run: run.team.baseline)}
    teams = defaultdict(list)
    for run in runs:
        teams[named[run.team.name]].append(run)
    return teams


def _pick(team: Team, own: list[Run], gold: Labels, rules: Rules) -> Run | None:
    runs = [run for run in own if run.status is Status.SUPERSEDED]
    if chosen := [run for run in own if rules.chooses(run.entry)]:
        if len(chosen) > 1 or chosen[0].status is Status.INVALID:
            cause = "names several runs" if len(chosen) > 1 else f"is invalid: {chosen[0].reason}"
            raise InputError(
                Problem(f"--choose for {quote(team.name)} {cause}", "Choose one valid run.")
            )
        chosen[0].reason = "by --choose"
        runs = chosen
    if not runs:
        return None

    undated = [run.entry.earliest is None for run in runs]
    if any(undated) and not (all(undated) and rules.counted_run == "best") and _differ(runs):
        names = listing([run.entry.name for run in runs], 20)
        found = f"{quote(team.name)} has runs that cannot be put in order of time: {names}."
        raise InputError(Problem(found, "Name the one that counts with --choose FILE."))

    pick = _by_rule(runs, gold, rules)
    on_time = [run for run in runs if not run.maybe_late]
    if pick.maybe_late and (not on_time or _differ([pick, _by_rule(on_time, gold, rules)])):
        found = (
            f"{printable(pick.entry.name)} is from the deadline's day, and its name has no hour."
        )
        raise InputError(Problem(found, "Pass the submission list with --submissions CSV."))
    if pick.needs:
        found = f"{printable(pick.entry.name)} may count for {quote(team.name)}, but {pick.needs}."
        fix = "If it failed on the platform, --submissions CSV shows that; or --choose another run."
        raise InputError(Problem(printable(found, 600), fix))
    return pick


def _differ(runs: Sequence[Run]) -> bool:
    return len({run.predictions.codes.tobytes() if run.predictions else run for run in runs}) > 1


def _by_rule(runs: Sequence[Run], gold: Labels, rules: Rules) -> Run:
    exact = all(run.entry.earliest == run.entry.latest for run in runs)

    def time(run: Run) -> tuple[str, int]:
        """Within a day and without hours, ids give the order: Codabench counts them up."""
        moment = str(run.entry.earliest)
        return moment if exact else moment[:10], run.entry.number or 0

    def score(run: Run) -> float:
        """A run that cannot be read yet might be the best."""
        return compare(gold, run.predictions).mean_f1 if run.predictions else 2.0

    ordered = sorted(runs, key=time)
    return max(ordered, key=score) if rules.counted_run == "best" else ordered[-1]


def _over_quota(team: Team, own: list[Run], window: Window) -> Iterator[str]:
    """The platforms count for each account, so a team with two can exceed a quota."""
    attempts = [run for run in own if run.status in (Status.COUNTED, Status.SUPERSEDED)]
    if window.max_submissions and len(attempts) > window.max_submissions:
        yield f"{team.name} is over quota: {len(attempts)} runs, of {window.max_submissions}."
    days = Counter(run.entry.earliest.date() for run in attempts if run.entry.earliest)
    for day, number in sorted(days.items()):
        if (allowed := window.max_submissions_per_day) and number > allowed:
            yield f"{team.name} is over quota on {day}: {number} runs, of {allowed} a day."
