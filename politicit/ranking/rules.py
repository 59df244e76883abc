"""What the organizer has decided, and whether the export has enough detail to apply it."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from politicit.config.competition import Counting
from politicit.config.phases import Phase
from politicit.errors import PoliticitError
from politicit.platforms.codabench import export as codabench_export
from politicit.platforms.codabench.times import with_true_times
from politicit.platforms.codalab import export as codalab_export
from politicit.platforms.entry import Entry
from politicit.wording import listing, quote

NO_DEADLINE = "Runs with times need a deadline: add `phases` to the configuration."


@dataclass(frozen=True)
class Rules:
    """What the organizer has decided."""

    counting: Counting
    phase: Phase | None
    """The phase that is ranked. Without one there is no deadline."""
    phase_id: int | None
    choose: Sequence[str]
    """Paths, file names or submission ids that count for their teams, whatever the rule."""
    partial_entries: bool = False
    gold_stays_private: bool = False

    @property
    def board_keeps(self) -> str:
        """The rule, if one run counts and the platform's leaderboard can find it."""
        blind = self.phase is None or self.phase.blind  # Its zeros have no best.
        several = self.counting.runs > 1 or self.partial_entries
        if several or (self.counting.rule == "best" and blind):
            return ""
        return self.counting.rule

    def is_early(self, entry: Entry) -> bool:
        return bool(self.phase and entry.latest and entry.latest < self.phase.start)

    def may_be_late(self, entry: Entry) -> bool:
        return self._after_the_deadline(entry.latest)

    def is_late(self, entry: Entry) -> bool:
        """Whether it came after the deadline. A listed time counts against it even if in doubt."""
        times = entry.earliest, entry.listed
        return self.may_be_late(entry) and any(map(self._after_the_deadline, times))

    def _after_the_deadline(self, time: datetime | None) -> bool:
        return bool(self.phase and self.phase.end and time and time > self.phase.end)


def dated(entries: Sequence[Entry], listed: Path | None, rules: Rules) -> list[Entry]:
    """The entries with their times, from their names and from the platform's list."""
    if listed and listed.is_file() and codalab_export.is_list(listed):
        if rules.phase is None or rules.phase.end is None:
            raise PoliticitError(NO_DEADLINE)
        dates = rules.phase.start, rules.phase.end
        return codalab_export.with_list(entries, listed, dates, rules.phase_id, rules.board_keeps)
    return with_true_times(codabench_export.with_list(entries, listed) if listed else entries)


def require_applicable(entries: Sequence[Entry], rules: Rules) -> None:
    """Stop if the entries or the configuration lack something that the rules need."""
    nameless = [entry.name for entry in entries if not (entry.account or entry.team)]
    if nameless:
        raise PoliticitError(
            f"These names do not say whose files they are: {listing(nameless, 3)}. "
            "Pass --submissions with a list that has their ids."
        )
    if rules.phase is None and any(entry.earliest for entry in entries):
        raise PoliticitError(NO_DEADLINE)
    if not rules.board_keeps and any(entry.board_only and not entry.earliest for entry in entries):
        raise PoliticitError(
            "Under these rules any run may count, and a CodaLab export has just one "
            "for each account. Pass CodaLab's list with --submissions to see which are missing."
        )


def require_one_deadline(entries: Sequence[Entry], rules: Rules) -> None:
    """Stop if a run is on time by only one of the site's deadline and the configuration's."""
    ours = rules.phase.end if rules.phase else None
    between = []
    for entry in entries:
        if ours and entry.site_deadline and entry.earliest and entry.latest:
            first, last = sorted([ours, entry.site_deadline])
            if first < last and entry.latest > first and entry.earliest <= last:
                between.append(entry)
    if between:
        raise PoliticitError(
            f"The deadline is {ours:%F %T} UTC in the configuration, and "
            f"{between[0].site_deadline:%F %T} UTC on the site. These runs lie between the two: "
            f"{listing([entry.name for entry in between])}.\nPut the deadline that holds into the "
            "configuration. If that is not the site's, run `politicit deploy --overwrite` and "
            "`politicit fetch` too."
        )


def chosen_entries(entries: Sequence[Entry], rules: Rules) -> set[Entry]:
    """The entries that --choose names. Each name must fit exactly one."""
    chosen = set()
    for name in rules.choose:
        found = _entries_called(name, entries)
        if not found:
            raise PoliticitError(f"--choose {quote(name)} names no run.")
        if len(found) > 1:
            names = listing([entry.name for entry in found], 20)
            raise PoliticitError(
                f"--choose {quote(name)} names several runs. Name one of them: {names}."
            )
        chosen.add(found[0])
    return chosen


def _entries_called(name: str, entries: Sequence[Entry]) -> list[Entry]:
    """By the path on disk, or else by the entry's name or id, or else by its file's name."""
    return (
        [e for e in entries if e.file and e.file.origin == Path(name).resolve()]
        or [e for e in entries if name in (e.name, str(e.number))]
        or [e for e in entries if e.file and name in (e.file.name, e.file.path.name)]
    )


def in_ranked_phase(entries: Sequence[Entry], rules: Rules) -> set[Entry]:
    """The entries of the phase that is ranked.

    That goes by the phase's id where the file name has one, else by its name in the list.
    """
    ids = sorted({entry.phase_id for entry in entries if entry.phase_id is not None})
    names = {entry.phase_id: entry.phase_name for entry in entries if entry.phase_name}
    if rules.phase_id not in ids and (len(ids) > 1 or rules.phase_id is not None):
        found = listing([f"{number} {names.get(number, '')}".strip() for number in ids]) or "none"
        raise PoliticitError(f"Say which phase to rank with --phase-id. The export has: {found}.")
    number = ids[0] if len(ids) == 1 else rules.phase_id
    name = _only_phase(entries, rules) if number is None else names.get(number, "")

    def inside(entry: Entry) -> bool:
        if entry.phase_id is not None:
            return entry.phase_id == number
        return not name or entry.phase_name in ("", name)

    return {entry for entry in entries if inside(entry)}


def _only_phase(entries: Sequence[Entry], rules: Rules) -> str:
    """The name of the phase to rank, where no entry has an id for it. Empty if none is named."""
    names = sorted({entry.phase_name for entry in entries if entry.file and entry.phase_name})
    if not names:
        return ""
    if len(names) == 1:
        return names[0]
    if rules.phase and rules.phase.name in names:
        return rules.phase.name
    raise PoliticitError(
        f"The export has several phases: {listing(names)}. "
        "Give the configuration's second phase the name of the one to rank."
    )
