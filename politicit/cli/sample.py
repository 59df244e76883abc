"""Invent synthetic Italian posts for the task's labels, as a data folder.

example:
  %(prog)s --out synthetic_data
"""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from random import Random

from politicit.cli.printing import print_data_folder, print_notes
from politicit.cli.tracks import chosen_tracks, print_heading
from politicit.config.phases import has_private_practice
from politicit.config.reader import Config
from politicit.config.task_block import parse_task
from politicit.config.tracks import in_track
from politicit.data.development import development_split
from politicit.data.folder import SAMPLE_NOTE, Data
from politicit.folders import require_new_folder, write_new_folder
from politicit.version import SEED

DEV_SHARE = 0.25


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--out", metavar="DIR", type=Path, required=True, help="a new folder")


def run(args: Namespace) -> None:
    from politicit.corpus.synthetic import README, sample

    samples = {}
    for track in chosen_tracks(args):
        with in_track(track):
            require_new_folder(args.out / track)
            with Config(args.config, track) as config:
                task, needs_dev = parse_task(config), has_private_practice(config)
            train, test = sample(task)
            dev = None
            if needs_dev:
                train, dev = development_split(train, DEV_SHARE, {}, Random(SEED))
            samples[track] = Data.of(train, dev, test)
    print_notes(["This data is synthetic."])
    for track, data in samples.items():
        note = README.format(hash=data.texts_hash()).encode()
        write_new_folder(args.out / track, data.files() | {SAMPLE_NOTE: note}, secret=False)
        print_heading(track)
        print_data_folder(args.out, data.labels(), track)
