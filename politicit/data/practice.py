"""Drawing Practice's training and test sets from the training data."""

from collections import defaultdict

import numpy as np

from politicit.data.repeats import without_repeats
from politicit.errors import PoliticitError
from politicit.tables.texts import Texts, content_hash

SHARE = 0.25  # Of the training items.
LEAST = 120  # Items; small data gives a larger share.
TEST_SHARE = 0.25
LEAST_GROUP = 3.5  # A combination of labels with a smaller part would be rounded up too far.


def practice_split(train: Texts) -> tuple[Texts, Texts]:
    """Disjoint samples of each combination of labels, each class on both sides if possible."""
    labels = train.labels.only(sorted(train.labels.ids, key=content_hash))
    groups = defaultdict(list)
    rows = np.column_stack([labels.codes, labels.sets]) if labels.task.test_sets else labels.codes
    for item, row in zip(labels.ids, rows.tolist(), strict=True):
        groups[tuple(row)].append(item)
    share = min(1.0, max(SHARE, LEAST / len(labels)))

    sides: tuple[list[str], list[str]] = [], []  # For training, and for testing.
    seen: tuple[set[tuple[int, int]], ...] = set(), set()  # Pairs of column and label.
    owed = [0.0, 0.0]
    # Rare combinations come last, when it is known which side lacks their classes.
    for codes, members in sorted(groups.items(), key=lambda group: (-len(group[1]), group[0])):
        classes = set(enumerate(codes))
        if share * len(members) >= LEAST_GROUP:
            size = round(share * len(members))
            cut = max(1, round(TEST_SHARE * size))
            for side, part in enumerate([members[cut:size], members[:cut]]):
                sides[side].extend(part)
                seen[side].update(classes)
            continue
        for item in members:
            owed = [owed[0] + share * (1 - TEST_SHARE), owed[1] + share * TEST_SHARE]
            lacking = [side for side in (0, 1) if not classes <= seen[side]]
            if lacking or sum(owed) >= 0.5:
                side = lacking[0] if lacking else int(owed[1] > owed[0])
                sides[side].append(item)
                seen[side].update(classes)
                owed[side] -= 1
    if not sides[1]:
        sides[1].append(sides[0].pop())
    tested = train.only(sides[1])
    (training,) = without_repeats(tested, [train.only(sides[0])])
    if not training.ids:
        raise PoliticitError(f"Practice needs two training {labels.task.items} with other texts.")
    return training, tested
