"""Reading a data folder."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from politicit.scoring.errors import PoliticitError, Problem
from politicit.scoring.labels import Labels
from politicit.scoring.reference import load_gold
from politicit.scoring.task import Task
from politicit.scoring.tweets import (
    EVALUATION,
    GOLD,
    PRACTICE,
    TEST,
    TRAIN,
    Tweets,
    content_hash,
    read_tweets,
)
from politicit.scoring.wording import printable

DATA_FILES = [f"{side}/{name}" for side in (PRACTICE, EVALUATION) for name in (TRAIN, TEST, GOLD)]
# Not read from reference_data/, which an organizer may have filled with real data.
SAMPLE_HASH = "81f42067797bdc922958fc83d91754b9"
MOST_SAMPLE_TWEETS = 20_000


@dataclass(frozen=True)
class Split:
    name: str
    train: Tweets
    test: Tweets
    gold: Labels


@dataclass(frozen=True)
class Data:
    practice: Split
    evaluation: Split

    @property
    def splits(self) -> tuple[Split, Split]:
        return self.practice, self.evaluation

    @cached_property
    def synthetic(self) -> bool:
        """Whether the texts are exactly those of the sample that comes with the toolkit."""
        tables = [tweets.texts for split in self.splits for tweets in (split.train, split.test)]
        if sum(map(len, tables)) > MOST_SAMPLE_TWEETS:
            return False
        return content_hash(*(text for texts in tables for text in sorted(texts))) == SAMPLE_HASH


def read_data(folder: Path, task: Task) -> Data:
    if missing := [name for name in DATA_FILES if not (folder / name).is_file()]:
        fix = "Make one with `politicit import` or `politicit corpus`, and name it with --data."
        problem = Problem(f"It lacks {', '.join(missing)}.", fix)
        raise PoliticitError(f"{printable(str(folder))} is not a data folder", [problem])
    return Data(*(_read_split(folder / name, task) for name in (PRACTICE, EVALUATION)))


def _read_split(folder: Path, task: Task) -> Split:
    train = read_tweets(folder / TRAIN, task)
    test = read_tweets(folder / TEST, task, labelled=False)
    return Split(folder.name, train, test, load_gold(folder / GOLD, task))
