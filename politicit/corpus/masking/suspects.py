"""Words that masking left, and that the organizer should look at."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain
from math import log

import pandas as pd

from politicit.config.task import Task
from politicit.corpus.masking.forms import EXAMPLES, Form
from politicit.corpus.words import WORD, Words, plain

LEAST_LETTERS = 5  # Of a name whose likenesses are sought.
LEAST_SHARE = 0.9  # Of a word's uses that have one label.
LEAST_SURPRISE = 12  # The log of the odds against that share, were the word unrelated.
MOST_TIED = 200
TOKEN_WORDS = {"politician", "political", "party", "user", "url", "email"}


def find_suspects(
    tweets: pd.DataFrame, names: Iterable[Words], settled: Iterable[Words], task: Task
) -> dict[str, Form]:
    """By plain word, the commonest first."""
    spelt: dict[str, list[str]] = {}
    uses: dict[tuple[int, ...], Counter[str]] = defaultdict(Counter)
    for labels, texts in _by_labels(tweets).items():
        for piece, times in Counter(chain.from_iterable(map(str.split, texts))).items():
            if piece not in spelt:
                spelt[piece] = WORD.findall(piece)
            for word in spelt[piece]:
                uses[labels][plain(word)] += times
    total = sum(uses.values(), Counter())
    notes = dict(_tied(uses, total, task)) | dict(_near(total, names))
    passed = TOKEN_WORDS | {"".join(words) for words in settled}
    found = {word: Form(notes[word], total[word]) for word in notes.keys() - passed}

    wanted = {piece for piece, words in spelt.items() if any(plain(w) in found for w in words)}
    for text in tweets["tweet"].tolist():
        for piece in sorted(wanted.intersection(text.split())):
            forms = [(found[plain(w)], w) for w in spelt[piece] if plain(w) in found]
            for form, typed in forms:
                form.show(text, typed)
            if all(len(form.examples) == EXAMPLES for form, _ in forms):
                wanted.remove(piece)
    return dict(sorted(found.items(), key=lambda item: (-item[1].count, item[0])))


def _by_labels(tweets: pd.DataFrame) -> dict[tuple[int, ...], list[str]]:
    texts = defaultdict(list)
    for labels, text in zip(tweets["labels"].tolist(), tweets["tweet"].tolist(), strict=True):
        texts[labels].append(text)
    return texts


def _near(words: Iterable[str], names: Iterable[Words]) -> Iterator[tuple[str, str]]:
    """A name's word, one that starts like it, or one that is a letter away."""
    lone = sorted(own[0] for own in names if len(own) == 1)
    long = [name for name in lone if len(name) >= LEAST_LETTERS]
    starts = {name[: max(LEAST_LETTERS, len(name) - 1)]: name for name in long}
    slips = {slip: name for name in long if len(name) > LEAST_LETTERS for slip in _slips(name)}
    exact, lengths = {name: name for name in lone}, sorted(set(map(len, starts)))
    for word in words:
        alike = chain([exact.get(word)], (starts.get(word[:size]) for size in lengths))
        if name := next(filter(None, chain(alike, map(slips.get, _slips(word[:40])))), None):
            yield word, f"near {name}"


def _slips(word: str) -> Iterator[str]:
    return (word[:at] + word[at + 1 :] for at in range(len(word) + 1))


def _tied(
    uses: dict[tuple[int, ...], Counter[str]], total: Counter[str], task: Task
) -> list[tuple[str, str]]:
    found = []
    for at, column in enumerate(task.columns):
        for code, label in enumerate(column.values):
            own = sum((words for codes, words in uses.items() if codes[at] == code), Counter())
            usual = own.total() / total.total() if own else 1
            for word, times in own.items() if usual < LEAST_SHARE else ():
                if times > 2 and (share := times / total[word]) >= LEAST_SHARE:
                    others = (total[word] - times) * log(max(1 - share, 1e-9) / (1 - usual))
                    if (surprise := times * log(share / usual) + others) >= LEAST_SURPRISE:
                        found.append((surprise, word, f"{share:.0%} {column.name}: {label}"))
    return [(word, note) for _, word, note in sorted(found)[-MOST_TIED:]]
