"""The runs among the files given to `rank`: the platforms' exports, folders and single files."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath

from politicit.archives import File, is_clutter, list_files
from politicit.config.task import Task
from politicit.errors import InputError, PoliticitError, reported_as
from politicit.platforms import PLATFORMS
from politicit.platforms.codabench import export as codabench_export
from politicit.platforms.codabench.fetched import is_fetched, read_fetched
from politicit.platforms.codalab import export as codalab_export
from politicit.platforms.entry import Entry
from politicit.ranking.plain_files import Place, beside_a_run, is_nameless, with_parts_joined
from politicit.tables.locate import MODEL, TABLES, for_other_tracks, in_folder_of
from politicit.wording import listing, printable

SIDE_FILE = re.compile(r"failed\.txt|(readme|licen[cs]e)(\..*)?|\..*|.*\.(md|pdf|html)", re.I)
OUTPUT = re.compile(r"(?P<of>.+)[_ ]output\.zip")
RUN_SUFFIXES = (".zip", ".xlsx", ".parquet", *TABLES)
BESIDE = "it lies beside"


@dataclass(frozen=True)
class Export:
    """All that was given to `rank`, sorted into runs and other files."""

    entries: list[Entry]
    others: dict[str, str]
    """The files that are no runs, and what they are."""
    paths: list[Path]
    """Every file on disk that was read."""


def read_exports(sources: Sequence[Path], task: Task, spare: Sequence[Path] = ()) -> Export:
    """The entries in these files and folders.

    `spare` files and folders, such as the gold, are no runs even if they lie among them.
    """
    places: dict[File, Place] = {}
    fetched: list[Entry] = []
    for source in {source.resolve(): source for source in sources}.values():
        if is_fetched(source):
            fetched += read_fetched(source)
            continue
        with reported_as(PoliticitError, f"{printable(str(source))} cannot be read"):
            places |= _files(source, task, spare, alone=len(sources) == 1)
    names = _unique_names(places)

    entries: dict[File, Entry] = {}
    for file in places:
        entry = _exported(file)
        if entry:
            entries[file] = entry
    plain = [file for file in places if file not in entries and not _is_side_file(file)]
    elsewhere = _for_other_tracks(plain, places, task)
    plain = [file for file in plain if file not in elsewhere]
    outputs = _outputs(places, {**dict.fromkeys(plain), **entries})
    others = dict.fromkeys(outputs.values(), "the output of a scoring run")
    others |= dict.fromkeys(elsewhere, "it is for another track")
    for file, run in beside_a_run([file for file in plain if file not in others], places):
        others[file] = f"{BESIDE} {names[run]}"
    for file in plain:
        if file not in others:
            entries[file] = Entry(file.name, places[file].team, file, paths=places[file].paths)
    for file in places:
        if file not in entries:
            others.setdefault(file, "a side file")

    found = [
        replace(entry, name=names[file], output=outputs.get(file))
        for file, entry in entries.items()
    ]
    _require_one_file_each(found)
    # Overlapping downloads hold a submission twice; a later one may have what failed before.
    every = [*codabench_export.not_fetched(list(places)), *found, *fetched]
    distinct = {entry.number or entry: entry for entry in every}
    paths = [*sources, *(file.origin for file in places if file.origin)]
    reasons = {names[file]: reason for file, reason in others.items()}
    return Export(list(distinct.values()), reasons, paths)


def sources_of(
    track: str, sources: Sequence[Path], tracks: Sequence[str], spare: Sequence[Path]
) -> list[Path]:
    """A track's part of what was given to `rank`: its subfolder of each folder, and any file."""
    if not track:
        return list(sources)
    found = []
    for source in sources:
        if not source.is_dir():
            found.append(source)
            continue
        if source.name not in tracks or (source / source.name).is_dir():
            _require_only_tracks(source, tracks, [path.resolve() for path in spare])
            found += [source / track] if (source / track).is_dir() else []
        elif source.name == track:  # The subfolder itself was given.
            found.append(source)
    return found


def _require_only_tracks(folder: Path, tracks: Sequence[str], spare: Sequence[Path]) -> None:
    """Stop if the folder has what may be a run beside the tracks' subfolders."""
    strays = []
    for path in sorted(folder.iterdir()):
        is_side_file = SIDE_FILE.fullmatch(path.name) or is_clutter(path.name)
        if not (path.name in tracks or is_side_file or path.resolve() in spare):
            strays.append(path.name)
    if strays:
        raise PoliticitError(
            f"{printable(str(folder))} has {listing(strays)} in no track's subfolder. Move each "
            f"run into one of {listing(tracks, 20)}. A zip for several tracks goes into each."
        )


def _for_other_tracks(files: Sequence[File], places: dict[File, Place], task: Task) -> list[File]:
    """Those in another track's folder within a team's, as from a zip for all tracks."""
    if not task.other_tracks:
        return []
    in_team = {replace(file, name="/".join(places[file].below[1:])): file for file in files}
    return [in_team[file] for file in in_team if file in for_other_tracks([file], task)]


def _require_one_file_each(entries: Sequence[Entry]) -> None:
    """Stop if one submission id comes with two accounts."""
    first: dict[int, Entry] = {}
    for entry in entries:
        if not entry.number:
            continue
        other = first.setdefault(entry.number, entry)
        if other.account != entry.account:
            raise PoliticitError(
                f"{listing([other.name, entry.name])} have the same submission id, but not the "
                "same account. Rank one competition's exports at a time, or rename a file."
            )


