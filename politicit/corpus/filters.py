"""Stage 2: tweets that say nothing about their author, and authors with too few left."""

import re
from collections.abc import Iterable

import pandas as pd

from politicit.corpus.settings import Settings
from politicit.corpus.words import bare
from politicit.tables.texts import content_hash

RETWEET = re.compile(r"RT:? ?@\w")


def drop_retweets(tweets: pd.DataFrame) -> pd.DataFrame:
    return _keep(tweets, (not RETWEET.match(text) for text in tweets["tweet"].tolist()))


def drop_duplicates(tweets: pd.DataFrame, seed: int) -> pd.DataFrame:
    """Keep one of the tweets that differ only in case, spacing or addresses.

    Adds `bare`, and `key`: the seeded order that later stages draw in, whatever the file's order.
    """
    texts = tweets["tweet"].tolist()
    keys = [content_hash(str(seed), *row) for row in zip(tweets["author"], texts, strict=True)]
    tweets = tweets.assign(key=keys, bare=pd.array(list(map(bare, texts)), dtype=object))
    tweets = tweets.iloc[sorted(range(len(keys)), key=keys.__getitem__)]
    return drop_repeats(tweets, "bare")


def drop_repeats(tweets: pd.DataFrame, column: str) -> pd.DataFrame:
    """Keep the first of the rows whose `column` differs only in case or spacing."""
    hashes = [content_hash(*text.casefold().split()) for text in tweets[column].tolist()]
    return _keep(tweets, ~pd.Series(hashes, dtype=object).duplicated())


def drop_other_languages(
    tweets: pd.DataFrame, languages: Iterable[str], settings: Settings
) -> pd.DataFrame:
    """Keep the tweets in the corpus's language. `languages` has each tweet's own."""
    return _keep(tweets, (language == settings.language for language in languages))


def drop_news(tweets: pd.DataFrame, settings: Settings) -> pd.DataFrame:
    clues = [clue.lower() for clue in settings.news_clues]
    lowered = map(str.lower, tweets["tweet"].tolist())
    return _keep(tweets, (not any(map(text.__contains__, clues)) for text in lowered))


def drop_quiet_authors(tweets: pd.DataFrame, settings: Settings) -> pd.DataFrame:
    return _keep(tweets, tweets.groupby("author")["key"].transform("size") >= settings.min_tweets)


def _keep(tweets: pd.DataFrame, wanted: Iterable[bool]) -> pd.DataFrame:
    return tweets.loc[list(wanted)]
