"""Predicting every training item with a model that has not seen it."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from politicit.config.task import Cell
from politicit.errors import PoliticitError
from politicit.ingestion.systems import System
from politicit.kinds.codes import NOT_ENTERED
from politicit.tables.labels import Labels
from politicit.tables.texts import Texts
from politicit.version import SEED
from politicit.wording import listing


def deal(gold: Labels, folds: int) -> NDArray[np.intp]:
    """Each item's fold. Items with the same labels are dealt in turn, whatever the file's order."""
    if not 2 <= folds <= len(gold):
        raise PoliticitError(f"--folds must be from 2 to the number of items, {len(gold):,}.")
    shuffled = np.random.default_rng(SEED).permutation(np.argsort(list(gold.ids)))
    keys = [*gold.strata.codes.T, gold.sets]
    order = shuffled[np.lexsort([key[shuffled] for key in keys])]
    return np.argsort(order) % folds


def held_out(system: System, data: Texts, folds: NDArray[np.intp]) -> Iterator[Labels]:
    """After each fold, the predictions so far."""
    gold = data.labels
    ids = np.array(list(gold.ids), object)
    codes = np.full_like(gold.codes, NOT_ENTERED)
    entered: dict[Cell, None] = {}
    left_out: set[Cell] = set()
    for fold in np.unique(folds):
        test = data.only(ids[folds == fold])
        predicted = system(data.only(ids[folds != fold]), test)
        codes[folds == fold] = predicted.codes
        entered |= dict.fromkeys(predicted.entered)
        left_out |= set(test.labels.entered) - set(predicted.entered)
        partly = [gold.task.cell_title(cell) for cell in entered if cell in left_out]
        if partly:
            raise PoliticitError(
                f"A model predicted {listing(partly)} in some folds only. Make it do so in all."
            )
        yield replace(gold, codes=codes.copy(), notes=(), doubts=())
