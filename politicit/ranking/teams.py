"""Which team an entry belongs to. Accounts join only by the teams table or on the platform."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from politicit.errors import InputError, PoliticitError, Problem, reported_as
from politicit.platforms.entry import Entry
from politicit.ranking.teams_table import Team, TeamsTable
from politicit.wording import listing, quote


@dataclass(frozen=True)
class Roster:
    """Each entry's team, and the entries that take no part."""

    teams: dict[Entry, Team]
    excluded: dict[Entry, str]
    """With the reason."""
    remarks: list[str]
    joined_by_path: list[str]
    """A remark for each team that has several runs only because of where their files lie."""


def assign_teams(entries: Sequence[Entry], table: TeamsTable) -> Roster:
    """Each entry's team. Raises PoliticitError where that would be a guess."""
    with reported_as(PoliticitError, "The ranking needs more from you"):
        rows = _rows_for(entries, table.teams)
        excluding_rows = _rows_for(entries, table.excluded)
        excluded = {
            entry: entry.unranked for entry in entries if entry.unranked and entry not in rows
        }
        excluded |= dict.fromkeys(excluding_rows, "the teams table excludes it")
        named = {entry: table.teams[row] for entry, row in rows.items()}
        teams = _teams(entries, named, table, excluded)
    remarks = [*table.remarks, *_lookalikes(set(teams.values()))]
    used = {*rows.values(), *excluding_rows.values()}
    unused = sorted({*table.teams, *table.excluded} - used - table.in_other_tracks)
    if unused:
        remarks.append(f"The teams table names accounts without a run: {listing(unused, 100)}.")
    unnamed = {
        entry: teams[entry] for entry in entries if entry not in rows and entry not in excluded
    }
    return Roster(teams, excluded, remarks, list(_joined_by_path(unnamed)))


def rows_in_use(entries: Sequence[Entry], table: TeamsTable) -> set[str]:
    """The table's rows that may name one of these entries."""
    names = {name.casefold() for entry in entries for name in _names(entry) if name}
    return {row for row in (*table.teams, *table.excluded) if row.casefold() in names}


def _teams(
    entries: Sequence[Entry],
    named: Mapping[Entry, Team],
    table: TeamsTable,
    excluded: Collection[Entry],
) -> dict[Entry, Team]:
    """The table's team, or else the platform's, or else one of the account's own."""
    by_name = {entry.team: Team(entry.team) for entry in entries if entry.team}
    by_name |= {team.name: team for team in table.teams.values()}
    teams, problems = {}, []
    for entry in entries:
        if entry in named or entry.team:
            teams[entry] = named.get(entry) or by_name[str(entry.team)]
            continue
        teams[entry] = Team(entry.account)
        account = quote(entry.account)
        if entry in excluded:
            continue
        if entry.team is None:
            fix = "Give it a row in the teams table (--teams), with its team's name or its own."
            problems.append(Problem(f"The export does not say which team {account} is in.", fix))
        elif entry.account in by_name:
            fix = "Give it a row in the teams table (--teams), with that team or another name."
            problems.append(Problem(f"The account {account} is spelt like a team.", fix))
    if problems:
        raise InputError(*problems)
    return teams


def _rows_for(entries: Sequence[Entry], rows: Collection[str]) -> dict[Entry, str]:
    """The row that names each entry best. Letter case may differ where that leaves no doubt."""
    called = defaultdict(list)
    for entry in entries:
        for name in _names(entry):
            if name:
                called[name.casefold()].append((name, entry))
    matches = []
    for row in rows:
        alike = called[row.casefold()]
        meant = [(name, entry) for name, entry in alike if name == row]
        if not meant:
            meant = [(name, entry) for name, entry in alike if name not in rows]
        owners = {entry.team if name == entry.team else entry.account for name, entry in meant}
        if len(owners) > 1:
            files = listing(list(dict.fromkeys(entry.name for _, entry in meant)))
            found = f"The teams table's {quote(row)} fits several accounts: {files}."
            raise InputError(Problem(found, "Write the account, or the file's path, exactly."))
        matches += [(_names(entry).index(name), row, entry) for name, entry in meant]
    # An entry's most exact match comes last, and so stays.
    matches.sort(key=lambda match: match[0], reverse=True)
    return {entry: row for _, row, entry in matches}


def _names(entry: Entry) -> list[str | None]:
    """What the table may call an entry, the most exact first."""
    number = None if entry.number is None else str(entry.number)
    return [entry.name, number, Path(entry.name).name, *entry.paths, entry.account, entry.team]


def _joined_by_path(teams: Mapping[Entry, Team]) -> Iterator[str]:
    """A remark for each team that has several runs only because of their paths."""
    files = defaultdict(list)
    for entry, team in teams.items():
        if entry.paths:
            files[team].append(entry.name)
    for team, names in files.items():
        if len(names) > 1:
            yield (
                f"{listing(names)} are taken for runs of one team, {team.name}, by their paths. "
                "If they are not, name their teams with --teams."
            )


def _lookalikes(teams: set[Team]) -> Iterator[str]:
    """A remark for each group of teams whose names differ only in letter case."""
    alike = defaultdict(list)
    for name in sorted(team.name for team in teams):
        alike[name.casefold()].append(name)
    for names in alike.values():
        if len(names) > 1:
            yield f"{listing(names)} are ranked apart. If they are one team, use --teams."
