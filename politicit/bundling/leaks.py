"""Searching a finished zip, and the zips in it, for what is not yet released."""

import html
import json
import re
import string
from collections.abc import Collection, Iterator, Mapping
from functools import cached_property

from politicit.archives import File, list_files
from politicit.bundling.label_lists import LabelLists
from politicit.bundling.labelled_ids import beside_their_labels, tokens
from politicit.config.phases import Release
from politicit.data.audit import STOPPED
from politicit.data.folder import Data
from politicit.errors import CheckError, Problem
from politicit.tables.labels import Labels
from politicit.wording import printable, quote

OPENING = 32  # Letters and digits by which a text is known, even where a notebook cut it short.
LEAST_OPENING = 20
DISTINCTIVE_ID = 8  # Shorter ids turn up by chance, so they count only beside their labels.
NOT_LETTERS = (string.punctuation + string.whitespace).encode()


class Secrets:
    """What participants may not see at one release."""

    def __init__(self, data: Data, release: Release) -> None:
        practice, evaluation = data.practice, data.evaluation
        self._public, secret = (
            [practice.train, practice.test],
            [evaluation.test] if evaluation else [],
        )
        (secret if release is Release.PRACTICE and not data.has_dev else self._public).append(
            data.training
        )
        self._labels = [evaluation.gold] if evaluation else []
        self._labels += [data.training.labels] if data.training in secret else []
        self._lists = LabelLists(evaluation.gold, evaluation.test) if evaluation else None
        self._public_ids = set(practice.train.labels.ids) | set(practice.gold.ids)
        self._openings: dict[int, dict[bytes, str]] = {}
        for text in (text for table in secret for text in table.texts):
            if len(opening := _letters(text[: 3 * OPENING])[:OPENING]) >= LEAST_OPENING:
                self._openings.setdefault(len(opening), {})[opening] = text

    def found_in(self, content: bytes) -> str:
        """A secret that the file holds, in words; nothing if it holds none."""
        text = _unescaped(content)
        for labels in self._labels:
            if ids := self._ids_in(text, labels):
                return f"the ids or labels of {labels.task.items} such as {quote(min(ids))}"
        if self._lists and (column := self._lists.found_in(text)):
            return f"the test labels of {column}, as a list"
        letters = _letters(text)
        for size, openings in self._openings.items():
            for at in range(len(letters) - size + 1):
                if (piece := letters[at : at + size]) in openings and piece not in self._known:
                    return f"the text {quote(openings[piece])}"
        return ""

    @cached_property
    def _known(self) -> bytes:
        """A secret text may open with words that a public one has too."""
        return _letters("\0".join(text for table in self._public for text in table.texts))

    def _ids_in(self, text: str, labels: Labels) -> set[str]:
        secret = set(labels.ids) - self._public_ids
        present = secret & tokens(text)
        distinctive = {item for item in present if len(item) >= DISTINCTIVE_ID}
        if distinctive or not present:
            return distinctive
        return beside_their_labels(text, present, labels)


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
            f"{printable(name)} holds what is not released yet: {secret}.",
            "Remove it from your own copy of that file, and from a notebook's outputs too.",
        )
        for top, content in files.items()
        for name, leaf in _leaves(top, content, seen)
        if (secret := secrets.found_in(leaf))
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
    """Text as a reader of a page or a notebook would see it. UTF-16 loses its zero bytes."""
    text = html.unescape(content.replace(b"\0", b"").decode(errors="ignore"))
    return re.sub(r"(?:\\u[0-9a-fA-F]{4}|\\[nrt])+", lambda run: json.loads(f'"{run[0]}"'), text)


def _letters(text: str) -> bytes:
    return text.encode(errors="ignore").translate(None, NOT_LETTERS).lower()
