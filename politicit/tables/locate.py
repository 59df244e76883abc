"""Finding the one table, or the model, among the files that someone sent."""

from collections.abc import Sequence
from dataclasses import replace

from politicit.archives import MAX_ENTRIES, TOO_MANY, File, Source, list_files, require_small
from politicit.config.task import Task, track_mark
from politicit.errors import InputError, Problem
from politicit.tables import parquet
from politicit.tables.header import Column, has_header
from politicit.tables.workbooks import AS_CSV, with_workbooks_opened
from politicit.wording import count, fold, listing

TRAIN, TEST, GOLD, RESULTS = "train.csv", "test.csv", "gold.csv", "results.csv"
MODEL = "model.py"
TABLES = (".csv", ".tsv", ".jsonl", ".ndjson")
MAX_NESTING = 3
WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods", ".numbers")
WORKBOOK_PARTS = ("xl/workbook.xml", "content.xml", "Index/Document.iwa")
WORKBOOK = Problem("This is a spreadsheet workbook, not a text table.", AS_CSV)


def unpack(source: Source, wanted: str = RESULTS, track: str = "") -> list[File]:
    """List the files, opening zips inside for as long as the wanted file is not in sight.

    If a folder is named after the `track`, only its files are listed.
    """
    files = list_files(source)
    opened: list[File] = []
    for depth in range(MAX_NESTING + 1):
        require_small(opened + files)
        files = in_folder_of(track, files) or files
        inner = [file for file in files if file.suffix == ".zip"]
        if not inner or any(file.path.name.lower() in (wanted, MODEL) for file in files):
            break
        if depth == MAX_NESTING:
            found = f"Zips are nested more than {MAX_NESTING} deep."
            raise InputError(Problem(found, f"Put {wanted} straight into one zip."))
        opened += inner
        files = [file for file in files if file.suffix != ".zip"]
        for archive in inner:
            for member in list_files(archive):
                files.append(replace(member, name=f"{archive.name}/{member.name}"))
            if len(files) + len(opened) > MAX_ENTRIES:
                raise InputError(TOO_MANY)
    # The platforms add a file of this name, and CodaLab's holds private links.
    return [file for file in files if file.name != "metadata"]


def unpack_run(source: Source, task: Task) -> list[File]:
    """The files of a submission. With tracks, none that is meant for another."""
    files = unpack(source, track=task.track)
    if not task.other_tracks or in_folder_of(task.track, files):
        return files
    others = for_other_tracks(files, task)
    rest = [file for file in files if file not in others]
    if others and not any(file.suffix in (*TABLES, ".py", ".txt", ".json") for file in rest):
        found = "It has a folder for another track, and none for this one."
        raise InputError(Problem(found, f"Put this track's run into a folder {task.track}."))
    return rest


def in_folder_of(track: str, files: Sequence[File]) -> list[File]:
    """The files in a folder or zip of the track's name."""
    if not track:
        return []
    folders = _folders(files)
    return [file for file in files if fold(track) in folders[file]]


def for_other_tracks(files: Sequence[File], task: Task) -> set[File]:
    """The files in a folder or zip of another track's name. A part's name is no track's."""
    parts = {fold(name) for name in (*task.set_names, *(sub.name for sub in task.subtasks))}
    found = set()
    for file, folders in _folders(files).items():
        if any(track_mark(name) in task.other_tracks for name in folders - parts):
            found.add(file)
    return found


def _folders(files: Sequence[File]) -> dict[File, set[str]]:
    """The folded names of each file's folders and zips, but for any that belong to a model."""
    beside_a_model = {file.path.parent for file in files if file.path.name == MODEL}
    names = {}
    for file in files:
        folders = [*file.path.parents, *([file.path] if file.suffix == ".zip" else [])]
        free = [folder for folder in folders if beside_a_model.isdisjoint(folder.parents)]
        names[file] = {fold(folder.name).removesuffix(".zip") for folder in free}
    return names


def find_model(files: Sequence[File]) -> File | None:
    """The model.py nearest to the top, if these files are a code submission."""
    models = [file for file in files if file.path.name == MODEL]
    if not models:
        return None
    if any(file.path.name.lower() == RESULTS for file in files):
        found = f"There is both a {MODEL} and a {RESULTS}, so what to score is ambiguous."
        raise InputError(Problem(found, "Send either the code or the predictions."))
    return _only(_topmost(models), MODEL)


def find_table(files: Sequence[File], wanted: str, columns: Sequence[Column]) -> File:
    """The file with the wanted name, unless another table lies above it; else the only table."""
    named = _topmost([file for file in files if file.path.name.lower() == wanted])
    rivals = [file for file in files if not named or file.depth < named[0].depth]
    candidates = named + [file for file in rivals if is_table(file, columns, len(files) == 1)]
    if not candidates:  # JSON from id to answer has no header by which to know it.
        documents = [file for file in files if file.suffix == ".json"]
        candidates = [f for f in documents if f.path.stem.lower() == "results"] or documents
    if not candidates:
        if any(file.name.endswith(WORKBOOK_PARTS) for file in files):
            raise InputError(WORKBOOK)
        if any(file.suffix == parquet.SUFFIX for file in files):
            raise InputError(parquet.PARQUET)
        there = f"only {listing([file.name for file in files])}" if files else "no file at all"
        code = f" Code must be {MODEL}." if wanted == RESULTS else ""
        fix = f"Add {wanted}, as a plain text table.{code}"
        found = f"There is no table: found {there}."
        raise InputError(Problem(found, fix, "There is no table.", only_ids=True))
    table = _only(candidates, wanted)
    if table.suffix in WORKBOOKS:
        raise InputError(WORKBOOK)
    return table


def locate_table(source: Source, wanted: str, columns: Sequence[Column]) -> File:
    """The table in an organizer's file, folder or zip. It may be a workbook."""
    return find_table(unpack(with_workbooks_opened(source, columns), wanted), wanted, columns)


def is_table(file: File, columns: Sequence[Column], alone: bool) -> bool:
    """Whether a file may be the table. `alone` says that no other file came with it.

    A README.txt is no rival to the predictions, so among others it must show a header.
    """
    if file.suffix in (*TABLES, *WORKBOOKS) or (alone and file.suffix in (".txt", ".json")):
        return True
    return (alone or file.suffix in (".txt", ".json", "")) and has_header(file, columns)


def _topmost(files: Sequence[File]) -> list[File]:
    top = min((file.depth for file in files), default=0)
    return [file for file in files if file.depth == top]


def _only(candidates: Sequence[File], wanted: str) -> File:
    """The one candidate. Raises InputError if there are several.

    Identical copies count once: CodaLab leaves an inner zip beside its unpacked folder.
    """
    if len(candidates) > 1 and not _are_identical(candidates):
        names = listing([file.name for file in candidates])
        found = f"There are {count(len(candidates), 'candidate')} for {wanted}"
        fix = f"Keep one, and name it {wanted}."
        raise InputError(Problem(f"{found}: {names}.", fix, f"{found}.", only_ids=True))
    return candidates[0]


def _are_identical(files: Sequence[File]) -> bool:
    if len({file.size for file in files}) > 1:
        return False
    return len({file.digest() for file in files}) == 1
