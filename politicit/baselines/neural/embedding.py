"""A frozen encoder's vector for each text."""

from functools import cache, partial

import numpy as np
from transformers import AutoConfig, AutoModel, AutoTokenizer

from politicit.baselines.neural.batches import mean_states, outputs
from politicit.baselines.neural.pretrained import DEVICE, FAST, load
from politicit.errors import PoliticitError
from politicit.metrics import Floats

DEPTH = 5 / 6  # The last layers serve the pretraining task, and say less about the text.


@cache
class Embedder:
    """Turns texts into vectors with the first layers of a pretrained encoder.

    There is one for each model and it remembers its texts, so cross-validation embeds each once.
    """

    def __init__(self, name: str, layers: int | None, max_tokens: int) -> None:
        depth = load(AutoConfig, name).num_hidden_layers
        layers = layers or round(DEPTH * depth)
        if layers > depth:
            raise PoliticitError(f"The model has only {depth} layers. Set `layers` to fewer.")
        self._encoder = load(AutoModel, name, num_hidden_layers=layers, dtype=FAST).to(DEVICE)
        self._tokenizer = load(AutoTokenizer, name)
        self._max_tokens = min(max_tokens, self._tokenizer.model_max_length)
        self._known: dict[str, Floats] = {}

    def __call__(self, texts: list[str]) -> Floats:
        new = [text for text in dict.fromkeys(texts) if text not in self._known]
        if new:
            tokens = self._tokenizer(new, truncation=True, max_length=self._max_tokens)["input_ids"]
            vectors = outputs(partial(mean_states, self._encoder), tokens, "Embedding")
            self._known.update(zip(new, vectors, strict=True))
        return np.stack([self._known[text] for text in texts])
