"""Turn a task's labelled files, as they were released, into a data folder, and audit it.

Each FILE is a table with one row for each text: CSV, tab-separated, JSON, Parquet or a workbook.
NAME=FILE puts its rows in the test set NAME. --test may follow later, by itself.
With --track, the folder is that track's subfolder of DIR.

examples:
  %(prog)s --train train.csv --test test.csv --out data
  %(prog)s --train train.txt --dev dev.txt --columns tweet,label --out data
  %(prog)s --test ts=ts_test.tsv twi=twi_test.tsv --new-ids --out data
"""

import sys
from argparse import ArgumentParser, Namespace
from functools import partial
from pathlib import Path

from politicit.cli.printing import print_distribution, print_how_to_name, print_notes
from politicit.config.phases import has_private_practice
from politicit.config.reader import Config
from politicit.config.task_block import parse_task
from politicit.config.tracks import data_folder, in_track, track_names
from politicit.data.folder import Data, read_data
from politicit.data.importing import (
    Surroundings,
    add_test_set,
    create_folder,
    require_no_test_set,
    with_a_second_draw,
)
from politicit.data.released import Layout, parse_renames, read_released
from politicit.data.track_repeats import Repeat
from politicit.deployment.record import read_record
from politicit.errors import PoliticitError
from politicit.folders import require_new_folder

SIDES = {
    "train": "the training set",
    "dev": "a development set, which becomes Practice's test set",
    "test": "the test set, with its labels",
}


def add_arguments(parser: ArgumentParser) -> None:
    add_files(parser)
    about = "a new folder; with --test alone, one that has no test set yet"
    parser.add_argument("--out", metavar="DIR", type=Path, required=True, help=about)


def add_files(parser: ArgumentParser) -> None:
    """Add the options that `import` and `init` share."""
    for side, about in SIDES.items():
        parser.add_argument(f"--{side}", metavar="FILE", nargs="+", action="extend", help=about)
    for side in SIDES:
        about = f"if the labels lie apart: a file of ids and labels for each file of --{side}"
        parser.add_argument(
            f"--{side}-labels", metavar="FILE", nargs="+", action="extend", help=about
        )
    about = "in place of --dev: set this share of the training items aside, such as 0.1"
    parser.add_argument("--dev-share", metavar="F", type=float, help=about)
    parser.add_argument("--columns", metavar="A,B", help="the names for files without a header")
    about = "read a column under another name, in any file that has it; repeatable"
    parser.add_argument("--rename", metavar="OLD=NEW", action="append", default=[], help=about)
    about = "give random ids; the way back stays in the folder"
    parser.add_argument("--new-ids", action="store_true", help=about)
    about = "remove rows that repeat a text of a later set; withdraw those of a late test set"
    parser.add_argument("--drop-repeats", action="store_true", help=about)


def run(args: Namespace) -> None:
    import_files(args)
    if data_folder(Config(args.config, args.track)).resolve() != (args.out / args.track).resolve():
        print_how_to_name(args.out, args.track)


def header_of(args: Namespace) -> list[str]:
    return [name.strip() for name in args.columns.split(",")] if args.columns else []


def files_of(args: Namespace, side: str) -> list[tuple[str, str]]:
    """Each FILE or NAME=FILE of a side, with the one that has its labels if they lie apart."""
    files = getattr(args, side) or []
    labels = getattr(args, f"{side}_labels") or [""] * len(files)
    if len(labels) != len(files):
        raise PoliticitError(
            f"--{side}-labels needs one file for each file of --{side}, in the same order."
        )
    return list(zip(files, labels, strict=True))


def import_files(args: Namespace) -> None:
    folder = args.out / args.track
    with Config(args.config, args.track) as config:
        task, private_dev = parse_task(config), has_private_practice(config)
        configured = data_folder(config) if config.track_keys.has("data") else folder
    if configured.resolve() != folder.resolve():
        print_notes(
            [f"The track's `data` key names {configured}. Change that key, or give --data."]
        )
    if args.dev_share is not None and (args.dev or not args.train or not 0 < args.dev_share < 1):
        raise PoliticitError(
            "--dev-share goes with --train and without --dev. It lies between 0 and 1, as 0.1 does."
        )
    if not args.train and (args.dev or not args.test or not folder.is_dir()):
        raise PoliticitError(
            "Give --train. Only a folder from an earlier import takes --test alone."
        )
    if args.train:
        require_new_folder(folder)
    else:
        require_no_test_set(folder)
    layout = Layout(header_of(args), parse_renames(args.rename, task), args.new_ids)
    sides = {}
    for side in SIDES:
        sides[side] = [read_released(*files, side, task, layout) for files in files_of(args, side)]
    for files in sides.values():
        for file in files:
            print_notes(f"{file.path}: {note}" for note in file.notes)
    surroundings = Surroundings(private_dev, _other_tracks(args, folder))
    if args.train:
        write = partial(
            create_folder,
            folder,
            surroundings=surroundings,
            dev_share=args.dev_share,
            drop_repeats=args.drop_repeats,
        )
    else:
        write = partial(
            add_test_set, folder, task, surroundings=surroundings, withdraw=args.drop_repeats
        )
    imported = with_a_second_draw(write, sides)
    print_notes(imported.notes)
    print_distribution(imported.data.labels())
    if args.train:
        print(_what_practice_gives(imported.data))
    if imported.data.evaluation is None:
        print("It has no test set yet. Add that later with `import --test FILE --out DIR`.")
    for repeat in imported.repeats:
        _print_repeat(repeat, args.config)


def _what_practice_gives(data: Data) -> str:
    practice, training = data.practice, data.training.labels
    if data.has_dev:
        labels = "without" if practice.is_secret else "with"
        return (
            f"Practice will give out the {training.size} for training, and the "
            f"{len(practice.gold):,} for development {labels} their labels."
        )
    return (
        f"Practice will give out {len(practice.train.labels) + len(practice.gold):,} of the "
        f"{training.size} for training. To give all before Evaluation, deploy with --release train."
    )


def _other_tracks(args: Namespace, imported: Path) -> dict[str, Data]:
    """The data of each other track that has been imported."""
    others = {}
    for track in track_names(args.config):
        if track in ("", args.track):
            continue
        with in_track(track):
            with Config(args.config, track) as config:
                task, folder = parse_task(config), data_folder(config, args.out)
                private_dev = has_private_practice(config)
            if (
                folder.is_dir()
                and any(folder.glob("*/*.csv"))
                and folder.resolve() != imported.resolve()
            ):
                data = read_data(folder, task)
                others[track] = data.with_private_dev() if private_dev and data.has_dev else data
    return others


def _print_repeat(repeat: Repeat, config: Path) -> None:
    """The folder is written all the same, so that the other track's import can see it."""
    print_notes([f"{repeat.problem.found} `bundle` stops until that is mended."])
    records = [read_record(config.parent, track) for track in repeat.labelled_in]
    is_out = repeat.ids and any(record.competition for record in records)
    print(repeat.once_out() if is_out else repeat.problem.fix, file=sys.stderr)
