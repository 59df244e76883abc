"""The teams table: the organizer's rows on who is one team, a baseline, tagged or excluded."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from politicit.config.reader import FLAGS
from politicit.errors import InputError, Problem, reading
from politicit.tables.header import Column
from politicit.tables.reader import Table, open_table, read_records
from politicit.wording import listing, nearest, quote

COLUMNS = (
    Column("account", ("user", "username", "owner")),
    Column("team", required=False),
    Column("baseline", ("is_baseline", "baselines"), required=False),
    Column("tag", ("tags",), required=False),
    Column("excluded", required=False),
)
MARKS = FLAGS | {"1": True, "x": True, "y": True, "0": False, "n": False, "": False}


@dataclass(frozen=True)
class Team:
    """A team, or a baseline, which is shown but not ranked."""

    name: str
    baseline: bool = False
    tag: str = field(default="", compare=False)
    """From the row that names an account or a run, so it may differ within a team."""


@dataclass
class TeamsTable:
    """The rows, by what they name: an account, a file or a submission's id."""

    teams: dict[str, Team] = field(default_factory=dict)
    excluded: set[str] = field(default_factory=set)
    remarks: list[str] = field(default_factory=list)
    in_other_tracks: set[str] = field(default_factory=set)
    """The rows that name a run there, and so need none here."""


def read_teams(path: Path) -> TeamsTable:
    """The teams table in a file. Raises PoliticitError with every mistake."""
    teams = TeamsTable()
    by_name: dict[str, Team] = {}
    problems = []
    with reading(path):
        table = open_table(path, COLUMNS)
        for line, row in read_records(table):
            for found, fix in _add_row(teams, by_name, row):
                problems.append(Problem(f"Line {line}: {found}", fix))
        problems += _misspelt_headers(table)
        if {"team", "excluded"}.isdisjoint(table.found):
            problems.append(Problem('The column "team" is missing.', "Expected account,team"))
        if problems:
            raise InputError(*problems)
    if table.others:
        teams.remarks.append(f"The teams table's columns {listing(table.others)} were not read.")
    teams.remarks = list(dict.fromkeys(teams.remarks))
    return teams


def _add_row(
    table: TeamsTable, by_name: dict[str, Team], row: dict[str, str]
) -> Iterator[tuple[str, str]]:
    """Take a row in. Yields what is wrong with it, and what to do."""
    account = row["account"]
    if not account:
        yield "`account` is empty.", "Fill it in."
        return
    for column in "baseline", "excluded":
        if row[column].casefold() not in MARKS:
            yield f"`{column}` is {quote(row[column])}.", "Write yes or no, or leave it empty."
            return
    if MARKS[row["excluded"].casefold()]:
        table.excluded.add(account)
        if not row["team"]:
            return
    team = Team(row["team"] or account, MARKS[row["baseline"].casefold()])
    known = by_name.setdefault(team.name.casefold(), team)
    if known.name != team.name and row["team"]:
        table.remarks.append(f"The teams table's {team.name} is taken for {known.name}.")
    elif known.name != team.name:  # Named after its account, so nobody has joined the two.
        known = team
    if known.baseline != team.baseline:
        yield f"only some rows of {quote(team.name)} are marked as baseline.", "Mark all or none."
    earlier = table.teams.setdefault(account, replace(known, tag=row["tag"]))
    if earlier != known:
        yield f"{quote(account)} is in two teams.", "Keep one of its rows."
    elif earlier.tag != row["tag"]:
        yield f"{quote(account)} has two tags.", "To tag single runs, name their files instead."


def _misspelt_headers(table: Table) -> Iterator[Problem]:
    """Headers that are nearly right. With `Baseline?` passed over, baselines would be ranked."""
    absent = [column.name for column in COLUMNS if column.name not in table.found]
    for other in table.others:
        words = re.findall(r"[^\W_]+", other.casefold())
        for name in absent:
            if nearest(name, [*words, "".join(words)], cutoff=0.8):
                found = f"The column {quote(other)} is spelt nearly like `{name}`."
                yield Problem(found, f"Name it `{name}`, or give it a name unlike that.")
