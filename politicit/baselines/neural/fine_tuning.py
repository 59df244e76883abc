"""What `encoder` and `lora` share: a network learns each piece of an item's text, with the item's
labels, and an item's pieces vote with their log-probabilities."""

from abc import abstractmethod
from collections.abc import Iterator

import numpy as np
import torch
from tqdm import tqdm

from politicit.baselines.neural.batches import Rows, Tokens, autocast, item_means, outputs
from politicit.baselines.neural.pretrained import DEVICE
from politicit.baselines.shared.base import Items, JointBaseline, Targets
from politicit.metrics import Floats
from politicit.version import SEED

WARM_UP = 0.1  # The share of the steps in which the learning rate rises. Then it falls to zero.
SORTED_TOGETHER = 50  # Batches: enough for like lengths, few enough to stay random.


class FineTuned(JointBaseline):
    """A baseline that trains a network. A subclass builds it, and cuts items into pieces."""

    epochs: int
    learning_rate: float
    batch_size: int

    @abstractmethod
    def build(self) -> torch.nn.Module:
        """From a batch of tokens to a logit for each class of each subtask, side by side."""

    @abstractmethod
    def pieces(self, items: Items) -> tuple[Tokens, Rows]:
        """The tokens of each piece, and its item."""

    def learn(self, items: Items, targets: Targets) -> None:
        self.sizes = [int(classes.max()) + 1 for classes in targets.values()]
        self.network = self.build().to(DEVICE).train()
        tokens, owners = self.pieces(items)
        wanted = [torch.from_numpy(classes[owners]).to(DEVICE) for classes in targets.values()]
        # Unless the classes weigh the same, every vote goes to the commonest.
        weights = []
        for classes in wanted:
            weights.append(len(classes) / classes.bincount().clamp(min=1) / (classes.max() + 1))

        batches = list(self._batches(tokens))
        trained = [tensor for tensor in self.network.parameters() if tensor.requires_grad]
        optimizer = torch.optim.AdamW(trained, self.learning_rate, fused=True)
        steps = len(batches)
        schedule = torch.optim.lr_scheduler.LambdaLR(
            optimizer, lambda step: min((step + 1) / (WARM_UP * steps), 1 - step / steps)
        )
        for rows in tqdm(batches, "Training", unit=" batches"):
            batch = [tokens[row] for row in rows]
            rated = torch.split(self._log_probabilities(batch), self.sizes, 1)
            losses = []
            for scores, classes, weight in zip(rated, wanted, weights, strict=True):
                loss = torch.nn.functional.nll_loss(scores, classes[rows], weight, reduction="none")
                losses.append(loss.mean())
            torch.stack(losses).mean().backward()  # type: ignore[no-untyped-call]
            torch.nn.utils.clip_grad_norm_(trained, 1.0)
            optimizer.step()
            schedule.step()
            optimizer.zero_grad()
        self.network.eval()

    def rate(self, items: Items) -> dict[str, Floats]:
        tokens, owners = self.pieces(items)
        votes = item_means(outputs(self._log_probabilities, tokens, "Predicting"), owners)
        return dict(zip(self.targets, np.split(votes, np.cumsum(self.sizes)[:-1], 1), strict=True))

    def _log_probabilities(self, tokens: Tokens) -> torch.Tensor:
        with autocast():
            logits = self.network(tokens)
        by_subtask = logits.float().split(self.sizes, 1)
        return torch.cat([part.log_softmax(1) for part in by_subtask], 1)

    def _batches(self, tokens: Tokens) -> Iterator[Rows]:
        """The rows of each batch of each epoch: shuffled, but of like length within a batch."""
        random = np.random.default_rng(SEED)
        lengths = np.array([len(piece) for piece in tokens])
        group = np.arange(len(tokens)) // (SORTED_TOGETHER * self.batch_size)
        for _ in range(self.epochs):
            order = random.permutation(len(tokens))
            order = order[np.lexsort((lengths[order], group))]
            for start in random.permutation(range(0, len(order), self.batch_size)):
                yield order[start : start + self.batch_size]
