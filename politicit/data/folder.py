"""The data folder: its files, and reading and writing them."""

import hashlib
from dataclasses import dataclass, replace
from pathlib import Path

from politicit.archives import File, list_files
from politicit.config.task import Task
from politicit.data import corpus_figures
from politicit.data.practice import practice_split
from politicit.errors import PoliticitError, Problem, reading
from politicit.folders import DRAFT, GITIGNORE, LOCK, UNFINISHED
from politicit.saving import csv_bytes
from politicit.scoring.reference import load_gold, load_labels
from politicit.scoring.withdrawn import WITHDRAWN, read_withdrawn, without_withdrawn
from politicit.tables.labels import Labels
from politicit.tables.locate import GOLD, TEST, TRAIN
from politicit.tables.texts import Texts, load_texts
from politicit.wording import printable

PRACTICE, EVALUATION = "practice", "evaluation"
SAMPLE_NOTE, TOPICS, ORIGINAL_IDS = "README.md", "topics.yaml", "original_ids"
REVIEW = "review.html"
TABLES = [f"{side}/{name}" for side in (PRACTICE, EVALUATION) for name in (TRAIN, TEST, GOLD)]
TEST_SET = [f"{EVALUATION}/{GOLD}", f"{EVALUATION}/{TEST}"]  # These may come later.
# Not read from reference_data/, which an organizer may have filled with real data.
SAMPLE_HASH = "f8c8c521564e8f3997bb5b5c5013ce26"
REMAKE = (
    "Make a data folder with `politicit import`, `corpus` or `sample`, and name it with --data."
)


@dataclass(frozen=True)
class Split:
    """A phase's training texts, its test texts without labels, and their gold."""

    name: str
    train: Texts
    test: Texts
    gold: Labels
    withdrawn: frozenset[str] = frozenset()
    """Items that are in both, but never count."""
    is_secret: bool = False
    """Whether participants predict it before they have its gold."""

    @classmethod
    def of(cls, name: str, train: Texts, test: Texts) -> "Split":
        """The split of these training texts and labelled test texts."""
        unlabelled = test.in_hash_order().without_labels()
        return cls(name, train, unlabelled, test.labels, is_secret=name == EVALUATION)

    def counted(self) -> "Split":
        """The split without its withdrawn items."""
        if not self.withdrawn:
            return self
        test = self.test.without(item in self.withdrawn for item in self.test.ids)
        test = replace(test, label_columns_found=self.test.label_columns_found)
        gold = self.gold.without(self.withdrawn)
        return replace(self, test=test, gold=gold, withdrawn=frozenset())

    def labelled_test(self) -> Texts:
        """The test texts with their gold."""
        return replace(self.test, labels=self.gold)

    def files(self) -> dict[str, bytes]:
        """Its test set's files, by their path in the folder."""
        return {
            f"{self.name}/{GOLD}": csv_bytes(self.gold.rows()),
            f"{self.name}/{TEST}": self.test.as_csv(),
        }


@dataclass(frozen=True)
class Data:
    """All that a data folder holds."""

    practice: Split
    training: Texts
    """Evaluation's training set."""
    evaluation: Split | None
    """None while there is no test set."""
    synthetic: bool = False
    strays: tuple[str, ...] = ()
    """Files in the folder that no command wrote and no bundle takes."""

    @classmethod
    def of(cls, train: Texts, dev: Texts | None, test: Texts | None) -> "Data":
        """The data for these sets. Without a development set, Practice is drawn from training."""
        train = train.in_hash_order()
        if dev:
            practice = Split.of(PRACTICE, train, dev)
        else:
            practice = Split.of(PRACTICE, *practice_split(train))
        return cls(practice, train, Split.of(EVALUATION, train, test) if test else None)

    @property
    def splits(self) -> tuple[Split, ...]:
        return (self.practice, self.evaluation) if self.evaluation else (self.practice,)

    @property
    def has_dev(self) -> bool:
        """Whether Practice has the full training set, and a test set from outside it."""
        return set(self.practice.train.labels.ids) == set(self.training.labels.ids)

    def with_private_dev(self) -> "Data":
        """For a Practice with `private_labels`."""
        if not self.has_dev:
            raise PoliticitError(
                "`private_labels` in Practice needs a development set, and the data has none. "
                "Import it with --dev FILE or --dev-share 0.1. For a trial, run `politicit sample`."
            )
        return replace(self, practice=replace(self.practice, is_secret=True))

    def files(self) -> dict[str, bytes]:
        """The folder's tables by path."""
        trains = {PRACTICE: self.practice.train, EVALUATION: self.training}
        files = {f"{name}/{TRAIN}": texts.as_csv() for name, texts in trains.items()}
        for split in self.splits:
            files |= split.files()
        return files

    def labels(self) -> dict[str, Labels]:
        """The labels of each set that came from outside, by its name in a paper."""
        sets = {"Training": self.training.labels}
        if self.has_dev:
            sets["Development"] = self.practice.gold
        if self.evaluation:
            sets["Test"] = self.evaluation.counted().gold
        return sets

    def texts_hash(self) -> str:
        """A hash of all the texts, whatever their order and however often they occur."""
        tables = [self.training, self.practice.train, *(split.test for split in self.splits)]
        digest = hashlib.sha256()
        for text in sorted({text for table in tables for text in table.texts}):
            digest.update(text.strip().encode() + b"\0")
        return digest.hexdigest()[:32]


