"""A folder with tracks, whose items are made in the test."""

import random

import pandas as pd
import yaml
from organizer import in_hours
from support import politicit, sentences, write

COARSE = {"task": {"subtasks": {"hate": {"labels": ["no", "yes"]}}}}
FINE = {"task": {"subtasks": {"kind": {"labels": ["race", "faith"]}}}}


def posts(size, seed):
    """Ids count from 0 in every file, and say nothing."""
    draw = random.Random(seed)
    return pd.DataFrame(
        {
            "id": [f"{seed}-{number}" for number in range(size)],
            "text": sentences(size, seed),
            "hate": draw.choices(["no", "yes"], k=size),
            "kind": draw.choices(["race", "faith"], k=size),
        }
    )


def phases(opens, closes):
    """Evaluation's dates, in hours from now."""
    start, end = in_hours(opens), in_hours(closes)
    return [
        {"name": "Practice", "start": "2020-01-01", "end": start},
        {"name": "Evaluation", "start": start, "end": end},
        {"name": "Post-evaluation", "start": end},
    ]


class Tracked:
    def __init__(self, folder, **tracks):
        self.folder = folder
        self.keys = {
            "title": "Hate",
            "data": "data",
            "code_submissions": False,
            "task": {"id_column": "id", "text_column": "text", "item": "post"},
            "phases": phases(24, 48),
            "tracks": {name: dict(keys) for name, keys in tracks.items()},
        }
        self.configure()

    def configure(self, track=None, **keys):
        (self.keys["tracks"].setdefault(track, {}) if track else self.keys).update(keys)
        self.config = write(
            self.folder / "competition.yaml", yaml.safe_dump(self.keys, sort_keys=False)
        )

    def run(self, command, *arguments):
        return politicit(command, *arguments, "--config", self.config)

    def take(self, track, *options, **sides):
        """Import these tables."""
        for side, table in sides.items():
            file = write(self.folder / f"{track}-{side}.csv", table.to_csv(index=False))
            options += (f"--{side}", file)
        named = ("--track", track) if track else ()
        return self.run("import", *named, *options, "--out", self.folder / "data")

    def bundle(self, *options):
        return self.run("bundle", "--out", self.folder / "dist", *options)

    def gold(self, track):
        return (self.folder / "data" / track / "evaluation/gold.csv").read_text()
