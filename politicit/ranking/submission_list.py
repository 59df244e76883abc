"""Codabench's submission list, which adds exact times, owners and failures to an export."""

from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

from politicit.ranking.exports import Entry
from politicit.scoring.errors import InputError, Problem, reading
from politicit.scoring.header import Column
from politicit.scoring.table import read_records
from politicit.scoring.wording import quote

COLUMNS = (
    Column("Submission ID", ("id",)),
    Column("Owner"),
    Column("Created When"),
    Column("Status", required=False),
    Column("Phase", ("phase name",), required=False),
)
FAILED = ("failed", "cancelled")


def with_submission_list(entries: list[Entry], path: Path) -> list[Entry]:
    """The entries completed from the list, and one without a file for each that they lack."""
    numbered = {entry.number: entry for entry in entries if entry.number is not None}
    with reading(path):
        for line, row in read_records(path, COLUMNS):
            number, time = _number_and_time(row["Submission ID"], row["Created When"], line)
            entry = numbered.get(number) or Entry(f"submission {number}", "", None, number)
            numbered[number] = replace(
                entry,
                account=entry.account or row["Owner"],
                earliest=time,
                latest=time,
                failed=row["Status"].casefold() in FAILED,
                phase_name=row["Phase"],
            )
    return [*numbered.values(), *(entry for entry in entries if entry.number is None)]


def _number_and_time(number: str, typed: str, line: int) -> tuple[int, datetime]:
    try:
        if ":" not in typed:
            raise ValueError(typed)
        time = datetime.fromisoformat(typed).replace(microsecond=0)
        return int(number), time.replace(tzinfo=time.tzinfo or UTC).astimezone(UTC)
    except ValueError:
        found = (
            f"Line {line}: expected a number and an ISO time, not {quote(number)}, {quote(typed)}."
        )
        fix = "Use the list as Codabench exports it; a spreadsheet rewrites the times."
        raise InputError(Problem(found, fix)) from None
