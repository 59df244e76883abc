"""After ExtremITA: a causal language model with LoRA answers chunks of an item, and they vote.

It scores the candidate answers in place of generating freely, so every answer is a label.
"""

import math
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
import torch
from peft import LoraConfig, get_peft_model
from transformers import AutoModelForCausalLM, AutoTokenizer

from politicit.baselines.neural.batches import Rows, Tokens, flattened, padded
from politicit.baselines.neural.fine_tuning import FineTuned
from politicit.baselines.neural.pretrained import DEVICE, FAST, load
from politicit.baselines.shared.base import Items, documents

ATTENTION = ["q_proj", "k_proj", "v_proj", "o_proj"]
TOKENS_PER_WORD = 6  # At most. Without a limit, a text without spaces would exhaust the memory.


@dataclass
class Model(FineTuned):
    """Trains LoRA adapters to follow a chunk of text with "subtask: label"."""

    model: str = "Qwen/Qwen2.5-0.5B-Instruct"
    epochs: int = 2
    learning_rate: float = 3e-4
    batch_size: int = 4
    rank: int = 8
    chunk_words: int = 200

    def build(self) -> torch.nn.Module:
        self.tokenizer = load(AutoTokenizer, self.model)
        adapters = LoraConfig(
            r=self.rank, lora_alpha=2 * self.rank, lora_dropout=0.05, target_modules=ATTENTION
        )
        answers = []
        for name in self.targets:
            for label in self.classes[name]:
                answers.append(f"\n\n{name}: {label}\n".replace("_", " "))
        return Answering(
            get_peft_model(load(AutoModelForCausalLM, self.model, dtype=FAST), adapters),
            self.tokenizer(answers, add_special_tokens=False)["input_ids"],
        )

    def pieces(self, items: Items) -> tuple[Tokens, Rows]:
        chunks, owners = flattened([self._chunks(text.split(" ")) for text in documents(items)])
        most = TOKENS_PER_WORD * self.chunk_words
        return self.tokenizer(chunks, truncation=True, max_length=most)["input_ids"], owners

    def _chunks(self, words: list[str]) -> list[str]:
        """The words in chunks of equal length, so that each chunk deserves its vote."""
        chunk_count = math.ceil(len(words) / self.chunk_words)
        ends = np.linspace(0, len(words), chunk_count + 1).astype(int)
        return [" ".join(words[start:end]) for start, end in pairwise(ends)]


class Answering(torch.nn.Module):
    """The log-probability of each answer after a chunk, all in one pass.

    The answers stand in one row after the chunk. The mask lets each see only the chunk and
    itself, and its positions go on from the chunk's end.
    """

    def __init__(self, language_model: Any, answers: Tokens) -> None:
        super().__init__()
        self.language_model = language_model
        self.ids = torch.tensor([token for answer in answers for token in answer], device=DEVICE)
        self.offsets = torch.cat([torch.arange(len(answer), device=DEVICE) for answer in answers])
        self.answer = (self.offsets == 0).cumsum(0)
        # A subtask's answers start alike, so the first token need not be scored.
        self.scored = torch.nn.functional.one_hot(self.answer - 1) * (self.offsets > 0)[:, None]

    def forward(self, tokens: Tokens) -> torch.Tensor:
        chunks, real = padded(tokens, 0)
        size, width = chunks.shape
        # 0 for the chunk, -1 for its padding, and from 1 the answers.
        part = torch.cat([real.long() - 1, self.answer.expand(size, -1)], 1)
        sees = ((part[:, None] == 0) | (part[:, None] == part[..., None])).tril()
        start = torch.arange(width, device=DEVICE).expand(size, -1)
        logits = self.language_model(
            input_ids=torch.cat([chunks, self.ids.expand(size, -1)], 1),
            attention_mask=torch.where(sees, 0, torch.finfo(FAST).min).to(FAST)[:, None],
            position_ids=torch.cat([start, real.sum(1, keepdim=True) + self.offsets], 1),
            logits_to_keep=len(self.ids),
            use_cache=False,
        ).logits.float()
        following = self.ids.roll(-1).expand(size, -1)[..., None]
        each: torch.Tensor = logits.gather(2, following) - logits.logsumexp(2, keepdim=True)
        return (each * self.scored.roll(-1, 0)).sum(1)
