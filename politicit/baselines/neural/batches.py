"""Texts as batches of tokens. Those of like length go together, so that little is padding."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from tqdm import tqdm

from politicit.baselines.neural.pretrained import DEVICE, FAST
from politicit.baselines.shared.base import Items
from politicit.metrics import Floats

Tokens = Sequence[Sequence[int]]
Rows = NDArray[np.intp]
BATCH_TOKENS = 1024 if DEVICE.type == "cpu" else 8192  # On a CPU, what stays in the cache.


def flattened(items: Items) -> tuple[list[str], Rows]:
    """All texts, and the item of each."""
    owners = np.repeat(np.arange(len(items)), list(map(len, items)))
    return [text for texts in items for text in texts], owners


def item_means(values: Floats, owners: Rows) -> Floats:
    """Each item's mean of its texts' rows. `owners` is as `flattened` returns it."""
    _, starts, counts = np.unique(owners, return_index=True, return_counts=True)
    return np.asarray(np.add.reduceat(values, starts) / counts[:, None])


def padded(tokens: Tokens, pad: int) -> tuple[torch.Tensor, torch.Tensor]:
    """The tokens, filled up on the right, and which of them are real."""
    lengths = np.array([len(text) for text in tokens])
    real = np.arange(max(1, lengths.max())) < lengths[:, None]
    ids = np.full(real.shape, pad)
    ids[real] = np.concatenate(tokens)
    return torch.from_numpy(ids).to(DEVICE), torch.from_numpy(real).to(DEVICE)


def mean_states(encoder: Any, tokens: Tokens) -> torch.Tensor:
    """The last layer's mean over each text's tokens."""
    ids, real = padded(tokens, getattr(encoder.config, "pad_token_id", None) or 0)
    states: torch.Tensor = encoder(input_ids=ids, attention_mask=real.long()).last_hidden_state
    return (states.float() * real[..., None]).sum(1) / real.sum(1, keepdim=True).clamp(min=1)


def autocast() -> torch.autocast:
    """A context that computes in bfloat16, where the hardware has it."""
    return torch.autocast(DEVICE.type, torch.bfloat16, enabled=FAST is torch.bfloat16)


def outputs(network: Any, tokens: Tokens, activity: str) -> Floats:
    """What `network` gives for each text, in the texts' order."""
    batches = list(_by_length(tokens))
    parts = []
    with torch.inference_mode(), tqdm(desc=activity, total=len(tokens), unit=" texts") as bar:
        for rows in batches:
            parts.append(network([tokens[row] for row in rows]).float().cpu().numpy())
            bar.update(len(rows))
    return np.asarray(np.concatenate(parts)[np.argsort(np.concatenate(batches))])


def _by_length(tokens: Tokens) -> Iterator[Rows]:
    """The rows of each batch. The longest come first, so that a lack of memory shows at once."""
    order = np.argsort([-len(text) for text in tokens], kind="stable")
    start = 0
    while start < len(order):
        size = max(1, BATCH_TOKENS // max(1, len(tokens[order[start]])))
        yield order[start : start + size]
        start += size
