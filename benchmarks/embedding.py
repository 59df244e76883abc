"""`python embedding.py TRAIN.csv`: time `hybrid`'s embedding beside sentence-transformers."""

import sys
from timeit import timeit

import pandas as pd
from sentence_transformers import SentenceTransformer

from politicit.baselines.hybrid import Model
from politicit.baselines.neural.embedding import Embedder

TEXTS = 512

if __name__ == "__main__":
    texts = pd.read_csv(sys.argv[1]).iloc[:, -1].drop_duplicates().sample(TEXTS).tolist()
    ours = Embedder(Model.model, Model.layers, Model.max_tokens)
    theirs = SentenceTransformer(Model.model)
    theirs.max_seq_length = Model.max_tokens
    print(f"hybrid: {timeit(lambda: ours(texts), number=1):.1f} s")
    print(f"sentence-transformers: {timeit(lambda: theirs.encode(texts), number=1):.1f} s")
