"""Which team an entry belongs to. Accounts join only by the teams table or on the platform."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from politicit.config.reader import FLAGS
from politicit.errors import InputError, PoliticitError, Problem, reading, reported_as
from politicit.platforms.entry import Entry
from politicit.tables.header import Column
from politicit.tables.reader import Table, open_table, read_records
from politicit.wording import listing, nearest, quote

COLUMNS = (
    Column("account", ("user", "username", "owner")),
    Column("team"),
    Column("baseline", ("is_baseline", "baselines"), required=False),
    Column("tag", ("tags",), required=False),
)
MARKS = FLAGS | {"1": True, "x": True, "y": True, "0": False, "n": False, "": False}


@dataclass(frozen=True)
class Team:
    """A team, or a baseline, which is shown but not ranked."""

    name: str
    baseline: bool = False
    tag: str = field(default="", compare=False)
    """From the row that names an account or a run, so it may differ within a team."""


@dataclass(frozen=True)
class TeamsTable:
    teams: dict[str, Team] = field(default_factory=dict)
    """By account or file name."""
    remarks: list[str] = field(default_factory=list)


def read_teams(path: Path) -> TeamsTable:
    teams: dict[str, Team] = {}
    remarks = []
    by_name: dict[str, Team] = {}
    problems = []
    with reading(path):
        table = open_table(path, COLUMNS)
        for line, row in read_records(table):
            baseline = MARKS.get(row["baseline"].casefold())
            team = Team(row["team"] or row["account"], bool(baseline))
            known = by_name.setdefault(team.name.casefold(), team)
            if known.name != team.name:
                if row["team"]:
                    remarks.append(f"The teams table's {team.name} is taken for {known.name}.")
                else:  # Named after its account, so nobody has joined the two.
                    known = team
            if not row["account"]:
                problems.append(Problem(f"Line {line}: `account` is empty.", "Fill it in."))
                continue
            if baseline is None:
                found = f"Line {line}: `baseline` is {quote(row['baseline'])}."
                problems.append(Problem(found, "Write yes or no, or leave it empty."))
            elif known.baseline != baseline:
                found = f"Line {line}: only some rows of {quote(team.name)} are marked as baseline."
                problems.append(Problem(found, "Mark all of them or none."))
            if teams.setdefault(row["account"], replace(known, tag=row["tag"])) != known:
                found = f"Line {line}: {quote(row['account'])} is in two teams."
                problems.append(Problem(found, "Keep one of its rows."))
            elif teams[row["account"]].tag != row["tag"]:
                found = f"Line {line}: {quote(row['account'])} has two tags."
                problems.append(Problem(found, "To tag single runs, name their files instead."))
        problems += _misspelt_headers(table)
        if problems:
            raise InputError(*problems)
    if table.others:
        remarks.append(f"These columns of the teams table were not read: {listing(table.others)}.")
    return TeamsTable(teams, list(dict.fromkeys(remarks)))


def _misspelt_headers(table: Table) -> Iterator[Problem]:
    """A column like `Baseline?` would be passed over, and its baselines ranked."""
    absent = [column.name for column in COLUMNS if column.name not in table.found]
    for other in table.others:
        words = re.findall(r"[^\W_]+", other.casefold())
        for name in absent:
            if nearest(name, [*words, "".join(words)], cutoff=0.8):
                found = f"The column {quote(other)} is spelt nearly like `{name}`."
                yield Problem(found, f"Name it `{name}`, or give it a name unlike that.")


def joined_by_path(teams: Mapping[Entry, Team], table: TeamsTable) -> Iterator[str]:
    """A remark for each team that has several runs only because of where their files lie."""
    named = set(table.teams.values())
    files = defaultdict(list)
    for entry, team in teams.items():
        if entry.paths and team not in named:
            files[team].append(entry.name)
    for team, names in files.items():
        if len(names) > 1:
            yield (
                f"{listing(names)} are taken for runs of one team, {team.name}, by their paths. "
                "If they are not, name their teams with --teams."
            )


def assign_teams(
    entries: Sequence[Entry], table: TeamsTable
) -> tuple[dict[Entry, Team], list[str]]:
    """Each entry's team, and what the organizer should look into."""
    with reported_as(PoliticitError, "The ranking needs more from you"):
        rows = _rows_for(entries, table)
        by_name = {team.name: team for team in table.teams.values()}
        by_name = {entry.team: Team(entry.team) for entry in entries if entry.team} | by_name
        teams, problems = {}, []
        for entry in entries:
            if entry in rows or entry.team:
                teams[entry] = (
                    table.teams[rows[entry]] if entry in rows else by_name[str(entry.team)]
                )
                continue
            teams[entry], account = Team(entry.account), quote(entry.account)
            fix = "Give it a row in the teams table (--teams), with its team's name or its own."
            if entry.team is None:
                problems.append(
                    Problem(f"The export does not say which team {account} is in.", fix)
                )
            elif entry.account in by_name:
                fix = "Give it a row in the teams table (--teams), with that team or another name."
                problems.append(Problem(f"The account {account} is spelt like a team.", fix))
        if problems:
            raise InputError(*problems)
    remarks = [*table.remarks, *_lookalikes(set(teams.values()))]
    if unused := sorted(table.teams.keys() - set(rows.values())):
        remarks.append(f"The teams table names accounts without a run: {listing(unused, 100)}.")
    return teams, remarks


def _rows_for(entries: Sequence[Entry], table: TeamsTable) -> dict[Entry, str]:
    """The row that names each entry. Letter case may differ while that leaves no doubt."""
    named = defaultdict(list)
    for entry in entries:
        for name in filter(None, _names(entry)):
            named[name.casefold()].append((name, entry))
    meant = {}
    for row in table.teams:
        alike = named[row.casefold()]
        exact = [(name, entry) for name, entry in alike if name == row]
        meant[row] = exact or [(name, entry) for name, entry in alike if name not in table.teams]
        if (
            len({entry.team if name == entry.team else entry.account for name, entry in meant[row]})
            > 1
        ):
            files = listing([entry.name for _, entry in meant[row]])
            found = f"The teams table's {quote(row)} fits several accounts: {files}."
            raise InputError(Problem(found, "Write the account, or the file's path, exactly."))
    matches = [(name, row, entry) for row in meant for name, entry in meant[row]]
    matches.sort(key=lambda match: _names(match[2]).index(match[0]), reverse=True)
    return {entry: row for _, row, entry in matches}


def _names(entry: Entry) -> list[str | None]:
    """What the table may call an entry, the most exact first."""
    return [entry.name, Path(entry.name).name, *entry.paths, entry.account, entry.team]


def _lookalikes(teams: set[Team]) -> Iterator[str]:
    alike = defaultdict(list)
    for name in sorted(team.name for team in teams):
        alike[name.casefold()].append(name)
    for names in alike.values():
        if len(names) > 1:
            yield f"{listing(names)} are ranked apart. If they are one team, use --teams."
