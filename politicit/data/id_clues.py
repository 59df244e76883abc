"""Whether the test ids, or their order, give labels away."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from politicit.data.character_clues import telling_characters
from politicit.data.folder import Split
from politicit.data.order_clues import telling_orders
from politicit.errors import Problem
from politicit.tables.labels import Labels
from politicit.tables.locate import TEST
from politicit.wording import listing, quote

NEW_IDS = "Import with --new-ids, which gives ids that say nothing."
LEAST_GROUP = 100  # Items on average; in smaller groups a leak could go unseen.


def id_findings(split: Split) -> Iterator[Problem]:
    """The first finding of each kind."""
    found: dict[str, Problem] = {}
    for ids in _public_groups(split):
        labels = split.gold.only(ids)
        rows = range(len(ids))
        orders = {
            "the row order": list(rows),
            "the sorted ids": sorted(rows, key=ids.__getitem__),
            "the sorted ids, read as numbers": sorted(rows, key=lambda at: (len(ids[at]), ids[at])),
        }
        start = f"{split.name}/{TEST}: the labels can be told from"
        for name in telling_orders(labels.codes, {n: np.array(own) for n, own in orders.items()}):
            fix = "`politicit import` shuffles the rows." if "row" in name else NEW_IDS
            found.setdefault(
                fix, Problem(f"{start} {name}: {_strength(labels, orders[name])}.", fix)
            )
        if clue := telling_characters(labels):
            found.setdefault("characters", Problem(f"{start} the ids: {clue}.", NEW_IDS))
    yield from found.values()


def _public_groups(split: Split) -> list[list[str]]:
    """The ids by test set and by context. An id that says only what those say is no leak."""
    test = split.test
    sets = (
        test.labels.sets[test.labels.ids.find(test.ids)].tolist() if len(test.labels.sets) else []
    )
    keys = [sets] if sets else []
    for cells in test.context.values():
        if len(set(zip(*keys, cells, strict=True))) * LEAST_GROUP <= len(test.labels):
            keys.append(cells)
    groups = defaultdict(list)
    for item, *key in zip(test.ids, *keys, strict=True):
        groups[tuple(key)].append(item)
    return [ids for own in groups.values() if len(ids := list(dict.fromkeys(own))) > 1]


def _strength(labels: Labels, order: list[int]) -> str:
    codes = labels.codes[order]
    agree = (codes[1:] == codes[:-1]).mean(axis=0)
    chance = np.array([((np.bincount(own) / len(own)) ** 2).sum() for own in codes.T])
    at = int(np.abs(agree - chance).argmax())
    column, ids = labels.task.columns[at], list(labels.ids)
    examples = [f"{ids[row]} {quote(column.values[labels.codes[row, at]])}" for row in order[:3]]
    return (
        f"neighbours agree on {column.name} {agree[at]:.0%} of the time, against "
        f"{chance[at]:.0%} by chance. It starts with {listing(examples)}"
    )
