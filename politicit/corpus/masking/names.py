"""The names to mask, as sequences of plain words."""

from collections.abc import Collection
from dataclasses import dataclass
from itertools import combinations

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
    acronym: bool = False
    sign: str = ""
    """What must stand before it, as in "+Europa"."""


def collect_names(authors: Collection[Author], settings: Settings) -> dict[Words, Name]:
    names: dict[Words, Name] = {}
    people = [(name, "") for name in settings.other_names] + [(a.name, a.surname) for a in authors]
    for full, surname in people:
        words = plain_words(full)
        surnames = _runs(plain_words(surname)) if surname else _surnames(words)
        for lone in surnames:
            names.setdefault(lone, Name(POLITICIAN, certain=False))
        shortened = [words[:1] + lone for lone in surnames if lone[:1] != words[:1]]
        inverted = [lone + words[: -len(lone)] for lone in surnames if words[-len(lone) :] == lone]
        forms = [words, *shortened, *inverted]
        names |= dict.fromkeys(forms, Name(POLITICIAN, certain=len(words) > 1))

    handles = [(author.handle, POLITICIAN) for author in authors]
    for party in settings.parties:
        handles += [(account, PARTY) for account in party.accounts]
        names |= {plain_words(typed): _party_name(typed) for typed in (party.name, *party.aliases)}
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


def _surnames(words: Words) -> list[Words]:
    """Where the given names end is unknown, so any later run of words may be a surname."""
    surname_first = bool(words) and words[0] in PARTICLES
    return _runs(words if surname_first else words[1:])


def _runs(words: Words) -> list[Words]:
    """Runs of words that keep each particle with the word after it."""
    ends = [at for at, word in enumerate(words, 1) if word not in PARTICLES or at == len(words)]
    runs = (words[start:end] for start, end in combinations([0, *ends], 2))
    # Neither an initial nor a number is a surname.
    return [run for run in runs if any(len(word) > 1 and word.isalpha() for word in run)]


def _party_name(typed: str) -> Name:
    words = plain_words(typed)
    if len(words) != 1:
        return Name(PARTY, certain=True)
    if typed.startswith("+"):
        return Name(PARTY, certain=True, sign="+")
    could_be_a_word = bool(set(words[0]) & set("aeiou"))
    return Name(PARTY, certain=not could_be_a_word, acronym=could_be_a_word and typed.isupper())
