"""The ingestion program's work. It speaks through files, as only the scorer's words are shown."""

import os
import shutil
import stat
from itertools import count
from pathlib import Path

from politicit.archives import list_files
from politicit.config.task import Task
from politicit.errors import (
    InputError,
    PoliticitError,
    Problem,
    SubmissionError,
    reported_as,
)
from politicit.ingestion.model import FAILED, Limits, code_files, run_model
from politicit.ingestion.process import Log
from politicit.saving import csv_bytes, save
from politicit.scoring.reference import NOT_READY
from politicit.scoring.submission import (
    CODE_OFF,
    FAILURE,
    HANDOVER,
    REFUSED,
    RESERVED,
    failure_file,
)
from politicit.tables.labels import Labels
from politicit.tables.locate import TRAIN, find_model, unpack_run
from politicit.tables.texts import load_texts

CUT_SHORT = (
    "The run was cut short, most likely for lack of memory or time. "
    "The ingestion log has what was printed until then."
)


def ingest(
    data: Path, output: Path, submission: Path, task: Task, limits: Limits | None, log: Log
) -> PoliticitError | None:
    """Leave predictions in `output`, or else the error that is returned.

    Without `limits`, code is refused.
    """
    # The later Codabench worker copies the submission over our output, so take a name it lacks.
    names = (f"{FAILURE}-{number}.txt" for number in count(1))
    failure = output / next(name for name in names if not os.path.lexists(submission / name))
    # Written first, so that it stands even if we are killed.
    save({failure: failure_file(SubmissionError(f"{FAILED}\n{CUT_SHORT}", public=[CUT_SHORT]))})
    try:
        predictions = _predict_or_pass_on(data, output, submission, task, limits, log)
    except PoliticitError as error:
        save({failure: failure_file(error)})
        return error
    if predictions is not None:
        save({output / HANDOVER: csv_bytes(predictions.rows(with_sets=False))})
    failure.unlink(missing_ok=True)
    return None


def _predict_or_pass_on(
    data: Path, output: Path, submission: Path, task: Task, limits: Limits | None, log: Log
) -> Labels | None:
    """A model's predictions. A submission without a model is copied to `output` instead."""
    with reported_as(SubmissionError, REFUSED):
        files = unpack_run(submission, task)
        if any(file.name.startswith(RESERVED) for file in list_files(submission)):
            found = f"Names that start with {RESERVED} are reserved."
            raise InputError(Problem(found, "Remove those files from your zip."))
        model = find_model(files)
        if model is None:
            for file in list_files(submission):
                if file.path.parts[0] != "metadata":
                    file.copy_to(output / file.name)
            return None
    if limits is None:
        raise SubmissionError(CODE_OFF, public=[CODE_OFF])
    if not any(data.rglob(TRAIN)):
        raise PoliticitError(NOT_READY, public=[NOT_READY])
    train, test = load_texts(data, task), load_texts(data, task, labelled=False)
    try:
        return run_model(code_files(files, model), train, test, limits, log)
    finally:
        _clean(output)


def _clean(output: Path) -> None:
    """Remove what the model may have left in `output` that would harm the scoring.

    The worker follows links, and fails on a `metadata` file.
    """
    for path in output / "metadata", output / HANDOVER:
        if path.is_dir() and not path.is_symlink():
            shutil.rmtree(path)
        path.unlink(missing_ok=True)
    for folder, folders, files in os.walk(output):
        for name in folders + files:
            path = Path(folder, name)
            info = path.lstat()
            plain = stat.S_ISREG(info.st_mode) and info.st_nlink == 1
            if not plain and not stat.S_ISDIR(info.st_mode):
                path.unlink()
