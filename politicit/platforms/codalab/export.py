"""CodaLab's results download, and the list of submissions that shows what it lacks.

The download holds each account's entry on the leaderboard, with no time. That entry is the run
that ended last, or the best one, and it is named after the team in the account's profile.
"""

import ast
import csv
import json
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

from politicit.archives import File
from politicit.errors import InputError, Problem, reading
from politicit.platforms.entry import Entry, listed_time, missing_entry
from politicit.wording import listing, quote

NAME = re.compile(r"(?P<name>.+) - (?P<count>\d+) submission\.zip")
TEAM = re.compile(r"(?:^|/)Team (?P<name>.+)  - \d+ submission\.zip$")
SIDE_FILE = re.compile(r".+ - \d+ (profile|method)\.txt|team_names_and_members\.txt")
ON_BOARD = "Is on leaderboard?"
MAX_LIST_BYTES = 1 << 27
AGAIN = "Download both again from the same phase, and pass them as they are."


@dataclass(frozen=True)
class Listed:
    """One row of CodaLab's list of submissions."""

    number: int
    account: str
    time: datetime
    on_board: bool
    failed: bool = False
    count: int | None = None
    """Its number among the account's submissions to the phase."""
    phase: int | None = None


def entry_for(file: File) -> Entry | None:
    """What a file's name says, if CodaLab gave it."""
    match = NAME.fullmatch(file.path.name)
    if not match:
        return None
    team = TEAM.search(file.name)  # The whole path: a team's name may have a slash.
    if team:
        return Entry(file.name, "", file, team["name"].strip(), board_only=True)
    return Entry(file.name, match["name"].strip(), file, "", board_only=True)


def is_list(path: Path) -> bool:
    """Whether a file starts like CodaLab's list of submissions, from its API or its page."""
    with path.open("rb") as stream:
        start = stream.read(1 << 16)
    return start.lstrip(b"\xef\xbb\xbf \r\n").startswith(b"[") or ON_BOARD.encode() in start


def with_list(
    entries: Sequence[Entry],
    path: Path,
    dates: tuple[datetime, datetime],
    phase: int | None,
    board_keeps: str,
) -> list[Entry]:
    """The entries with their times, and one without a file for each run that may count too.

    `board_keeps` is "last" or "best" if only that run of an account can count.
    """
    with reading(path):
        rows = _of_the_phase(_read(path), dates, phase)
        found, teams = _matched([entry for entry in entries if entry.board_only], rows)
    given = {entry.number: entry for entry in entries if entry.number is not None}
    _, deadline = dates
    on_board = {row.account: row for row in rows.values() if row.on_board and row.time <= deadline}
    for row in rows.values():
        in_export = row.on_board and row.account in teams
        if in_export:
            continue
        if row.number in given or _may_count(row, on_board.get(row.account), board_keeps):
            entry = given.pop(row.number, None) or missing_entry(row.number)
            found.append(replace(_dated(entry, [row]), team=teams.get(row.account, "")))
    others = [entry for entry in entries if not entry.board_only and entry.number is None]
    return [*found, *given.values(), *others]


def _may_count(row: Listed, held: Listed | None, board_keeps: str) -> bool:
    """Whether a run may count, given the run of its account that the leaderboard holds."""
    if held is None:
        return True
    if row.failed:
        return False
    if board_keeps == "best":
        return row.on_board
    if board_keeps == "last":
        return row.number >= held.number
    return True


