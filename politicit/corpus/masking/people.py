"""Which words of a listed name are the given name, and which may be a surname."""

from collections.abc import Collection
from itertools import combinations, takewhile

from politicit.corpus.words import Words, plain_words

PARTICLES = frozenset(
    plain_words(
        "d da dal dall dalla dalle de degli dei del dell della delle dello di "
        "l la le li lo los las san van von der"
    )
)


def parse_name(full: str, surname: str, given_names: Collection[str]) -> tuple[Words, list[Words]]:
    """Its words with the given name first, and each run of them that may stand as the surname."""
    words = plain_words(full)
    if last := plain_words(surname or _marked_surname(full)):
        return (*(word for word in words if word not in last), *last), _runs(last)
    given = [word in given_names and word not in PARTICLES for word in words]
    if given[:1] == [False] and given[-1]:  # As in "Bianchi Ada".
        cut = given.index(True)  # Or a rare given name before a surname like Marino.
        return words[cut:] + words[:cut], _runs(words[:cut]) + _runs(words[-1:])
    # A first word that is no known given name may be the surname.
    doubtful = bool(words) and (words[0] in PARTICLES or (bool(given_names) and not given[0]))
    start = 0 if doubtful else 1 + len(list(takewhile(bool, given[1:-1])))
    return words, _runs(words[start:])


def _marked_surname(full: str) -> str:
    """As in "Di Rosa, Anna", "DI ROSA Anna" and "Anna DI ROSA"."""
    if "," in full:
        return full.partition(",")[0]
    capitals = [word for word in full.split() if word.isupper() and len(word.strip(".")) > 1]
    return "" if full.isupper() else " ".join(capitals)


def _runs(words: Words) -> list[Words]:
    """Runs of words that keep each particle with the word after it."""
    ends = [at for at, word in enumerate(words, 1) if word not in PARTICLES or at == len(words)]
    runs = (words[start:end] for start, end in combinations([0, *ends], 2))
    # Neither an initial nor a number is a surname.
    return [run for run in runs if any(len(word) > 1 and word.isalpha() for word in run)]