def _files(source: Path, task: Task, spare: Sequence[Path], *, alone: bool) -> dict[File, Place]:
    """The files of one input, with any export among them opened."""
    root = source.resolve()
    if source.is_file():
        file = File.at(source)
        if is_nameless(file):
            file = replace(file, name="/".join(root.parts[-2:]))
        listed = {file: Place(root.parent.parts, (source.name,))}
    else:
        spared = [path.resolve() for path in spare if not root.is_relative_to(path.resolve())]
        files = [file for file in list_files(source) if not _lies_in(file, spared)]
        _require_one_meaning(source, [file for file in files if not file.depth])
        listed = with_parts_joined(
            {file: Place(root.parts, file.path.parts) for file in files}, task
        )
    places: dict[File, Place] = {}
    for file, place in listed.items():
        inside = _runs_inside(file, place, task, alone=alone and source.is_file())
        if inside:
            places |= inside
        else:
            places[file] = place
    return places


def _lies_in(file: File, paths: Sequence[Path]) -> bool:
    origin = file.origin
    return origin is not None and any(origin.is_relative_to(path) for path in paths)


def _require_one_meaning(folder: Path, top: Sequence[File]) -> None:
    """Stop if a file like results.csv lies beside other runs, at the top of a folder."""
    tables = [file for file in top if file.suffix in RUN_SUFFIXES]
    nameless = next((file for file in tables if is_nameless(file)), None)
    if nameless and len(tables) > 1:
        raise PoliticitError(
            f"{printable(str(folder))} holds {listing([file.name for file in tables])}, so it may "
            f"be one team's run or several teams'. Pass {printable(nameless.name)} itself, or "
            "name it after its team."
        )


def _runs_inside(file: File, place: Place, task: Task, *, alone: bool) -> dict[File, Place]:
    """A zip's files if it is an export, or if it is the only input and plainly several runs."""
    if file.suffix != ".zip" or _exported(file):
        return {}
    try:
        inside = list_files(file)
    except InputError:
        # A damaged run is that team's fault; a damaged export would lose every team in it.
        if alone or re.search(r"^bulk_submissions|-\d+-results", file.path.name):
            raise
        return {}
    # Zipping a folder puts it into a zip of its name, and it is no team.
    wrapper: tuple[str, ...] = ()
    if all(member.path.parts[:-1][:1] == (file.path.stem,) for member in inside):
        wrapper = (file.path.stem,)
    places = {
        member: Place((*place.parts, *wrapper), member.path.parts[len(wrapper) :])
        for member in inside
    }
    if any(map(_exported, inside)):
        return places
    if not alone or _is_one_run(inside) or in_folder_of(task.track, inside):
        return {}
    places = with_parts_joined(places, task)
    runs = [member for member in places if member.suffix in RUN_SUFFIXES]
    return places if len(runs) > 1 else {}


def _is_one_run(files: Sequence[File]) -> bool:
    """One run has its results or its model in the folder that holds everything."""
    for file in files:
        is_main = file.path.name == MODEL or (is_nameless(file) and not _is_side_file(file))
        if is_main and all(other.path.is_relative_to(file.path.parent) for other in files):
            return True
    return False


def _exported(file: File) -> Entry | None:
    """The file as an entry, if it is named as a platform names what it exports."""
    for platform in PLATFORMS:
        entry = platform.exported(file)
        if entry:
            return entry
    return None


def _is_side_file(file: File) -> bool:
    return any(kind.fullmatch(file.path.name) for kind in (SIDE_FILE, codalab_export.SIDE_FILE))


def _outputs(places: dict[File, Place], runs: dict[File, Entry | None]) -> dict[File, File]:
    """Each run's output. Where a zip holds one name twice, they pair up in order."""
    waiting = defaultdict(list)
    for file in places:
        match = OUTPUT.fullmatch(file.path.name)
        if match and not _exported(file):
            waiting[match["of"]].append(file)
    outputs: dict[File, File] = {}
    for file, entry in runs.items():
        if entry and entry.number is not None:
            candidates = waiting[str(entry.number)]
            if candidates:
                outputs[file] = candidates[-1]
            continue
        candidates = waiting[file.path.stem.removesuffix(" submission")]
        if candidates:
            folder = places[file].folder
            beside = [output for output in candidates if places[output].folder == folder]
            outputs[file] = (beside or candidates)[0]
            candidates.remove(outputs[file])
    return outputs


def _unique_names(places: dict[File, Place]) -> dict[File, str]:
    """Each file's name, with as many folders before it as tell it from the others."""
    least = {place.parts: file.depth + 1 for file, place in places.items()}
    taken: Counter[tuple[str, ...]] = Counter()  # How many paths have each ending.
    for parts, size in least.items():
        taken.update(parts[-length:] for length in range(size, len(parts) + 1))
    copies = Counter(place.parts for place in places.values())
    seen: Counter[tuple[str, ...]] = Counter()
    names = {}
    for file, place in places.items():
        parts, length = place.parts, least[place.parts]
        while length < len(parts) and taken[parts[-length:]] > 1:
            length += 1
        names[file] = PurePosixPath(*parts[-length:]).as_posix()
        if copies[parts] > 1:
            seen[parts] += 1
            names[file] += f"#{seen[parts]}"
    return names
