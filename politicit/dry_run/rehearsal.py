"""The dry-run: every moment, phase, submission and worker, in that order."""

import os
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from threading import Event

from politicit.bundling.parts import CODABENCH, CODALAB
from politicit.config.task import fold
from politicit.dry_run.plan import Trial, default_trials, given_trial, mode, phases_for
from politicit.dry_run.runners import Runner, StoppableRunner
from politicit.dry_run.timeline import timeline, upload
from politicit.errors import PoliticitError
from politicit.platforms.codabench import worker as codabench_worker
from politicit.platforms.codalab import worker as codalab_worker
from politicit.platforms.upload import HostedPhase, Upload
from politicit.platforms.worker import Board, RunFailedError
from politicit.scoring.reference import Mode
from politicit.wording import listing, quote

Worker = Callable[[Upload, HostedPhase, bytes, Runner], Board]
WORKERS: dict[str, dict[str, Worker]] = {
    CODABENCH: {
        "March worker": partial(codabench_worker.submit, later=False),
        "later worker": partial(codabench_worker.submit, later=True),
    },
    CODALAB: {"CodaLab worker": codalab_worker.submit},
}
MOST_AT_ONCE = 4


@dataclass(frozen=True)
class Attempt:
    moment: str
    phase: HostedPhase
    trial: Trial
    worker: str


@dataclass(frozen=True)
class Outcome:
    attempt: Attempt
    scores: Board | None
    log: str = ""

    @property
    def blind(self) -> bool:
        return mode(self.attempt.phase) is Mode.BLIND

    @property
    def as_expected(self) -> bool:
        if refusal := self.attempt.trial.refusal:
            return self.scores is None and refusal in self.log
        return self.scores is not None


@dataclass(frozen=True)
class Plan:
    hosted: Upload
    attempts: list[Attempt]
    notes: list[str]


def plan(bundle: Path, submissions: Sequence[Path], phase_name: str | None) -> Plan:
    hosted = upload(bundle)
    moments = list(timeline(bundle, hosted))
    notes = [f"{title}." for title, phases in moments if not phases]
    stages = [(title, phase) for title, phases in moments for phase in phases]
    if phase_name is not None:
        stages = [(title, phase) for title, phase in stages if fold(phase.name) == fold(phase_name)]
        if not stages:
            names = listing([phase.name for phase in hosted.phases])
            raise PoliticitError(f"There is no phase {quote(phase_name)}. The phases are {names}.")

    every = [phase for _, phase in stages]
    ready = [phase for phase in every if mode(phase) is not Mode.WAITING] or every
    given = [(trial, phases_for(trial, ready)) for trial in map(given_trial, submissions)]
    attempts = []
    for title, phase in stages:
        trials = [t for t, meant in given if phase in meant] if given else default_trials(phase)
        attempts += [Attempt(title, phase, t, w) for t in trials for w in WORKERS[hosted.platform]]
    return Plan(hosted, attempts, notes)


def rehearse(planned: Plan, runner: StoppableRunner) -> Generator[Outcome, None, None]:
    """The outcomes in order. Closing the generator ends the runs that are under way."""
    stop = Event()
    run = partial(runner, stop)

    def make(attempt: Attempt) -> Outcome:
        submit = WORKERS[planned.hosted.platform][attempt.worker]
        try:
            scores = submit(planned.hosted, attempt.phase, attempt.trial.submission, run)
        except RunFailedError as error:
            return Outcome(attempt, None, str(error))
        return Outcome(attempt, scores)

    with ThreadPoolExecutor(min(MOST_AT_ONCE, os.cpu_count() or 1)) as pool:
        try:
            yield from pool.map(make, planned.attempts)
        finally:
            stop.set()
