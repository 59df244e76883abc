"""The paper's method, stage by stage: from raw tweets to labelled clusters."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from politicit.config.task import Task
from politicit.corpus import filters
from politicit.corpus.clustering import form_clusters, split_authors
from politicit.corpus.labelling import Author, label
from politicit.corpus.language import Language
from politicit.corpus.masking.forms import Form
from politicit.corpus.masking.masker import Masker
from politicit.corpus.masking.names import collect_name_parts
from politicit.corpus.masking.suspects import find_suspects
from politicit.corpus.settings import Settings
from politicit.corpus.topics import Topics, propose_topics, select_by_topic
from politicit.corpus.words import plain_words
from politicit.data.corpus_figures import Authors, CorpusFigures, PartyLabels, Step, stages_table
from politicit.errors import PoliticitError
from politicit.tables.ids import Ids
from politicit.tables.labels import Labels
from politicit.tables.texts import Texts
from politicit.wording import columns, count

Progress = Callable[[Sequence[str], str], Iterable[str]]


@dataclass(frozen=True)
class Corpus:
    """The training and test texts, and what the organizer is told of how they were made."""

    train: Texts
    test: Texts
    figures: CorpusFigures
    dropped_groups: list[str]
    proposed_topics: Topics
    masked: Mapping[str, Form]
    suspects: Mapping[str, Form]


def build_corpus(
    raw: pd.DataFrame,
    authors: Mapping[str, Author],
    task: Task,
    settings: Settings,
    language: Language,
    progress: Progress = lambda texts, _: texts,
) -> Corpus:
    """Filter, cap, mask, split and cluster the raw tweets, counting what each stage leaves."""
    funnel: list[Step] = []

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
    languages = map(language.detect, progress(tweets["bare"].tolist(), "Languages"))
    tweets = step("other languages", filters.drop_other_languages(tweets, languages, settings))
    tweets = step("news", filters.drop_news(tweets, settings))
    tweets = step("authors with few tweets", filters.drop_quiet_authors(tweets, settings))

    texts = tweets["bare"].tolist()
    masker = Masker(list(authors.values()), settings, language, texts)
    barred = language.stop_words.union(*masker.names)

    def is_barred(word: str) -> bool:
        return word in barred or masker.is_name(word)

    proposed: Topics = {}
    if not settings.topics:
        proposed = propose_topics(texts, settings, is_barred)
    topics = settings.topics or proposed
    tweets = step("cap by topic", select_by_topic(tweets, topics, settings.max_tweets))

    masked = map(masker.mask, progress(tweets["tweet"].tolist(), "Anonymizing"))
    tweets = tweets.assign(tweet=pd.array(list(masked), dtype=object))
    tweets = step("duplicates once masked", filters.drop_repeats(tweets, "tweet"))

    tweets = split_authors(tweets, settings)
    clustered = form_clusters(tweets, settings)
    dropped = list(_dropped_groups(tweets, clustered, task, settings))
    if set(clustered["side"]) != {"train", "test"}:
        lines = ["Training and test both need a cluster. Add authors or tweets.", *dropped]
        raise PoliticitError("\n".join([*lines, funnel_text(funnel)]))
    step("left over by clustering", clustered)
    train = _as_texts(clustered[clustered["side"] == "train"], task)
    test = _as_texts(clustered[clustered["side"] == "test"], task)
    sets = {"Training": ["train"], "Test": ["test"], "All": ["train", "test"]}
    figures = CorpusFigures(
        funnel,
        [_authors(name, clustered[clustered["side"].isin(sides)]) for name, sides in sets.items()],
        [PartyLabels(party.name, dict(party.labels)) for party in settings.parties],
    )
    unsigned = (words for words, name in masker.names.items() if not name.sign)
    name_parts = collect_name_parts(list(authors.values()), settings, language.given_names)
    suspects = find_suspects(clustered, unsigned, name_parts, map(plain_words, settings.keep), task)
    return Corpus(train, test, figures, dropped, proposed, masker.masked, suspects)


def funnel_text(funnel: list[Step]) -> str:
    """A table of the tweets and authors that each stage left."""
    return columns(stages_table(funnel))


def _authors(name: str, tweets: pd.DataFrame) -> Authors:
    each = tweets.groupby("author").size()
    return Authors(name, len(each), float(each.mean()), float(np.nan_to_num(each.std())))


def _dropped_groups(
    before: pd.DataFrame, after: pd.DataFrame, task: Task, settings: Settings
) -> Iterator[str]:
    """A sentence for each side and combination of labels that filled no cluster."""
    kept = set(zip(after["side"], after["labels"], strict=True))
    for _, group in before.groupby(["side", "labels"]):
        side, codes = group["side"].iloc[0], group["labels"].iloc[0]
        if (side, codes) not in kept:
            names = "/".join(
                c.values[code] for c, code in zip(task.listed_columns, codes, strict=True)
            )
            yield (
                f"Dropped {names} from {side}: {count(len(group), 'tweet')} by "
                f"{count(group['author'].nunique(), 'author')} cannot fill a cluster of "
                f"{settings.cluster_size} with at least {settings.min_authors} authors and at most "
                f"{settings.most_per_author} tweets by each."
            )


def _as_texts(table: pd.DataFrame, task: Task) -> Texts:
    """One side's clusters. Only ids, texts and labels pass this point, and no author does."""
    clusters = table.drop_duplicates("cluster")
    codes = np.array(clusters["labels"].tolist(), np.int16)
    labels = Labels.in_one_set(task, Ids(clusters["cluster"]), codes)
    return Texts(table["cluster"].tolist(), table["tweet"].tolist(), labels)
