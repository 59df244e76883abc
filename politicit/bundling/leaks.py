"""Searching a finished zip, and the zips in it, for what is not yet released."""

import html
import json
import re
import string
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from datetime import datetime
from functools import cached_property

from politicit.archives import File, list_files
from politicit.bundling.label_lists import LabelLists
from politicit.bundling.labelled_items import labelled_items
from politicit.bundling.mentions import Mention, Phrases, Reader, Words
from politicit.config.phases import Release
from politicit.config.timeline import DataFile
from politicit.data.audit import STOPPED
from politicit.data.tracks import Track
from politicit.errors import CheckError, Problem
from politicit.tables.texts import INVISIBLE, Texts, text_key
from politicit.wording import printable, quote

OPENING = 32  # Letters and digits by which a text is known, even where a notebook cut it short.
LEAST_OPENING = 20
DISTINCTIVE_ID = 8  # Shorter ids turn up by chance, so they count only beside their labels.
PUNCTUATION = string.punctuation.encode()
CELL = re.compile(r"""[^\s,;:"'`*<>|\\()\[\]{}=]+""")
WORD = re.compile(r"[^\W_]+")
MARKUP = re.compile(r'</?[A-Za-z][^<>]*>|"\d+\\?"\s*:')
JSON_ESCAPES = re.compile(r"(?:\\u[0-9a-fA-F]{4}|\\[nrt])+")


class SecretTable:
    """Labelled texts that are not out yet, and the ways in which a file may name their items."""

    def __init__(self, table: Texts, public_ids: set[str]) -> None:
        self._labels = table.labels
        self._ids = set(table.labels.ids) - public_ids
        self._reader = Reader(table.labels.strata.columns)
        self.openings: dict[bytes, str] = {}
        """The first letters of each text that is long enough to be known by them."""
        self._short_texts: dict[Words, str] = {}
        for item, text in zip(table.ids, table.texts, strict=True):
            opening = _letters(text[: 3 * OPENING])[:OPENING]
            if len(opening) >= LEAST_OPENING:
                self.openings[opening] = text
            elif item in self._ids:
                self._short_texts[self._reader.words(text)] = item

    def mentions_in(self, text: str) -> list[Mention]:
        """Where the text names a label, or one of these items by its id or its short text."""
        ids = {self._reader.words(item): item for item in self._ids & _tokens(text)}
        return self._reader.mentions(text, Phrases(self._short_texts | ids))

    def items_in(self, text: str, mentions: Sequence[Mention]) -> set[str]:
        """The items that the text gives away: by a long id alone, or beside their labels."""
        distinctive = {item for item in self._ids & _tokens(text) if len(item) >= DISTINCTIVE_ID}
        return distinctive or labelled_items(mentions, self._labels)


class Secrets:
    """What participants may not see at one release."""

    def __init__(self, track: Track, release: Release) -> None:
        data, timeline = track.data, track.competition.timeline
        self._task = data.practice.gold.task
        self._public = [data.practice.train]
        self._lists: list[LabelLists] = []
        secret = []  # Those with a list come first.
        golds = DataFile.PRACTICE_GOLD, DataFile.GOLD
        for split, gold in zip(data.splits, golds, strict=False):
            if timeline.is_public(gold, release):
                self._public.append(split.test)
            else:
                secret.append(split.labelled_test())
                self._lists.append(LabelLists(split.gold, split.test))
        if data.has_dev or timeline.is_public(DataFile.TRAIN, release):
            self._public.append(data.training)
        else:
            secret.append(data.training)
        public_ids = {item for table in self._public for item in table.labels.ids}
        self._tables = [SecretTable(table, public_ids) for table in secret]
        self._openings: dict[int, dict[bytes, str]] = defaultdict(dict)  # By their length.
        for table in self._tables:
            for opening, text in table.openings.items():
                self._openings[len(opening)][opening] = text

    def __bool__(self) -> bool:
        return bool(self._tables)

    def found_in(self, content: bytes) -> str:
        """A secret that the file holds, in words; nothing if it holds none."""
        for text in _readings(content):
            found = self._labels_in(text) or self._text_in(text)
            if found:
                return found
        return ""

    def _labels_in(self, text: str) -> str:
        mentions_by_table = []
        for table in self._tables:
            mentions = table.mentions_in(text)
            mentions_by_table.append(mentions)
            items = table.items_in(text, mentions)
            if items:
                return f"the ids or labels of {self._task.items} such as {quote(min(items))}"
        for lists, mentions in zip(self._lists, mentions_by_table, strict=False):
            column = lists.found_in(text, mentions)
            if column:
                return f"the test labels of {column}, as a list"
        return ""

    def _text_in(self, text: str) -> str:
        letters = _letters(text)
        for size, openings in self._openings.items():
            for start in range(len(letters) - size + 1):
                piece = letters[start : start + size]
                if piece in openings and piece not in self._public_letters:
                    return f"the text {quote(openings[piece])}"
        return ""

    @cached_property
    def _public_letters(self) -> bytes:
        """The letters of all public texts: a secret one may open with words that they have."""
        return b" ".join(_letters(text) for table in self._public for text in table.texts)


