"""The paper's method, stage by stage: from raw tweets to labelled clusters."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from politicit.config.task import Task
from politicit.corpus import filters
from politicit.corpus.clustering import form_clusters, split_authors
from politicit.corpus.labelling import Author, label
from politicit.corpus.masking.masker import Masker
from politicit.corpus.masking.names import collect_names
from politicit.corpus.settings import Settings
from politicit.corpus.topics import Topics, propose_topics, select_by_topic
from politicit.errors import PoliticitError
from politicit.tables.ids import Ids
from politicit.tables.labels import Labels
from politicit.tables.texts import Texts
from politicit.wording import columns, count

Progress = Callable[[Sequence[str], str], Iterable[str]]


@dataclass(frozen=True)
class Step:
    name: str
    tweets: int
    authors: int


@dataclass(frozen=True)
class Corpus:
    train: Texts
    test: Texts
    funnel: list[Step]
    dropped_groups: list[str]
    proposed_topics: Topics


def build_corpus(
    raw: pd.DataFrame,
    authors: Mapping[str, Author],
    task: Task,
    settings: Settings,
    detect: Callable[[str], str],
    progress: Progress = lambda texts, _: texts,
) -> Corpus:
    funnel = []

    def step(name: str, table: pd.DataFrame) -> pd.DataFrame:
        funnel.append(Step(name, len(table), table["author"].nunique()))
        if table.empty:
            raise PoliticitError(
                f"No tweet is left. Check the `corpus` block.\n{funnel_text(funnel)}"
            )
        return table

    tweets = step("raw", label(raw, authors))
    tweets = step("retweets", filters.drop_retweets(tweets))
    tweets = step("duplicates", filters.drop_duplicates(tweets, settings.seed))
    languages = map(detect, progress(tweets["bare"].tolist(), "Languages"))
    tweets = step("other languages", filters.drop_other_languages(tweets, languages, settings))
    tweets = step("news", filters.drop_news(tweets, settings))
    tweets = step("authors with few tweets", filters.drop_quiet_authors(tweets, settings))

    names = collect_names(list(authors.values()), settings)
    usage = tweets["bare"].tolist()
    barred = (word for words in names for word in words)
    proposed = {} if settings.topics else propose_topics(usage, settings.seed, barred)
    tweets = step(
        "cap by topic", select_by_topic(tweets, settings.topics or proposed, settings.max_tweets)
    )

    masked = map(Masker(names, usage).mask, progress(tweets["tweet"].tolist(), "Anonymizing"))
    tweets = tweets.assign(tweet=pd.array(list(masked), dtype=object))
    tweets = step("duplicates once masked", filters.drop_repeats(tweets, "tweet"))

    tweets = split_authors(tweets, settings)
    clustered = form_clusters(tweets, settings)
    dropped = list(_dropped_groups(tweets, clustered, task, settings))
    if set(clustered["side"]) != {"train", "test"}:
        lines = ["Training and test both need a cluster. Add authors or tweets.", *dropped]
        raise PoliticitError("\n".join([*lines, funnel_text(funnel)]))
    step("left over by clustering", clustered)
    train, test = (
        _as_tweets(clustered[clustered["side"] == side], task) for side in ("train", "test")
    )
    return Corpus(train, test, funnel, dropped, proposed)


def funnel_text(funnel: Sequence[Step]) -> str:
    rows = [
        [step.name, f"{before.tweets - step.tweets:,}", f"{step.tweets:,}", f"{step.authors:,}"]
        for before, step in zip([funnel[0], *funnel], funnel, strict=False)
    ]
    return columns([["Stage", "Removed", "Texts left", "Authors left"], *rows])


def _dropped_groups(
    before: pd.DataFrame, after: pd.DataFrame, task: Task, settings: Settings
) -> Iterator[str]:
    kept = set(zip(after["side"], after["labels"], strict=True))
    for _, group in before.groupby(["side", "labels"]):
        side, codes = group["side"].iloc[0], group["labels"].iloc[0]
        if (side, codes) not in kept:
            names = "/".join(c.values[code] for c, code in zip(task.columns, codes, strict=True))
            yield (
                f"Dropped {names} from {side}: {count(len(group), 'tweet')} by "
                f"{count(group['author'].nunique(), 'author')} cannot fill a cluster of "
                f"{settings.cluster_size} with at least {settings.min_authors} authors and at most "
                f"{settings.most_per_author} tweets by each."
            )


def _as_tweets(table: pd.DataFrame, task: Task) -> Texts:
    """Only ids, texts and labels pass this point."""
    clusters = table.drop_duplicates("cluster")
    labels = Labels(task, Ids(clusters["cluster"]), np.array(clusters["labels"].tolist(), np.int16))
    return Texts(table["cluster"].tolist(), table["tweet"].tolist(), labels)
