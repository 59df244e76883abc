"""Drawing Practice's training and test sets from the training data."""

from collections import defaultdict

from politicit.errors import PoliticitError
from politicit.tables.texts import Tweets, content_hash

PRACTICE_SHARE = 0.25  # Of the training clusters.
LEAST_PRACTICE = 120  # Clusters; small data gives a larger share.
PRACTICE_TEST_SHARE = 0.25


def practice_split(train: Tweets) -> tuple[Tweets, Tweets]:
    """Disjoint samples of each combination of labels, each class on both sides if possible."""
    clusters = train.clusters.only(sorted(train.clusters.ids, key=content_hash))
    if len(clusters) < 2:
        raise PoliticitError("Practice data needs at least two training clusters.")
    groups = defaultdict(list)
    for cluster, row in zip(clusters.ids, clusters.codes.tolist(), strict=True):
        groups[tuple(row)].append(cluster)

    share = min(1.0, max(PRACTICE_SHARE, LEAST_PRACTICE / len(clusters)))
    training: list[str] = []
    tested: list[str] = []
    trained_classes: set[tuple[int, int]] = set()
    tested_classes: set[tuple[int, int]] = set()
    # Lone clusters come last, when it is known which side lacks their classes.
    for codes, members in sorted(groups.items(), key=lambda group: (-len(group[1]), group[0])):
        classes = set(enumerate(codes))  # Pairs of subtask and label.
        size = max(2, round(share * len(members)))
        if len(members) > 1:
            cut = max(1, round(PRACTICE_TEST_SHARE * size))
        else:
            only_test_lacks = trained_classes >= classes and not tested_classes >= classes
            cut = 1 if only_test_lacks else 0
        tested += members[:cut]
        training += members[cut:size]
        tested_classes.update(classes if members[:cut] else ())
        trained_classes.update(classes if members[cut:size] else ())
    if not tested:
        tested.append(training.pop())
    return train.only(training), train.only(tested)