def has_test_set(folder: Path) -> bool:
    """Whether the folder has Evaluation's test set.

    The test file is written last, so gold alone beside a draft is an import that was killed.
    """
    gold, test = ((folder / name).exists() for name in TEST_SET)
    return test or (gold and not (folder / DRAFT).exists())


def read_data(folder: Path, task: Task) -> Data:
    """A data folder's contents. Raises PoliticitError if incomplete or unfit for the task."""
    if (folder / UNFINISHED).exists():
        raise PoliticitError(
            f"{printable(str(folder))} was not written to its end. Run the command that makes it "
            "again."
        )
    tested = has_test_set(folder)
    needed = [name for name in TABLES if tested or name not in TEST_SET]
    missing = [name for name in needed if not (folder / name).is_file()]
    if missing:
        problem = Problem(f"It lacks {', '.join(missing)}.", REMAKE)
        raise PoliticitError(f"{printable(str(folder))} is not a data folder", [problem])
    try:
        practice = _read_split(folder / PRACTICE, task)
        evaluation = _read_split(folder / EVALUATION, task) if tested else None
        training = evaluation.train if evaluation else load_texts(folder / EVALUATION / TRAIN, task)
    except PoliticitError as error:
        raise PoliticitError(
            f"{error}\nIf the task has changed, so must the data. {REMAKE}"
        ) from None
    if evaluation:
        evaluation = replace(evaluation, withdrawn=withdrawn_in(folder, task))
        with reading(folder / EVALUATION):
            without_withdrawn(evaluation.gold, evaluation.withdrawn)
    data = Data(practice, training, evaluation)
    # Synthetic by its texts' hash: the shipped sample's, or the one that `sample` noted.
    note = folder / SAMPLE_NOTE
    vouched = SAMPLE_HASH
    if note.is_file():
        vouched += note.read_text("utf-8", "replace")
    return replace(data, synthetic=data.texts_hash() in vouched, strays=tuple(_strays(folder)))


def withdrawn_in(folder: Path, task: Task) -> frozenset[str]:
    """The ids of a data folder's withdrawn test items."""
    path = folder / EVALUATION / WITHDRAWN
    with reading(path):
        return read_withdrawn(File.at(path) if path.is_file() else None, task)


def _read_split(folder: Path, task: Task) -> Split:
    train = load_texts(folder / TRAIN, task)
    test = load_texts(folder / TEST, task, labelled=False)
    gold = load_labels(folder / GOLD, task)
    return Split(folder.name, train, test, gold, is_secret=folder.name == EVALUATION)


def _strays(folder: Path) -> list[str]:
    """The files that no command wrote."""
    known = {
        *TABLES,
        f"{EVALUATION}/{WITHDRAWN}",
        GITIGNORE,
        LOCK,
        SAMPLE_NOTE,
        TOPICS,
        ORIGINAL_IDS,
        REVIEW,
        corpus_figures.FILE,
    }
    return [f.name for f in list_files(folder) if known.isdisjoint({f.name, f.path.parts[0]})]


def beside_the_gold(gold: Path, task: Task) -> tuple[dict[str, Labels], dict[str, str]]:
    """If the gold is in a data folder: the other sets' labels, and a text for each test id."""
    side = gold if gold.is_dir() else gold.parent
    if not all((side / name).is_file() for name in (TRAIN, GOLD)):
        return {}, {}
    try:
        labels = {"Training": load_gold(side / TRAIN, task)}
    except PoliticitError as error:
        error.add_note("It is read for the table of labels, as it lies beside the gold.")
        raise
    practice_gold = side / ".." / PRACTICE / GOLD
    if side.resolve().name == EVALUATION and practice_gold.is_file():
        practice = load_gold(practice_gold, task)
        if set(practice.ids).isdisjoint(labels["Training"].ids):
            labels["Development"] = practice
    if not (side / TEST).is_file():
        return labels, {}
    test = load_texts(side / TEST, task, labelled=False)
    return labels, dict(zip(test.ids, test.texts, strict=True))
