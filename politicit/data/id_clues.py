"""Whether the test ids, or their order, give labels away."""

import math
from collections import defaultdict
from collections.abc import Iterator
from itertools import product

import numpy as np

from politicit.data.character_clues import FALSE_ALARMS, evidence, telling_characters
from politicit.data.folder import Split
from politicit.data.order_clues import telling_orders
from politicit.errors import Problem
from politicit.tables.labels import Labels
from politicit.tables.locate import TEST
from politicit.wording import listing, quote

NEW_IDS = "Import with --new-ids, which gives ids that say nothing."
SHUFFLE = f"`politicit import` shuffles the rows. If it has, this order is a rare chance. {NEW_IDS}"
LEAST_GROUP = 100  # Items on average; in smaller groups a leak could go unseen.


def neighbour_findings(split: Split) -> Iterator[Problem]:
    """Whether test ids lie between training ids that share their labels, as in one thread."""
    gold, known = split.gold, split.train.labels
    strata = gold.task.strata(np.vstack([gold.codes, known.codes]))
    ids = [*gold.ids, *known.ids]
    groups = [gold.ids.find(group) for group in public_groups(split)]
    bar = math.log(2 * max(1, len(groups)) * len(strata.columns) / FALSE_ALARMS)
    for keys in ids, [(len(item), item) for item in ids]:
        order = np.array(sorted(range(len(ids)), key=keys.__getitem__))
        is_known = order >= len(gold)
        places = np.maximum.accumulate(np.where(is_known, np.arange(len(ids)), is_known.argmax()))
        neighbours = order[places][np.argsort(order)]
        for rows, (position, column) in product(groups, enumerate(strata.columns)):
            codes, guessed = strata.codes[rows, position], strata.codes[neighbours[rows], position]
            right, usual = (codes == guessed).mean(), np.bincount(codes).max() / len(rows)
            if right > usual and evidence(column.by_group(guessed.astype(np.intp), codes)) > bar:
                yield Problem(
                    f"{split.name}/{TEST}: the training id before a test id gives its "
                    f"{column.name} {right:.0%} of the time, against {usual:.0%} without.",
                    NEW_IDS,
                )
                return


def id_findings(split: Split) -> Iterator[Problem]:
    """What the test ids and their order give away: the first finding of each kind."""
    found: dict[str, Problem] = {}
    for ids in public_groups(split):
        labels = split.gold.only(ids)
        rows = range(len(ids))
        orders = {
            "the row order": list(rows),
            "the sorted ids": sorted(rows, key=ids.__getitem__),
            "the sorted ids, read as numbers": sorted(
                rows, key=lambda row: (len(ids[row]), ids[row])
            ),
        }
        arrays = {name: np.array(order) for name, order in orders.items()}
        start = f"{split.name}/{TEST}: the labels can be told from"
        for name in telling_orders(labels.strata.codes, arrays):
            fix = SHUFFLE if "row" in name else NEW_IDS
            problem = Problem(f"{start} {name}: {_strength(labels, orders[name])}.", fix)
            found.setdefault(fix, problem)
        clue = telling_characters(labels)
        if clue:
            found.setdefault("characters", Problem(f"{start} the ids: {clue}.", NEW_IDS))
    yield from found.values()


def public_groups(split: Split) -> list[list[str]]:
    """The ids by test set and by context. An id that says only what those say is no leak."""
    test = split.test
    # The columns to group by, each with a cell for every row.
    keys = [test.labels.sets[test.labels.ids.find(test.ids)].tolist()]
    for cells in test.context.values():
        if len(set(zip(*keys, cells, strict=True))) * LEAST_GROUP <= len(test.labels):
            keys.append(cells)
    groups = defaultdict(list)
    for item, *key in zip(test.ids, *keys, strict=True):
        groups[tuple(key)].append(item)
    distinct = [list(dict.fromkeys(ids)) for ids in groups.values()]
    return [ids for ids in distinct if len(ids) > 1]


def _strength(labels: Labels, order: list[int]) -> str:
    """How much an order gives away, in words, for the column in which it gives most."""
    codes = labels.strata.codes[order]
    agree = (codes[1:] == codes[:-1]).mean(axis=0)
    chance = np.array([((np.bincount(cells) / len(cells)) ** 2).sum() for cells in codes.T])
    position = int(np.abs(agree - chance).argmax())
    column, ids = labels.strata.columns[position], list(labels.ids)
    examples = []
    for row in order[:3]:
        label = column.values[labels.strata.codes[row, position]]
        examples.append(f"{ids[row]} {quote(label)}")
    return (
        f"neighbours agree on {column.name} {agree[position]:.0%} of the time, against "
        f"{chance[position]:.0%} by chance. It starts with {listing(examples)}"
    )
