"""Create a competition folder: competition.yaml, pages, starting kit and a synthetic sample.

example:
  %(prog)s my-task
"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from politicit.bundling.template import create_competition
from politicit.wording import printable


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("folder", metavar="DIR", type=Path, help="a new or empty folder")


def run(args: Namespace) -> None:
    create_competition(args.folder)
    print(f"Created {printable(str(args.folder))}, with synthetic sample data.")
    print("Edit its competition.yaml, then run `politicit bundle` there.")
