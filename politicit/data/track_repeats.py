"""One track's secret items in another track's labelled files."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import compress

import numpy as np

from politicit.data.audit import shared_texts
from politicit.data.folder import Data
from politicit.data.matching import Matcher
from politicit.errors import Problem
from politicit.tables.texts import Texts
from politicit.wording import listing


@dataclass(frozen=True)
class Repeat:
    """Too many of one track's secret items have labels in other tracks."""

    track: str
    labelled_in: list[str]
    ids: list[str]
    problem: Problem


def matcher_of(tracks: Mapping[str, Data], *more: Texts) -> Matcher:
    tables = list(more)
    for data in tracks.values():
        tables += [data.training, data.practice.train, *(split.test for split in data.splits)]
    return Matcher(tables)


def repeats_across(tracks: Mapping[str, Data], matcher: Matcher) -> Iterator[Repeat]:
    """The limits are those within a track, which also judges what its own files repeat."""
    labelled = {}
    for name, data in tracks.items():
        tables = data.training, data.practice.train, data.practice.test
        labelled[name] = matcher.with_rows_of(*tables).found
    for name, data in tracks.items():
        split = data.evaluation
        if split is None:
            continue
        numbers = matcher.numbers[split.test]
        counts = np.array([item not in split.withdrawn for item in split.test.ids])
        in_others = {other: found[numbers] for other, found in labelled.items()}
        is_new = counts & ~in_others.pop(name)
        others = [other for other, rows in in_others.items() if (rows & is_new).any()]
        if not others:
            continue
        rows = is_new & np.any([in_others[other] for other in others], axis=0)
        repeats = Counter(compress(split.test.ids, rows))
        where = f"have labels in the track {listing(others)}"
        fix = (
            f"Remove the data folder of {listing(others)}, and import it again with "
            f"--drop-repeats. If its files are out, withdraw those items from {name} instead."
        )
        for finding in shared_texts(split.counted(), repeats, {}, where):
            if isinstance(finding, Problem):
                problem = Problem(f"Track {name}, {finding.found}", fix)
                yield Repeat(name, others, sorted(repeats), problem)


def without_secrets_of(others: Mapping[str, Data], table: Texts) -> Texts:
    """A labelled table, less every row that matches a secret item of these tracks."""
    secret = [data.evaluation.counted().test for data in others.values() if data.evaluation]
    if not secret:
        return table
    matcher = Matcher([table, *secret])
    return table.without(matcher.with_rows_of(*secret).found[matcher.numbers[table]])
