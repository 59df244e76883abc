"""What a submission is scored against, and how much the phase lets a participant see."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from politicit.archives import File, Source
from politicit.config.mode import Mode
from politicit.config.task import Task
from politicit.errors import InputError, PoliticitError, Problem, reading, reported_as
from politicit.scoring.withdrawn import list_beside, read_withdrawn, without_withdrawn
from politicit.tables.labels import Labels
from politicit.tables.locate import GOLD, TEST, find_table, locate_table, unpack
from politicit.tables.reader import Table
from politicit.tables.validate import gold_columns, read_gold
from politicit.tables.workbooks import with_workbooks_opened

MARKER = "phase.json"
IDS = "ids.csv"
NOT_READY = (
    "This phase is not ready yet: the organizers have still to attach its files. "
    "Your submission was not scored and costs no quota. Try again once the phase has opened."
)
ORGANIZERS_FAULT = (
    "The reference (the gold labels) is faulty, not the submission. "
    "On a platform this is the organizers' fault, so send them this message"
)


@dataclass(frozen=True)
class Marker:
    """What the builder tells the scorer about a phase."""

    mode: Mode = Mode.OPEN
    synthetic: bool = False

    def to_json(self) -> bytes:
        return json.dumps(vars(self)).encode()


@dataclass(frozen=True)
class Reference:
    """A phase's gold labels. In a blind phase it has the ids and no label."""

    labels: Labels
    marker: Marker


def read_marker(file: File | None) -> Marker:
    try:
        content = json.loads(file.read(1000)) if file else vars(Marker())
        return Marker(Mode(content["mode"]), bool(content["synthetic"]))
    except (ValueError, KeyError, TypeError):
        raise InputError(Problem(f"{MARKER} is damaged.", "Build the bundle again.")) from None


def read_reference(source: Source, task: Task) -> Reference:
    """The scorer's reference. Participants read its errors, so they quote no label."""
    with reported_as(PoliticitError, ORGANIZERS_FAULT, secret=True):
        files = unpack(with_workbooks_opened(source, gold_columns(task)), GOLD)
        marker = read_marker(next((file for file in files if file.name == MARKER), None))
        if marker.mode is Mode.WAITING:
            raise PoliticitError(NOT_READY, public=[NOT_READY])
        name, asked = (IDS, task.unlabelled()) if marker.mode is Mode.BLIND else (GOLD, task)
        table = find_table(files, name, gold_columns(asked))
        return Reference(_counted(table, files, asked), marker)


def load_gold(source: Path | File, task: Task, name: str = GOLD) -> Labels:
    """The items that count, for the organizer's own eyes: errors say all that they can."""
    with reading(source.name if isinstance(source, File) else source):
        files = unpack(with_workbooks_opened(source, gold_columns(task)), name)
        return _counted(find_table(files, name, gold_columns(task)), files, task)


def load_labels(source: Path | File, task: Task, name: str = GOLD) -> Labels:
    """Every item of a table, withdrawn or not."""
    with reading(source.name if isinstance(source, File) else source):
        columns = gold_columns(task)
        return read_gold(Table(locate_table(source, name, columns), columns), task)


def load_test(source: Path | File, task: Task) -> Labels:
    """The items that a test file asks for, without labels."""
    return load_labels(source, task.unlabelled(), TEST)


def _counted(table: File, files: Sequence[File], task: Task) -> Labels:
    labels = read_gold(Table(table, gold_columns(task)), task)
    if table.path.name.lower() not in (GOLD, TEST):
        return labels
    return without_withdrawn(labels, read_withdrawn(list_beside(table, files), task))
