"""Runs that come as plain files: which of them make one run, and whose it is.

Below the folder that was given, the team is the first subfolder, or else the file's name. So a
team's name follows from its own path alone.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

from politicit.archives import File
from politicit.config.task import Cell, Task
from politicit.errors import PoliticitError
from politicit.saving import zip_bytes
from politicit.tables.header import has_header
from politicit.tables.locate import is_table
from politicit.tables.several import cells_by_name
from politicit.tables.validate import prediction_columns
from politicit.wording import fold, listing

NAMELESS = ("results", "submission", "predictions")


@dataclass(frozen=True)
class Place:
    """Where a file lies, through any zip: what was given to `rank`, and the path below that."""

    root: tuple[str, ...]
    below: tuple[str, ...]
    members: tuple["Place", ...] = ()
    """Of a run that was put together from several tables."""

    @property
    def parts(self) -> tuple[str, ...]:
        return (*self.root, *self.below)

    @property
    def folder(self) -> tuple[str, ...]:
        return self.parts[:-1]

    @property
    def team(self) -> str:
        """The team's name. One like `results` is nobody's: the next stands in, or the one above."""
        for name in *self.below[:-1], PurePosixPath(self.below[-1]).stem:
            if name.lower() not in NAMELESS:
                return name
        return _without_nameless_end([name.removesuffix(".zip") for name in self.root])[-1]

    @property
    def paths(self) -> tuple[str, ...]:
        """Every ending of its path, with and without the suffix, the longest first."""
        bare = _without_nameless_end([*self.folder, PurePosixPath(self.below[-1]).stem])
        endings = []
        for parts in self.parts, bare:
            endings += [PurePosixPath(*parts[start:]).as_posix() for start in range(len(parts))]
        for member in self.members:
            endings += member.paths
        return tuple(endings)


def is_nameless(file: File) -> bool:
    return file.path.stem.lower() in NAMELESS


def with_parts_joined(places: dict[File, Place], task: Task) -> dict[File, Place]:
    """Tables that are each named after a part of the task become one run's zip.

    They must lie in one team's folder, and the rest of their paths must be the same: run1_en.csv
    and run2_it.csv are two runs.
    """
    joined = dict(places)
    for (team_folder, rest), files in _alike_but_for_parts(places, task).items():
        named = cells_by_name(files, task)
        if len(files) < 2 or not all(named.values()):
            continue
        if any(_has_other_subtasks(file, cells, task) for file, cells in named.items()):
            raise PoliticitError(
                f"{listing([file.name for file in files])} are named after subtasks, but have "
                "columns for others too, so they may be one run or several. Put each run into a "
                "zip or folder of its own."
            )
        root = places[files[0]].root
        name = "/".join([*team_folder, *rest]) or root[-1]
        run = File.holding(f"{name}.zip", zip_bytes({file.name: file.read() for file in files}))
        for file in files:
            del joined[file]
        members = tuple(places[file] for file in files)
        joined[run] = Place(root if team_folder else root[:-1], run.path.parts, members)
    return joined


def _alike_but_for_parts(
    places: dict[File, Place], task: Task
) -> dict[tuple[tuple[str, ...], tuple[str, ...]], list[File]]:
    """The tables by their team's folder, and by what is left of their paths without the parts."""
    names = [*task.set_names, *(subtask.name for subtask in task.subtasks)]
    parts = sorted((re.escape(fold(name)) for name in names if name), key=len, reverse=True)
    a_part = re.compile(rf"(?<![^\W_])(?:{'|'.join(parts)})(?![^\W_])")
    groups = defaultdict(list)
    for file, place in places.items():
        team_folder = place.below[:1] if len(place.below) > 1 else ()
        steps = [*place.below[len(team_folder) : -1], file.path.stem]
        leftovers = [a_part.sub("", fold(step)).strip("_.") for step in steps]
        rest = tuple(leftover for leftover in leftovers if leftover)
        # Outside a team's folder, whatever else a name has is the team's.
        may_join = (team_folder or not rest) and a_part.search(fold("_".join(steps)))
        if may_join and is_table(file, prediction_columns(task), alone=False):
            groups[team_folder, rest].append(file)
    return groups


def beside_a_run(files: Sequence[File], places: dict[File, Place]) -> Iterator[tuple[File, File]]:
    """Each file that lies beside or below a results.csv, with that file. It is no further run."""
    owners = {places[file].folder: file for file in files if is_nameless(file)}
    for file in files:
        place = places[file]
        folders = [place.parts[:-up] for up in range(1, len(place.below))]  # Not the one given.
        owner = next((owners[folder] for folder in folders if folder in owners), None)
        if owner and not is_nameless(file):
            yield file, owner


def _has_other_subtasks(file: File, cells: Sequence[Cell], task: Task) -> bool:
    """Whether the file has a column for a subtask outside these cells."""
    named: set[str] = set()
    for cell in cells:
        subtask = task.subtasks[cell.subtask]
        named.update([subtask.name, *(column.name for column in subtask.kind.columns)])
    others = [column for column in prediction_columns(task)[1:] if column.name not in named]
    return any(has_header(file, [replace(column, required=True)]) for column in others)


def _without_nameless_end(parts: list[str]) -> list[str]:
    while len(parts) > 2 and parts[-1].lower() in NAMELESS:
        parts.pop()
    return parts
