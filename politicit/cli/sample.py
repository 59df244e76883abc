"""Invent synthetic Italian posts for the task's labels, and pass them through the corpus pipeline.

example:
  %(prog)s --out synthetic_data
"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from politicit.cli.printing import print_data_folder, print_notes
from politicit.config.task import load_task
from politicit.data.folder import SAMPLE_NOTE, data_files
from politicit.folders import write_new_folder
from politicit.tables.texts import texts_hash


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--out", metavar="DIR", type=Path, required=True, help="a new folder")


def run(args: Namespace) -> None:
    from politicit.corpus.pipeline import build_corpus
    from politicit.corpus.synthetic import README, SAMPLE_SETTINGS, invent

    task = load_task(args.config)
    corpus = build_corpus(*invent(task), task, SAMPLE_SETTINGS, detect=lambda _: "it")
    note = README.format(hash=texts_hash(corpus.train, corpus.test))
    files = data_files(corpus.train, corpus.test) | {SAMPLE_NOTE: note.encode()}
    write_new_folder(args.out, files, secret=False)
    print_notes(["This data is synthetic."])
    print_data_folder(args.out, corpus.train.clusters, corpus.test.clusters)
