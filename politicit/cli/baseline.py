"""Train a baseline, or your own model as the server would, and write its predictions.

examples:
  %(prog)s model.py --train practice/train.csv --test practice/test.csv --out results.csv
  %(prog)s svm --train practice/train.csv --test practice/test.csv --out results.csv
"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from politicit.baselines import NAMES
from politicit.cli.printing import print_notes, relay
from politicit.config.task_block import load_task
from politicit.ingestion.one_sided import one_sided
from politicit.ingestion.packing import predictions_zip
from politicit.ingestion.systems import find_systems
from politicit.saving import csv_bytes, files_in, require_not_input, save
from politicit.tables.texts import load_texts
from politicit.wording import printable

MODEL_HELP = f"a Python file, a folder with model.py, or one of {', '.join(NAMES)}"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL", help=MODEL_HELP)
    add_training(parser)
    parser.add_argument("--test", metavar="FILE", type=Path, required=True, help="texts to label")
    about = "a table, or a zip that is ready to upload"
    parser.add_argument("--out", metavar="FILE", type=Path, required=True, help=about)


def add_training(parser: ArgumentParser) -> None:
    """Add the options that `baseline` and `crossval` share."""
    parser.add_argument("--train", metavar="FILE", type=Path, required=True, help="labelled texts")
    about = "a neural baseline's setting, such as model=NAME_OR_FOLDER; may be repeated"
    parser.add_argument("--set", metavar="KEY=VALUE", action="append", default=[], help=about)


def run(args: Namespace) -> None:
    task = load_task(args.config, args.track)
    require_not_input([args.out], [Path(args.model), *files_in(args.train, args.test, args.config)])
    train = load_texts(args.train, task)
    test = load_texts(args.test, task, labelled=False)
    print_notes(f"{args.test}: {doubt}" for doubt in test.labels.doubts)
    system = find_systems([args.model], args.set, relay)[args.model]
    predictions = system(train, test)
    print_notes(one_sided(train.labels, predictions))
    if args.out.suffix.lower() == ".zip":
        content = predictions_zip(predictions)
    else:
        content = csv_bytes(predictions.rows(with_sets=False))
    save({args.out: content})
    print(f"Wrote {printable(str(args.out))}: {predictions.size}.")
