"""A file's text as a stream of words, and the items and labels that those words name."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from politicit.kinds.label_column import LabelColumn
from politicit.tables.texts import INVISIBLE

WORD = r"(?<![\w.])\d+\.\d+(?![\w.])|[^\W_]+"  # A decimal number, or a run of letters and digits.

Meaning = TypeVar("Meaning")
Words = tuple[str, ...]


@dataclass(frozen=True)
class Mention:
    """A place where a file names an item, or a label."""

    start: int
    end: int
    """Counted in words."""
    line: int
    item: str = ""
    codes: Mapping[int, int] | None = None
    """Of a label: its code in each label column that has it."""


class Phrases(Generic[Meaning]):
    """Runs of words that each mean something. The longest one that fits is taken."""

    def __init__(self, meanings: Mapping[Words, Meaning]) -> None:
        self._meanings = meanings
        self._lengths = sorted({len(phrase) for phrase in meanings} - {0}, reverse=True)

    def at(self, words: Words, start: int) -> tuple[int, Meaning | None]:
        """The length and the meaning of the phrase that starts here."""
        for length in self._lengths:
            phrase = words[start : start + length]
            if phrase in self._meanings:
                return len(phrase), self._meanings[phrase]
        return 0, None


class Reader:
    """Cuts texts into words, and finds a task's labels among them."""

    def __init__(self, columns: Sequence[LabelColumn]) -> None:
        with_signs: set[str] = set()
        for column in columns:
            with_signs.update(_told_apart_by_signs(column))
        whole = [rf"(?<!\w){re.escape(name)}(?!\w)" for name in sorted(with_signs, key=len)]
        self._open_columns = {
            position: column for position, column in enumerate(columns) if column.prose_pattern
        }
        patterns = sorted({column.prose_pattern for column in self._open_columns.values()})
        self._word = re.compile("|".join([*reversed(whole), *patterns, WORD]))
        codes: dict[Words, dict[int, int]] = defaultdict(dict)
        for position, column in enumerate(columns):
            for name, code in _names(column).items():
                codes[self.words(name)][position] = code
            for name, value in column.in_prose.items():
                codes[self.words(name)].setdefault(position, column.codes[value])
        self._labels = Phrases(dict(codes))

    def words(self, text: str) -> Words:
        """The text's words, without letter case, and with 1.0 as 1."""
        return tuple(word.removesuffix(".0") for word in self._word.findall(text.casefold()))

    def mentions(self, text: str, items: Phrases[str]) -> list[Mention]:
        """Each label and item that a text names, in order. A word that may be either is a label."""
        stream: list[str] = []
        lines: list[int] = []  # For each word, the line that it is on.
        for number, line in enumerate(text.splitlines()):
            stream += self.words(line)
            lines += [number] * (len(stream) - len(lines))
        words = tuple(stream)
        mentions = []
        start = 0
        while start < len(words):
            label_length, codes = self._labels.at(words, start)
            if label_length <= 1 and self._open_columns:
                codes = self._open_codes(words[start]) | dict(codes or {})
                label_length = 1 if codes else 0
            length, item = items.at(words, start)
            if item and length > label_length:
                mentions.append(Mention(start, start + length, lines[start], item=item))
            elif codes:
                length = label_length
                mentions.append(Mention(start, start + length, lines[start], codes=codes))
            start += max(1, length)
        return mentions

    def _open_codes(self, word: str) -> dict[int, int]:
        """What a word means in the columns whose words cannot be listed."""
        codes = {position: column.code_of(word) for position, column in self._open_columns.items()}
        return {position: code for position, code in codes.items() if code is not None}


def _names(column: LabelColumn) -> dict[str, int]:
    """A column's values and aliases, as the search sees them in a file, with their codes."""
    named = {value: value for value in column.values} | dict(column.aliases)
    return {
        INVISIBLE.sub("", name).casefold(): column.codes[value] for name, value in named.items()
    }


def _told_apart_by_signs(column: LabelColumn) -> list[str]:
    """The labels that their letters and digits do not tell apart, such as A+, -1 or an emoji."""
    words = {name: tuple(re.findall(WORD, name)) for name in _names(column)}
    times = Counter(words.values())
    return [name for name in words if name and (not words[name] or times[words[name]] > 1)]
