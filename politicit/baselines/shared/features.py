"""TF-IDF over words, word pairs and character n-grams.

Terms are 64-bit hashes computed with numpy, and a word's n-grams are found once however often
it occurs. That is several times faster than scikit-learn's vectorizers.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from itertools import chain

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

TOKEN = re.compile(r"\w+|[^\w ]")
NGRAM_SIZES = range(2, 7)
PRIME = np.uint64(0x9E3779B97F4A7C15)
Indices = NDArray[np.intp]


@dataclass(frozen=True)
class Occurrences:
    """Where the terms of one kind occur: `terms[n]` occurs in `rows[n]`.

    A row is a document, or for character n-grams a distinct word.
    """

    rows: Indices
    terms: NDArray[np.uint64]
    documents: sparse.csr_matrix
    """How often each document holds each row."""

    def counts(self) -> tuple[sparse.csr_matrix, "pd.Index[int]"]:
        """Documents by terms, and the term in each column."""
        columns, terms = pd.factorize(self.terms)
        shape = self.documents.shape[1], len(terms)
        return self.documents @ _counts(self.rows, columns, shape), pd.Index(terms)


def occurrences(documents: list[str]) -> dict[str, Occurrences]:
    """The documents' terms, by kind."""
    itself = sparse.identity(len(documents), np.float32, "csr")
    rows, codes, tokens = _tokenize(documents, lambda text: TOKEN.findall(text.lower()))
    hashes = pd.util.hash_array(tokens, categorize=False)[codes]
    adjacent = rows[1:] == rows[:-1]
    pairs = (hashes[:-1] * PRIME + hashes[1:])[adjacent]
    return {
        "characters": _character_ngrams(documents),
        "words": Occurrences(rows, hashes, itself),
        "pairs": Occurrences(rows[1:][adjacent], pairs, itself),
    }


class Features:
    """A TF-IDF vectorizer. It gives a matrix with rows of unit length for each kind of term."""

    def __init__(self, idf_power: int = 1, min_df: int = 1) -> None:
        self.idf_power, self.min_df = idf_power, min_df
        self._df: dict[str, pd.Series[int]] = {}

    def fit_transform(self, documents: list[str]) -> dict[str, sparse.csr_matrix]:
        self._size = len(documents)
        blocks = {}
        for kind, found in occurrences(documents).items():
            counts, terms = found.counts()
            df = np.bincount(counts.indices, minlength=len(terms))
            self._df[kind] = pd.Series(df, terms)
            blocks[kind] = self._weigh(counts, df)
        return blocks

    def transform(self, documents: list[str]) -> dict[str, sparse.csr_matrix]:
        """The matrices of new documents, in the columns of the training documents' terms.

        New terms add to a row's length, as a training document's own rare terms do.
        """
        blocks = {}
        for kind, found in occurrences(documents).items():
            counts, terms = found.counts()
            columns = self._df[kind].index.get_indexer(terms)
            known = np.flatnonzero(columns >= 0)
            df = np.append(self._df[kind], 1)[columns]  # A new term has -1, and so gets the 1.
            placed = _counts(known, columns[known], (len(terms), len(self._df[kind])))
            blocks[kind] = self._weigh(counts, df) @ placed
        return blocks

    def _weigh(self, counts: sparse.csr_matrix, df: Indices) -> sparse.csr_matrix:
        """Turn counts into TF-IDF rows of unit length, in place. `df` is document frequency."""
        idf = (1 + np.log((1 + self._size) / (1 + df))) ** self.idf_power * (df >= self.min_df)
        counts.data = (1 + np.log(counts.data)) * idf.astype(np.float32)[counts.indices]
        counts.eliminate_zeros()
        terms = np.diff(counts.indptr)
        squares = np.add.reduceat(counts.data**2, counts.indptr[:-1][terms > 0])
        counts.data /= np.repeat(np.sqrt(squares), terms[terms > 0])
        return counts


def _tokenize(
    documents: list[str], split: Callable[[str], list[str]]
) -> tuple[Indices, Indices, NDArray[np.object_]]:
    """For each token its document and its number, and the distinct tokens."""
    tokens = list(map(split, documents))
    rows = np.repeat(np.arange(len(documents)), list(map(len, tokens)))
    codes, distinct = pd.factorize(np.fromiter(chain.from_iterable(tokens), object, len(rows)))
    return rows, codes, distinct


def _character_ngrams(documents: list[str]) -> Occurrences:
    """The n-grams within words that are padded with a space on each side. Case is kept."""
    rows, codes, words = _tokenize(documents, str.split)
    letters = np.frombuffer("".join(f" {word} " for word in words).encode("utf-32-le"), "<u4")
    owner = np.repeat(np.arange(len(words)), [len(word) + 2 for word in words])
    hashes = letters.astype(np.uint64)
    owners, terms = [], []
    for size in NGRAM_SIZES:
        hashes = hashes[:-1] * PRIME + letters[size - 1 :]
        within = owner[: len(hashes)] == owner[size - 1 :]
        owners.append(owner[: len(hashes)][within])
        terms.append(hashes[within])
    usage = _counts(rows, codes, (len(documents), len(words)))
    return Occurrences(np.concatenate(owners), np.concatenate(terms), usage)


def _counts(rows: Indices, columns: Indices, shape: tuple[int, int]) -> sparse.csr_matrix:
    return sparse.csr_matrix((np.ones(len(rows), np.float32), (rows, columns)), shape)
