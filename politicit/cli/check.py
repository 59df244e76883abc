"""Validate predictions as the server does. No labels are needed.

example:
  %(prog)s results.csv --test practice/test.csv
"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from politicit.archives import Source
from politicit.cli.printing import print_notes
from politicit.config.task import Task, load_task
from politicit.scoring.reference import load_test
from politicit.scoring.submission import read_submission
from politicit.tables.labels import Labels
from politicit.wording import count


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("submission", metavar="SUBMISSION", type=Path, help="file, folder or zip")
    parser.add_argument("--test", metavar="FILE", type=Path, required=True, help="the test.csv")


def run(args: Namespace) -> None:
    check(args.submission, args.test, load_task(args.config))


def check(submission: Source, test: Path, task: Task) -> Labels:
    asked = load_test(test, task)
    print_notes(f"{test}: {doubt}" for doubt in asked.doubts)
    predictions = read_submission(submission, task, asked.ids).with_all_notes()
    print_notes(predictions.notes)
    print(f"Valid: {count(len(predictions), 'cluster')}. Hash: {predictions.digest()}")
    return predictions
