"""Rehearse a built bundle: its platform's upload rules, then submissions in each phase.

Without SUBMISSION, the bundle's own samples and a broken file are tried.
Without --docker this is not a sandbox: submitted code runs with your rights.

example:
  %(prog)s dist/codabench.zip results.csv
"""

import os
import shutil
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Mapping
from contextlib import closing
from functools import partial
from pathlib import Path

from politicit.cli.printing import print_notes, relay
from politicit.dry_run.plan import plan
from politicit.dry_run.rehearsal import Outcome, rehearse
from politicit.dry_run.runners import StoppableRunner, run_in_docker, run_locally
from politicit.errors import CheckError, PoliticitError
from politicit.wording import columns, count, printable


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("bundle", metavar="BUNDLE.zip", type=Path, help="either platform's bundle")
    about = "a zip, folder or table; predictions go to the phases whose ids they have"
    parser.add_argument("submissions", metavar="SUBMISSION", type=Path, nargs="*", help=about)
    parser.add_argument("--phase", metavar="NAME", help="try this phase only")
    where = parser.add_mutually_exclusive_group()
    about = "the interpreter that runs the programs (default: this one)"
    where.add_argument("--python", metavar="EXE", default=sys.executable, help=about)
    where.add_argument("--docker", action="store_true", help="run them in the bundle's image")


def run(args: Namespace) -> None:
    runner = _runner(args)
    planned = plan(args.bundle, args.submissions, args.phase)
    print_notes(planned.notes)
    print(f"{printable(str(args.bundle))} passes the upload rules of {planned.platform.name}.")
    names = [(attempt.phase.name, attempt.trial.name) for attempt in planned.attempts]
    headings = columns(names, left=2).splitlines()
    width = max(map(len, headings), default=0)
    stage = ""
    failures = 0
    shown_logs = set()
    with closing(rehearse(planned, runner)) as results:
        for heading, attempt, outcomes in zip(headings, planned.attempts, results, strict=True):
            if stage != attempt.stage:
                stage = attempt.stage
                print(f"{printable(stage)}:")
            for line in _result_lines(outcomes):
                print(f"  {heading:{width}}  {line}")
            logs = [outcome.log for outcome in outcomes.values() if not outcome.as_expected]
            if logs:
                failures += 1
            for log in logs:
                if log not in shown_logs:
                    shown_logs.add(log)
                    relay(log.rstrip() + "\n")
    if failures:
        raise CheckError(f"{failures} of {count(len(headings), 'run')} failed.")
    print(f"{count(len(headings), 'run')}, all as expected.")


def _runner(args: Namespace) -> StoppableRunner:
    name = "docker" if args.docker else args.python
    program = shutil.which(name)
    if program is None:
        fix = "Install it, or leave the option out."
        raise PoliticitError(f"{printable(name)} was not found. {fix}")
    if args.docker:
        return run_in_docker
    # Not resolved: a virtual environment's python is a link.
    return partial(run_locally, os.path.abspath(program))


def _result_lines(outcomes: Mapping[str, Outcome]) -> list[str]:
    """One line if all the workers agree, or else a line for each."""
    results = {worker: _result(outcome) for worker, outcome in outcomes.items()}
    distinct = set(results.values())
    if len(distinct) == 1:
        return list(distinct)
    return [f"{worker}: {result}" for worker, result in results.items()]


def _result(outcome: Outcome) -> str:
    if not outcome.as_expected:
        return "FAILED" if outcome.scores is None else "FAILED: it should have been refused"
    if outcome.scores is None:
        return f"refused, as it should be ({outcome.attempt.trial.refusal})"
    key, value = next(iter(outcome.scores.items()))
    score = f"{printable(key)} {value:.10f}"
    return f"{score} (blind: accepted, and shown as the worst score)" if outcome.blind else score
