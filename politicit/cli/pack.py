"""Check a submission, then write a zip that both platforms accept.

SUBMISSION is predictions, a Python file with `class Model`, or a folder with model.py.
Code is first run here, on a few clusters.

examples:
  %(prog)s results.csv --test practice/test.csv --out submission.zip
  %(prog)s model.py --test practice/test.csv --out code.zip
"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from politicit.cli import check
from politicit.cli.printing import relay
from politicit.ingestion.packing import find_code, pack_code, predictions_zip
from politicit.scoring.errors import PoliticitError, SubmissionError, reported_as
from politicit.scoring.files import list_files
from politicit.scoring.saving import require_not_input, save
from politicit.scoring.submission import REFUSED
from politicit.scoring.task import load_task
from politicit.scoring.tweets import TRAIN, read_tweets
from politicit.scoring.wording import listing, printable


def add_arguments(parser: ArgumentParser) -> None:
    check.add_arguments(parser)
    parser.add_argument("--out", metavar="FILE.zip", type=Path, required=True, help="the zip")
    about = "training data to try code on (default: train.csv beside the test file)"
    parser.add_argument("--train", metavar="FILE", type=Path, help=about)


def run(args: Namespace) -> None:
    task = load_task(args.config)
    if args.out.suffix.lower() != ".zip":
        raise PoliticitError("--out must end in .zip: the platforms take nothing else.")
    inputs = args.submission, args.test, args.train
    require_not_input(args.out, *(path for path in inputs if path and path.is_file()))
    with reported_as(SubmissionError, REFUSED):
        # The zip of an earlier run may lie in the folder.
        files = [file for file in list_files(args.submission) if file.origin != args.out.resolve()]
        code = find_code(files)
    if code:
        train = args.train or args.test.parent / TRAIN
        if not train.exists():
            raise PoliticitError(f"{printable(str(train))} was not found. Pass --train FILE.")
        test = read_tweets(args.test, task, labelled=False)
        packed = pack_code(code, read_tweets(train, task), test, relay)
        print(f"The model works. Packed {listing([f.name for f in code])}.")
    else:
        packed = predictions_zip(check.check(files, args.test, task))
    save({args.out: packed})
    print(f"Wrote {printable(str(args.out))}. Upload it as it is.")
