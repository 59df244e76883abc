"""Stage 3: up to a cap of tweets for each author, spread over topics."""

import warnings
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from typing import NamedTuple

import pandas as pd

from politicit.corpus.settings import Settings
from politicit.corpus.words import Words, plain_words
from politicit.errors import PoliticitError
from politicit.wording import printable

Topics = Mapping[str, Sequence[str]]
NO_TOPIC = -1
PROPOSED, KEYWORDS, SAMPLE = 20, 8, 10_000
LEAST_FOR_BERTOPIC = 100
Analyzer = Callable[[str], list[str]]


class Keyword(NamedTuple):
    """A word or phrase, and the number of the topic that it stands for."""

    topic: int
    words: Words


def propose_topics(
    texts: Sequence[str], settings: Settings, barred: Callable[[str], bool]
) -> Topics:
    """Keyword lists from the first texts, which are in a seeded order."""

    def keywords(text: str) -> list[str]:
        return [w for w in plain_words(text) if len(w) > 3 and w.isalpha() and not barred(w)]

    method = _bertopic if settings.topic_method == "bertopic" else _factorization
    return {words[0]: words for words in method(texts[:SAMPLE], keywords, settings) if words}


def _factorization(texts: Sequence[str], keywords: Analyzer, settings: Settings) -> list[list[str]]:
    """Each topic's keywords, from a non-negative factorization of TF-IDF."""
    from sklearn.decomposition import NMF
    from sklearn.feature_extraction.text import TfidfVectorizer

    vectorizer = TfidfVectorizer(analyzer=keywords, max_df=0.2, min_df=3, max_features=3000)
    try:
        matrix = vectorizer.fit_transform(texts)
    except ValueError:  # No word recurs, so there is no topic to speak of.
        return []
    with warnings.catch_warnings(action="ignore"):
        size = min(PROPOSED, *matrix.shape)
        model = NMF(size, init="nndsvd", max_iter=60, random_state=settings.seed).fit(matrix)
    words = vectorizer.get_feature_names_out()
    topics = []
    for weights in model.components_:
        heaviest = (-weights).argsort()[:KEYWORDS]
        topics.append([str(words[index]) for index in heaviest if weights[index]])
    return topics


def _bertopic(texts: Sequence[str], keywords: Analyzer, settings: Settings) -> list[list[str]]:
    from sklearn.feature_extraction.text import CountVectorizer

    if len(texts) < LEAST_FOR_BERTOPIC:
        raise PoliticitError(f"BERTopic needs {LEAST_FOR_BERTOPIC} tweets. Remove `topic_method`.")
    try:
        from bertopic import BERTopic
        from sentence_transformers import SentenceTransformer
        from umap import UMAP

        encoder = SentenceTransformer(settings.sentence_model)
    except ImportError:
        fix = 'In the toolkit\'s folder, run: pip install ".[topics]"'
        raise PoliticitError(f"`topic_method: bertopic` needs BERTopic. {fix}") from None
    except (OSError, ValueError):
        raise PoliticitError(
            f"The model {printable(settings.sentence_model, 200)} could not be loaded. Check "
            "`sentence_model` and the network, or name a folder that holds the model."
        ) from None
    model = BERTopic(
        language="multilingual",  # Otherwise it drops accented letters.
        umap_model=UMAP(
            n_components=5, min_dist=0, metric="cosine", random_state=settings.seed, n_jobs=1
        ),
        vectorizer_model=CountVectorizer(analyzer=keywords),
        top_n_words=KEYWORDS,
    ).fit(list(texts), encoder.encode(list(texts), show_progress_bar=True))
    # They are numbered by size, after the outliers.
    topics = []
    for number in range(PROPOSED):
        weighted_words = model.get_topic(number) or []
        topics.append([str(word) for word, _ in weighted_words if word])
    return topics


def select_by_topic(tweets: pd.DataFrame, topics: Topics, cap: int) -> pd.DataFrame:
    """Take a tweet from each of an author's topics in turn. Having no topic is one more topic."""
    prolific = tweets.groupby("author")["key"].transform("size") > cap
    over = tweets.loc[prolific]
    over = over.assign(topic=_assign(over["bare"].tolist(), topics))
    over = over.assign(turn=over.groupby(["author", "topic"]).cumcount())
    chosen = over.sort_values("turn", kind="stable").groupby("author").head(cap)
    return tweets.loc[~prolific | tweets.index.isin(chosen.index)]


def _assign(texts: Iterable[str], topics: Topics) -> list[int]:
    """The topic with the most keywords in each text. A keyword may be a phrase."""
    by_first_word = defaultdict(list)
    for topic, keywords in enumerate(topics.values()):
        for words in map(plain_words, keywords):
            if words:
                by_first_word[words[0]].append(Keyword(topic, words))

    @cache
    def first_words(piece: str) -> frozenset[str]:
        return frozenset(by_first_word.keys() & plain_words(piece))

    assigned = []
    for text in texts:
        starts = set().union(*filter(None, map(first_words, text.split())))
        found: list[Keyword] = []
        for word in sorted(starts):
            found += by_first_word[word]
        if any(len(keyword.words) > 1 for keyword in found):
            line = f" {' '.join(plain_words(text))} "
            found = [keyword for keyword in found if f" {' '.join(keyword.words)} " in line]
        hits = [keyword.topic for keyword in found]
        assigned.append(max(hits, key=hits.count) if hits else NO_TOPIC)
    return assigned
