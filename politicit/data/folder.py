"""The data folder: its files, and reading and writing them."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from politicit.config.task import Task
from politicit.data.practice import practice_split
from politicit.errors import PoliticitError, Problem
from politicit.saving import csv_bytes
from politicit.scoring.reference import load_gold
from politicit.tables.labels import Labels
from politicit.tables.locate import GOLD, TEST, TRAIN
from politicit.tables.texts import Tweets, read_tweets, texts_hash
from politicit.wording import count, listing, printable

PRACTICE, EVALUATION = "practice", "evaluation"
SAMPLE_NOTE, TOPICS = "README.md", "topics.yaml"
DATA_FILES = [f"{side}/{name}" for side in (PRACTICE, EVALUATION) for name in (TRAIN, TEST, GOLD)]
# Not read from reference_data/, which an organizer may have filled with real data.
SAMPLE_HASH = "f8c8c521564e8f3997bb5b5c5013ce26"
REMAKE = (
    "Make a data folder with `politicit import`, `corpus` or `sample`, and name it with --data."
)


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
    synthetic: bool

    @property
    def splits(self) -> tuple[Split, Split]:
        return self.practice, self.evaluation


def read_data(folder: Path, task: Task) -> Data:
    if missing := [name for name in DATA_FILES if not (folder / name).is_file()]:
        problem = Problem(f"It lacks {', '.join(missing)}.", REMAKE)
        raise PoliticitError(f"{printable(str(folder))} is not a data folder", [problem])
    try:
        splits = [_read_split(folder / name, task) for name in (PRACTICE, EVALUATION)]
    except PoliticitError as error:
        raise PoliticitError(
            f"{error}\nIf the task has changed, so must the data. {REMAKE}"
        ) from None
    return Data(splits[0], splits[1], _is_synthetic(folder, splits))


def data_files(train: Tweets, test: Tweets) -> dict[str, bytes]:
    """A folder's tables by path, from labelled training and test texts."""
    if problem := overlap("The training", train.clusters.ids, "test files", test.clusters.ids):
        raise PoliticitError(f"{problem.found} {problem.fix}")
    train = train.in_hash_order()
    splits = {PRACTICE: practice_split(train), EVALUATION: (train, test.in_hash_order())}
    files = {}
    for name, (labelled, tested) in splits.items():
        files[f"{name}/{TRAIN}"] = csv_bytes(labelled.rows())
        files[f"{name}/{TEST}"] = csv_bytes(tested.without_labels().rows())
        files[f"{name}/{GOLD}"] = csv_bytes(tested.clusters.rows())
    return files


def overlap(name: str, ids: Iterable[str], other: str, others: Iterable[str]) -> Problem | None:
    if not (shared := sorted(set(ids).intersection(others))):
        return None
    found = f"{name} and {other} overlap: {count(len(shared), 'cluster')} in both"
    fix = "Their labels would be public. Keep each cluster on one side."
    return Problem(f"{found}, for example {listing(shared[:3])}.", fix)


def _read_split(folder: Path, task: Task) -> Split:
    train = read_tweets(folder / TRAIN, task)
    test = read_tweets(folder / TEST, task, labelled=False)
    return Split(folder.name, train, test, load_gold(folder / GOLD, task))


def _is_synthetic(folder: Path, splits: list[Split]) -> bool:
    """By the texts' hash: the shipped sample's, or the one that `politicit sample` noted."""
    note = folder / SAMPLE_NOTE
    vouched = SAMPLE_HASH + (note.read_text("utf-8", "replace") if note.is_file() else "")
    return (
        texts_hash(*(tweets for split in splits for tweets in (split.train, split.test))) in vouched
    )
