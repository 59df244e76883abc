"""Trying the organizer's own metrics before any participant meets them."""

import random
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from politicit.archives import File
from politicit.bundling.kit import sample_predictions
from politicit.config.competition import DEFAULT_IMAGE, Competition
from politicit.config.subtask import Subtask
from politicit.data.folder import Data, Split
from politicit.errors import PoliticitError
from politicit.ingestion.image import imports_beyond_the_image
from politicit.kinds.codes import NOT_ENTERED, Codes
from politicit.scoring.companions import companions
from politicit.scoring.scores import Scores, compare
from politicit.tables.labels import Labels
from politicit.version import SEED
from politicit.wording import listing, printable


def try_own_metrics(competition: Competition, data: Data) -> None:
    """Raise PoliticitError if an own metric would fail on the platform.

    It is tried on perfect, constant and random runs, and on one that enters as little else as
    it may.
    """
    for subtask in competition.task.subtasks:
        for file in subtask.metric.files().values():
            _require_imports(file, competition)
            for split in data.splits:
                gold = split.counted().gold
                for codes in _trial_runs(subtask, split, gold):
                    _require_within_worst(compare(gold, replace(gold, codes=codes)))


def _require_imports(file: Path, competition: Competition) -> None:
    lacking = imports_beyond_the_image([File.at(file)])
    if lacking and competition.docker_image == DEFAULT_IMAGE:
        raise PoliticitError(
            f"{printable(file.name)} imports {listing(lacking)}, which the scorer will not "
            "have. Only that one file travels with it. Do without, or set `docker_image`."
        )


def _trial_runs(subtask: Subtask, split: Split, gold: Labels) -> Iterator[Codes]:
    task, draw = gold.task, random.Random(SEED)
    yield gold.codes
    yield sample_predictions(split).only(gold.ids).codes
    invented = [[column.invent(draw) for column in task.columns] for _ in range(len(gold))]
    yield np.array(invented, task.code_type)
    if task.partial_entries:
        least = np.full_like(gold.codes, NOT_ENTERED)
        for entered in subtask, *companions(task, subtask, len(gold)):
            least[:, task.span(entered)] = gold.of(entered)
        yield least


def _require_within_worst(scores: Scores) -> None:
    """Stop if a score is worse than its metric's worst, which the leaderboard would then show."""
    task = scores.task
    for cell, score in scores.cells.items():
        subtask = task.subtasks[cell.subtask]
        if task.partial_entries and task.merit(score) < task.merit(subtask.worst) - 1e-9:
            raise PoliticitError(
                f"The metric of {subtask.name} gives a trial run {score:g}, which is worse than "
                f"the {subtask.worst:g} for a part that was left out. Add `worst:` to the "
                "subtask, with the metric's worst value."
            )
