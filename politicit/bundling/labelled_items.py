"""Finding items together with their true labels, among the mentions in a file.

Short ids and short texts turn up by chance, so neither is a leak by itself. Each way in which a
file may lay out items and labels gives a list of pairs. A leak is a stretch of such pairs with
more right labels than chance allows.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from politicit.bundling.mentions import Mention
from politicit.tables.labels import Labels

# A label that stands right beside its item is telling in itself, so few are enough. Any table of
# figures has numbers beside a 0 or a 1, so those need more.
LEAST_BESIDE, LEAST_BESIDE_WITH_NUMBERS = 10, 30
RIGHT_FOR_A_WRONG = 5  # Right labels that one wrong label cancels.
LEAST_BITS = 32  # Anywhere else, the right labels must be this unlikely.
SLIPS = 0.1  # The share of wrong labels that a leaked list may have.
SPARE_PLACES = 4  # Markup and texts may have words that are spelt like labels.


@dataclass(frozen=True)
class Pair:
    """An item, and a label that the file may be giving it."""

    item: Mention
    label: Mention

    def is_close(self, most_words: int) -> bool:
        """Whether the two are on one line, or only a few words apart."""
        between = max(self.label.start - self.item.end, self.item.start - self.label.end)
        return self.label.line == self.item.line or between <= most_words


def labelled_items(mentions: Sequence[Mention], gold: Labels) -> set[str]:
    """The items of a stretch that has their true labels; none if there is no such stretch."""
    items = list({mention.item for mention in mentions if mention.item})
    if len(items) < min(LEAST_BESIDE, len(gold)):
        return set()
    columns, classes = gold.strata.columns, gold.strata.codes
    truth = dict(zip(items, classes[gold.ids.find(items)].tolist(), strict=True))
    shares = [
        np.bincount(codes, minlength=len(column.values)) / len(gold)
        for column, codes in zip(columns, classes.T, strict=True)
    ]
    for pairs in _layouts(mentions, len(columns)):
        for position, column in enumerate(columns):
            beside, anywhere = [], []  # Each item with its weight as evidence, by the two rules.
            seen = set()
            for pair in pairs:
                item = pair.item.item
                said = (pair.label.codes or {}).get(position)
                if said is None or item in seen:
                    continue
                seen.add(item)
                is_right = said == truth[item][position]
                odds = SLIPS + (1 - SLIPS) / shares[position][said] if is_right else SLIPS
                anywhere.append((item, math.log2(odds)))
                if pair.is_close(2 * len(columns)):
                    beside.append((item, 1.0 if is_right else -RIGHT_FOR_A_WRONG))
            has_numbers = column.prose_pattern or any(map(str.isdecimal, column.values))
            least = min(LEAST_BESIDE_WITH_NUMBERS if has_numbers else LEAST_BESIDE, len(gold))
            found = _stretch(beside, least) or _stretch(anywhere, LEAST_BITS)
            if found:
                return found
    return set()


def _stretch(weighed: Sequence[tuple[str, float]], enough: float) -> set[str]:
    """The first run of neighbouring items whose weights add up to enough."""
    items, total = set[str](), 0.0
    for item, weight in weighed:
        items.add(item)
        total += weight
        if total >= enough:
            return items
        if total <= 0:
            items, total = set(), 0.0
    return set()


def _layouts(mentions: Sequence[Mention], columns: int) -> Iterator[list[Pair]]:
    """The pairs under each layout: rows, columns one after the other, and a list for each label."""
    # Groups of items and groups of labels take turns.
    groups = [list(group) for _, group in groupby(mentions, key=lambda mention: bool(mention.item))]
    rows_after, rows_before, in_columns, under_a_label, over_a_label = [], [], [], [], []
    for before, items, after in zip([[], *groups], groups, [*groups[1:], []], strict=False):
        if not items[0].item:
            continue
        # A row may name its item twice, by id and by text, and may have an index too.
        for item in {mention.item: mention for mention in items[-2:]}.values():
            rows_after.append((item, after))
        for item in {mention.item: mention for mention in items[1::-1]}.values():
            rows_before.append((item, before))
        if len(items) >= LEAST_BESIDE:
            in_columns += [(items, after), (items, before)]
        if before:
            under_a_label += [Pair(item, before[-1]) for item in items]
        if after:
            over_a_label += [Pair(item, after[0]) for item in items]
    places = 2 * columns + SPARE_PLACES
    for rows in rows_after, rows_before:
        for place in range(-places, places):
            yield [Pair(item, row[place]) for item, row in rows if -len(row) <= place < len(row)]
    for items, labels in in_columns:
        for start in range(0, len(labels), len(items)):
            yield list(map(Pair, items, labels[start:]))
        yield list(map(Pair, reversed(items), reversed(labels)))
    yield from (under_a_label, over_a_label)
