"""After ExtremITA: a causal language model with LoRA answers chunks of an item, and they vote.

It scores the candidate answers in place of generating freely, so every answer is a label.
"""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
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
    share: float = 0.5
    """Of the layers: the upper ones, which get adapters."""

    def build(self) -> torch.nn.Module:
        self.tokenizer = load(AutoTokenizer, self.model)
        language_model = load(AutoModelForCausalLM, self.model, dtype=FAST)
        layers = language_model.config.get_text_config().num_hidden_layers
        adapters = LoraConfig(
            r=self.rank,
            lora_alpha=2 * self.rank,
            target_modules=ATTENTION,
            # No gradient has to pass through the layers below these.
            layers_to_transform=list(
                range(layers - math.ceil(layers * min(1, self.share)), layers)
            ),
        )
        subtasks = []
        for name in self.targets:
            answers = [f"\n\n{name}: {label}\n".replace("_", " ") for label in self.classes[name]]
            subtasks.append(self.tokenizer(answers, add_special_tokens=False)["input_ids"])
            if any(later[: len(one)] == one for one, later in pairwise(sorted(subtasks[-1]))):
                raise ValueError(f"the model's tokens do not tell the labels of {name} apart.")
        return Answering(get_peft_model(language_model, adapters), subtasks)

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

    Only the tokens that tell a subtask's answers apart are scored. So the input after the chunk is
    a tree of the answers' beginnings, each of which sees only the chunk and its own start.
    """

    def __init__(self, language_model: Any, subtasks: Sequence[Tokens]) -> None:
        super().__init__()
        self.language_model = language_model
        choices = [steps for answers in subtasks for steps in _choices(answers)]
        forks = sorted({start for steps in choices for start, _ in steps})
        tree = sorted({fork[:end] for fork in forks for end in range(1, len(fork) + 1)})
        steps = [(answer, *step) for answer, path in enumerate(choices) for step in path]

        def tensor(values: Sequence[object]) -> torch.Tensor:
            return torch.tensor(values, device=DEVICE)

        self.ids, self.depths = tensor([n[-1] for n in tree]), tensor([len(n) - 1 for n in tree])
        self.sees = tensor([[node[: len(other)] == other for other in tree] for node in tree])
        self.forks = tensor([tree.index(fork) for fork in forks])
        self.step_forks = tensor([forks.index(start) for _, start, _ in steps])
        self.step_tokens = tensor([token for _, _, token in steps])
        answers = tensor([answer for answer, _, _ in steps])
        self.step_answers = torch.nn.functional.one_hot(answers, len(choices))

    def forward(self, tokens: Tokens) -> torch.Tensor:
        chunks, real = padded(tokens, 0)
        size, width = chunks.shape
        length = width + len(self.ids)
        sees = torch.ones(size, length, length, dtype=torch.bool, device=DEVICE).tril()
        sees[:, :, :width] &= real[:, None]
        sees[:, width:, width:] = self.sees
        start = torch.arange(width, device=DEVICE).expand(size, -1)
        logits = self.language_model(
            input_ids=torch.cat([chunks, self.ids.expand(size, -1)], 1),
            attention_mask=torch.where(sees, 0, torch.finfo(FAST).min).to(FAST)[:, None],
            position_ids=torch.cat([start, real.sum(1, keepdim=True) + self.depths], 1),
            logits_to_keep=width + self.forks,
            use_cache=False,
        ).logits.float()
        each: torch.Tensor = logits.log_softmax(2)[:, self.step_forks, self.step_tokens]
        return (each[..., None] * self.step_answers).sum(1)


def _choices(answers: Tokens) -> Iterator[list[tuple[tuple[int, ...], int]]]:
    """For each answer, the places where it parts from others: its start, and its next token."""
    following = defaultdict(set)
    for answer in answers:
        for end in range(1, len(answer)):
            following[tuple(answer[:end])].add(answer[end])
    for answer in answers:
        steps = [(tuple(answer[:end]), answer[end]) for end in range(1, len(answer))]
        yield [(start, token) for start, token in steps if len(following[start]) > 1]
