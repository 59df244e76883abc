"""After Tübingen's second system: one fine-tuned encoder, with a head for each subtask."""

from dataclasses import dataclass

import torch
from transformers import AutoModel, AutoTokenizer

from politicit.baselines.neural.batches import Rows, Tokens, flattened, mean_states
from politicit.baselines.neural.fine_tuning import FineTuned
from politicit.baselines.neural.pretrained import load
from politicit.baselines.shared.base import Items


@dataclass
class Model(FineTuned):
    """Fine-tunes the encoder on single texts. An item's texts then vote."""

    model: str = "FacebookAI/xlm-roberta-base"
    epochs: int = 3
    learning_rate: float = 2e-5
    batch_size: int = 16
    max_tokens: int = 128

    def build(self) -> torch.nn.Module:
        self.tokenizer = load(AutoTokenizer, self.model)
        return Network(self.model, sum(self.sizes))

    def pieces(self, items: Items) -> tuple[Tokens, Rows]:
        texts, owners = flattened(items)
        most = min(self.max_tokens, self.tokenizer.model_max_length)
        return self.tokenizer(texts, truncation=True, max_length=most)["input_ids"], owners


class Network(torch.nn.Module):
    """An encoder, and a linear layer from a text's mean state to a logit for each class."""

    def __init__(self, name: str, classes: int) -> None:
        super().__init__()
        self.encoder = load(AutoModel, name, dtype=torch.float32)
        # The table of words is most of a multilingual model, and a small task sees little of it.
        self.encoder.get_input_embeddings().requires_grad_(False)
        self.heads = torch.nn.Linear(self.encoder.config.hidden_size, classes)

    def forward(self, tokens: Tokens) -> torch.Tensor:
        logits: torch.Tensor = self.heads(mean_states(self.encoder, tokens))
        return logits
