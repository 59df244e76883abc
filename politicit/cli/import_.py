"""Turn a task's labelled files, as they were released, into a data folder, and audit it.

Each FILE is a table with one row for each text: CSV, tab-separated, JSON Lines or a workbook.
NAME=FILE puts its rows in the test set NAME. --test may follow later, by itself.

examples:
  %(prog)s --train train.csv --test test.csv --out data
  %(prog)s --train train.txt --dev dev.txt --columns tweet,label --out data
  %(prog)s --test ts=ts_test.tsv twi=twi_test.tsv --new-ids --out data
"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from politicit.cli.printing import print_data_folder, print_notes
from politicit.config.task_block import load_task
from politicit.data.importing import add_test_set, create_folder, require_no_test_set
from politicit.data.released import read_released
from politicit.errors import PoliticitError
from politicit.folders import require_new_folder

SIDES = {
    "train": "the training set",
    "dev": "a development set, which becomes Practice's test set",
    "test": "the test set, with its labels",
}


def add_arguments(parser: ArgumentParser) -> None:
    for side, about in SIDES.items():
        parser.add_argument(f"--{side}", metavar="FILE", nargs="+", action="extend", help=about)
    about = "a new folder; with --test alone, one that has no test set yet"
    parser.add_argument("--out", metavar="DIR", type=Path, required=True, help=about)
    parser.add_argument("--columns", metavar="A,B", help="the names for files without a header")
    about = "give random ids; the way back stays in the folder"
    parser.add_argument("--new-ids", action="store_true", help=about)
    about = "remove training and development rows that repeat a text of a later set"
    parser.add_argument("--drop-repeats", action="store_true", help=about)


def run(args: Namespace) -> None:
    task = load_task(args.config)
    if not args.train and (args.dev or not args.test or not args.out.is_dir()):
        raise PoliticitError(
            "Give --train. Only a folder from an earlier import takes --test alone."
        )
    if args.train:
        require_new_folder(args.out)
    else:
        require_no_test_set(args.out)
    header = [name.strip() for name in args.columns.split(",")] if args.columns else []
    sides = {}
    for side in SIDES:
        names = getattr(args, side) or ()
        sides[side] = [read_released(name, task, header, args.new_ids) for name in names]
    for files in sides.values():
        for file in files:
            print_notes(f"{file.path}: {note}" for note in file.notes)
    if args.train:
        data, notes = create_folder(args.out, sides, drop_repeats=args.drop_repeats)
    else:
        data, notes = add_test_set(args.out, task, sides)
    print_notes(notes)
    print_data_folder(args.out, data.labels())
    if data.evaluation is None:
        print("It has no test set yet. Add that later with `import --test FILE --out DIR`.")
