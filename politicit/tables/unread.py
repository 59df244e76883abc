"""The files of a submission that were not read. None is passed over in silence."""

from collections.abc import Collection, Mapping, Sequence

from politicit.archives import File
from politicit.config.task import Cell
from politicit.errors import InputError, Problem
from politicit.tables.labels import Labels
from politicit.tables.locate import RESULTS, is_table
from politicit.tables.several import cells_by_name
from politicit.tables.validate import prediction_columns, read_predictions
from politicit.wording import listing, quote

# Besides tables that we read, these may hold predictions.
DATA = ("", ".txt", ".json", ".tab", ".dat", ".out", ".pred", ".parquet", ".zip", ".gz")


def unread_files(files: Sequence[File], read: Collection[File], run: Labels) -> list[str]:
    """The names of the other files. Raises InputError if one is for a part that the run lacks."""
    unread = _neither_read_nor_copies(files, read)
    if unread and run.task.partial_entries:
        _require_no_lost_part(unread, cells_by_name(files, run.task), run)
    return [file.name for file in unread]


def _neither_read_nor_copies(files: Sequence[File], read: Collection[File]) -> list[File]:
    contents = set()
    if len(files) > len(read):
        contents = {(file.size, file.digest()) for file in read}
    sizes = {size for size, _ in contents}  # Most files then need no digest.
    unread = []
    for file in files:
        if file in read:
            continue
        is_copy = file.size in sizes and (file.size, file.digest()) in contents
        if not is_copy:
            unread.append(file)
    return unread


def _require_no_lost_part(
    unread: Sequence[File], named: Mapping[File, list[Cell]], run: Labels
) -> None:
    problems = []
    for file in unread:
        if file not in named:
            continue
        lost = _lost_cells(file, named[file], run)
        if not lost:
            continue
        parts = listing([run.task.cell_title(cell) for cell in lost])
        found = f"seems to be for {parts}, but was not read, so that part is not entered."
        fix = (
            "Name every table after its part and give it a header, or put everything into "
            f"one {RESULTS}. If the file holds no predictions, remove it."
        )
        problems.append(Problem(f"{quote(file.name)} {found}", fix, f"A file {found}"))
    if problems:
        raise InputError(*problems)


def _lost_cells(file: File, named: list[Cell], run: Labels) -> list[Cell]:
    """What the run lacks and this file is named after, or has valid predictions for."""
    left_out = [cell for cell in run.task.cells if cell not in run.entered]
    if not left_out:
        return []
    readable = is_table(file, prediction_columns(run.task), alone=False)
    if named and set(named) <= set(left_out) and (readable or file.suffix in DATA):
        return named
    if not readable:
        return []
    try:
        entered = read_predictions(file, run.task, run).entered
    except InputError:
        return []
    return [cell for cell in entered if cell in left_out]
