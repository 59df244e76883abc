"""The runs among the files given to `rank`: the platforms' exports, folders and single files."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath

from politicit.archives import File, list_files
from politicit.config.task import Cell, Task, fold
from politicit.errors import InputError, PoliticitError, reported_as
from politicit.platforms import PLATFORMS
from politicit.platforms.codabench import export as codabench_export
from politicit.platforms.codabench.fetched import is_fetched, read_fetched
from politicit.platforms.codalab import export as codalab_export
from politicit.platforms.entry import Entry
from politicit.saving import zip_bytes
from politicit.tables.header import has_header
from politicit.tables.locate import MODEL, TABLES
from politicit.tables.several import named_tables
from politicit.tables.validate import prediction_columns
from politicit.wording import listing, printable

SIDE_FILE = re.compile(r"failed\.txt|(readme|licen[cs]e)(\..*)?|\..*|.*\.(md|pdf|html)", re.I)
OUTPUT = re.compile(r"(?P<of>.+)[_ ]output\.zip")
RUN_SUFFIXES = (".zip", ".xlsx", *TABLES)
BESIDE = "it lies beside"
NAMELESS = ("results", "submission", "predictions")

Place = tuple[str, ...]
"""A file's whole path, through any zip."""


@dataclass(frozen=True)
class Export:
    entries: list[Entry]
    others: dict[str, str]
    """The files that are no runs, and what they are."""
    paths: list[Path]
    """Every file on disk that was read."""


def read_exports(sources: Sequence[Path], task: Task, spare: Sequence[Path] = ()) -> Export:
    """`spare` files and folders, such as the gold, are no runs even if they lie among them."""
    places: dict[File, Place] = {}
    fetched: list[Entry] = []
    for source in {source.resolve(): source for source in sources}.values():
        if is_fetched(source):
            fetched += read_fetched(source)
        else:
            places |= _files(source, task, spare, alone=len(sources) == 1)
    names = _unique_names(places)
    entries = {file: entry for file in places if (entry := _exported(file))}
    plain = [file for file in places if file not in entries and not _is_side_file(file)]
    outputs = _outputs(places, {**dict.fromkeys(plain), **entries})
    others = {names[file]: "the output of a scoring run" for file in outputs.values()}
    plain = [file for file in plain if names[file] not in others]
    others |= {names[file]: f"{BESIDE} {names[run]}" for file, run in _beside_a_run(plain, places)}
    plain = [file for file in plain if names[file] not in others]
    entries |= {f: Entry(f.name, name, f) for f, name in _accounts(plain, places).items()}
    others |= {n: "a side file" for f, n in names.items() if f not in entries and n not in others}

    found = [replace(e, name=names[f], output=outputs.get(f)) for f, e in entries.items()]
    _require_one_file_each(found)
    # Overlapping downloads hold a submission twice; a later one may have what failed before.
    distinct = {
        e.number or e: e for e in [*codabench_export.not_fetched(list(places)), *found, *fetched]
    }
    paths = [*sources, *(file.origin for file in places if file.origin)]
    return Export(list(distinct.values()), others, paths)


def _require_one_file_each(entries: Sequence[Entry]) -> None:
    first: dict[int, Entry] = {}
    for entry in entries:
        other = first.setdefault(entry.number, entry) if entry.number else entry
        if other.account != entry.account:
            raise PoliticitError(
                f"{listing([other.name, entry.name])} have the same submission id, but not the "
                "same account. Rank one competition's exports at a time, or rename a file."
            )


def _files(
    source: Path, task: Task, spare: Sequence[Path], *, alone: bool
) -> Iterator[tuple[File, Place]]:
    root = source.resolve()
    with reported_as(PoliticitError, f"{printable(str(source))} cannot be read"):
        if source.is_file():
            name = "/".join(root.parts[-2:]) if source.stem.lower() in NAMELESS else source.name
            files = {File.at(source, name): (*root.parent.parts, source.name)}
        else:
            spared = [path.resolve() for path in spare if not root.is_relative_to(path.resolve())]
            files = {
                file: (*root.parts, *file.path.parts)
                for file in list_files(source)
                if not (file.origin and any(map(file.origin.is_relative_to, spared)))
            }
            files = _with_sets_joined(files, task)
            _require_one_meaning(source, [file for file in files if not file.depth])
        for file, place in files.items():
            inside = _export_inside(file, task, alone and source.is_file())
            yield from [(own, (*place, *own.path.parts)) for own in inside] or [(file, place)]


def _with_sets_joined(files: dict[File, Place], task: Task) -> dict[File, Place]:
    """A folder whose tables are each named after a part of the task becomes that run's zip."""
    folders = defaultdict(list)
    for file, place in files.items():
        folders[place[:-1]].append(file)
    for folder, own in folders.items():
        if _is_one_run(own, task):
            name = f"{own[0].path.parent if own[0].depth else folder[-1]}.zip"
            joined = File.holding(name, zip_bytes({file.path.name: file.read() for file in own}))
            files = {file: place for file, place in files.items() if file not in own}
            files[joined] = (*folder[:-1], f"{folder[-1]}.zip")
    return files


