"""A file's text as a stream of words, and the items and labels that those words name."""

import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Generic, TypeVar

from politicit.config.task import Task

# A decimal number, a negative one, a run of letters and digits, or a label like ++.
WORD = re.compile(
    r"(?<![\w-])-?\d+\.\d+(?![\w.])|(?<![\w-])-\d+|[^\W_]+|(?<![\w!-])[-+]+(?![\w>-])"
)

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


def words_of(text: str) -> Words:
    """Without letter case, and with 1.0 as 1."""
    return tuple(word.removesuffix(".0") for word in WORD.findall(text.casefold()))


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


def label_phrases(task: Task) -> Phrases[dict[int, int]]:
    """Every spelling of every label, with its code in each column that has it."""
    codes: dict[Words, dict[int, int]] = defaultdict(dict)
    for position, column in enumerate(task.columns):
        for spelling, code in column.spellings.items():
            codes[words_of(spelling)][position] = code
    return Phrases(dict(codes))


def find_mentions(text: str, labels: Phrases[dict[int, int]], items: Phrases[str]) -> list[Mention]:
    """Each label and item that the text names, in order. A word that may be either is a label."""
    stream: list[str] = []
    lines: list[int] = []
    for number, line in enumerate(text.splitlines()):
        stream += words_of(line)
        lines += [number] * (len(stream) - len(lines))
    words, mentions, start = tuple(stream), [], 0
    while start < len(words):
        label_length, codes = labels.at(words, start)
        length, item = items.at(words, start)
        if item and length > label_length:
            mentions.append(Mention(start, start + length, lines[start], item=item))
        elif codes:
            length = label_length
            mentions.append(Mention(start, start + length, lines[start], codes=codes))
        start += max(1, length)
    return mentions
