"""From whatever a participant sent, or ingestion handed over, to validated predictions."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from politicit.archives import File, Source, list_files
from politicit.config.task import Task
from politicit.errors import InputError, PoliticitError, SubmissionError, reported_as
from politicit.scoring.companions import require_companions
from politicit.tables.labels import Labels
from politicit.tables.locate import MODEL, RESULTS, find_model, find_table, in_folder_of, unpack_run
from politicit.tables.several import named_tables, read_tables
from politicit.tables.unread import unread_files
from politicit.tables.validate import contradiction_notes, prediction_columns, read_predictions
from politicit.wording import listing, printable, quote

# Ingestion hands over under these names. Any failure file outweighs the predictions.
RESERVED = "politicit-ingestion-"
HANDOVER = f"{RESERVED}predictions.csv"
FAILURE = f"{RESERVED}failure"
MOST_FAILURE_LINES = 38
PUBLIC_PART = "\f"  # In a failure file, what follows this may stand on a public page.
REFUSED = "The submission cannot be scored"
CODE_OFF = f"This phase takes no code submissions. Send {RESULTS} instead of {MODEL}."
NOT_RUN = (
    f"This is a code submission, and its {MODEL} has not been run.\n"
    "  `check` and `score` read predictions only. `pack` tries code, and adds the `metadata` file\n"
    "  without which CodaLab does not run it. Upload the zip that this makes:\n"
    f"  python kit.py pack {MODEL} --test practice/test.csv --out code.zip"
)


class CodeNotRunError(SubmissionError):
    """There is a model where predictions were expected."""


@dataclass(frozen=True)
class Submission:
    """Valid predictions, and whether ingestion got them from a model."""

    predictions: Labels
    from_code: bool = False
    unread: Sequence[str] = ()
    """The names of its other files."""

    def with_all_notes(self) -> Labels:
        """The predictions, with notes on what they say added to those on how they were saved."""
        run, task = self.predictions, self.predictions.task
        notes = [*run.notes, *contradiction_notes(run)]
        for cell in run.entered:
            subtask = task.subtask_in(cell)
            note = subtask.metric.note(subtask.kind, run.cell(cell))
            if note:
                notes.append(f"{task.cell_title(cell)}: {note}")
        return replace(run, notes=tuple(notes))


def read_submission(source: Source, task: Task, asked: Labels) -> Submission:
    """Read a folder, zip or table as a participant sent it."""
    with reported_as(SubmissionError, REFUSED):
        files = unpack_run(source, task)
        if find_model(files):
            raise CodeNotRunError(NOT_RUN, public=[NOT_RUN])
        tables = named_tables(files, task)
        read = list(tables) or [_the_table(files, task)]
    headline = REFUSED if tables else f"{printable(read[0].name)} cannot be scored"
    with reported_as(SubmissionError, headline):
        run = read_tables(tables, task, asked) if tables else read_predictions(read[0], task, asked)
        unread = unread_files(files, read, run)
        require_companions(run)
    notes = list(run.notes)
    if not tables and read[0].name != RESULTS and not _is_itself(read[0], source):
        notes.insert(0, f"Read {quote(read[0].name)}.")
    if unread:
        notes.append(f"Not read: {listing(unread, 20)}.")
    outside = _outside_the_track(source, files) if task.track else []
    if outside:
        notes.append(f"Not read, as it is not for the track {task.track}: {listing(outside)}.")
    return Submission(replace(run, notes=tuple(notes)), unread=unread)


def _the_table(files: Sequence[File], task: Task) -> File:
    try:
        return find_table(files, RESULTS, prediction_columns(task))
    except InputError as error:
        if in_folder_of(task.track, files):
            why = f"There is a folder {task.track}, so only that is read."
        elif task.other_tracks:
            why = f"In a zip for several tracks, this track's run goes into a folder {task.track}."
        else:
            raise
        raise InputError(*(replace(p, fix=f"{why} {p.fix}") for p in error.problems)) from None


def _outside_the_track(source: Source, inside: Sequence[File]) -> list[str]:
    """The names of the files that were sent beside the track's folder."""
    read = {"metadata"}
    for file in inside:
        read.update([file.name, *map(str, file.path.parents)])
    return [file.name for file in list_files(source) if file.name not in read]


def _is_itself(table: File, source: Source) -> bool:
    """Whether the user named this very file, and so need not be told which was read."""
    return table is source or (isinstance(source, Path) and table.origin == source.resolve())


def read_handover(
    source: Source, task: Task, asked: Labels, *, beside_code: bool
) -> Submission | None:
    """What ingestion left for the scorer, if it ran a model or refused the submission.

    `beside_code` says whether the platform copies the submitted files next to ingestion's output.
    Where it does not, a model.py there means that ingestion was skipped.
    """
    with reported_as(SubmissionError, REFUSED):
        files = list_files(source)
        failures = [file for file in files if file.name.startswith(FAILURE)]
        if failures:
            raise _failure(failures)
        handed = next((file for file in files if file.name == HANDOVER), None)
        if handed is None or (not beside_code and find_model(files)):
            return None
        run = read_predictions(handed, task, asked)
        require_companions(run)
        return Submission(run, from_code=True)


def what_was_entered(predictions: Labels) -> list[str]:
    """A sentence, if the task lets a run leave something out."""
    task = predictions.task
    if not task.partial_entries:
        return []
    entered = listing(list(map(task.cell_title, predictions.entered)), 50)
    left = [task.cell_title(cell) for cell in task.cells if cell not in predictions.entered]
    if left:
        return [f"Entered: {entered}. Not entered: {listing(left, 50)}."]
    return [f"Entered: {entered}."]


def failure_file(error: PoliticitError) -> bytes:
    """How ingestion tells the scorer of an error."""
    return "\n".join([f"{error}{PUBLIC_PART}", *error.public]).encode(errors="backslashreplace")


def _failure(failures: Sequence[File]) -> SubmissionError:
    """A participant could have written these files, so they are bounded and escaped like cells."""

    def lines(text: str) -> list[str]:
        return [printable(line, 400) for line in text.strip().splitlines()[:MOST_FAILURE_LINES]]

    newest = max(failures, key=lambda file: (len(file.name), file.name))
    message, _, public = newest.read(1 << 16).decode(errors="replace").partition(PUBLIC_PART)
    return SubmissionError("\n".join(lines(message)) or f"{REFUSED}.", public=lines(public))
