"""From a task's released files to a data folder that passes the audit."""

import textwrap
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from politicit.config.task import Task
from politicit.data.audit import audit_data, repeated_texts
from politicit.data.folder import EVALUATION, ORIGINAL_IDS, Data, Split, has_test_set, read_data
from politicit.data.released import Released, joined, require_distinct_ids
from politicit.data.repeats import without_repeats
from politicit.errors import CheckError, PoliticitError, Problem
from politicit.folders import drafted, write_new_folder
from politicit.saving import csv_bytes
from politicit.tables.texts import Texts
from politicit.wording import count, printable

STOPPED = "The audit stopped the import, and nothing was written"
DROPPED = {
    "train": ("training", "a development or test text"),
    "dev": ("development", "a test text"),
}
Sides = Mapping[str, Sequence[Released]]
"""The files for "train", "dev" and "test"."""


def create_folder(folder: Path, sides: Sides, *, drop_repeats: bool) -> tuple[Data, list[str]]:
    """The data as written, and notes."""
    for files in sides.values():
        require_distinct_ids([(file.name, file.texts.labels.ids) for file in files])
    tables = {side: table for side, files in sides.items() if (table := joined(files))}
    notes = _drop_repeats(tables) if drop_repeats else []
    kept = {side: set(table.labels.ids) for side, table in tables.items()}
    require_distinct_ids(
        [
            (file.name, kept[side].intersection(file.texts.labels.ids))
            for side in tables
            for file in sides[side]
        ]
    )
    data = Data.of(tables["train"], tables.get("dev"), tables.get("test"))
    notes += audit_data(data, STOPPED, _old_names(sides))
    write_new_folder(folder, data.files() | _id_maps(sides))
    return data, notes


def add_test_set(folder: Path, task: Task, sides: Sides) -> tuple[Data, list[str]]:
    """Complete a folder whose other files may have been released, and so must not change."""
    require_no_test_set(folder)
    earlier, test = read_data(folder, task), joined(sides["test"])
    assert test is not None
    known = [("the folder's training set", earlier.training.labels.ids)]
    if earlier.has_dev:
        known.append(("its development set", earlier.practice.gold.ids))
    require_distinct_ids([*known, *((file.name, file.texts.labels.ids) for file in sides["test"])])
    split = Split.of(EVALUATION, earlier.training, test)
    data, names = replace(earlier, evaluation=split), _old_names(sides)
    try:
        notes = audit_data(data, STOPPED, names)
    except CheckError as error:
        raise _with_ids_to_remove(error, data, split, names) from None
    files = _id_maps(sides) | split.files()
    with drafted(folder, files, secret=True, check=require_no_test_set) as draft:
        for name in files:
            (folder / name).parent.mkdir(exist_ok=True)
            (draft / name).replace(folder / name)
    return data, notes


def require_no_test_set(folder: Path) -> None:
    if has_test_set(folder):
        raise PoliticitError(
            f"{printable(str(folder))} has a test set already, and is left as it is. "
            "To make a new folder, give --train too."
        )


def _drop_repeats(tables: dict[str, Texts]) -> list[str]:
    """Take out of each side the rows that a later side repeats. Returns notes."""
    sizes = {side: len(table.ids) for side, table in tables.items()}
    earlier = [side for side in ("train", "dev") if side in tables]
    before = None
    while before != tables:  # One side's loss may change what the other's texts give away.
        before = dict(tables)
        if "test" in tables:
            kept = without_repeats(tables["test"], [tables[side] for side in earlier])
            tables.update(zip(earlier, kept, strict=True))
        if "dev" in tables:
            (tables["train"],) = without_repeats(tables["dev"], [tables["train"]])
    notes = []
    for side in earlier:
        name, later = DROPPED[side]
        if not tables[side].ids:
            raise PoliticitError(f"Every {name} row repeats another side's text. Check the files.")
        dropped = count(sizes[side] - len(tables[side].ids), f"{name} row")
        if len(tables[side].ids) < sizes[side]:
            notes.append(f"Dropped {dropped} for repeating {later}.")
    return notes


def _with_ids_to_remove(
    error: CheckError, data: Data, split: Split, names: Mapping[str, str]
) -> CheckError:
    fix = "The other files may be public, so nothing can be dropped. Remove the test ids below."
    problems: list[Problem] = [
        replace(p, fix=fix) if "--drop-repeats" in p.fix else p for p in error.problems
    ]
    stopped = CheckError(STOPPED, problems)
    if tuple(problems) != error.problems:
        repeats = repeated_texts(data, split)
        ids = ", ".join(
            printable(name) for name in sorted(names.get(item, item) for item in repeats)
        )
        stopped.add_note(textwrap.fill(ids, 100, break_long_words=False, break_on_hyphens=False))
    return stopped


def _file_names(files: Sequence[Released]) -> list[str]:
    """What to call one side's files: their names, or their paths where two have the same name."""
    names = [file.path.name for file in files]
    if len(set(names)) == len(names):
        return names
    return [file.path.as_posix() for file in files]


def _old_names(sides: Sides) -> dict[str, str]:
    """What the organizer calls each item that has a new id."""
    names: dict[str, str] = {}
    for files in sides.values():
        for file, name in zip(files, _file_names(files), strict=True):
            prefix = f"{name}:" if len(files) > 1 else ""
            names |= {new: prefix + old for new, old in file.old_ids.items()}
    return names


def _id_maps(sides: Sides) -> dict[str, bytes]:
    """The way back from new ids, which no bundle takes."""
    maps = {}
    for side, files in sides.items():
        rows = []
        for file, name in zip(files, _file_names(files), strict=True):
            rows += [(new, name, old) for new, old in file.old_ids.items()]
        if rows:
            header = ("new_id", "file", "original_id")
            maps[f"{ORIGINAL_IDS}/{side}.csv"] = csv_bytes([header, *rows])
    return maps
