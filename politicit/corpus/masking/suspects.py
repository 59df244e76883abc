"""Words that masking left, and that the organizer should look at."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain

import numpy as np
import pandas as pd
from scipy.special import rel_entr

from politicit.config.task import Task
from politicit.corpus.masking.forms import EXAMPLES, Form
from politicit.corpus.words import WORD, Words, plain
from politicit.tables.labels import Codes

LEAST_LETTERS = 5  # Of a name whose likenesses are sought.
LEAST_SHARE = 0.9  # Of a word's uses that have one label.
LEAST_SURPRISE = 12  # The log of the odds against that share, were the word unrelated.
MOST_TIED = 200
TOKEN_WORDS = {"politician", "political", "party", "user", "url", "email"}


def find_suspects(
    tweets: pd.DataFrame,
    names: Iterable[Words],
    name_parts: Iterable[str],
    settled: Iterable[Words],
    task: Task,
) -> dict[str, Form]:
    """By plain word. `name_parts` are words of listed names that are left when they stand alone."""
    pieces = {
        labels: pd.Series(Counter(chain.from_iterable(map(str.split, texts))), dtype=int)
        for labels, texts in _by_labels(tweets).items()
    }
    by_piece = pd.concat(pieces.values(), axis=1, ignore_index=True).fillna(0)
    spelt = {piece: WORD.findall(piece) for piece in by_piece.index.tolist()}
    each = by_piece.iloc[np.repeat(range(len(spelt)), list(map(len, spelt.values())))]
    uses = each.groupby(np.array([plain(w) for own in spelt.values() for w in own], object)).sum()
    notes = dict(_tied(uses, np.array(list(pieces)), task)) | dict(
        _near(uses.index.tolist(), names)
    )
    notes |= {word: "part of a listed name" for word in name_parts if word in uses.index}
    passed = TOKEN_WORDS | {"".join(words) for words in settled}
    total = uses.sum(axis=1)
    found = {word: Form(notes[word], int(total[word])) for word in notes.keys() - passed}

    wanted = {piece for piece, words in spelt.items() if any(plain(w) in found for w in words)}
    for text in tweets["tweet"].tolist():
        for piece in sorted(wanted.intersection(text.split())):
            forms = [(found[plain(w)], w) for w in spelt[piece] if plain(w) in found]
            for form, typed in forms:
                form.show(text, typed)
            if all(len(form.examples) == EXAMPLES for form, _ in forms):
                wanted.remove(piece)
    return found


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
    # One slip leaves the first or the last three letters as they were.
    heads, tails = {name[:3] for name in lone}, {name[-3:] for name in long}
    for word in (own for own in words if own[:3] in heads or own[-3:] in tails):
        alike = chain([exact.get(word)], (starts.get(word[:size]) for size in lengths))
        if name := next(filter(None, chain(alike, map(slips.get, _slips(word[:40])))), None):
            yield word, f"near {name}"


def _slips(word: str) -> Iterator[str]:
    return (word[:at] + word[at + 1 :] for at in range(len(word) + 1))


def _tied(uses: pd.DataFrame, codes: Codes, task: Task) -> list[tuple[str, str]]:
    """`uses` has a row for each word, and a column for each combination of labels in `codes`."""
    found, counts = [], uses.to_numpy()
    total = counts.sum(axis=1)
    for at, column in enumerate(task.columns):
        for code in np.unique(codes[:, at]):
            own = counts[:, codes[:, at] == code].sum(axis=1)
            shares, usual = own / total, own.sum() / total.sum()
            surprise = total * (rel_entr(shares, usual) + rel_entr(1 - shares, 1 - usual))
            tied = (shares >= max(LEAST_SHARE, usual)) & (own > 2) & (surprise >= LEAST_SURPRISE)
            label = f"{column.name}: {column.values[code]}"
            found += [
                (surprise[n], uses.index[n], f"{shares[n]:.0%} {label}")
                for n in np.flatnonzero(tied).tolist()
            ]
    return [(word, note) for _, word, note in sorted(found)[-MOST_TIED:]]
