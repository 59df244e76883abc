"""Stage 1: read the raw tables, and label each author from their party and `implies`."""

import re
import sys
import unicodedata
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from politicit.config.implied import with_implied
from politicit.config.task import Task
from politicit.corpus.settings import Party, Settings
from politicit.corpus.words import plain_words
from politicit.errors import InputError, PoliticitError, Problem, reading
from politicit.tables.header import Column
from politicit.tables.reader import open_table, read_records
from politicit.wording import count, listing, quote

MOST_LISTED = 500


@dataclass(frozen=True)
class Author:
    """A row of the authors table. `labels` has a label code for each column of the task."""

    handle: str
    name: str
    surname: str
    """Empty unless the authors table gives it."""
    labels: tuple[int, ...]
    stems: tuple[str, ...] = ()


def read_raw_tweets(path: Path) -> pd.DataFrame:
    """A table with the columns `author`, a handle in lower case, and `tweet`."""
    authors, texts = [], []
    with reading(path):
        table = open_table(path, [Column("author"), Column("tweet", ("text",))])
        for _, row in read_records(table):
            authors.append(sys.intern(_handle(row["author"])))
            texts.append(unicodedata.normalize("NFC", row["tweet"]))
    return pd.DataFrame({"author": authors, "tweet": texts}, dtype=object)


def read_authors(path: Path, task: Task, settings: Settings) -> dict[str, Author]:
    """The authors by handle. The faults of all rows are reported together."""
    optional = [Column(name, required=False) for name in ("surname", "stems", *task.label_columns)]
    parties = {}
    for party in settings.parties:
        for name in (party.name, *party.aliases):
            parties[plain_words(name)] = party
    authors: dict[str, Author] = {}
    faults: dict[tuple[str, str], dict[str, None]] = defaultdict(dict)
    with reading(path):
        table = open_table(path, [*map(Column, ("author", "name", "party")), *optional])
        for line, row in read_records(table):
            try:
                author = _author(row, parties.get(plain_words(row["party"])), task)
                if authors.setdefault(author.handle, author) != author:
                    raise _RowError("Listed twice with different details", "Keep one row each.")
            except _RowError as error:
                faults[error.found, error.fix][error.example or f"line {line}"] = None
        if faults:
            problems = []
            for (found, fix), places in faults.items():
                problems.append(Problem(f"{found}: {listing(list(places), MOST_LISTED)}.", fix))
            raise InputError(*problems)
    return authors


def label(tweets: pd.DataFrame, authors: Mapping[str, Author]) -> pd.DataFrame:
    """Add `labels`: the author's label codes, one for each subtask."""
    unknown = sorted(set(tweets["author"]) - authors.keys())
    if unknown:
        names = listing([name or "(empty)" for name in unknown], MOST_LISTED)
        raise PoliticitError(
            f"The authors table lacks {count(len(unknown), 'author')} of tweets: {names}. "
            "Add a row for each, or remove their tweets."
        )
    labels = {handle: author.labels for handle, author in authors.items()}
    return tweets.assign(labels=tweets["author"].map(labels.__getitem__))


@dataclass
class _RowError(Exception):
    found: str
    fix: str
    example: str = ""


def _author(row: Mapping[str, str], party: Party | None, task: Task) -> Author:
    if not row["author"] or not row["name"]:
        raise _RowError("`author` or `name` is empty", "Fill it in: names must be known to mask.")
    if party is None and row["party"]:
        fix = "Add each under `corpus.parties` in competition.yaml, or as an alias there."
        raise _RowError("Unknown parties", fix, quote(row["party"]))
    given = list(party.labels.items()) if party else []
    for column in task.listed_columns:
        typed = row[column.name]
        if not typed:
            continue
        code = column.code_of(typed)
        if code is None:
            fix = f"The labels are {listing(column.values)}."
            raise _RowError(f"Not labels of {column.name}", fix, quote(typed))
        given.append((column.name, column.values[code]))
    values = {column.name: column.values for column in task.listed_columns}
    codes = []
    for column_name, names in with_implied(given, task).items():
        if not names:
            fix = f"Give it in a column `{column_name}`, or for the party in competition.yaml."
            raise _RowError(f"Nothing decides {column_name}", fix)
        if len(names) > 1:
            fix = "Make the row agree with its party and `implies`, or leave its party empty."
            raise _RowError(f"Contradicting labels for {column_name}", fix)
        codes.append(values[column_name].index(names.pop()))
    stems = tuple(re.findall(r"\w+", row["stems"]))
    return Author(_handle(row["author"]), row["name"], row["surname"], tuple(codes), stems)


def _handle(typed: str) -> str:
    return typed.removeprefix("@").casefold()
