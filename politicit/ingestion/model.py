"""Training and running a submitted model, and telling its author what went wrong."""

import json
import os
import pickle
import sys
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from politicit.archives import File
from politicit.config.reader import TOKEN_VARIABLE
from politicit.errors import SubmissionError, reported_as
from politicit.ingestion.process import Log, run_bounded, scratch_in
from politicit.ingestion.toolkit import BASELINES, package_files
from politicit.saving import save
from politicit.scoring.companions import require_companions
from politicit.scoring.submission import REFUSED
from politicit.tables.labels import Labels
from politicit.tables.texts import Texts
from politicit.tables.validate import read_predictions
from politicit.wording import printable

FAILED = "The model failed, so nothing was scored."
CHILD = str(Path(__file__).with_name("child.py"))
KILLED = (-9, 137)
TRACE_LINES = 34


@dataclass(frozen=True)
class Limits:
    """How long a model may run, and where."""

    seconds: float
    image: str
    """Where the model runs, for the message about a missing package."""


@dataclass
class Needs:
    """What a model was seen to use that is not in its zip."""

    files: set[str] = field(default_factory=set)
    pickled: set[str] = field(default_factory=set)
    """The modules of the objects that it unpickled."""

    def read(self, log: Path) -> None:
        """Add what `child.watch` wrote down, if anything."""
        if not log.is_file():
            return
        for line in log.read_text().splitlines():
            kind, name = json.loads(line)
            if kind == "file":
                self.files.add(name)
            else:
                self.pickled.add(name)


def code_files(files: Sequence[File], model: File) -> list[File]:
    """The files in the model's folder, named from there."""
    prefix = model.name.removesuffix(model.path.name)
    inside = [file for file in files if file.name.startswith(prefix)]
    return [replace(file, name=file.name.removeprefix(prefix)) for file in inside]


def run_model(
    code: Sequence[File],
    train: Texts,
    test: Texts,
    limits: Limits,
    log: Log,
    needs: Needs | None = None,
) -> Labels:
    """Validated predictions for the test items. This is a time limit, not a sandbox.

    With `needs`, the model is watched, and what it used is added there.
    """
    deadline = time.time() + limits.seconds
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        work = Path(folder).resolve()
        # The model gets a copy, because one worker mounts the submission read-only.
        with reported_as(SubmissionError, REFUSED):
            for file in code:
                file.copy_to(work / "code" / file.name)
        toolkit = package_files(*BASELINES)
        save({work / "toolkit" / name: data for name, data in toolkit.items()})
        tables = train.frame_parts(), test.without_labels().frame_parts()
        inputs = (*tables, limits.image, deadline, needs is not None)
        (work / "input.pickle").write_bytes(pickle.dumps(inputs))

        flags = "-uPE" if sys.flags.ignore_environment else "-uP"
        child = [sys.executable, flags, "-Xutf8", CHILD, str(work)]
        environment = os.environ | scratch_in(work)
        environment.pop(TOKEN_VARIABLE, None)  # A model's output is shown, and may be passed on.
        status = run_bounded(child, work / "code", environment, deadline - time.time(), log)

        if needs:
            needs.read(work / "needs.jsonl")
        result = work / "predictions.csv"
        if (work / "error.txt").exists() or not result.is_file():
            raise _failure(work, status, limits)
        with reported_as(SubmissionError, "The result of Model.predict cannot be scored"):
            predictions = read_predictions(File.at(result), train.labels.task, test.labels)
            require_companions(predictions)
            return predictions


def _failure(work: Path, status: int | None, limits: Limits) -> SubmissionError:
    """Why the model left no predictions, from its exit status and the files in `work`."""
    if (work / "error.txt").is_file():
        public = [f"{FAILED} It raised an error, or lacks a part that a submission needs."]
        return SubmissionError(f"{FAILED}\n{_trace(work, 'error.txt')}", public=public)
    if status is None:
        cause = (
            f"It was stopped at the time limit of {limits.seconds:g} seconds. "
            "Make it faster, or train beforehand and put the weights beside model.py."
        )
    elif status in KILLED:
        cause = "It was killed, most likely for running out of memory. Use less of it."
    else:
        cause = (
            f"It ended with exit status {status} before it had predicted. See the ingestion log."
        )
    message = f"{FAILED}\n{cause}\n{_trace(work, 'stack.txt')}".strip()
    return SubmissionError(message, public=[f"{FAILED} {cause}"])


def _trace(work: Path, name: str) -> str:
    """The traceback in a file, shortened and without our own frames. Empty if there is none."""
    path = work / name
    if not path.is_file():
        return ""
    text = path.read_text("utf-8", "replace").replace(str(work / "code"), ".")
    lines = []
    for line in text.splitlines():
        if CHILD not in line and not line.startswith("Extension modules"):
            lines.append(line)
    if len(lines) > TRACE_LINES:
        lines[TRACE_LINES // 2 : -TRACE_LINES // 2] = ["  ..."]
    return "\n".join(printable(line, 300) for line in lines)