def _is_one_run(files: Sequence[File], task: Task) -> bool:
    """Only if what the names have besides is the same: teamA_ts and teamB_twi are two runs."""
    names = sorted([*task.set_names, *(subtask.name for subtask in task.subtasks)], key=len)
    parts = [fold(name) for name in reversed(names) if name]
    # In teamA/en.csv, the team is the folder.
    if files[0].depth and any(fold(f.path.stem) in parts for f in files if f.suffix in TABLES):
        return len({file.path.parent for file in files}) == 1
    tables = named_tables(files, task)
    word = rf"(?<![^\W_])(?:{'|'.join(map(re.escape, parts))})(?![^\W_])"
    if len({(f.path.parent, re.sub(word, "", fold(f.path.stem))) for f in tables}) != 1:
        return False
    if any(_has_other_subtasks(file, cells, task) for file, cells in tables.items()):
        raise PoliticitError(
            f"{listing([file.name for file in tables])} are named after subtasks, but have "
            "columns for others too, so they may be one run or several. Put each run into a zip "
            "or folder of its own."
        )
    return True


def _has_other_subtasks(file: File, cells: Sequence[Cell], task: Task) -> bool:
    own = {column.name for at, _ in cells for column in task.subtasks[at].label_columns}
    others = (column for column in prediction_columns(task)[1:] if column.name not in own)
    return any(has_header(file, [replace(column, required=True)]) for column in others)


def _require_one_meaning(folder: Path, top: Sequence[File]) -> None:
    tables = [file for file in top if file.suffix in RUN_SUFFIXES]
    if len(tables) > 1 and (nameless := next(filter(_is_nameless, tables), None)):
        raise PoliticitError(
            f"{printable(str(folder))} holds {listing([file.name for file in tables])}, so it may "
            f"be one team's run or several teams'. Pass {printable(nameless.name)} itself, or "
            "name it after its team."
        )


def _export_inside(file: File, task: Task, alone: bool) -> list[File]:
    """A zip's files if it is an export, or if it is the only input and plainly several runs."""
    if file.suffix != ".zip" or _exported(file):
        return []
    try:
        inside = list_files(file)
    except InputError:
        # A damaged run is that team's fault; a damaged export would lose every team in it.
        if alone or re.search(r"^bulk_submissions|-\d+-results", file.path.name):
            raise
        return []
    if any(map(_exported, inside)):
        return inside
    several = sum(member.suffix in RUN_SUFFIXES for member in inside) > 1
    # One run has its results or its model in the folder that holds everything.
    one_run = any(
        all(other.path.is_relative_to(member.path.parent) for other in inside)
        for member in inside
        if _is_nameless(member) or member.path.name == MODEL
    )
    return inside if alone and several and not one_run and not _is_one_run(inside, task) else []


def _exported(file: File) -> Entry | None:
    return next(filter(None, (platform.exported(file) for platform in PLATFORMS)), None)


def _is_side_file(file: File) -> bool:
    return any(kind.fullmatch(file.path.name) for kind in (SIDE_FILE, codalab_export.SIDE_FILE))


def _is_nameless(file: File) -> bool:
    return file.path.stem.lower() in NAMELESS and not _is_side_file(file)


def _outputs(places: dict[File, Place], runs: dict[File, Entry | None]) -> dict[File, File]:
    """Each run's output. Where a zip holds one name twice, they pair up in order."""
    waiting = defaultdict(list)
    for file in places:
        if not _exported(file) and (match := OUTPUT.fullmatch(file.path.name)):
            waiting[match["of"]].append(file)
    outputs: dict[File, File] = {}
    for file, entry in runs.items():
        if entry and entry.number is not None:
            if own := waiting[str(entry.number)]:
                outputs[file] = own[-1]
        elif own := waiting[file.path.stem.removesuffix(" submission")]:
            nearest = max(own, key=lambda output: places[output][:-1] == places[file][:-1])
            outputs[file] = own.pop(own.index(nearest))
    return outputs


def _beside_a_run(files: Sequence[File], places: dict[File, Place]) -> Iterator[tuple[File, File]]:
    """A folder with results.csv is one team's, so its other files are no further teams."""
    owners = {places[file][:-1]: file for file in files if _is_nameless(file)}
    for file in files:
        place = places[file]
        folders = [place[: -up - 1] for up in range(file.depth)]  # Not the one that was named.
        owner = next((owners[folder] for folder in folders if folder in owners), None)
        if owner and not _is_nameless(file):
            yield file, owner


def _accounts(files: Sequence[File], places: dict[File, Place]) -> dict[File, str]:
    """A file's team is its name or its folder's, with as much of the path as tells it apart."""

    def owner(place: Place) -> Place:
        parts = [*place[:-1], PurePosixPath(place[-1]).stem]
        while len(parts) > 2 and parts[-1].lower() in NAMELESS:
            parts.pop()
        return tuple(parts)

    names = _shortest_endings({owner(places[file]): 1 for file in files})
    return {file: names[owner(places[file])] for file in files}


def _unique_names(places: dict[File, Place]) -> dict[File, str]:
    endings = _shortest_endings({place: file.depth + 1 for file, place in places.items()})
    total, seen = Counter(places.values()), Counter[Place]()
    names = {}
    for file, place in places.items():
        seen[place] += 1
        names[file] = endings[place] + f"#{seen[place]}" * (total[place] > 1)
    return names


def _shortest_endings(least: dict[Place, int]) -> dict[Place, str]:
    """For each path its shortest ending, of at least so many parts, that no other has."""
    taken = Counter(place[-n:] for place, own in least.items() for n in range(own, len(place) + 1))
    endings = {}
    for place, own in least.items():
        size = next((n for n in range(own, len(place)) if taken[place[-n:]] == 1), len(place))
        endings[place] = PurePosixPath(*place[-size:]).as_posix()
    return endings
