"""Which words of a listed name are the given name, and which may be a surname."""

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import combinations, dropwhile, takewhile

from politicit.corpus.words import Words, plain_words

BRACKETS = re.compile(r"[(\[].*?[)\]]")
GENERATION = re.compile(r"(?<=\w),? +(?:I{2,3}|IV|(?i:[js]r|junior|senior))\b\.?(?= *(?:,|$))")
TWO_SURNAMES = ("ca", "es", "eu", "gl", "pt")  # Languages in which people have them.
PARTICLES = frozenset(
    plain_words(
        "d da dal dall dalla dalle de degli dei del dell della delle dello di "
        "l la le li lo los las san van von der"
    )
)
TITLES = frozenset(
    plain_words(
        "on onorevole sen senatore senatrice dep deputato deputata min ministro ministra "
        "viceministro viceministra sottosegr sottosegretario sottosegretaria pres presidente "
        "vicepres vicepresidente premier segr segretario segretaria sindaco sindaca ass assessore "
        "assessora cons consigliere consigliera gov governatore governatrice capogruppo collega "
        "dott ssa dottor dottore dottoressa prof professor professore professoressa avv avvocato "
        "ing sig ra signor signora"
    )
)


def parse_names(
    people: Sequence[tuple[str, str]], given_names: Collection[str], language: str
) -> Iterator[tuple[Words, list[Words]]]:
    """For each full name and any stated surname: its words with the given name first, and each
    run of them that may stand as the surname."""

    def is_given(word: str) -> bool:
        return word in given_names and word not in PARTICLES

    cleaned = [(_bare(full), _bare(surname)) for full, surname in people]
    names = [tuple(dropwhile(TITLES.__contains__, plain_words(full))) for full, _ in cleaned]
    # "Orlando Andrea" could be either way round, so it follows the rest of the list.
    surname_first = sum(is_given(own[-1]) - is_given(own[0]) for own in names if own) > 0
    for words, (full, surname) in zip(names, cleaned, strict=True):
        words = words or plain_words(full)
        stated = plain_words(surname or full.partition(",")[0] * ("," in full))
        if last := tuple(dropwhile(TITLES.__contains__, stated)) or stated or _in_capitals(full):
            first = tuple(word for word in words if word not in last)
            # Capitals may be a party's tag instead.
            unknown = () if stated else tuple(dropwhile(is_given, first))
            yield first + last, _runs(last) + _runs(unknown)
        else:
            given = list(map(is_given, words))
            if language in TWO_SURNAMES and len(words) > 2 and given[0] and not surname_first:
                given[-2] = False  # As Alonso in "Nuria Alonso Quirobel".
            yield _unmarked(words, given, surname_first, bool(given_names))


def _bare(name: str) -> str:
    """Without remarks in brackets, and without a generation, which is no surname."""
    return GENERATION.sub("", BRACKETS.sub(" ", name))


def _unmarked(
    words: Words, given: list[bool], surname_first: bool, knows_names: bool
) -> tuple[Words, list[Words]]:
    if len(words) > 1 and given[-1] and (surname_first or not given[0]):  # As in "Bianchi Ada".
        cut = given.index(True, 1)
        # Or it is a rare given name before a surname like Marino.
        return words[cut:] + words[:cut], _runs(words[:cut]) + _runs(words[-1:]) * (
            not surname_first
        )
    # A first word that is no known given name may be the surname.
    doubtful = bool(words) and (words[0] in PARTICLES or (knows_names and not given[0]))
    start = 0 if doubtful else 1 + len(list(takewhile(bool, given[1:-1])))
    return words, _runs(words[start:])


def _in_capitals(full: str) -> Words:
    """As in "DI ROSA Anna" and "Anna DI ROSA", but not initials or a particle alone."""
    words = plain_words(" ".join(word for word in full.split() if word.isupper()))
    marked = any(len(word) > 2 and word not in PARTICLES for word in words)
    return words if marked and not full.isupper() else ()


def _runs(words: Words) -> list[Words]:
    """Runs of words that keep each particle with the word after it."""
    ends = [at for at, word in enumerate(words, 1) if word not in PARTICLES or at == len(words)]
    runs = (words[start:end] for start, end in combinations([0, *ends], 2))
    # Neither an initial nor a number is a surname.
    return [run for run in runs if any(len(word) > 1 and word.isalpha() for word in run)]
