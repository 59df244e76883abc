"""Running commands as users do, and making small files for them."""

import contextlib
import csv
import hashlib
import io
import json
import os
import random
import subprocess
import sys
import zipfile
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import pytest
import yaml

from politicit.cli.main import run_command

ROOT = Path(__file__).resolve().parent.parent
CONFIG = ROOT / "competition.yaml"
SAMPLE = ROOT / "reference_data"
REAL = Path(os.environ.get("POLITICIT_REAL_DATA", ""))
IMAGE_PYTHON = os.environ.get("POLITICIT_IMAGE_PYTHON", sys.executable)
PLATFORMS = ("codabench", "codalab")
HEADER = ["label", "gender", "ideology_binary", "ideology_multiclass"]
FINE = ["left", "moderate_left", "moderate_right", "right"]
needs_real_data = pytest.mark.skipif(
    "POLITICIT_REAL_DATA" not in os.environ, reason="POLITICIT_REAL_DATA is not set"
)


@dataclass
class Result:
    status: int
    out: str
    err: str

    def ok(self):
        assert self.status == 0, self.out + self.err
        return self

    def refused(self, *words, status=1):
        assert self.status == status, self.out + self.err
        for word in words:
            assert word in self.err, f"{word!r} is not in:\n{self.err}"
        return self


def politicit(command, *arguments):
    """The command line, in this process for speed. An unhandled error fails the test."""
    out, err = io.StringIO(), io.StringIO()
    with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
        status = run_command(command, list(map(str, arguments)), CONFIG)
    return Result(status, out.getvalue(), err.getvalue())


def python(*arguments, exe=sys.executable, **options):
    done = subprocess.run([exe, *arguments], capture_output=True, text=True, check=False, **options)
    return Result(done.returncode, done.stdout, done.stderr)


def scores(*arguments):
    return json.loads(politicit("score", *arguments, "--json").ok().out)


def table(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **{"lineterminator": "\n", **dialect}).writerows(rows)
    return text.getvalue()


def write(path, content):
    """Bytes, text, a list of rows, or a dict for a zip."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(as_bytes(content))
    return path


def as_bytes(content):
    if isinstance(content, dict):
        buffer = io.BytesIO()
        with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, inner in content.items():
                archive.writestr(name, as_bytes(inner))
        return buffer.getvalue()
    if isinstance(content, list):
        content = table(content)
    return content.encode() if isinstance(content, str) else content


def read(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.reader(file))


def unzip(source):
    with zipfile.ZipFile(io.BytesIO(source) if isinstance(source, bytes) else source) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


_unzip_again = lru_cache(maxsize=64)(unzip)  # Most parts are the same in many bundles.


def leaves(data, prefix=""):
    """Every file in a zip and in the zips inside it."""
    for name, content in _unzip_again(data).items():
        if name.endswith(".zip"):
            yield from leaves(content, f"{prefix}{name}/")
        else:
            yield prefix + name, content


def manifest(bundle):
    return yaml.safe_load(unzip(bundle)["competition.yaml"])


def random_labels(draw):
    fine = draw.choice(FINE)
    return [draw.choice(["female", "male"]), fine.split("_")[-1], fine]


def labelled(clusters, seed=0, prefix=""):
    draw = random.Random(seed)
    ids = [hashlib.md5(f"{prefix}{n}".encode()).hexdigest() for n in range(clusters)]
    return [HEADER, *([cluster, *random_labels(draw)] for cluster in ids)]


def noisy(rows, share, seed=0):
    draw = random.Random(seed)
    body = ([row[0], *random_labels(draw)] if draw.random() < share else row for row in rows[1:])
    return [rows[0], *body]


def with_tweets(rows, marker, each=3):
    body = (
        [*row, f"{marker} numero {n} del gruppo {row[0][::-1]}"]
        for row in rows[1:]
        for n in range(each)
    )
    return [[*rows[0], "tweet"], *body]


def configured(folder, change=None, **keys):
    """The shipped configuration with some keys changed, saved in the folder."""
    config = yaml.safe_load(CONFIG.read_text()) | {"data": str(SAMPLE)} | keys
    if change:
        change(config)
    return write(folder / "competition.yaml", yaml.safe_dump(config, sort_keys=False))


def built(folder, *options, change=None, **keys):
    config = configured(folder, change, **keys)
    politicit("bundle", "--config", config, "--out", folder / "dist", *options).ok()
    return folder / "dist"


def dry_run(bundle, *arguments):
    return politicit("dry-run", bundle, *arguments, "--python", IMAGE_PYTHON)


def task_file(folder, subtasks, top=None, **keys):
    """A whole configuration for another task, whose ids are in `id` and whose texts in `text`."""
    task = {"id_column": "id", "text_column": "text", "item": "post", "subtasks": subtasks} | keys
    return configured(folder, task=task, description="A trial.", **(top or {}))


def sentences(number, seed):
    draw = random.Random(seed)
    return [f"frase {draw.getrandbits(96):x} di prova" for _ in range(number)]
