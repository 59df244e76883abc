"""Validate predictions and print each subtask's score.

REF and RES are each a folder, a zip or a table. `INPUT OUTPUT` works too,
where INPUT holds ref/ and res/.

example:
  %(prog)s reference_data/practice starting_kit/sample_submission out
"""

import atexit
import json
import os
import sys
import time
from argparse import SUPPRESS, ArgumentParser, Namespace
from collections.abc import Iterator
from pathlib import Path

from politicit.cli.printing import print_notes
from politicit.cli.streams import configure_streams
from politicit.config.task_block import load_task
from politicit.errors import PoliticitError
from politicit.saving import files_in, require_not_input, save, spreadsheet_bytes
from politicit.scoring.program import (
    OUTPUTS,
    SAVED,
    Verdict,
    judge,
    remove_scores,
    save_outputs,
    save_refusal,
)
from politicit.scoring.report import leaderboard_notes, score_rows
from politicit.scoring.submission import what_was_entered
from politicit.tables.locate import RESULTS, TEST, TRAIN
from politicit.wording import columns, printable

LINGER = 3  # Seconds. Codabench may miss a quick program's log, and CodaLab its report.


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("reference", metavar="REF", type=Path, help="the gold labels")
    parser.add_argument("submission", metavar="RES", type=Path, help="the predictions")
    about = "a folder for scores.json, scores.txt and detailed_results.html"
    parser.add_argument("out", metavar="OUT", type=Path, nargs="?", help=about)
    parser.add_argument("--json", action="store_true", help="print the scores as JSON")
    about = "write the wrong labels to this CSV, with the texts of a test.csv beside the gold"
    parser.add_argument("--mistakes", metavar="FILE", type=Path, help=about)
    # The builder writes these two into the program's metadata.
    parser.add_argument("--platform", choices=("codabench", "codalab"), help=SUPPRESS)
    parser.add_argument("--no-code", action="store_true", help=SUPPRESS)


def run(args: Namespace) -> None:
    configure_streams(for_worker=bool(args.platform))
    if args.platform and "POLITICIT_REHEARSAL" not in os.environ:
        atexit.register(time.sleep, LINGER)  # At exit, so that a refusal is printed first.
    reference, submission, out = args.reference, args.submission, args.out
    if out is None and (reference / "ref").is_dir() and (reference / "res").is_dir():
        reference, submission, out = reference / "ref", reference / "res", submission
    if out:
        require_not_input(
            [out / name for name in OUTPUTS], _tables(reference, submission, args.config)
        )
        remove_scores(out)
    try:
        verdict = judge(
            reference,
            submission,
            load_task(args.config, args.track),
            beside_code=args.platform != "codalab",
            takes_code=not args.no_code,
        )
    except PoliticitError as error:
        if args.platform:  # Codabench opens a log on stdout; CodaLab shows stderr.
            print(error)
            if out:
                save_refusal(error, out)
        raise
    if out:
        save_outputs(verdict, out)
    if args.mistakes:
        _save_mistakes(verdict, reference, submission, args)
    print_notes(verdict.predictions.notes)
    print(json.dumps(verdict.leaderboard(), indent=2) if args.json else _summary(verdict))
    print(printable(verdict.signature, 10_000), file=sys.stderr if args.json else sys.stdout)


def _save_mistakes(verdict: Verdict, reference: Path, submission: Path, args: Namespace) -> None:
    from politicit.scoring.mistakes import mistakes, texts_near

    if verdict.scores is None:
        raise PoliticitError("--mistakes needs gold labels, and this reference has ids only.")
    inputs = files_in(
        reference, submission, args.config, reference.parent / TEST, reference.parent / TRAIN
    )
    require_not_input([args.mistakes], inputs)
    gold = verdict.reference.labels
    rows = mistakes(gold, verdict.predictions, texts_near(reference, gold))
    save({args.mistakes: spreadsheet_bytes(rows)})
    print_notes([f"Wrote the mistakes to {args.mistakes}."])


def _tables(*inputs: Path) -> Iterator[Path]:
    """The inputs that must not be overwritten.

    In a folder without results.csv, that is the file of predictions that an earlier run saved.
    """
    for path in inputs:
        if (path / RESULTS).exists() or not path.is_dir():
            yield path
        else:
            yield path / SAVED


def _summary(verdict: Verdict) -> str:
    """The table of scores, or the receipt of a blind phase."""
    scores = verdict.scores
    if scores is None:
        return "\n".join(verdict.receipt())
    overall, *parts = scores.task.shown_measures
    rows = score_rows(scores, [measure for measure in (*parts, overall) if scores.has(measure)])
    lines = [*what_was_entered(verdict.predictions), *leaderboard_notes(scores)]
    return "\n".join([columns(rows, len(rows[0]) - 1), *lines])
