"""Which submissions to try in a phase, and what should come of each."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from politicit.archives import File, list_files, require_small
from politicit.bundling.kit import SAMPLE_CODE_ZIP, SAMPLE_ZIP
from politicit.bundling.programs import EMBEDDED
from politicit.config.mode import Mode
from politicit.config.reader import CONFIG
from politicit.config.task import Task
from politicit.config.task_block import load_task
from politicit.dry_run.timeline import timeline, upload
from politicit.errors import PoliticitError, SubmissionError, reported_as
from politicit.platforms.platform import Platform
from politicit.platforms.upload import HostedPhase, Upload, contents
from politicit.platforms.worker import scratch
from politicit.saving import zip_bytes
from politicit.scoring.reference import MARKER, load_test, read_marker
from politicit.tables.locate import MODEL, RESULTS, find_table, unpack_run
from politicit.tables.reader import Table
from politicit.tables.several import named_tables
from politicit.tables.validate import prediction_columns
from politicit.wording import fold, listing, printable, quote

BROKEN = zip_bytes({RESULTS: b"not,the,header\n1,2\n"})


@dataclass(frozen=True)
class Trial:
    """A submission to try, and whether it should be refused."""

    name: str
    submission: bytes
    refusal: str = ""
    """Words that the refusal must have; empty if the submission should be accepted."""


@dataclass(frozen=True)
class Attempt:
    """A trial in one phase, as that phase is at one stage."""

    stage: str
    phase: HostedPhase
    trial: Trial
    on_every_worker: bool


@dataclass(frozen=True)
class Plan:
    """An uploaded bundle, the attempts to make on it, and notes on what is not rehearsed."""

    platform: Platform
    hosted: Upload
    attempts: list[Attempt]
    notes: list[str]


def plan(bundle: Path, submissions: Sequence[Path], phase_name: str | None) -> Plan:
    """Which submission to try in which phase, at each stage of the bundle's timeline."""
    platform, hosted = upload(bundle)
    stages = list(timeline(bundle, platform, hosted))
    notes = [f"{title}." for title, phases in stages if not phases]
    visits = []  # Each phase to try, with the title of its stage.
    for title, phases in stages:
        for phase in phases:
            if phase_name is None or fold(phase.name) == fold(phase_name):
                visits.append((title, phase))
    if phase_name is not None and not visits:
        names = listing([phase.name for phase in hosted.phases])
        raise PoliticitError(f"There is no phase {quote(phase_name)}. The phases are {names}.")

    every = [phase for _, phase in visits]
    ready = [phase for phase in every if mode(phase) is not Mode.WAITING] or every
    given = [(trial, phases_for(trial, ready)) for trial in map(given_trial, submissions)]
    attempts: list[Attempt] = []
    for title, phase in visits:
        if given:
            for trial, meant_for in given:
                if phase in meant_for:
                    attempts.append(Attempt(title, phase, trial, on_every_worker=True))
            continue
        # Training takes most of the time, and one phase shows whether a worker can run code.
        trained = any(attempt.trial.name == SAMPLE_CODE_ZIP for attempt in attempts)
        for trial in default_trials(phase):
            trains_again = trained and trial.name == SAMPLE_CODE_ZIP
            attempts.append(Attempt(title, phase, trial, on_every_worker=not trains_again))
    return Plan(platform, hosted, attempts, notes)


def mode(phase: HostedPhase) -> Mode:
    """How a phase scores, by the marker in its scoring program or its reference data."""
    program = contents(phase.parts["scoring_program"])
    reference = contents(phase.parts.get("reference_data", zip_bytes({})))
    return read_marker(program.get(f"{EMBEDDED}/{MARKER}") or reference.get(MARKER)).mode


def default_trials(phase: HostedPhase) -> Iterator[Trial]:
    """What is tried if no submission is named: the kit's samples, and a broken file."""
    if mode(phase) is Mode.WAITING:
        yield Trial("any submission", BROKEN, "not ready yet")
        return
    kit = contents(phase.parts.get("starting_kit", zip_bytes({})))
    if SAMPLE_ZIP not in kit:
        raise PoliticitError(f"{printable(phase.name)} has no {SAMPLE_ZIP}. Name a submission.")
    for name in (SAMPLE_ZIP, SAMPLE_CODE_ZIP):
        if name in kit:
            yield Trial(name, kit[name].read())
    yield Trial("a broken file", BROKEN, "cannot be scored")


def given_trial(path: Path) -> Trial:
    """The trial of a named submission. A folder or a table is zipped, as its sender would."""
    with reported_as(SubmissionError, f"{printable(str(path))} cannot be submitted"):
        files = list_files(path)
        require_small(files)
        if path.is_file() and File.at(path).is_zip():
            return Trial(path.name, path.read_bytes())
        return Trial(path.name or str(path), zip_bytes({file.name: file.read() for file in files}))


def phases_for(trial: Trial, phases: list[HostedPhase]) -> list[HostedPhase]:
    """The phases that a submission is meant for; all if it fits none, so that they say why."""
    meant = []
    with suppress(PoliticitError):
        task = _task(phases[0])
        files = unpack_run(File.holding("submission.zip", trial.submission), task)
        if any(file.path.name == MODEL for file in files):
            return [phase for phase in phases if _takes_code(phase)] or phases
        columns = prediction_columns(task)
        tables = named_tables(files, task) or [find_table(files, RESULTS, columns)]
        ids: set[str] = set()
        for file in tables:
            for rows in Table(file, columns):
                ids.update(rows.cells.get(task.id_column, ()))
        overlaps = []
        for phase in phases:
            expected = _ids(phase, task)
            overlaps.append(len(ids & expected) / len(ids | expected))
        for phase, overlap in zip(phases, overlaps, strict=True):
            if overlap == max(overlaps):
                meant.append(phase)
    return meant or phases


def _takes_code(phase: HostedPhase) -> bool:
    return b"--no-code" not in contents(phase.parts["scoring_program"])["metadata"].read()


def _ids(phase: HostedPhase, task: Task) -> set[str]:
    data = File.holding("input_data.zip", phase.parts.get("input_data", b""))
    return set(load_test(data, task).ids)


def _task(phase: HostedPhase) -> Task:
    with scratch() as folder:
        for file in contents(phase.parts["scoring_program"]).values():
            file.copy_to(folder / file.name)
        return load_task(folder / CONFIG)
