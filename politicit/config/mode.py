"""How much a phase tells its participants."""

from enum import StrEnum


class Mode(StrEnum):
    """What the scorer does with a valid submission."""

    OPEN = "open"  # Scores and the full report.
    LIVE = "live"  # Scores, but nothing for each class: the gold is still secret.
    BLIND = "blind"  # The reference has ids only: a receipt, and the worst scores.
    WAITING = "waiting"  # The phase has no files yet, so every submission is refused.
