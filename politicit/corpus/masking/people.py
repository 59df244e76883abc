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
    """Each person's words with the given name first, and the runs that may be their surname.

    `people` has each full name with its stated surname, which may be empty.
    """

    def is_given(word: str) -> bool:
        return word in given_names and word not in PARTICLES

    cleaned = [(_bare(full), _bare(surname)) for full, surname in people]
    names = [_without_titles(plain_words(full)) for full, _ in cleaned]
    # "Orlando Andrea" could be either way round, so it follows the rest of the list.
    surname_first = sum(is_given(name[-1]) - is_given(name[0]) for name in names if name) > 0
    for words, (full, surname) in zip(names, cleaned, strict=True):
        words = words or plain_words(full)
        if not surname and "," in full:  # As in "Bianchi, Ada".
            surname = full.partition(",")[0]
        stated = plain_words(surname)
        last = _without_titles(stated) or stated or _in_capitals(full)
        if last:
            first = tuple(word for word in words if word not in last)
            surnames = _runs(last)
            if not stated:  # Capitals may be a party's tag instead.
                surnames += _runs(tuple(dropwhile(is_given, first)))
            yield first + last, surnames
        else:
            given = list(map(is_given, words))
            if language in TWO_SURNAMES and len(words) > 2 and given[0] and not surname_first:
                given[-2] = False  # As Alonso in "Nuria Alonso Quirobel".
            yield _unmarked(words, given, surname_first, bool(given_names))


def _without_titles(words: Words) -> Words:
    return tuple(dropwhile(TITLES.__contains__, words))


def _bare(name: str) -> str:
    """The name without remarks in brackets, and without a generation, which is no surname."""
    return GENERATION.sub("", BRACKETS.sub(" ", name))


def _unmarked(
    words: Words, given: list[bool], surname_first: bool, knows_names: bool
) -> tuple[Words, list[Words]]:
    """Parse a name that does not mark its surname, by which of its words are given names."""
    if len(words) > 1 and given[-1] and (surname_first or not given[0]):  # As in "Bianchi Ada".
        cut = given.index(True, 1)
        surnames = _runs(words[:cut])
        if not surname_first:  # Or it is a rare given name before a surname like Marino.
            surnames += _runs(words[-1:])
        return words[cut:] + words[:cut], surnames
    # A first word that is no known given name may be the surname.
    doubtful = bool(words) and (words[0] in PARTICLES or (knows_names and not given[0]))
    if doubtful:
        return words, _runs(words)
    middle_names = len(list(takewhile(bool, given[1:-1])))
    return words, _runs(words[1 + middle_names :])


def _in_capitals(full: str) -> Words:
    """A surname in capitals, as in "Anna DI ROSA". Initials or a particle alone are none."""
    words = plain_words(" ".join(word for word in full.split() if word.isupper()))
    marked = any(len(word) > 2 and word not in PARTICLES for word in words)
    return words if marked and not full.isupper() else ()


def _runs(words: Words) -> list[Words]:
    """Runs of words that keep each particle with the word after it."""
    ends = [end for end, word in enumerate(words, 1) if word not in PARTICLES or end == len(words)]
    runs = []
    for start, end in combinations([0, *ends], 2):
        run = words[start:end]
        # Neither an initial nor a number is a surname.
        if any(len(word) > 1 and word.isalpha() for word in run):
            runs.append(run)
    return runs
