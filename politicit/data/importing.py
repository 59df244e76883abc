"""From a task's released files to a data folder that passes the audit."""

import textwrap
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from politicit.config.task import Task
from politicit.data.audit import audit_data, public_labels, repeated_texts
from politicit.data.folder import EVALUATION, ORIGINAL_IDS, Data, Split, has_test_set, read_data
from politicit.data.released import Released, joined, require_distinct_ids
from politicit.errors import CheckError, PoliticitError, Problem
from politicit.folders import drafted, write_new_folder
from politicit.saving import csv_bytes
from politicit.tables.texts import Texts
from politicit.wording import count, printable

STOPPED = "The audit stopped the import, and nothing was written"
Sides = Mapping[str, Sequence[Released]]
"""The files for "train", "dev" and "test"."""


def create_folder(folder: Path, sides: Sides, *, drop_repeats: bool) -> tuple[Data, list[str]]:
    """The data as written, and notes."""
    require_distinct_ids(
        [(printable(str(f.path)), f.texts.labels.ids) for own in sides.values() for f in own]
    )
    train, dev, test = (joined(sides[side]) for side in ("train", "dev", "test"))
    assert train is not None
    notes: list[str] = []
    if drop_repeats and (dev or test):
        tested = test.keys() if test else set()
        train = _without(train, tested | (dev.keys() if dev else set()), "training", notes)
        dev = _without(dev, tested, "development", notes) if dev and test else dev
    data = Data.of(train, dev, test)
    notes += audit_data(data, STOPPED, _old_names(sides))
    write_new_folder(folder, data.files() | _id_maps(sides))
    return data, notes


def add_test_set(folder: Path, task: Task, sides: Sides) -> tuple[Data, list[str]]:
    """Complete a folder whose other files may have been released, and so must not change."""
    require_no_test_set(folder)
    earlier, test = read_data(folder, task), joined(sides["test"])
    assert test is not None
    known = [("the folder's training set", earlier.training.labels.ids)]
    known += [("its development set", earlier.practice.gold.ids)] * earlier.has_dev
    require_distinct_ids(
        [*known, *((printable(str(f.path)), f.texts.labels.ids) for f in sides["test"])]
    )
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


def _without(texts: Texts, others: set[bytes], name: str, notes: list[str]) -> Texts:
    kept = texts.without(others)
    if not kept.ids:
        raise PoliticitError(f"Every {name} row repeats another side's text. Check the files.")
    side = "a test text" if name == "development" else "a development or test text"
    notes.append(
        f"Dropped {count(len(texts.ids) - len(kept.ids), f'{name} row')} that repeat {side}."
    )
    return kept


def _with_ids_to_remove(
    error: CheckError, data: Data, split: Split, names: Mapping[str, str]
) -> CheckError:
    fix = "The other files may be public, so nothing can be dropped. Remove the test ids below."
    problems: list[Problem] = [
        replace(p, fix=fix) if "--drop-repeats" in p.fix else p for p in error.problems
    ]
    stopped = CheckError(STOPPED, problems)
    if tuple(problems) != error.problems:
        repeats = repeated_texts(split, public_labels(data, split).values())
        ids = ", ".join(
            printable(name) for name in sorted(names.get(item, item) for item in repeats)
        )
        stopped.add_note(textwrap.fill(ids, 100, break_long_words=False, break_on_hyphens=False))
    return stopped


def _old_names(sides: Sides) -> dict[str, str]:
    return {
        new: f"{file.path.name}:{old}" if len(files) > 1 else old
        for files in sides.values()
        for file in files
        for new, old in file.old_ids.items()
    }


def _id_maps(sides: Sides) -> dict[str, bytes]:
    """The way back from new ids, which no bundle takes."""
    maps = {
        side: [(new, file.path.name, old) for file in files for new, old in file.old_ids.items()]
        for side, files in sides.items()
    }
    header = ("new_id", "file", "original_id")
    return {
        f"{ORIGINAL_IDS}/{side}.csv": csv_bytes([header, *rows])
        for side, rows in maps.items()
        if rows
    }
