"""Invent synthetic Italian posts for the task's labels, as a data folder.

example:
  %(prog)s --out synthetic_data
"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from politicit.cli.printing import print_data_folder, print_notes
from politicit.config.task_block import load_task
from politicit.data.folder import SAMPLE_NOTE, Data
from politicit.folders import write_new_folder


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--out", metavar="DIR", type=Path, required=True, help="a new folder")


def run(args: Namespace) -> None:
    from politicit.corpus.synthetic import README, sample

    train, test = sample(load_task(args.config))
    data = Data.of(train, None, test)
    note = README.format(hash=data.texts_hash())
    write_new_folder(args.out, data.files() | {SAMPLE_NOTE: note.encode()}, secret=False)
    print_notes(["This data is synthetic."])
    print_data_folder(args.out, data.labels())
