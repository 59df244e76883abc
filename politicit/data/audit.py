"""Checking a data folder for faults that would leak labels or spoil the scores."""

from collections import Counter
from collections.abc import Iterator
from itertools import compress

import numpy as np

from politicit.data.folder import Data, Split, overlap
from politicit.data.id_clues import telling_characters
from politicit.data.order_clues import telling_orders
from politicit.errors import CheckError, Problem
from politicit.tables.locate import GOLD, TEST, TRAIN
from politicit.tables.texts import Tweets
from politicit.wording import count, listing

TRIVIAL_SHARE = 0.02  # Of test texts; greetings and slogans do recur.
TRIVIAL_COUNT = 2
STOPPED = "The audit stopped the build"
REMAKE = "`politicit import` and `politicit corpus` write files that pass."


def audit_data(data: Data) -> list[str]:
    """Raise CheckError with every fault; return notes on what is harmless."""
    practice = {
        f"{data.practice.name}/{TRAIN}": data.practice.train,
        f"{data.practice.name}/{TEST}": data.practice.test,
    }
    findings: list[Problem | str] = []
    for split in data.splits:
        seen = {f"{split.name}/{TRAIN}": split.train}
        if split is data.evaluation:
            seen |= practice  # Their labels are public too.
        findings += _shared_clusters(split, seen)
        findings += _shared_texts(split, seen)
        findings += _test_file(split)
        if split is data.evaluation:  # Practice's gold is public anyway.
            findings += _telling_ids(split)
        findings += _gold(split)
    if problems := [finding for finding in findings if isinstance(finding, Problem)]:
        raise CheckError(STOPPED, problems)
    return [finding for finding in findings if isinstance(finding, str)]


def _shared_clusters(split: Split, seen: dict[str, Tweets]) -> Iterator[Problem]:
    tested = set(split.test.clusters.ids) | set(split.gold.ids)
    for name, tweets in seen.items():
        if problem := overlap(f"{split.name}/{TEST}", tested, name, tweets.clusters.ids):
            yield problem


def _shared_texts(split: Split, seen: dict[str, Tweets]) -> Iterator[Problem | str]:
    known = {_plain(text) for tweets in seen.values() for text in tweets.texts} - {b""}
    repeated = Counter(compress(split.test.ids, (_plain(t) in known for t in split.test.texts)))
    total, sizes = repeated.total(), Counter(split.test.ids)
    found = f"{split.name}/{TEST}: {total:,} of {len(split.test.ids):,} texts are in training too"
    fix = "Remove the repeated texts from one side."
    copies = sorted(c for c, n in repeated.items() if n > max(TRIVIAL_COUNT, sizes[c] / 2))
    if total > max(TRIVIAL_COUNT, TRIVIAL_SHARE * len(split.test.ids)):
        yield Problem(f"{found}, more than {TRIVIAL_SHARE:.0%}.", fix)
    elif copies:
        yield Problem(f"{found}, among them most of cluster {listing(copies, 3)}.", fix)
    elif total:
        yield f"{found}; so few do no harm."


def _plain(text: str) -> bytes:
    return text.encode().lower().translate(None, b" \t\n")


def _test_file(split: Split) -> Iterator[Problem]:
    name = f"{split.name}/{TEST}"
    if columns := split.test.label_columns_found:
        yield Problem(f"{name} has label columns: {listing(columns)}.", f"Remove them. {REMAKE}")
    test, gold = split.test.clusters.ids, split.gold.ids
    if differing := sorted(set(test) ^ set(gold)):
        found = f"{name} and {GOLD} differ in {count(len(differing), 'id')}"
        yield Problem(f"{found}, for example {listing(differing[:3])}.", "Give both the same ids.")


def _telling_ids(split: Split) -> Iterator[Problem]:
    name, test, gold = f"{split.name}/{TEST}", split.test.clusters.ids, split.gold.ids
    shared = list(compress(test, gold.find(test) >= 0))
    if len(shared) < 2:
        return
    ids = range(len(shared))
    orders = {
        "row order": np.array(ids),
        "sorted ids": np.array(sorted(ids, key=shared.__getitem__)),
        "ids sorted as numbers": np.array(sorted(ids, key=lambda i: (len(shared[i]), shared[i]))),
    }
    labels = split.gold.only(shared)
    telling = telling_orders(labels.codes, orders)
    fix = "Give the clusters new ids that mean nothing, such as a hash of their texts."
    if clue := telling_characters(labels):
        yield Problem(f"{name}: the labels can be told from the ids: {clue}.", fix)
    if "row order" in telling:
        yield Problem(f"{name}: the labels can be told from the row order.", REMAKE)
    if set(telling) - {"row order"}:
        yield Problem(f"{name}: the labels can be told from the sorted ids.", fix)


def _gold(split: Split) -> Iterator[str]:
    name = f"{split.name}/{GOLD}"
    for subtask in split.gold.task.subtasks:
        if absent := [label for label, n in split.gold.counts(subtask).items() if not n]:
            yield (
                f"{name}: no cluster has {subtask.column} {listing(absent)}. "
                "A system that predicts an absent class gets an F1 of 0 for it."
            )
