"""Trying the organizer's own metrics before any participant meets them."""

from dataclasses import replace

import numpy as np

from politicit.archives import File
from politicit.bundling.kit import sample_predictions
from politicit.config.competition import DEFAULT_IMAGE, Competition
from politicit.data.folder import Data
from politicit.errors import PoliticitError
from politicit.ingestion.image import imports_beyond_the_image
from politicit.metrics import OwnMetric
from politicit.scoring.companions import companions
from politicit.scoring.scores import Scores, compare
from politicit.tables.labels import NOT_ENTERED
from politicit.version import SEED
from politicit.wording import listing, printable


def try_own_metrics(competition: Competition, data: Data) -> None:
    """Raise PoliticitError if an own metric would fail on the platform.

    It is tried on perfect, constant and random runs, and on one that enters as little else as
    it may.
    """
    task, random = competition.task, np.random.default_rng(SEED)
    for subtask in task.subtasks:
        if not isinstance(subtask.metric, OwnMetric):
            continue
        file = subtask.metric.file
        lacking = imports_beyond_the_image([File.at(file)])
        if lacking and competition.docker_image == DEFAULT_IMAGE:
            raise PoliticitError(
                f"{printable(file.name)} imports {listing(lacking)}, which the scorer will not "
                "have. Only that one file travels with it. Do without, or set `docker_image`."
            )
        for split in data.splits:
            gold = split.counted().gold
            runs = [gold.codes, sample_predictions(split).only(gold.ids).codes]
            sizes = [len(column.values) for column in task.columns]
            runs.append(random.integers(sizes, size=gold.codes.shape, dtype=np.int16))
            if task.partial_entries:
                least = np.full_like(gold.codes, NOT_ENTERED)
                for entered in subtask, *companions(task, subtask, len(gold)):
                    span = task.span(entered)
                    least[:, span] = gold.codes[:, span]
                runs.append(least)
            for codes in runs:
                _require_within_worst(compare(gold, replace(gold, codes=codes)))


def _require_within_worst(scores: Scores) -> None:
    """Stop if a score is worse than its metric's worst, which the leaderboard would then show."""
    task = scores.task
    for cell, score in scores.cells.items():
        subtask = task.subtasks[cell.subtask]
        if task.partial_entries and score < subtask.metric.worst - 1e-9:
            raise PoliticitError(
                f"The metric of {subtask.name} gives a trial run {score:g}, which is worse than "
                f"the {subtask.metric.worst:g} for a part that was left out. Add `worst:` to the "
                "subtask, with the metric's worst value."
            )
