"""Create a competition folder: competition.yaml, the pages to edit and a synthetic sample.

example:
  %(prog)s my-task
"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from politicit.bundling.template import create_competition
from politicit.wording import printable


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("folder", metavar="DIR", type=Path, help="a new or empty folder")
    about = "copy every page and kit file too; your copies then miss later improvements"
    parser.add_argument("--all", action="store_true", help=about)


def run(args: Namespace) -> None:
    create_competition(args.folder, everything=args.all)
    print(f"Created {printable(str(args.folder))}, with synthetic sample data.")
    print("Edit its competition.yaml, then run `politicit bundle` there.")
