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
    starts = columns([(a.phase.name, a.trial.name) for a in planned.attempts], left=2).splitlines()
    width = max(map(len, starts), default=0)
    stage, failures, shown = "", 0, set()
    with closing(rehearse(planned, runner)) as results:
        for start, attempt, outcomes in zip(starts, planned.attempts, results, strict=True):
            if stage != attempt.stage:
                stage = attempt.stage
                print(f"{printable(stage)}:")
            said = {worker: _result(outcome) for worker, outcome in outcomes.items()}
            agree = len(set(said.values())) == 1
            for line in dict.fromkeys(
                text if agree else f"{w}: {text}" for w, text in said.items()
            ):
                print(f"  {start:{width}}  {line}")
            logs = [outcome.log for outcome in outcomes.values() if not outcome.as_expected]
            failures += bool(logs)
            for log in logs:
                if log not in shown:
                    shown.add(log)
                    relay(log.rstrip() + "\n")
    if failures:
        raise CheckError(f"{failures} of {count(len(starts), 'run')} failed.")
    print(f"{count(len(starts), 'run')}, all as expected.")


def _runner(args: Namespace) -> StoppableRunner:
    program = shutil.which("docker" if args.docker else args.python)
    if program is None:
        name = printable("docker" if args.docker else args.python)
        raise PoliticitError(f"{name} was not found. Install it, or leave the option out.")
    # Not resolved: a virtual environment's python is a link.
    return run_in_docker if args.docker else partial(run_locally, os.path.abspath(program))


def _result(outcome: Outcome) -> str:
    if not outcome.as_expected:
        return "FAILED" if outcome.scores is None else "FAILED: it should have been refused"
    if outcome.scores is None:
        return f"refused, as it should be ({outcome.attempt.trial.refusal})"
    key, value = next(iter(outcome.scores.items()))
    return f"{printable(key)} {value:.10f}" + " (blind: accepted)" * outcome.blind