def _matched(
    entries: Sequence[Entry], rows: dict[int, Listed]
) -> tuple[list[Entry], dict[str, str | None]]:
    """The entries with the times that they may have, and the team of each account behind one."""
    dated = []
    teams: dict[str, str | None] = {}
    # A team's entry names no account, so such entries are grouped by the rows that they may be.
    by_candidates = defaultdict(list)
    for entry in entries:
        alike = _rows_with_its_count(entry, rows.values())
        if entry.team:
            candidates = tuple(row for row in alike if row.on_board)
            by_candidates[candidates].append(entry)
            continue
        of_account = [row for row in alike if row.account == entry.account]
        if not of_account:
            raise InputError(Problem(f"It has no row for {quote(entry.name)}.", AGAIN))
        dated.append(_dated(entry, of_account))
        if of_account[0].on_board:
            teams[entry.account] = ""
    for candidates, group in by_candidates.items():
        unclaimed = [row for row in candidates if row.account not in teams]
        if len(unclaimed) != len(group):
            accounts = listing([row.account for row in unclaimed])
            names = listing([entry.name for entry in group])
            found = f"Its entries on the board ({accounts}) do not match the export's: {names}."
            raise InputError(Problem(found, AGAIN))
        dated += [_dated(entry, unclaimed) for entry in group]
        one_team = len({entry.team for entry in group}) == 1
        for row in unclaimed:
            teams[row.account] = group[0].team if one_team else None
    return dated, teams


def _rows_with_its_count(entry: Entry, rows: Iterable[Listed]) -> list[Listed]:
    """The rows with the count in the entry's file name, and those on the board without a count."""
    count = int(entry.file.name.split()[-2]) if entry.file else 0
    return [row for row in rows if row.count == count or (row.on_board and not row.count)]


def _dated(entry: Entry, rows: Sequence[Listed]) -> Entry:
    """The entry with the span of these rows' times, and with all else if there is only one row."""
    times = [row.time for row in rows]
    row = rows[0]
    entry = replace(entry, earliest=min(times), latest=max(times), phase_id=row.phase)
    if len(rows) > 1:
        return entry
    return replace(entry, number=row.number, account=row.account, failed=row.failed)


def _of_the_phase(
    rows: Sequence[Listed], dates: tuple[datetime, datetime], phase: int | None
) -> dict[int, Listed]:
    """A phase's rows by id. Unless it is named, it is the one with rows within the dates."""
    if phase is None:
        start, deadline = dates
        phases = {row.phase for row in rows if start <= row.time <= deadline}
        if len(phases) != 1:
            found = f"{len(phases)} of its phases have submissions within Evaluation's dates."
            raise InputError(Problem(found, "Check the dates, or name the phase with --phase-id."))
        phase = phases.pop()
    return {row.number: row for row in rows if row.phase in (phase, None)}


def _read(path: Path) -> list[Listed]:
    try:
        text = File.at(path).read(MAX_LIST_BYTES).decode("utf-8-sig")
        return _from_api(text) if text.lstrip().startswith("[") else _from_page(text)
    except (ValueError, KeyError, TypeError, SyntaxError, RecursionError, csv.Error):
        fix = "Save /api/competition/ID/submissions/ from the server again, unchanged."
        raise InputError(Problem("It is not CodaLab's list of submissions.", fix)) from None


def _from_api(text: str) -> list[Listed]:
    return [
        Listed(
            number=int(row["id"]),
            account=str(row["username"]),
            time=listed_time(row["submitted_at"]),
            on_board=bool(row["leaderboard"]),
            failed=row["status"] in ("failed", "cancelled"),
            count=int(row["submission_number"]),
            phase=int(row["phase"]),
        )
        for row in json.loads(text)
    ]


def _from_page(text: str) -> list[Listed]:
    """The table of a phase's finished runs. It has no ids, so the digits of the times stand in."""

    def plain(cell: str) -> str:  # CodaLab writes b'...' around most cells.
        return str(ast.literal_eval(cell).decode()) if re.fullmatch(r"b(['\"]).*\1", cell) else cell

    lines = text.splitlines()
    start = next(index for index, line in enumerate(lines) if ON_BOARD in line)
    rows = []
    for row in csv.DictReader(lines[start:]):
        if not row["User"]:
            continue
        date = plain(row["Date"])
        listed = Listed(
            number=int(f"{datetime.fromisoformat(date):%Y%m%d%H%M%S%f}"),
            account=plain(row["User"]),
            time=listed_time(date),
            on_board=plain(row[ON_BOARD]) == "True",
        )
        rows.append(listed)
    return rows
