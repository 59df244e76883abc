"""Judging each entry on its own: is it in the phase, on time and valid?"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum

from politicit.ranking.exports import Entry
from politicit.ranking.teams import Team
from politicit.scoring.errors import InputError, PoliticitError, SubmissionError
from politicit.scoring.files import list_files
from politicit.scoring.labels import Labels
from politicit.scoring.submission import CodeNotRunError, read_submission
from politicit.scoring.verdict import SAVED
from politicit.scoring.wording import listing


class Status(StrEnum):
    COUNTED = "counted"
    SUPERSEDED = "superseded"
    LATE = "late"
    RERUN = "rerun"
    OTHER_PHASE = "other phase"
    INVALID = "invalid"


@dataclass(frozen=True)
class Window:
    """The dates and quotas of the phase that is ranked."""

    name: str
    start: datetime
    end: datetime | None
    max_submissions: int | None
    max_submissions_per_day: int | None


@dataclass(frozen=True)
class Rules:
    counted_run: str = "last"
    window: Window | None = None
    phase_id: int | None = None
    chosen: Sequence[str] = field(default_factory=tuple)
    """Files that count for their teams by the organizer's decision."""

    def chooses(self, entry: Entry) -> bool:
        names = (entry.name, entry.name.rpartition("/")[2], str(entry.number))
        return any(name in names for name in self.chosen)


@dataclass(eq=False)
class Run:
    entry: Entry
    team: Team
    status: Status = Status.SUPERSEDED
    """Every run in contention is superseded until it is picked."""
    reason: str = ""
    predictions: Labels | None = None
    needs: str = ""
    """What the organizer must fetch before this run can be read."""
    maybe_late: bool = False


def judge_entries(
    entries: Sequence[Entry], teams: Mapping[str, Team], gold: Labels, rules: Rules
) -> list[Run]:
    _require_enough_detail(entries, rules)
    ranked_names = {e.phase_name for e in entries if e.phase_id and e.phase_id == rules.phase_id}
    if rules.window and not any(ranked_names):
        ranked_names = {e.phase_name for e in entries if e.file and not rules.phase_id}
    runs: list[Run] = []
    by_account: dict[str, list[Run]] = {}
    for entry in sorted(entries, key=lambda entry: (entry.number or 0, entry.name)):
        run = Run(entry, teams.get(entry.account.casefold(), Team(entry.account)))
        earlier = by_account.setdefault(entry.account, [])
        if rules.chooses(entry):
            _read(run, gold)
        elif _in_other_phase(entry, rules, ranked_names):
            run.status, run.reason = Status.OTHER_PHASE, entry.phase_name or f"id {entry.phase_id}"
        else:
            _place(run, earlier, rules.window)
            if run.status is Status.SUPERSEDED:
                _read(run, gold)
        if run.status is not Status.OTHER_PHASE:
            earlier.append(run)
        runs.append(run)
    return runs


def _require_enough_detail(entries: Sequence[Entry], rules: Rules) -> None:
    phases = sorted({entry.phase_id for entry in entries if entry.phase_id is not None})
    names = {entry.phase_id: f" ({entry.phase_name})" for entry in entries if entry.phase_name}
    if rules.phase_id not in phases and (len(phases) > 1 or rules.phase_id is not None):
        found = listing([f"{phase}{names.get(phase, '')}" for phase in phases]) or "none"
        raise PoliticitError(f"Say which phase to rank with --phase-id. The export has: {found}.")
    if not all(entry.account for entry in entries):
        raise PoliticitError("These file names do not say whose they are. Pass --submissions CSV.")
    if rules.window is None and any(entry.earliest for entry in entries):
        raise PoliticitError(
            "A Codabench export needs the deadline: add `phases` to the configuration."
        )
    if rules.counted_run == "best" and any(entry.from_codalab for entry in entries):
        raise PoliticitError(
            "`counted_run: best` cannot be applied to a CodaLab export, which has one entry for "
            "each team. Download every submission into a plain folder, and group them with --teams."
        )
    if unknown := [n for n in rules.chosen if not any(map(Rules(chosen=[n]).chooses, entries))]:
        raise PoliticitError(f"--choose names no run: {listing(unknown)}. Give its file name.")


def _in_other_phase(entry: Entry, rules: Rules, ranked_names: set[str]) -> bool:
    if entry.phase_id is not None:
        return rules.phase_id not in (None, entry.phase_id)
    if entry.phase_name and rules.window and entry.file:  # An export from 2024 has no phase ids.
        return entry.phase_name.casefold() != rules.window.name.casefold()
    return bool(entry.phase_name and any(ranked_names)) and entry.phase_name not in ranked_names


def _place(run: Run, earlier: Sequence[Run], window: Window | None) -> None:
    entry = run.entry
    end = window.end if window else None
    late = bool(end and entry.earliest and entry.earliest > end)
    run.maybe_late = bool(end and entry.latest and entry.latest > end)
    original = next((r.entry for r in earlier if _repeats(entry, r.entry, late)), None)
    if original:
        run.status, run.reason = Status.RERUN, f"repeats {original.name}"
    elif late:
        run.status, run.reason = Status.LATE, f"the deadline was {end:%Y-%m-%d %H:%M:%S} UTC"
    elif window and entry.latest and entry.latest < window.start:
        run.status, run.reason = Status.OTHER_PHASE, f"sent before {window.name} opened"
    elif entry.failed:
        run.status, run.reason = Status.INVALID, "it failed on the platform"


def _repeats(entry: Entry, earlier: Entry, late: bool) -> bool:
    named_alike = bool(entry.upload) and entry.upload == earlier.upload
    if not (entry.file and earlier.file):
        return named_alike and not entry.file
    # A rerun that succeeds where the original failed on time stands in for it.
    if not (late or (named_alike and not earlier.failed)):
        return False
    try:
        return entry.file.size == earlier.file.size and entry.file.digest() == earlier.file.digest()
    except InputError:
        return False


def _read(run: Run, gold: Labels) -> None:
    """Strangers' code is never run beside the gold: its saved predictions are read instead."""
    entry = run.entry
    if entry.file is None:
        run.needs = run.reason = "it is missing from the export: download it too"
        return
    try:
        run.predictions = read_submission(entry.file, gold.task, gold.index).predictions
    except CodeNotRunError:
        run.predictions = _saved_predictions(entry, gold)
        if run.predictions is None:
            name = f"{entry.key}{' ' if entry.from_codalab else '_'}output.zip"
            run.needs = f'it is code: download its "Output from scoring step" and pass it as {name}'
    except SubmissionError as error:
        causes = [problem.found for problem in error.problems] or [str(error)]
        run.status, run.reason = Status.INVALID, " ".join(causes)


def _saved_predictions(entry: Entry, gold: Labels) -> Labels | None:
    try:
        files = list_files(entry.output) if entry.output else []
        saved = next((file for file in files if file.path.name == SAVED), None)
        return read_submission(saved, gold.task, gold.index).predictions if saved else None
    except (InputError, SubmissionError):
        return None
