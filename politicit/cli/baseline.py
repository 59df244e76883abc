"""Train a baseline and write its predictions.

example:
  %(prog)s svm --train practice/train.csv --test practice/test.csv --out results.csv
"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from politicit.baselines import NAMES, predict
from politicit.cli.printing import print_notes
from politicit.config.task_block import load_task
from politicit.ingestion.packing import predictions_zip
from politicit.saving import csv_bytes, files_in, require_not_input, save
from politicit.tables.texts import load_texts
from politicit.wording import printable


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", choices=NAMES, help=", ".join(NAMES))
    parser.add_argument("--train", metavar="FILE", type=Path, required=True, help="labelled texts")
    parser.add_argument("--test", metavar="FILE", type=Path, required=True, help="texts to label")
    about = "a table, or a zip that is ready to upload"
    parser.add_argument("--out", metavar="FILE", type=Path, required=True, help=about)


def run(args: Namespace) -> None:
    task = load_task(args.config)
    require_not_input([args.out], files_in(args.train, args.test, args.config))
    train, test = load_texts(args.train, task), load_texts(args.test, task, labelled=False)
    print_notes(f"{args.test}: {doubt}" for doubt in test.labels.doubts)
    predictions = predict(args.name, train, test)
    zipped = args.out.suffix.lower() == ".zip"
    save(
        {
            args.out: predictions_zip(predictions)
            if zipped
            else csv_bytes(predictions.rows(with_sets=False))
        }
    )
    print(f"Wrote {printable(str(args.out))}: {predictions.size}.")
