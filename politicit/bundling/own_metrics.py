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
from politicit.scoring.scores import compare
from politicit.tables.labels import NOT_ENTERED
from politicit.version import SEED
from politicit.wording import listing, printable


def try_own_metrics(competition: Competition, data: Data) -> None:
    """On perfect, constant and random runs, and on a run that enters that subtask alone."""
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
            gold = split.gold
            runs = [gold.codes, sample_predictions(split).only(gold.ids).codes]
            sizes = [len(column.values) for column in task.columns]
            runs.append(random.integers(sizes, size=gold.codes.shape, dtype=np.int16))
            if task.partial_entries:
                runs.append(np.full_like(gold.codes, NOT_ENTERED))
                runs[-1][:, task.span(subtask)] = gold.codes[:, task.span(subtask)]
            for codes in runs:
                compare(gold, replace(gold, codes=codes))
