"""Invent synthetic Italian posts for the task's labels, as a data folder.

example:
  %(prog)s --out synthetic_data
"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from politicit.cli.printing import print_data_folder, print_notes
from politicit.cli.tracks import chosen_tracks, print_heading
from politicit.config.task_block import load_task
from politicit.config.tracks import in_track
from politicit.data.folder import SAMPLE_NOTE, Data
from politicit.folders import require_new_folder, write_new_folder


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--out", metavar="DIR", type=Path, required=True, help="a new folder")


def run(args: Namespace) -> None:
    from politicit.corpus.synthetic import README, sample

    samples = {}
    for track in chosen_tracks(args):
        with in_track(track):
            require_new_folder(args.out / track)
            train, test = sample(load_task(args.config, track))
            samples[track] = Data.of(train, None, test)
    print_notes(["This data is synthetic."])
    for track, data in samples.items():
        note = README.format(hash=data.texts_hash()).encode()
        write_new_folder(args.out / track, data.files() | {SAMPLE_NOTE: note}, secret=False)
        print_heading(track)
        print_data_folder(args.out, data.labels(), track)