class LeakSearch:
    """The search for every track's secrets. A file that several tracks have is searched once."""

    def __init__(self, tracks: Iterable[Track]) -> None:
        self._tracks = list(tracks)
        self._secrets: dict[tuple[Track, Release], Secrets] = {}
        self._clean: dict[Secrets, set[bytes]] = defaultdict(set)

    def audit(
        self,
        files: Mapping[str, bytes],
        track: Track,
        release: Release,
        when: datetime,
        vetted: Collection[bytes],
    ) -> None:
        """Raise CheckError if a file holds a secret. They are a track's, and may be out by `when`.

        The `vetted` files are passed over: released tables, and our own code.
        """
        searches = dict(self._still_secret(track, release, when))
        if not searches:
            return
        seen = set(vetted)
        fix = "Remove it from your own copy of that file, and from a notebook's outputs too."
        problems = []
        for top, content in files.items():
            for name, leaf in _leaves(top, content, seen):
                secret = self._found_in(leaf, searches)
                if secret:
                    found = f"{printable(name)} holds what is not released yet: {secret}."
                    problems.append(Problem(found, fix))
        if problems:
            raise CheckError(STOPPED, problems)

    def _still_secret(
        self, track: Track, release: Release, when: datetime
    ) -> Iterator[tuple[Secrets, str]]:
        """Each track's secrets, with words for whose they are. Another track may be behind."""
        for owner in self._tracks:
            reached = release
            while owner is not track and owner.competition.due(reached) > when:
                reached = Release(reached - 1)
            if (owner, reached) not in self._secrets:
                self._secrets[owner, reached] = Secrets(owner, reached)
            secrets = self._secrets[owner, reached]
            if secrets:
                yield secrets, "" if owner is track else f", of the track {owner.name}"

    def _found_in(self, content: bytes, searches: Mapping[Secrets, str]) -> str:
        for secrets, whose in searches.items():
            if content not in self._clean[secrets]:
                found = secrets.found_in(content)
                if found:
                    return found + whose
                self._clean[secrets].add(content)
        return ""


def _leaves(name: str, content: bytes, seen: set[bytes]) -> Iterator[tuple[str, bytes]]:
    """The file itself, or the files in it if it is a zip, at any depth. Each content comes once."""
    if content in seen:
        return
    seen.add(content)
    file = File.holding(name, content)
    if not file.is_zip():
        yield name, content
        return
    for inner in list_files(file):
        yield from _leaves(f"{name}/{inner.name}", inner.read(), seen)


def _readings(content: bytes) -> list[str]:
    """A file's text with its markup, comments and attributes, and as it shows without them.

    Row numbers that are keys in JSON count as markup.
    """
    text = content.replace(b"\0", b"").decode(errors="ignore")  # UTF-16 loses its zero bytes.
    text = JSON_ESCAPES.sub(lambda escapes: json.loads(f'"{escapes[0]}"'), text)
    readings = [text, MARKUP.sub(" ", text)]
    return list(dict.fromkeys(INVISIBLE.sub("", html.unescape(text)) for text in readings))


def _tokens(text: str) -> set[str]:
    """All that could be an id."""
    return {*CELL.findall(text), *WORD.findall(text)}


def _letters(text: str) -> bytes:
    return text_key(text).translate(None, PUNCTUATION)
