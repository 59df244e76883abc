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
from politicit.kinds.codes import Codes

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
    """The words that are tied to one label, or like a name, or part of one, by plain word.

    `name_parts` are words of listed names that are left when they stand alone. `settled` is what
    the organizer has chosen to keep.
    """
    # A piece is what stands between spaces. Each distinct one is split into words only once.
    piece_counts = {}
    for labels, texts in _by_labels(tweets).items():
        pieces = chain.from_iterable(map(str.split, texts))
        piece_counts[labels] = pd.Series(Counter(pieces), dtype=int)
    by_piece = pd.concat(piece_counts.values(), axis=1, ignore_index=True).fillna(0)
    words_of = {piece: WORD.findall(piece) for piece in by_piece.index.tolist()}
    uses = _by_word(by_piece, words_of)

    notes = dict(_tied(uses, np.array(list(piece_counts)), task))
    notes.update(_near(uses.index.tolist(), names))
    notes |= {word: "part of a listed name" for word in name_parts if word in uses.index}
    passed = TOKEN_WORDS | {"".join(words) for words in settled}
    total = uses.sum(axis=1)
    suspects = {word: Form(notes[word], int(total[word])) for word in notes.keys() - passed}
    _add_examples(suspects, tweets["tweet"].tolist(), words_of)
    return suspects


def _by_word(by_piece: pd.DataFrame, words_of: dict[str, list[str]]) -> pd.DataFrame:
    """From counts with a row for each piece to counts with a row for each plain word."""
    rows = np.repeat(range(len(words_of)), [len(words) for words in words_of.values()])
    words = [plain(typed) for typed in chain.from_iterable(words_of.values())]
    return by_piece.iloc[rows].groupby(np.array(words, object)).sum()


def _add_examples(
    suspects: dict[str, Form], texts: list[str], words_of: dict[str, list[str]]
) -> None:
    """Give each suspect the first few places where it occurs."""
    wanted = set()
    for piece, words in words_of.items():
        if any(plain(typed) in suspects for typed in words):
            wanted.add(piece)
    for text in texts:
        for piece in sorted(wanted.intersection(text.split())):
            forms = []
            for typed in words_of[piece]:
                form = suspects.get(plain(typed))
                if form:
                    form.show(text, typed)
                    forms.append(form)
            if all(len(form.examples) == EXAMPLES for form in forms):
                wanted.remove(piece)


def _by_labels(tweets: pd.DataFrame) -> dict[tuple[int, ...], list[str]]:
    texts = defaultdict(list)
    for labels, text in zip(tweets["labels"].tolist(), tweets["tweet"].tolist(), strict=True):
        texts[labels].append(text)
    return texts


def _near(words: Iterable[str], names: Iterable[Words]) -> Iterator[tuple[str, str]]:
    """Each word that is a name, starts like one or is a letter away from one, with a note."""
    lone = sorted(name[0] for name in names if len(name) == 1)
    long = [name for name in lone if len(name) >= LEAST_LETTERS]
    by_start, by_slip = {}, {}
    for name in long:
        by_start[name[: max(LEAST_LETTERS, len(name) - 1)]] = name
        if len(name) > LEAST_LETTERS:
            by_slip.update(dict.fromkeys(_slips(name), name))
    exact = set(lone)
    start_lengths = sorted({len(start) for start in by_start})

    def name_like(word: str) -> str | None:
        if word in exact:
            return word
        for length in start_lengths:
            if word[:length] in by_start:
                return by_start[word[:length]]
        for slip in _slips(word[:40]):
            if slip in by_slip:
                return by_slip[slip]
        return None

    # One slip leaves the first or the last three letters as they were.
    heads = {name[:3] for name in lone}
    tails = {name[-3:] for name in long}
    for word in words:
        if word[:3] in heads or word[-3:] in tails:
            alike = name_like(word)
            if alike:
                yield word, f"near {alike}"


def _slips(word: str) -> Iterator[str]:
    """The word without each of its letters in turn, and then the word itself."""
    return (word[:index] + word[index + 1 :] for index in range(len(word) + 1))


def _tied(uses: pd.DataFrame, codes: Codes, task: Task) -> list[tuple[str, str]]:
    """The words that occur with one label far more than chance allows, each with a note.

    `uses` has a row for each word, and a column for each combination of labels in `codes`.
    """
    found = []
    counts = uses.to_numpy()
    total = counts.sum(axis=1)
    for position, column in enumerate(task.listed_columns):
        for code in np.unique(codes[:, position]):
            with_label = counts[:, codes[:, position] == code].sum(axis=1)
            shares = with_label / total
            usual = with_label.sum() / total.sum()
            surprise = total * (rel_entr(shares, usual) + rel_entr(1 - shares, 1 - usual))
            lopsided = shares >= max(LEAST_SHARE, usual)
            tied = lopsided & (with_label > 2) & (surprise >= LEAST_SURPRISE)
            label = f"{column.name}: {column.values[code]}"
            for row in np.flatnonzero(tied).tolist():
                found.append((surprise[row], uses.index[row], f"{shares[row]:.0%} {label}"))
    return [(word, note) for _, word, note in sorted(found)[-MOST_TIED:]]
