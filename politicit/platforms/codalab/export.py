"""CodaLab's results download, and the list of submissions that shows what it lacks.

The download holds each account's entry on the leaderboard, with no time. That entry is the run
that ended last, or the best one, and it is named after the team in the account's profile.
"""

import ast
import csv
import json
import re
from collections import defaultdict
from collections.abc import Sequence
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
    if not (match := NAME.fullmatch(file.path.name)):
        return None
    team = TEAM.search(file.name)  # The whole path: a team's name may have a slash.
    account, team_name = ("", team["name"].strip()) if team else (match["name"].strip(), "")
    return Entry(file.name, account, file, team_name, board_only=True)


def is_list(path: Path) -> bool:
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
    on_board = {row.account: row for row in rows.values() if row.on_board and row.time <= dates[1]}
    for row in rows.values():
        team, held = teams.get(row.account, ""), on_board.get(row.account)
        outdone = held and (
            (board_keeps == "best" and not row.on_board)
            or (board_keeps == "last" and row.number < held.number)
        )
        in_export = row.on_board and row.account in teams
        if not in_export and (row.number in given or not (outdone or (held and row.failed))):
            entry = given.pop(row.number, None) or missing_entry(row.number)
            found.append(replace(_dated(entry, [row]), team=team))
    others = [entry for entry in entries if not entry.board_only and entry.number is None]
    return [*found, *given.values(), *others]


def _matched(
    entries: Sequence[Entry], rows: dict[int, Listed]
) -> tuple[list[Entry], dict[str, str | None]]:
    """The entries with the times that they may have, and the team of each account behind one."""
    dated, by_count = [], defaultdict(list)
    teams: dict[str, str | None] = {}
    for entry in entries:
        count = int(entry.file.name.split()[-2]) if entry.file else 0
        alike = [r for r in rows.values() if r.count == count or (r.on_board and not r.count)]
        if entry.team:
            by_count[tuple(row for row in alike if row.on_board)].append(entry)
        elif own := [row for row in alike if row.account == entry.account]:
            dated.append(_dated(entry, own))
            teams |= {entry.account: ""} if own[0].on_board else {}
        else:
            raise InputError(Problem(f"It has no row for {quote(entry.name)}.", AGAIN))
    for candidates, group in by_count.items():
        own = [row for row in candidates if row.account not in teams]
        if len(own) != len(group):
            accounts, names = listing([r.account for r in own]), listing([e.name for e in group])
            found = f"Its entries on the board ({accounts}) do not match the export's: {names}."
            raise InputError(Problem(found, AGAIN))
        dated += [_dated(entry, own) for entry in group]
        one_team = len({entry.team for entry in group}) == 1
        teams |= {row.account: group[0].team if one_team else None for row in own}
    return dated, teams


def _dated(entry: Entry, rows: Sequence[Listed]) -> Entry:
    """The entry as one of these rows."""
    times, row = [row.time for row in rows], rows[0]
    entry = replace(entry, earliest=min(times), latest=max(times), phase_id=row.phase)
    if len(rows) > 1:
        return entry
    return replace(entry, number=row.number, account=row.account, failed=row.failed)


def _of_the_phase(
    rows: Sequence[Listed], dates: tuple[datetime, datetime], phase: int | None
) -> dict[int, Listed]:
    if phase is None:
        phases = {row.phase for row in rows if dates[0] <= row.time <= dates[1]}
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
            int(row["id"]),
            str(row["username"]),
            listed_time(row["submitted_at"]),
            bool(row["leaderboard"]),
            row["status"] in ("failed", "cancelled"),
            int(row["submission_number"]),
            int(row["phase"]),
        )
        for row in json.loads(text)
    ]


def _from_page(text: str) -> list[Listed]:
    """The table of a phase's finished runs. It has no ids, so the digits of the times stand in."""

    def plain(cell: str) -> str:  # CodaLab writes b'...' around most cells.
        return str(ast.literal_eval(cell).decode()) if re.fullmatch(r"b(['\"]).*\1", cell) else cell

    lines = text.splitlines()
    start = next(at for at, line in enumerate(lines) if ON_BOARD in line)
    return [
        Listed(
            int(f"{datetime.fromisoformat(plain(row['Date'])):%Y%m%d%H%M%S%f}"),
            plain(row["User"]),
            listed_time(plain(row["Date"])),
            plain(row[ON_BOARD]) == "True",
        )
        for row in csv.DictReader(lines[start:])
        if row["User"]
    ]
