"""What an organizer should look into, although the ranking stands."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from politicit.config.phases import Phase
from politicit.ranking.rules import Rules
from politicit.ranking.runs import Run, Status
from politicit.ranking.selection import by_team
from politicit.ranking.teams_table import Team
from politicit.tables.locate import TABLES
from politicit.wording import listing


def flags(runs: Sequence[Run], rules: Rules) -> Iterator[str]:
    """A sentence for each thing to look into."""
    if any(run.entry.board_only and not run.entry.earliest for run in runs):
        yield (
            "CodaLab's export has only the leaderboard's entries, so `rank` could not check that "
            "they are the runs that count. Pass CodaLab's list with --submissions."
        )
    yield from dict.fromkeys(run.entry.caveat for run in runs if run.entry.caveat)
    for run in runs:
        if run.entry.doubt:
            yield f"The time of {run.entry.name} {run.entry.doubt}."
    for shown in {run.entry.site_deadline for run in runs} - {None}:
        if rules.phase and shown != rules.phase.end:
            yield f"The site's deadline is {shown:%F %T} UTC, which is not the configuration's."
    for run in runs:
        if run.entry.failed and run.status is Status.COUNTED:
            yield f"{run.entry.name} failed on the platform, but it is valid and on time."
        tables = [name for name in run.unread if name.lower().endswith(TABLES)]
        if tables and run.status is Status.COUNTED:
            yield f"{run.entry.name} also holds {listing(tables)}, which was not read."
    yield from _copied_runs(runs)
    for team, team_runs in by_team(runs).items():
        statuses = {run.status for run in team_runs}
        if Status.COUNTED not in statuses:
            why = {run.reason if run.status is Status.EXCLUDED else run.status for run in team_runs}
            yield f"{team.name} is not ranked: no run counts ({listing(sorted(why))})."
        if rules.phase and not team.baseline:
            yield from _over_quota(team, team_runs, rules.phase)


def _copied_runs(runs: Sequence[Run]) -> Iterator[str]:
    """Each group of teams that sent the same predictions, in whole or in part."""
    senders = defaultdict(set)
    for run in runs:
        if run.predictions is not None and not run.team.baseline:
            senders[run.predictions.codes.tobytes()].add(run.team.name)
    flagged = []
    for names in senders.values():
        if len(names) > 1 and names not in flagged:
            flagged.append(names)
            yield f"Identical predictions from different teams: {listing(sorted(names), 100)}."
    yield from _copied_parts(runs, flagged)


def _copied_parts(runs: Sequence[Run], flagged: list[set[str]]) -> Iterator[str]:
    """A part that is ranked by itself may be copied by itself."""
    senders = defaultdict(set)
    for run in runs:
        if run.predictions is None or run.team.baseline:
            continue
        task, entered = run.predictions.task, run.predictions.entered
        for part in task.parts:
            answers = [run.predictions.cell(cell) for cell in part.cells if cell in entered]
            if answers:
                senders[part.title, b"".join(codes.tobytes() for codes in answers)].add(
                    run.team.name
                )
    for (title, _), names in senders.items():
        if len(names) > 1 and names not in flagged:
            yield f"Identical predictions for {title}: {listing(sorted(names), 100)}."


def _over_quota(team: Team, runs: list[Run], phase: Phase) -> Iterator[str]:
    """Each quota that a team exceeds. It can, with two accounts: the platforms count for each."""
    attempts = [run for run in runs if run.status in (Status.COUNTED, Status.SUPERSEDED)]
    if phase.max_submissions and len(attempts) > phase.max_submissions:
        yield f"{team.name} is over quota: {len(attempts)} runs, of {phase.max_submissions}."
    days = Counter(run.entry.earliest.date() for run in attempts if run.entry.earliest)
    allowed = phase.max_submissions_per_day
    for day, number in sorted(days.items()):
        if allowed and number > allowed:
            yield f"{team.name} is over quota on {day}: {number} runs, of {allowed} a day."
