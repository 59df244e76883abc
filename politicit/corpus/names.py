"""The names to mask, as sequences of plain words."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from politicit.corpus.labelling import Author
from politicit.corpus.settings import Settings
from politicit.corpus.words import plain_words

POLITICIAN, PARTY = "[POLITICIAN]", "[POLITICAL_PARTY]"
PARTICLES = frozenset(
    plain_words(
        "d da dal dall dalla dalle de degli dei del dell della delle dello di "
        "l la le li lo los las san van von der"
    )
)
SHORT_WORD = 5
Words = tuple[str, ...]


@dataclass(frozen=True)
class Name:
    token: str
    certain: bool
    """Whether any spelling means the name. If not, it may also be ordinary words."""
    sign: str = ""
    """What must stand before it, as in "+Europa"."""


def collect_names(authors: Iterable[Author], settings: Settings) -> dict[Words, Name]:
    names: dict[Words, Name] = {}
    handles = []
    people = [(name, "") for name in settings.other_names]
    for author in authors:
        handles.append((author.handle, POLITICIAN))
        people.append((author.name, author.surname))

    for full, surname in people:
        words = plain_words(full)
        for lone in [plain_words(surname)] if surname else _surnames(words):
            names.setdefault(lone, Name(POLITICIAN, certain=False))
        for form in _full_names(words):
            names[form] = Name(POLITICIAN, certain=len(words) > 1)
    for party in settings.parties:
        handles += [(account, PARTY) for account in party.accounts]
        for spelling in party.name, *party.aliases:
            words = plain_words(spelling)
            acronym = sum(not letter.islower() for letter in spelling) > 1
            sign = "+" * (spelling.startswith("+") and len(words) == 1)
            names[words] = Name(PARTY, len(words) > 1 or acronym, sign)
    for handle, token in handles:
        # A handle that is just the surname, or is a short word, follows the surnames' rule.
        if len(handle) > 2 and not handle.isdecimal():
            certain = len(handle) > SHORT_WORD or not handle.isalpha()
            names.setdefault(plain_words(handle), Name(token, certain))
    for words, name in list(names.items()):
        if len(words) > 1:  # As in "DiRosa".
            names.setdefault(("".join(words),), name)
    names.pop((), None)
    return names


def _surnames(words: Words) -> Iterator[Words]:
    """Where the given names end is unknown, so try each place that no particle precedes."""
    for start in range(1, len(words)):
        if words[start - 1] not in PARTICLES:
            yield words[start:]
    if len(words) > 1 and words[0] in PARTICLES:  # Written surname first.
        yield words[:-1]


def _full_names(words: Words) -> Iterator[Words]:
    yield words
    for surname in _surnames(words):
        if words[-len(surname) :] == surname:
            yield surname + words[: -len(surname)]
            yield words[:1] + surname
