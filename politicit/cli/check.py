"""Validate predictions as the server does. No labels are needed.

example:
  %(prog)s results.csv --test practice/test.csv
"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from politicit.archives import Source
from politicit.cli.printing import print_notes
from politicit.config.task import Task
from politicit.config.task_block import load_task
from politicit.errors import SubmissionError
from politicit.scoring.reference import load_gold, load_test
from politicit.scoring.submission import read_submission, what_was_entered
from politicit.tables.labels import Labels
from politicit.tables.locate import TEST


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("submission", metavar="SUBMISSION", type=Path, help="file, folder or zip")
    parser.add_argument("--test", metavar="FILE", type=Path, required=True, help="the test.csv")


def run(args: Namespace) -> None:
    check(args.submission, args.test, load_task(args.config, args.track))


def check(submission: Source, test: Path, task: Task) -> Labels:
    """Validate a submission against the test file's ids, print the verdict, and return it."""
    asked = load_test(test, task)
    print_notes(f"{test}: {doubt}" for doubt in asked.doubts)
    try:
        predictions = read_submission(submission, task, asked).with_all_notes()
    except SubmissionError:
        # Only now are withdrawn items left out: `pack` must keep their rows for a blind phase.
        counted = load_gold(test, task.unlabelled(), TEST)
        if not counted.withdrawn:
            raise
        predictions = read_submission(submission, task, counted).with_all_notes()
    print_notes(predictions.notes)
    print(f"Valid: {predictions.size}. Hash: {predictions.digest()}")
    for line in what_was_entered(predictions):
        print(line)
    return predictions
