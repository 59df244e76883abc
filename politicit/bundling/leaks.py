"""Searching a finished zip, and the zips in it, for what is not yet released."""

import html
import json
import re
import string
from collections.abc import Collection, Iterator, Mapping

from politicit.bundling.audit import STOPPED
from politicit.bundling.data import Data
from politicit.bundling.schedule import Release
from politicit.scoring.errors import CheckError, Problem
from politicit.scoring.files import File, list_files
from politicit.scoring.labels import Labels
from politicit.scoring.wording import printable

OPENING = 32  # Letters and digits by which a text is known, even where a notebook cut it short.
LEAST_OPENING = 20
DISTINCTIVE_ID = 8  # Shorter ids turn up by chance, so they count only beside their labels.
NOT_LETTERS = (string.punctuation + string.whitespace).encode()
TOKEN = re.compile(r"""[^\s,;:"'<>|\\()\[\]{}=]+""")


class Secrets:
    """What participants may not see at one release."""

    def __init__(self, data: Data, release: Release) -> None:
        practice, evaluation = data.practice, data.evaluation
        public, secret = [practice.train, practice.test], [evaluation.test]
        self._labels = [evaluation.gold]
        if release is Release.PRACTICE:
            secret.append(evaluation.train)
            self._labels.append(evaluation.train.clusters)
        self._public = public + [evaluation.train] * (release is Release.TEST)
        self._public_ids = practice.train.clusters.index.keys() | practice.gold.index.keys()
        self._openings: dict[int, set[bytes]] = {}
        for opening in {_opening(text) for tweets in secret for text in tweets.texts}:
            if len(opening) >= LEAST_OPENING:
                self._openings.setdefault(len(opening), set()).add(opening)

    def found_in(self, content: bytes) -> str:
        """What kind of secret the file holds, if any."""
        text = _unescaped(content)
        if any(self._has_labels(text, labels) for labels in self._labels):
            return "ids or labels of clusters"
        letters = _letters(text)
        hits = {
            opening
            for size, openings in self._openings.items()
            for opening in openings.intersection(
                letters[at : at + size] for at in range(len(letters) - size + 1)
            )
        }
        if hits:
            hits -= {_opening(text) for tweets in self._public for text in tweets.texts}
        return "texts" if hits else ""

    def _has_labels(self, text: str, labels: Labels) -> bool:
        secret = labels.index.keys() - self._public_ids
        present = secret.intersection(TOKEN.findall(text))
        if any(len(cluster) >= DISTINCTIVE_ID for cluster in present):
            return True
        if 2 * len(present) <= len(secret):
            return False
        own = {row[0]: row[1:] for row in labels.rows()[1:]}
        lines = (set(TOKEN.findall(line)) for line in text.splitlines())
        told = {c for line in lines for c in line & present if line.intersection(own[c])}
        return 2 * len(told) > len(secret)


def audit_files(
    files: Mapping[str, bytes], data: Data, release: Release, vetted: Collection[bytes]
) -> None:
    """Search every file but the `vetted` ones: released tables, and our own code."""
    if release is Release.LABELS:
        return
    secrets = Secrets(data, release)
    seen = set(vetted)
    problems = [
        Problem(
            f"{printable(name)} holds {kind} that are not released yet.",
            "Remove them from that file in html/ or starting_kit/ (a notebook's outputs too).",
        )
        for top, content in files.items()
        for name, leaf in _leaves(top, content, seen)
        if (kind := secrets.found_in(leaf))
    ]
    if problems:
        raise CheckError(STOPPED, problems)


def _leaves(name: str, content: bytes, seen: set[bytes]) -> Iterator[tuple[str, bytes]]:
    if content in seen:
        return
    seen.add(content)
    if not (file := File.holding(name, content)).is_zip():
        yield name, content
        return
    for inner in list_files(file):
        yield from _leaves(f"{name}/{inner.name}", inner.read(), seen)


def _unescaped(content: bytes) -> str:
    """Text as a reader of a page or a notebook would see it."""
    text = html.unescape(content.decode(errors="ignore"))
    return re.sub(r"(?:\\u[0-9a-fA-F]{4}|\\[nrt])+", lambda run: json.loads(f'"{run[0]}"'), text)


def _letters(text: str) -> bytes:
    return text.encode(errors="ignore").translate(None, NOT_LETTERS).lower()


def _opening(text: str) -> bytes:
    return _letters(text[: 3 * OPENING])[:OPENING]
