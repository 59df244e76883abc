"""Searching a finished zip, and the zips in it, for what is not yet released."""

import html
import json
import re
import string
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from datetime import UTC, datetime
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
OUR_CODE = "politicit/"  # No file of the organizer's can be in this folder of a zip.
PUNCTUATION = string.punctuation.encode()
CELL = re.compile(r"""[^\s,;:"'`*<>|\\()\[\]{}=]+""")
WORD = re.compile(r"[^\W_]+")
MARKUP = re.compile(r'</?[A-Za-z][^<>]*>|"\d+\\?"\s*:')
DECIMAL_COMMA = re.compile(r"(?<=\d),(?=\d+(?!,?\d))")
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

    def mentions_in(self, text: str, tokens: set[str]) -> list[Mention]:
        """Where the text names a label, or one of these items by its id or its short text."""
        ids = {self._reader.words(item): item for item in self._ids & tokens}
        return self._reader.mentions(text, Phrases(self._short_texts | ids))

    def items_in(self, tokens: set[str], mentions: Sequence[Mention]) -> set[str]:
        """The items that a text gives away: by a long id alone, or beside their labels."""
        distinctive = {item for item in self._ids & tokens if len(item) >= DISTINCTIVE_ID}
        return distinctive or labelled_items(mentions, self._labels)


class Secrets:
    """What participants may not see at one release."""

    def __init__(self, track: Track, release: Release) -> None:
        data, timeline = track.data, track.competition.timeline
        self._task = data.practice.gold.task
        self._has_numbers = len(self._task.listed_columns) < len(self._task.columns)
        self._public = [data.practice.train]
        self._clean: set[bytes] = set()
        secret: dict[Texts, LabelLists | None] = {}
        for split in data.splits:
            gold = DataFile.GOLD if split is data.evaluation else DataFile.PRACTICE_GOLD
            if timeline.is_public(gold, release):
                self._public.append(split.test)
            else:
                secret[split.labelled_test()] = LabelLists(split.gold, split.test)
        if data.has_dev or timeline.is_public(DataFile.TRAIN, release):
            self._public.append(data.training)
        else:
            secret[data.training] = None
        public_ids = {item for table in self._public for item in table.labels.ids}
        self._tables = {SecretTable(table, public_ids): lists for table, lists in secret.items()}
        self._openings: dict[int, dict[bytes, str]] = defaultdict(dict)  # By their length.
        for table in self._tables:
            for opening, text in table.openings.items():
                self._openings[len(opening)][opening] = text

    def __bool__(self) -> bool:
        return bool(self._tables)

    def found_in(self, content: bytes) -> str:
        """A secret that the file holds, in words; nothing if it holds none."""
        if content in self._clean:
            return ""
        readings = _readings(content)
        if self._has_numbers:
            readings += [DECIMAL_COMMA.sub(".", text) for text in readings]
        for text in dict.fromkeys(readings):
            found = self._labels_in(text) or self._text_in(text)
            if found:
                return found
        self._clean.add(content)
        return ""

    def _labels_in(self, text: str) -> str:
        tokens = _tokens(text)
        for table, lists in self._tables.items():
            mentions = table.mentions_in(text, tokens)
            items = table.items_in(tokens, mentions)
            if items:
                return f"the ids or labels of {self._task.items} such as {quote(min(items))}"
            column = lists.found_in(text, mentions) if lists else ""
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
        """The letters of all public texts and labels: a secret text may open with their words."""
        texts = [text for table in self._public for text in table.texts]
        for column in self._task.listed_columns:
            texts += [column.name, *column.values, *column.aliases]
        return b" ".join(map(_letters, texts))


class LeakSearch:
    """The search for every track's secrets. `chosen` are the tracks that are being released."""

    def __init__(self, tracks: Iterable[Track], chosen: Collection[str]) -> None:
        self._tracks, self._chosen = list(tracks), chosen
        self._secrets: dict[tuple[Track, Release], Secrets] = {}

    def audit(
        self, files: Mapping[str, bytes], track: Track, release: Release, vetted: Collection[bytes]
    ) -> None:
        """Raise CheckError if one of a track's files holds a secret of its own.

        The `vetted` files are passed over: those are the released tables.
        """
        _require_clean(files, self._secrets_of(track, release), set(vetted), "")

    def audit_for_others(
        self, sources: Mapping[str, bytes], track: Track, release: Release
    ) -> None:
        """Raise CheckError if what the organizer wrote for a track holds another's secret.

        Nothing else in a track's zips can, and most of these files are the same for all tracks.
        """
        for other in self._tracks:
            if other is track:
                continue
            reached = release if other.name in self._chosen else min(release, Release.TEST)
            while other.competition.due(reached) > datetime.now(UTC):
                reached = Release(reached - 1)
            secrets = self._secrets_of(other, reached)
            _require_clean(sources, secrets, set(), f", of the track {other.name}")

    def _secrets_of(self, track: Track, release: Release) -> Secrets:
        if (track, release) not in self._secrets:
            self._secrets[track, release] = Secrets(track, release)
        return self._secrets[track, release]


def _require_clean(
    files: Mapping[str, bytes], secrets: Secrets, seen: set[bytes], whose: str
) -> None:
    if not secrets:
        return
    fix = "Remove it from your own copy of that file, and from a notebook's outputs too."
    problems = []
    for top, content in files.items():
        for name, leaf in _leaves(top, content, seen):
            secret = secrets.found_in(leaf)
            if secret:
                found = f"{printable(name)} holds what is not released yet: {secret}{whose}."
                problems.append(Problem(found, fix))
    if problems:
        raise CheckError(STOPPED, problems)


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
        if not inner.name.startswith(OUR_CODE):
            yield from _leaves(f"{name}/{inner.name}", inner.read(), seen)


def _readings(content: bytes) -> list[str]:
    """A file's text with its markup, comments and attributes, and as it shows without them.

    Row numbers that are keys in JSON count as markup.
    """
    text = content.replace(b"\0", b"").decode(errors="ignore")  # UTF-16 loses its zero bytes.
    text = JSON_ESCAPES.sub(lambda escapes: json.loads(f'"{escapes[0]}"'), text)
    readings = [text, MARKUP.sub(" ", text)]
    return [INVISIBLE.sub("", html.unescape(text)) for text in readings]


def _tokens(text: str) -> set[str]:
    """All that could be an id."""
    return {*CELL.findall(text), *WORD.findall(text)}


def _letters(text: str) -> bytes:
    return text_key(text).translate(None, PUNCTUATION)
