"""Pass a prediction file on to the scorer, or run a submitted model for it.

example:
  %(prog)s reference_data/practice output my_submission
"""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from politicit.cli.printing import relay
from politicit.cli.streams import configure_streams
from politicit.config.task_block import load_task
from politicit.errors import PoliticitError
from politicit.ingestion.model import Limits
from politicit.ingestion.program import ingest


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("data", metavar="INPUT", type=Path, help="holds train.csv and test.csv")
    parser.add_argument("output", metavar="OUTPUT", type=Path, help="the scorer's RES")
    parser.add_argument("submission", metavar="SUBMISSION", type=Path, help="a folder or a zip")
    parser.add_argument("--time-limit", type=int, default=570, help="seconds (default: 570)")
    parser.add_argument("--image", default="this environment", help="named in error messages")
    parser.add_argument("--no-code", action="store_true", help="refuse code submissions")


def run(args: Namespace) -> None:
    configure_streams(for_worker=True)
    limits = None if args.no_code else Limits(args.time_limit, args.image)
    for source in args.data, args.submission:
        if args.output.resolve().is_relative_to(source.resolve()):
            raise PoliticitError("OUTPUT lies in INPUT or SUBMISSION. Name a folder of its own.")
    task = load_task(args.config, args.track)
    error = ingest(args.data, args.output, args.submission, task, limits, relay)
    # A refusal exits with 0 too: after any other status, CodaLab never starts the scorer.
    if error:
        print(error, file=sys.stderr)
    else:
        print("The submission was handed to the scorer.")
