"""Codabench's bulk download, and the submission list that adds times, owners and failures."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import timedelta
from pathlib import Path

from politicit.archives import File
from politicit.errors import InputError, Problem, reading
from politicit.platforms.entry import Entry, listed_time, missing_entry
from politicit.tables.header import Column
from politicit.tables.reader import open_table, read_records
from politicit.wording import quote

NAME = re.compile(
    r"(?P<id>\d+)_(?P<user>.+?)_PhaseId(?P<phase>\d+)_"
    r"(?P<upload>(?P<day>\d{4}-\d\d-\d\d)[_:-](?P<minute>[0-5]\d)-(?P<second>[0-5]\d)_.*)"
)
NAME_IN_2024 = re.compile(r"ID_(?P<id>\d+)_.*\.zip")
NOT_FETCHED = "failed.txt"
COLUMNS = (
    Column("Submission ID", ("id",)),
    Column("Owner"),
    Column("Created When"),
    Column("Status", required=False),
    Column("Phase", ("phase name",), required=False),
)


def entry_for(file: File) -> Entry | None:
    """What a file's name says, if Codabench gave it."""
    return _entry_named(file.path.name, file)


def _entry_named(name: str, file: File | None) -> Entry | None:
    match = NAME_IN_2024.fullmatch(name)
    if match:
        return Entry(name, "", file, number=int(match["id"]))
    match = NAME.fullmatch(name)
    if not match:
        return None
    try:
        earliest = listed_time(f"{match['day']} 00:{match['minute']}:{match['second']}")
    except ValueError:
        return None
    return Entry(
        name,
        match["user"],
        file,
        number=int(match["id"]),
        phase_id=int(match["phase"]),
        earliest=earliest,
        latest=earliest + timedelta(hours=23),  # The name has no hour.
        upload=match["upload"],
    )


def not_fetched(files: Sequence[File]) -> Iterator[Entry]:
    """The entries that a download says it could not get."""
    for file in files:
        if file.path.name == NOT_FETCHED:
            lines = file.read(1 << 20).decode(errors="replace").splitlines()
            for line in lines:
                entry = _entry_named(line.strip(), None)
                if entry:
                    yield entry


def with_list(entries: Sequence[Entry], path: Path) -> list[Entry]:
    """The entries completed from the list, and one without a file for each that they lack."""
    numbered = {entry.number: entry for entry in entries if entry.number is not None}
    with reading(path):
        for line, row in read_records(open_table(path, COLUMNS)):
            typed_id, typed_time = row["Submission ID"], row["Created When"]
            try:
                number, time = int(typed_id), listed_time(typed_time)
            except (ValueError, OverflowError):
                typed = f"{quote(typed_id)}, {quote(typed_time)}"
                found = f"expected a number and an ISO time, not {typed}."
                fix = "Use the list as Codabench exports it; a spreadsheet rewrites the times."
                raise InputError(Problem(f"Line {line}: {found}", fix)) from None
            entry = numbered.get(number) or missing_entry(number)
            numbered[number] = replace(
                entry,
                account=entry.account or row["Owner"],
                listed=time,
                failed=row["Status"].casefold() == "failed",
                unfinished=row["Status"].casefold() not in ("finished", "failed", ""),
                phase_name=row["Phase"],
            )
    return [*numbered.values(), *(entry for entry in entries if entry.number is None)]
