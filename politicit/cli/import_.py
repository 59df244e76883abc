"""Turn labelled training and test files, with one row per tweet, into a data folder.

example:
  %(prog)s --train train.csv --test test.csv --out data
"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from politicit.cli.printing import print_data_folder, print_notes
from politicit.config.task import load_task
from politicit.data.folder import data_files
from politicit.folders import require_new_folder, write_new_folder
from politicit.tables.texts import read_tweets


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--train", metavar="FILE", type=Path, required=True, help="with labels")
    parser.add_argument("--test", metavar="FILE", type=Path, required=True, help="with labels")
    parser.add_argument("--out", metavar="DIR", type=Path, required=True, help="a new folder")


def run(args: Namespace) -> None:
    task = load_task(args.config)
    require_new_folder(args.out)
    train, test = read_tweets(args.train, task), read_tweets(args.test, task)
    for path, tweets in (args.train, train), (args.test, test):
        print_notes(f"{path}: {note}" for note in tweets.clusters.notes)
    write_new_folder(args.out, data_files(train, test))
    print_data_folder(args.out, train.clusters, test.clusters)
