"""The optional table that maps accounts to teams and marks baselines."""

from dataclasses import dataclass
from pathlib import Path

from politicit.scoring.config import FLAGS
from politicit.scoring.errors import InputError, Problem, reading
from politicit.scoring.header import Column
from politicit.scoring.table import read_records
from politicit.scoring.wording import quote

COLUMNS = (
    Column("account", ("user", "username", "owner")),
    Column("team"),
    Column("baseline", required=False),
)
MARKS = FLAGS | {"1": True, "x": True, "y": True, "0": False, "n": False, "": False}


@dataclass(frozen=True)
class Team:
    name: str
    baseline: bool = False


def read_teams(path: Path) -> dict[str, Team]:
    """Teams by account, the accounts in lower case."""
    teams: dict[str, Team] = {}
    by_name: dict[str, Team] = {}
    problems = []
    with reading(path):
        for line, row in read_records(path, COLUMNS):
            baseline = MARKS.get(row["baseline"].casefold())
            team = Team(row["team"] or row["account"], bool(baseline))
            known = by_name.setdefault(team.name.casefold(), team)
            if not row["account"]:
                problems.append(Problem(f"Line {line}: `account` is empty.", "Fill it in."))
                continue
            if baseline is None:
                found = f"Line {line}: `baseline` is {quote(row['baseline'])}."
                problems.append(Problem(found, "Write yes or no, or leave it empty."))
            elif known.baseline != baseline:
                found = f"Line {line}: only some rows of {quote(team.name)} are marked as baseline."
                problems.append(Problem(found, "Mark all of them or none."))
            if teams.setdefault(row["account"].casefold(), known) != known:
                found = f"Line {line}: {quote(row['account'])} is in two teams."
                problems.append(Problem(found, "Keep one of its rows."))
        if problems:
            raise InputError(*problems)
    return teams
