"""The names to mask, as sequences of plain words."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from politicit.corpus.labelling import Author
from politicit.corpus.masking.people import PARTICLES, parse_names
from politicit.corpus.settings import Settings
from politicit.corpus.words import Words, plain_words

POLITICIAN, PARTY = "[POLITICIAN]", "[POLITICAL_PARTY]"
SHORT_WORD = 5
AROUND_A_DIGIT = re.compile(r"[^\W\d]+\d+[^\W\d]+")


@dataclass(frozen=True)
class Name:
    """What replaces a name, and how it must be written to count as one."""

    token: str
    certain: bool
    """Whether any spelling means the name. If not, it may also be ordinary words."""
    acronym: bool = False
    sign: str = ""
    """What must stand before it, as in "+Europa"."""


def collect_names(
    authors: Collection[Author], settings: Settings, given_names: Collection[str]
) -> dict[Words, Name]:
    """Every way to write the listed people, parties and handles, and the entries of `mask`."""
    names: dict[Words, Name] = {}
    for words, surnames in _people(authors, settings, given_names):
        shortened, inverted = [], []
        for surname in surnames:
            names.setdefault(surname, Name(POLITICIAN, certain=False))
            if surname[:1] != words[:1]:
                shortened.append(words[:1] + surname)
            if words[-len(surname) :] == surname:
                inverted.append(surname + words[: -len(surname)])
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
    for typed in settings.mask:
        if not typed.endswith("*") and not typed.startswith("#"):
            known = names.get(plain_words(typed))
            names[plain_words(typed)] = Name(known.token if known else POLITICIAN, certain=True)
    for words, name in list(names.items()):
        if len(words) > 1:  # As in "DiRosa".
            names.setdefault(("".join(words),), name)
    names.pop((), None)
    return names


def collect_name_parts(
    authors: Collection[Author], settings: Settings, given_names: Collection[str]
) -> set[str]:
    """The words of the listed people's names that are not masked when they stand alone."""
    found = set()
    for words, surnames in _people(authors, settings, given_names):
        masked = {surname[0] for surname in surnames if len(surname) == 1}
        found |= {word for word in words if word not in masked | PARTICLES and len(word) > 2}
    return found


def _people(
    authors: Collection[Author], settings: Settings, given_names: Collection[str]
) -> Iterator[tuple[Words, list[Words]]]:
    people = [(name, "") for name in settings.other_names]
    people += [(author.name, author.surname) for author in authors]
    return parse_names(people, given_names, settings.language)


def collect_stems(authors: Collection[Author], settings: Settings) -> dict[str, str]:
    """Each plain stem's token. An acronym around a digit is one too: no word holds it."""
    typed = {stem: POLITICIAN for stem in settings.mask if stem.endswith("*")}
    typed |= {stem: POLITICIAN for author in authors for stem in author.stems}
    for party in settings.parties:
        coded = [alias for alias in party.aliases if AROUND_A_DIGIT.fullmatch(alias)]
        typed |= dict.fromkeys([*party.stems, *coded], PARTY)
    tokens = {}
    for stem, token in typed.items():
        words = plain_words(stem)
        if words:
            tokens["".join(words)] = token
    return tokens


def _party_name(typed: str) -> Name:
    words = plain_words(typed)
    if len(words) != 1:
        return Name(PARTY, certain=True)
    if typed.startswith("+"):
        return Name(PARTY, certain=True, sign="+")
    could_be_a_word = bool(set(words[0]) & set("aeiou"))
    return Name(PARTY, certain=not could_be_a_word, acronym=could_be_a_word and typed.isupper())
