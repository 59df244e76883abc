"""Stage 3: up to a cap of tweets for each author, spread over topics."""

import warnings
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence

import pandas as pd

from politicit.corpus.words import WORD, plain, plain_words

Topics = Mapping[str, Sequence[str]]
NO_TOPIC = -1
PROPOSED, KEYWORDS, SAMPLE = 20, 8, 10_000


def propose_topics(texts: Sequence[str], seed: int, barred: Iterable[str]) -> dict[str, list[str]]:
    """Keyword lists from a non-negative factorization of TF-IDF, without the `barred` words."""
    from sklearn.decomposition import NMF
    from sklearn.feature_extraction.text import TfidfVectorizer

    names = set(barred)
    # Short and very common words stand in for a stop list, which would tie this to one language.
    vectorizer = TfidfVectorizer(
        analyzer=lambda text: [w for w in plain_words(text) if len(w) > 5 and w not in names],
        max_df=0.2,
        min_df=3,
        max_features=3000,
    )
    try:
        matrix = vectorizer.fit_transform(texts[:SAMPLE])
    except ValueError:  # No word recurs, so there is no topic to speak of.
        return {}
    with warnings.catch_warnings(action="ignore"):
        model = NMF(min(PROPOSED, *matrix.shape), init="nndsvd", max_iter=60, random_state=seed)
        weights = model.fit(matrix).components_
    words = vectorizer.get_feature_names_out()
    ranked = ([str(words[at]) for at in (-row).argsort()[:KEYWORDS] if row[at]] for row in weights)
    return {keywords[0]: keywords for keywords in ranked if keywords}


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
        for phrase in filter(None, map(plain_words, keywords)):
            by_first_word[phrase[0]].append((topic, f" {' '.join(phrase)} "))
    assigned = []
    for text in texts:
        words = list(map(plain, WORD.findall(text)))
        line = f" {' '.join(words)} "
        starts = sorted(by_first_word.keys() & words)
        hits = [topic for word in starts for topic, phrase in by_first_word[word] if phrase in line]
        assigned.append(Counter(hits).most_common(1)[0][0] if hits else NO_TOPIC)
    return assigned
