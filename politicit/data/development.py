"""Setting a share of the training items aside as the development set."""

from collections import defaultdict
from collections.abc import Mapping
from random import Random

from politicit.data.repeats import without_repeats
from politicit.errors import PoliticitError
from politicit.tables.texts import Texts


def development_split(
    train: Texts, share: float, settled: Mapping[str, bool], draw: Random
) -> tuple[Texts, Texts]:
    """The training and the development texts, with the same shares of each label and test set.

    Items with the same texts go together. `settled` says of some items whether they are set aside.
    If `draw` could be repeated, the gaps in each class's training items would give labels away.
    """
    labels = train.labels
    rows = zip(labels.sets.tolist(), labels.strata.codes.tolist(), strict=True)
    stratum = dict(zip(labels.ids, rows, strict=True))
    groups = _copies(train)
    chosen: list[str] = []
    owed = 0.0
    draw.shuffle(groups)
    # In the order of their labels, so that every nth item makes a stratified sample.
    for items in sorted(groups, key=lambda items: min(stratum[item] for item in items)):
        sides = [settled[item] for item in items if item in settled]
        if sides:
            chosen += items if any(sides) else []
            continue
        owed += share * len(items)
        if 2 * owed >= len(items):
            chosen += items
            owed -= len(items)
    aside = set(chosen)
    if not 0 < len(aside) < len(labels):
        side = "training" if aside else "development"
        raise PoliticitError(f"--dev-share {share:g} leaves the {side} set empty. Give another.")
    dev, rest = train.only(chosen), train.without(item in aside for item in train.ids)
    # An item of several texts may share just some of them with another.
    return without_repeats(dev, [rest])[0], dev


def _copies(table: Texts) -> list[list[str]]:
    """The items, in groups that have the same texts."""
    texts = defaultdict(set)
    for item, text in zip(table.ids, table.text_keys, strict=True):
        texts[item].add(text.decode() or item)
    groups = defaultdict(list)
    for item, of_item in texts.items():
        groups[frozenset(of_item)].append(item)
    return list(groups.values())
