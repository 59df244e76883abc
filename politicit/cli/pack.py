"""Check a submission, then write a zip that both platforms accept.

SUBMISSION is predictions, a Python file with `class Model`, or a folder with model.py.
Code is first run here, on a part of the data.

examples:
  %(prog)s results.csv --test practice/test.csv --out submission.zip
  %(prog)s model.py --test practice/test.csv --out code.zip
"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from politicit.archives import File, list_files
from politicit.cli import check
from politicit.cli.printing import relay
from politicit.config.competition import DEFAULT_IMAGE
from politicit.config.reader import Config
from politicit.config.task_block import load_task
from politicit.errors import PoliticitError, SubmissionError, reported_as
from politicit.ingestion.image import imports_beyond_the_image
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
    task = load_task(args.config)
    with reported_as(SubmissionError, REFUSED):
        files = [f for f in list_files(args.submission) if not without or f.origin != without]
        code = find_code(files)
    if not code:
        return predictions_zip(check.check(files, args.test, task))
    if not (train := _train(args)).exists():
        raise PoliticitError(f"{printable(str(train))} was not found. Pass --train FILE.")
    test = load_texts(args.test, task, labelled=False)
    zipped = pack_code(code, load_texts(train, task), test, relay)
    print(f"Packed {listing([f.name for f in code])}. {_outlook(code, args.config)}")
    return zipped


def _train(args: Namespace) -> Path:
    return Path(args.train or args.test.parent / TRAIN)


def _outlook(code: list[File], config: Path) -> str:
    """The model has run here, but the server has other packages."""
    image = Config(config).text("docker_image", DEFAULT_IMAGE)
    if not (imports := listing(imports_beyond_the_image(code), 30)):
        return "The model works."
    if image != DEFAULT_IMAGE:
        return f"The model ran here. Check that {printable(image)} has its imports: {imports}."
    return (
        f"The model ran here, but the server's image lacks these imports: {imports}.\n"
        "It will fail there on reaching one. Do without them, put them in a folder with model.py "
        "and pack that, or send predictions."
    )
