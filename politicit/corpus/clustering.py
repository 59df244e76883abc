"""Stages 5 and 6: split the authors, then deal each side's tweets into clusters."""

from bisect import bisect_left

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from politicit.corpus.settings import Settings
from politicit.tables.texts import content_hash

Counts = NDArray[np.intp]


def split_authors(tweets: pd.DataFrame, settings: Settings) -> pd.DataFrame:
    """Add `side`. The draw rests on each author's tweets, so a list of authors cannot repeat it."""
    authors = tweets.drop_duplicates("author")
    tested: list[str] = []
    for _, group in authors.groupby("labels"):
        # Hashed again, as a prolific author's first key is small.
        drawn = sorted(zip(map(content_hash, group["key"]), group["author"], strict=True))
        size = int(settings.test_share * len(drawn) + 0.5)
        tested += [author for _, author in drawn[:size]]
    return tweets.assign(side=np.where(tweets["author"].isin(tested), "test", "train"))


def form_clusters(tweets: pd.DataFrame, settings: Settings) -> pd.DataFrame:
    """Add `cluster`, a hash of its texts, and drop the tweets that fit in none."""
    groups = [_deal(group, settings) for _, group in tweets.groupby(["side", "labels"])]
    return pd.concat(groups) if groups else tweets.assign(cluster="")


def _deal(group: pd.DataFrame, settings: Settings) -> pd.DataFrame:
    """Deal the tweets out like cards, author by author, which spreads each author evenly."""
    by_author = sorted(
        group.groupby("author").indices.values(), key=lambda rows: (-len(rows), rows[0])
    )
    counts = np.array([len(rows) for rows in by_author])
    clusters = _most_clusters(counts, settings)
    shares = _level(counts, clusters * settings.cluster_size)
    taken = [rows[:share] for rows, share in zip(by_author, shares, strict=True)]
    dealt = group.iloc[np.concatenate(taken)]
    texts = dealt["tweet"].tolist()
    ids = [content_hash(*sorted(texts[first::clusters])) for first in range(clusters)]
    return dealt.assign(cluster=pd.array(ids * settings.cluster_size, dtype=object))


def _most_clusters(counts: Counts, settings: Settings) -> int:
    """How many clusters can be filled by authors with these numbers of tweets."""

    def too_many(clusters: int) -> bool:
        tweets = np.minimum(counts, clusters * settings.most_per_author).sum()
        seats = np.minimum(counts, clusters).sum()  # An author counts once in each cluster.
        return bool(
            tweets < clusters * settings.cluster_size or seats < clusters * settings.min_authors
        )

    return bisect_left(range(1, int(counts.sum()) + 1), True, key=too_many)


def _level(counts: Counts, total: int) -> Counts:
    """Cut the largest of the descending counts down until they add up to `total`."""

    def total_with_cap(cap: int) -> int:
        return int(np.minimum(counts, cap).sum())

    level = bisect_left(range(counts[0] + 1), total, key=total_with_cap)
    shares = np.minimum(counts, level)
    at_level = np.flatnonzero(shares == level)
    excess = shares.sum() - total
    shares[at_level[len(at_level) - excess :]] -= 1
    return shares
