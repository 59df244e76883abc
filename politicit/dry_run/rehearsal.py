"""Carrying out a dry-run's plan on each of the platform's workers."""

import os
from collections.abc import Generator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from threading import Event

from politicit.config.mode import Mode
from politicit.dry_run.plan import Attempt, Plan, mode
from politicit.dry_run.runners import StoppableRunner
from politicit.platforms.platform import Worker
from politicit.platforms.worker import Leaderboard, RunFailedError

MOST_AT_ONCE = 4


@dataclass(frozen=True)
class Outcome:
    """What one worker made of an attempt: scores, or the log of a failure."""

    attempt: Attempt
    scores: Leaderboard | None
    log: str = ""

    @property
    def blind(self) -> bool:
        return mode(self.attempt.phase) is Mode.BLIND

    @property
    def as_expected(self) -> bool:
        refusal = self.attempt.trial.refusal
        if refusal:
            return self.scores is None and refusal in self.log
        return self.scores is not None


def rehearse(planned: Plan, runner: StoppableRunner) -> Generator[dict[str, Outcome], None, None]:
    """Each attempt's outcomes by worker. Closing the generator ends the runs that are under way."""
    stop = Event()
    run = partial(runner, stop)
    workers = list(planned.platform.workers.items())

    def make(attempt: Attempt, submit: Worker) -> Outcome:
        try:
            scores = submit(planned.hosted, attempt.phase, attempt.trial.submission, run)
            return Outcome(attempt, scores)
        except RunFailedError as error:
            return Outcome(attempt, None, str(error))

    pool = ThreadPoolExecutor(min(MOST_AT_ONCE, os.cpu_count() or 1))
    try:
        pending = []
        for attempt in planned.attempts:
            chosen = workers if attempt.on_every_worker else workers[:1]
            pending.append({name: pool.submit(make, attempt, submit) for name, submit in chosen})
        for futures in pending:
            yield {name: future.result() for name, future in futures.items()}
    finally:
        stop.set()
        pool.shutdown(cancel_futures=True)
