"""From a task's released files to a data folder that passes the audit."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from random import SystemRandom

from politicit.config.task import Task
from politicit.data.audit import audit_data, repeated_texts, shared_texts
from politicit.data.development import development_split
from politicit.data.folder import EVALUATION, ORIGINAL_IDS, Data, Split, has_test_set, read_data
from politicit.data.id_clues import NEW_IDS
from politicit.data.released import Released, joined, require_distinct_ids
from politicit.data.repeats import without_repeats
from politicit.data.track_repeats import (
    SAME_DEV,
    Repeat,
    matcher_of,
    repeats_across,
    sides_in,
    without_secrets_of,
)
from politicit.errors import CheckError, PoliticitError, Problem
from politicit.folders import drafted, write_new_folder
from politicit.saving import csv_bytes
from politicit.scoring.withdrawn import withdrawn_files
from politicit.tables.texts import Texts
from politicit.wording import count, printable

STOPPED = "The audit stopped the import, and nothing was written"
DROPPED = {
    "train": ("training", "a development or test text"),
    "dev": ("development", "a test text"),
}
Sides = Mapping[str, Sequence[Released]]
"""The files for "train", "dev" and "test"."""


@dataclass(frozen=True)
class Imported:
    """A data folder as it was written."""

    data: Data
    notes: list[str]
    repeats: list[Repeat]
    """Its secret items that have labels in other tracks. Only those tracks' import can mend it."""


@dataclass(frozen=True)
class Surroundings:
    """What the data must fit in with."""

    private_dev: bool
    other_tracks: Mapping[str, Data]


def create_folder(
    folder: Path,
    sides: Sides,
    surroundings: Surroundings,
    *,
    dev_share: float | None,
    drop_repeats: bool,
) -> Imported:
    """Audit the files and write a new data folder."""
    others = surroundings.other_tracks
    tables = {}
    for side, files in sides.items():
        require_distinct_ids([(file.name, file.texts.labels.ids) for file in files])
        table = joined(files)
        if table:
            tables[side] = table
    notes = _set_dev_aside(tables, dev_share, others) if dev_share else []
    if drop_repeats:
        notes += _drop_repeats(tables, surroundings)

    # Between the sides, only the ids that are left can collide.
    ids_by_file = []
    for side, table in tables.items():
        kept = set(table.labels.ids)
        for file in sides[side]:
            ids_by_file.append((file.name, kept.intersection(file.texts.labels.ids)))
    require_distinct_ids(ids_by_file)

    data = Data.of(tables["train"], tables.get("dev"), tables.get("test"))
    if surroundings.private_dev:
        data = data.with_private_dev()
    notes += audit_data(data, STOPPED, _old_names(sides))
    track, repeats = data.training.labels.task.track, _repeats_with(others, data)
    problems = []
    for found in repeats:
        if track in found.labelled_in:
            fix = "Add --drop-repeats, which removes them from this track."
            problems.append(replace(found.problem, fix=fix if found.ids else f"{SAME_DEV} {fix}"))
    if problems:
        raise CheckError(STOPPED, problems)
    write_new_folder(folder, data.files() | _id_maps(sides))
    return Imported(data, notes, repeats)


def add_test_set(
    folder: Path, task: Task, sides: Sides, surroundings: Surroundings, *, withdraw: bool
) -> Imported:
    """Complete a folder whose other files may have been released, and so must not change.

    With `withdraw`, the test items that repeat their texts never count.
    """
    require_no_test_set(folder)
    earlier, test = read_data(folder, task), joined(sides["test"])
    assert test is not None
    known = [("the folder's training set", earlier.training.labels.ids)]
    if earlier.has_dev:
        known.append(("its development set", earlier.practice.gold.ids))
    added = [(file.name, file.texts.labels.ids) for file in sides["test"]]
    require_distinct_ids([*known, *added])
    split = Split.of(EVALUATION, earlier.training, test)
    data = replace(earlier, evaluation=split)
    repeating = _repeating_items(data, split)
    if withdraw:
        split = replace(split, withdrawn=repeating)
        data = replace(data, evaluation=split)
        if len(repeating) == len(split.gold):
            raise PoliticitError("Every test item repeats a training text. Check the files.")
    try:
        notes = audit_data(data, STOPPED, _old_names(sides))
    except CheckError as error:
        raise _offering_to_withdraw(error, count(len(repeating), f"test {task.item}")) from None
    withdrawn = withdrawn_files(split.withdrawn, task)
    files = {f"{EVALUATION}/{name}": content for name, content in withdrawn.items()}
    files |= _id_maps(sides) | split.files()
    with drafted(folder, files, secret=True, check=require_no_test_set) as draft:
        for name in files:
            (folder / name).parent.mkdir(exist_ok=True)
            (draft / name).replace(folder / name)
    return Imported(data, notes, _repeats_with(surroundings.other_tracks, data))


