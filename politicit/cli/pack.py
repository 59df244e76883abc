"""Check a submission, then write a zip that both platforms accept.

SUBMISSION is predictions, a Python file with `class Model`, or a folder with model.py.
Code is first run here, on a part of the data.

examples:
  %(prog)s results.csv --test practice/test.csv --out submission.zip
  %(prog)s model.py --test practice/test.csv --out code.zip
"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from politicit.archives import list_files
from politicit.cli import check
from politicit.cli.printing import relay
from politicit.config.competition import DEFAULT_IMAGE
from politicit.config.reader import Config
from politicit.config.task_block import load_task
from politicit.errors import PoliticitError, SubmissionError, reported_as
from politicit.ingestion.outlook import outlook, require_nothing_from
from politicit.ingestion.packing import find_code, pack_code, predictions_zip
from politicit.saving import files_in, require_not_input, save
from politicit.scoring.submission import REFUSED
from politicit.tables.locate import TRAIN
from politicit.tables.texts import load_texts
from politicit.wording import listing, printable


def add_arguments(parser: ArgumentParser) -> None:
    add_inputs(parser)
    parser.add_argument("--out", metavar="FILE.zip", type=Path, required=True, help="the zip")


def add_inputs(parser: ArgumentParser) -> None:
    """Add the arguments that `pack` and `submit` share."""
    check.add_arguments(parser)
    about = "training data to try code on (default: train.csv beside the test file)"
    parser.add_argument("--train", metavar="FILE", type=Path, help=about)


def run(args: Namespace) -> None:
    if args.out.suffix.lower() != ".zip":
        raise PoliticitError("--out must end in .zip: the platforms take nothing else.")
    require_not_input(
        [args.out], [args.submission, args.config, *files_in(args.test, _train(args))]
    )
    # The zip of an earlier run may lie in the folder.
    save({args.out: packed(args, without=args.out.resolve())})
    print(f"Wrote {printable(str(args.out))}. Upload it as it is.")


def packed(args: Namespace, without: Path | None = None) -> bytes:
    """The submission as a checked zip. The file `without` is left out of it."""
    task = load_task(args.config, args.track)
    with reported_as(SubmissionError, REFUSED):
        files = list_files(args.submission)
        if without:
            files = [file for file in files if file.origin != without]
        code = find_code(files, task)
    if not code:
        return predictions_zip(check.check(files, args.test, task))
    train = _train(args)
    if not train.exists():
        raise PoliticitError(f"{printable(str(train))} was not found. Pass --train FILE.")
    test = load_texts(args.test, task, labelled=False)
    zipped, needs = pack_code(code, load_texts(train, task), test, relay)
    image = Config(args.config, args.track).text("docker_image", DEFAULT_IMAGE)
    if image == DEFAULT_IMAGE:  # Another image may have files of its own.
        inputs = args.submission, args.test, train
        folders = [path if path.is_dir() else path.parent for path in inputs]
        require_nothing_from([Path.cwd(), *folders], needs)
    print(f"Packed {listing([file.name for file in code])}.", end=" ")
    print(*outlook(code, needs, image), sep="\n")
    return zipped


def _train(args: Namespace) -> Path:
    return Path(args.train or args.test.parent / TRAIN)
