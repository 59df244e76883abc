"""IronITA's metric for Task B. An own metric gets every label column, as text."""

import pandas as pd


def task_b(gold: pd.DataFrame, predictions: pd.DataFrame) -> float:
    """Macro-F1 over three classes: not ironic, ironic without sarcasm, and sarcastic."""
    truth, said = (
        table["irony"].to_numpy() + table["sarcasm"].to_numpy() for table in (gold, predictions)
    )
    scores = []
    for pair in ("00", "10", "11"):
        is_true, is_said = truth == pair, said == pair
        scores.append(2 * (is_true & is_said).sum() / max(1, is_true.sum() + is_said.sum()))
    return float(sum(scores) / len(scores))
