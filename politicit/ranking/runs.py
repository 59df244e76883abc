"""Judging each entry on its own: is it in the phase, on time and valid?"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from politicit.archives import Source, list_files
from politicit.errors import InputError, PoliticitError, SubmissionError, reported_as
from politicit.platforms.entry import Entry
from politicit.ranking.rules import Rules, chosen_entries, in_ranked_phase, require_one_deadline
from politicit.ranking.teams import Roster
from politicit.ranking.teams_table import Team
from politicit.scoring.program import SAVED
from politicit.scoring.scores import Scores, compare
from politicit.scoring.submission import REFUSED, CodeNotRunError, read_submission
from politicit.tables.labels import Labels
from politicit.tables.validate import prediction_columns
from politicit.tables.workbooks import with_workbooks_opened
from politicit.wording import printable


class Status(StrEnum):
    """What has been decided about a run."""

    CANDIDATE = "candidate"  # Until the team's run is picked.
    COUNTED = "counted"
    SUPERSEDED = "superseded"
    LATE = "late"
    RERUN = "rerun"
    OTHER_PHASE = "other phase"
    INVALID = "invalid"
    EXCLUDED = "excluded"


@dataclass(eq=False)
class Run:
    """An entry with its team, and what has been decided about it."""

    entry: Entry
    team: Team
    status: Status = Status.CANDIDATE
    reason: str = ""
    predictions: Labels | None = None
    """None for a candidate until the organizer has fetched what `reason` says."""
    scores: Scores | None = None
    chosen: bool = False
    unread: Sequence[str] = ()
    """Files that were sent with its predictions."""


def judge_entries(
    entries: Sequence[Entry], roster: Roster, gold: Labels, rules: Rules
) -> list[Run]:
    """A run for each entry, judged by its file and its time, whatever the platform made of it."""
    entries = sorted(entries, key=lambda entry: (entry.number or 0, entry.name))
    chosen, in_phase = chosen_entries(entries, rules), in_ranked_phase(entries, rules)
    originals = _originals([entry for entry in entries if entry in in_phase], rules)
    reruns = defaultdict(list)
    for rerun, original in originals.items():
        reruns[original].append(rerun)
    runs = []
    for entry in entries:
        run = Run(entry, roster.teams[entry], chosen=entry in chosen)
        if entry in roster.excluded:
            run.status, run.reason = Status.EXCLUDED, roster.excluded[entry]
        elif run.chosen:
            run.reason = "by --choose"
        elif entry not in in_phase:
            run.status, run.reason = Status.OTHER_PHASE, entry.phase_name or f"id {entry.phase_id}"
        elif entry in originals:
            run.status, run.reason = Status.RERUN, f"repeats {originals[entry].name}"
        elif rules.phase and rules.is_late(entry):
            run.status, run.reason = Status.LATE, f"the deadline was {rules.phase.end:%F %T} UTC"
        elif rules.phase and rules.is_early(entry):
            run.status, run.reason = Status.OTHER_PHASE, f"sent before {rules.phase.name} opened"
        if run.status is Status.CANDIDATE:
            _score(run, [entry, *reruns[entry]], gold)
        runs.append(run)
    in_play = [run for run in runs if run.status in (Status.CANDIDATE, Status.LATE)]
    require_one_deadline([run.entry for run in in_play if not run.chosen], rules)
    return runs


def _score(run: Run, tries: Sequence[Entry], gold: Labels) -> None:
    """Give a run its predictions and scores, or else the reason why it has none.

    `tries` are the entry and its reruns, which may have the predictions that it lacks.
    """
    _read(run, tries, gold)
    if run.predictions:
        try:
            run.scores = compare(gold, run.predictions)
        except PoliticitError as error:  # From the organizer's own metric.
            error.add_note(f"This was on {printable(run.entry.name, 300)}.")
            raise
        return
    ended = [entry for entry in tries if not entry.unfinished]
    if run.status is Status.INVALID or run.chosen:
        return
    if ended and all(entry.failed for entry in ended):
        run.status, run.reason = Status.INVALID, "it failed on the platform"
    elif not ended and run.entry.file:
        run.reason = (
            "it is code that never ran: `politicit deploy` reruns it; then fetch again. If its "
            "owner has deleted it, mark its id as `excluded` in the teams table"
        )


def _originals(entries: Sequence[Entry], rules: Rules) -> dict[Entry, Entry]:
    """For each rerun, the entry that it repeats."""
    originals = {}
    earlier: dict[str, list[Entry]] = {}
    for entry in entries:
        of_account = earlier.setdefault(entry.account, [])
        suspects = [other for other in of_account if entry.upload and other.upload == entry.upload]
        if rules.is_late(entry):  # Then any earlier entry with the same file is its original.
            suspects += reversed(of_account)
        original = next((other for other in suspects if entry.has_the_file_of(other)), None)
        if original:
            originals[entry] = original
        else:
            of_account.append(entry)
    return originals


def _read(run: Run, tries: Sequence[Entry], gold: Labels) -> None:
    if run.entry.file is None:
        run.reason = (
            "it is missing from the export: "
            f"download it, and pass it as ID_{run.entry.number}_submission.zip"
        )
        return
    try:
        source: Source = run.entry.file
        if run.entry.number is None and not run.entry.board_only:  # A platform takes no workbook.
            with reported_as(SubmissionError, REFUSED):
                source = with_workbooks_opened(source, prediction_columns(gold.task))
        submission = read_submission(source, gold.task, gold)
        run.predictions, run.unread = submission.predictions, submission.unread
    except CodeNotRunError:
        with_output = next((entry for entry in tries if entry.output), run.entry)
        _read_output(run, with_output, gold)
    except SubmissionError as error:
        run.status, run.reason = Status.INVALID, _causes(error)


def _read_output(run: Run, entry: Entry, gold: Labels) -> None:
    """Read a code submission's saved predictions. Strangers' code never runs beside the gold."""
    name = f"{entry.number or Path(entry.name).stem.removesuffix(' submission')}_output.zip"
    wanted = f'download its "Output from scoring step" and pass it as {name}'
    if entry.output is None:
        run.reason = f"it is code: {wanted}"
        return
    try:
        saved = [file for file in list_files(entry.output) if file.path.name == SAVED]
        if saved:
            run.predictions = read_submission(saved, gold.task, gold).predictions
        else:
            run.reason = f"it is code, and its output has no {SAVED}: {wanted}"
    except (InputError, SubmissionError) as error:
        run.reason = f"it is code, and its output cannot be used ({_causes(error)}): {wanted}"


def _causes(error: PoliticitError) -> str:
    return " ".join(problem.found for problem in error.problems) or str(error)
