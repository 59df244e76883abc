"""One track's secret items in another track's labelled files."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from politicit.data.audit import shared_texts
from politicit.data.folder import EVALUATION, Data, Split
from politicit.data.matching import Matcher
from politicit.errors import Problem
from politicit.tables.texts import Texts
from politicit.wording import listing

SAME_DEV = "If the development sets are the same, give them all `private_labels`, or none. If not:"


@dataclass(frozen=True)
class Repeat:
    """Too many of one track's secret items have labels in other tracks."""

    track: str
    labelled_in: list[str]
    ids: list[str]
    """Of those items, if they are test items and so can be withdrawn."""
    problem: Problem

    def once_out(self) -> str:
        """What to do if the labelled files are on the server, so that no import can mend it."""
        return (
            f"The files of {listing(self.labelled_in)} may be out, so list these ids in "
            f"{self.track}'s evaluation/withdrawn.csv: {listing(self.ids, len(self.ids))}."
        )


def matcher_of(tracks: Mapping[str, Data]) -> Matcher:
    tables = []
    for data in tracks.values():
        tables += [data.training, data.practice.train, *(split.test for split in data.splits)]
    return Matcher(tables)


def repeats_across(tracks: Mapping[str, Data], matcher: Matcher) -> Iterator[Repeat]:
    """The limits are those within a track, which also judges what its own files repeat."""
    in_training, in_dev = {}, {}
    for name, data in tracks.items():
        in_training[name] = matcher.with_rows_of(data.training, data.practice.train).found
        in_dev[name] = matcher.with_rows_of(data.practice.test).found
    for name, data in tracks.items():
        for split in (split for split in data.splits if split.is_secret):
            numbers, labelled = matcher.numbers[split.test], {}
            for other, others_data in tracks.items():
                labelled[other] = in_training[other][numbers]
                if split is data.evaluation or not others_data.practice.is_secret:
                    labelled[other] |= in_dev[other][numbers]
            yield from _too_many(name, split, labelled)


def _too_many(name: str, split: Split, labelled: dict[str, NDArray[np.bool_]]) -> Iterator[Repeat]:
    """`labelled` says for each track which of the split's rows have labels there."""
    counts = np.array([item not in split.withdrawn for item in split.test.ids])
    is_new = counts & ~labelled.pop(name)
    others = [other for other, rows in labelled.items() if (rows & is_new).any()]
    if not others:
        return
    rows = is_new & np.any([labelled[other] for other in others], axis=0)
    repeats = Counter(compress(split.test.ids, rows))
    fix = f"Remove the data folder of {listing(others)}, and import it again with --drop-repeats."
    if split.name == EVALUATION:
        fix += f" If its files are out, withdraw those items from {name} instead."
    else:
        fix = f"{SAME_DEV} {fix}"
    where = f"have labels in the track {listing(others)}"
    for finding in shared_texts(split.counted(), repeats, {}, where):
        if isinstance(finding, Problem):
            problem = Problem(f"Track {name}, {finding.found}", fix)
            withdrawable = sorted(repeats) if split.name == EVALUATION else []
            yield Repeat(name, others, withdrawable, problem)


def without_secrets_of(others: Mapping[str, Data], table: Texts, *, is_private: bool) -> Texts:
    """A labelled table, less every row that matches a secret item of these tracks.

    A private development set may have the items of another.
    """
    secret = []
    for data in others.values():
        splits = data.splits[1:] if is_private else data.splits
        secret += [split.counted().test for split in splits if split.is_secret]
    return table.without(_rows_in(table, secret)) if secret else table


def sides_in(others: Mapping[str, Data], table: Texts) -> dict[str, bool]:
    """For each item that another track with a development set has, whether it is in that set."""
    with_dev = [data for data in others.values() if data.has_dev]
    if not with_dev:
        return {}
    trained = compress(table.ids, _rows_in(table, [data.training for data in with_dev]))
    aside = compress(table.ids, _rows_in(table, [data.practice.test for data in with_dev]))
    return dict.fromkeys(trained, False) | dict.fromkeys(aside, True)


def _rows_in(table: Texts, others: Sequence[Texts]) -> NDArray[np.bool_]:
    matcher = Matcher([table, *others])
    return matcher.with_rows_of(*others).found[matcher.numbers[table]]
