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
TRAINING, TESTING = 0, 1  # The two sides.


def practice_split(train: Texts) -> tuple[Texts, Texts]:
    """Practice's training and test texts.

    They are disjoint samples of each combination of labels, each class on both sides if possible.
    """
    labels = train.labels.only(sorted(train.labels.ids, key=content_hash))
    groups = defaultdict(list)
    rows = np.column_stack([labels.strata.codes, labels.sets])
    for item, row in zip(labels.ids, rows.tolist(), strict=True):
        groups[tuple(row)].append(item)
    share = min(1.0, max(SHARE, LEAST / len(labels)))

    # Each of these has an entry for TRAINING and one for TESTING.
    sides: list[list[str]] = [[], []]
    seen: list[set[tuple[int, int]]] = [set(), set()]  # Classes, as pairs of column and label.
    owed = [0.0, 0.0]  # How many items of the rare combinations a side is short of.
    # Rare combinations come last, when it is known which side lacks their classes.
    for codes, members in sorted(groups.items(), key=lambda group: (-len(group[1]), group[0])):
        classes = set(enumerate(codes))
        if share * len(members) >= LEAST_GROUP:
            size = round(share * len(members))
            cut = max(1, round(TEST_SHARE * size))
            for side, part in (TRAINING, members[cut:size]), (TESTING, members[:cut]):
                sides[side].extend(part)
                seen[side].update(classes)
            continue
        for item in members:
            owed[TRAINING] += share * (1 - TEST_SHARE)
            owed[TESTING] += share * TEST_SHARE
            lacking = [side for side in (TRAINING, TESTING) if not classes <= seen[side]]
            if lacking:
                side = lacking[0]
            elif sum(owed) >= 0.5:
                side = TESTING if owed[TESTING] > owed[TRAINING] else TRAINING
            else:
                continue
            sides[side].append(item)
            seen[side].update(classes)
            owed[side] -= 1
    if not sides[TESTING]:
        sides[TESTING].append(sides[TRAINING].pop())
    tested = train.only(sides[TESTING])
    (training,) = without_repeats(tested, [train.only(sides[TRAINING])])
    if not training.ids:
        raise PoliticitError(f"Practice needs two training {labels.task.items} with other texts.")
    return training, tested
