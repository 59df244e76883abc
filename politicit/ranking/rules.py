"""What the organizer has decided, and whether the export has enough detail to apply it."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from politicit.ranking.exports import Entry
from politicit.scoring.errors import PoliticitError
from politicit.scoring.wording import listing, quote


@dataclass(frozen=True)
class Window:
    """The dates and quotas of the phase that is ranked."""

    name: str
    start: datetime
    end: datetime
    max_submissions: int | None
    max_submissions_per_day: int | None

    def is_early(self, entry: Entry) -> bool:
        return entry.latest is not None and entry.latest < self.start

    def is_late(self, entry: Entry) -> bool:
        return entry.earliest is not None and entry.earliest > self.end

    def may_be_late(self, entry: Entry) -> bool:
        return entry.latest is not None and entry.latest > self.end


@dataclass(frozen=True)
class Rules:
    counted_run: str
    window: Window | None
    phase_id: int | None
    choose: Sequence[str]
    """Paths, file names or submission ids that count for their teams, whatever the rule."""


def require_applicable(entries: Sequence[Entry], rules: Rules) -> None:
    if nameless := [entry.name for entry in entries if not entry.account]:
        raise PoliticitError(
            f"These names do not say whose files they are: {listing(nameless, 3)}. "
            "Pass --submissions with a list that has their ids."
        )
    if rules.window is None and any(entry.earliest for entry in entries):
        raise PoliticitError(
            "A Codabench export needs a deadline: add `phases` to the configuration."
        )
    if rules.counted_run == "best" and any(entry.from_codalab for entry in entries):
        raise PoliticitError(
            "`counted_run: best` cannot be applied to a CodaLab export, which has one entry for "
            "each team. Download every submission into a plain folder, and group them with --teams."
        )


def chosen_entries(entries: Sequence[Entry], rules: Rules) -> set[Entry]:
    chosen = set()
    for name in rules.choose:
        by_path = [e for e in entries if e.file and e.file.origin == Path(name).resolve()]
        found = by_path or [
            e for e in entries if name in (e.name, Path(e.name).name, str(e.number))
        ]
        if len(found) != 1:
            amount = "several runs" if found else "no run"
            raise PoliticitError(f"--choose {quote(name)} names {amount}. Give the path of one.")
        chosen.add(found[0])
    return chosen


def in_ranked_phase(entries: Sequence[Entry], rules: Rules) -> set[Entry]:
    """By the phase's id where the file name has one, else by its name in the submission list."""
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

    return set(filter(inside, entries))


def _only_phase(entries: Sequence[Entry], rules: Rules) -> str:
    names = sorted({entry.phase_name for entry in entries if entry.file and entry.phase_name})
    if len(names) < 2:
        return "".join(names)
    if rules.window and rules.window.name in names:
        return rules.window.name
    raise PoliticitError(
        f"The export has several phases: {listing(names)}. "
        "Give the configuration's second phase the name of the one to rank."
    )
