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
from politicit.dry_run.rehearsal import Outcome, plan, rehearse
from politicit.dry_run.runners import StoppableRunner, run_in_docker, run_locally
from politicit.errors import CheckError, PoliticitError
from politicit.wording import columns, count, printable


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("bundle", metavar="BUNDLE.zip", type=Path, help="either platform's bundle")
    about = "a zip, folder or table; predictions go to the phases whose clusters they are for"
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
    print(f"{printable(str(args.bundle))} passes the upload rules of {planned.hosted.platform}.")
    rows = columns([(a.phase.name, a.trial.name, a.worker) for a in planned.attempts], left=3)
    starts = rows.splitlines()
    width = max(map(len, starts), default=0)
    moment, failures, shown = "", 0, set()
    with closing(rehearse(planned, runner)) as outcomes:
        for start, outcome in zip(starts, outcomes, strict=True):
            if moment != outcome.attempt.moment:
                moment = outcome.attempt.moment
                print(f"{printable(moment)}:")
            print(f"  {start:{width}}  {_result(outcome)}")
            failures += not outcome.as_expected
            if not outcome.as_expected and outcome.log not in shown:
                shown.add(outcome.log)
                relay(outcome.log.rstrip() + "\n")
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