def with_a_second_draw(write: Callable[[Sides], Imported], sides: Sides) -> Imported:
    """Random ids can only tell of the labels by chance. If they do, others are drawn."""
    try:
        return write(sides)
    except CheckError as error:
        are_random = all(file.old_ids for files in sides.values() for file in files)
        if not (are_random and any(NEW_IDS in problem.fix for problem in error.problems)):
            raise
    return write({side: [file.with_new_ids() for file in files] for side, files in sides.items()})


def require_no_test_set(folder: Path) -> None:
    if has_test_set(folder):
        raise PoliticitError(
            f"{printable(str(folder))} has a test set already, and is left as it is. "
            "To make a new folder, give --train too."
        )


def _repeats_with(others: Mapping[str, Data], data: Data) -> list[Repeat]:
    """The repeats across tracks in which this data has a part."""
    if not others:
        return []
    track = data.training.labels.task.track
    tracks = {**others, track: data}
    repeats = repeats_across(tracks, matcher_of(tracks))
    return [found for found in repeats if track in (found.track, *found.labelled_in)]


def _set_dev_aside(tables: dict[str, Texts], share: float, others: Mapping[str, Data]) -> list[str]:
    """An item that another track has goes to the same side as there. Returns notes."""
    whole = tables["train"]
    settled, notes = sides_in(others, whole), []
    tables["train"], tables["dev"] = development_split(whole, share, settled, SystemRandom())
    if settled:
        items = count(len(settled), whole.labels.task.item)
        notes.append(f"Another track has settled the side of {items}, whatever --dev-share says.")
    lost = len(whole.ids) - len(tables["train"].ids) - len(tables["dev"].ids)
    if lost:
        notes.append(f"Dropped {count(lost, 'training row')} for repeating a development text.")
    return notes


def _drop_repeats(tables: dict[str, Texts], surroundings: Surroundings) -> list[str]:
    """Take out of each side the rows that a later side or another track keeps secret.

    Returns notes.
    """
    sizes = {side: len(table.ids) for side, table in tables.items()}
    earlier = [side for side in ("train", "dev") if side in tables]
    for side in earlier:
        is_private = side == "dev" and surroundings.private_dev
        tables[side] = without_secrets_of(
            surroundings.other_tracks, tables[side], is_private=is_private
        )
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
            whose = " of any track" if surroundings.other_tracks else ""
            notes.append(f"Dropped {dropped} for repeating {later}{whose}.")
    return notes


def _repeating_items(data: Data, split: Split) -> frozenset[str]:
    """The test items to withdraw. One that has many texts stays if few of all are repeats."""
    withdrawn: frozenset[str] = frozenset()
    while len(withdrawn) < len(split.gold):  # What is left may tell of the labels in its turn.
        rest = replace(split, withdrawn=withdrawn).counted()
        repeats, sizes = (
            repeated_texts(replace(data, evaluation=rest), rest),
            Counter(rest.test.ids),
        )
        mostly = {item for item, times in repeats.items() if 2 * times >= sizes[item]}
        findings = shared_texts(rest, repeats, {}, "")
        if not (mostly or any(isinstance(finding, Problem) for finding in findings)):
            break
        withdrawn = withdrawn.union(mostly or repeats)
    return withdrawn


def _offering_to_withdraw(error: CheckError, items: str) -> CheckError:
    """The audit's error, with what --drop-repeats means for a test set that comes later."""
    fix = (
        f"The other files may be public, so they stay as they are. Add --drop-repeats to withdraw "
        f"the {items} that repeat them: they stay in the test file, and never count."
    )
    problems = []
    for problem in error.problems:
        problems.append(replace(problem, fix=fix) if "--drop-repeats" in problem.fix else problem)
    return CheckError(STOPPED, problems)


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
