"""Turning predictions or a model into a zip that both platforms accept."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from politicit.archives import File, list_files
from politicit.config.task import Task
from politicit.errors import InputError, Problem, SubmissionError
from politicit.ingestion.model import Limits, Needs, code_files, run_model
from politicit.ingestion.process import Log
from politicit.saving import csv_bytes, zip_bytes
from politicit.scoring.submission import RESERVED
from politicit.tables.labels import Labels
from politicit.tables.locate import MODEL, RESULTS, find_model, unpack, unpack_run
from politicit.tables.texts import Texts

TRIAL = Limits(seconds=600, image="this Python environment")
TRIAL_ITEMS = 10  # To predict, and to train on for each label.
# CodaLab runs ingestion only for a zip that has this file.
METADATA = b"description: A code submission\n"


def predictions_zip(predictions: Labels) -> bytes:
    return zip_bytes({RESULTS: csv_bytes(predictions.rows(with_sets=False))})


def code_zip(files: Mapping[str, bytes]) -> bytes:
    return zip_bytes({**files, "metadata": METADATA})


def find_code(files: list[File], task: Task | None = None) -> list[File]:
    """The files of a code submission; none if it is not one. A lone .py file is the model."""
    if len(files) == 1 and files[0].suffix == ".py":
        return [replace(files[0], name=MODEL)]
    files = unpack_run(files, task) if task else unpack(files)
    model = find_model(files)
    if model is None:
        return []
    code = code_files(files, model)
    if any(file.name.startswith("metadata/") for file in code):
        raise InputError(
            Problem("The platforms reserve the name `metadata`.", "Rename that folder.")
        )
    code = [file for file in code if file.name not in ("metadata", "metadata.yaml")]
    return [file for file in code if not file.name.startswith(RESERVED)]


def pack_code(code: list[File], train: Texts, test: Texts, log: Log) -> tuple[bytes, Needs]:
    """Zip the model, and try it from that zip on a few items with every label among them."""
    zipped = code_zip({file.name: file.read() for file in code})
    code = find_code(list_files(File.holding("code.zip", zipped)))
    needs = Needs()
    few = _few_of_each_label(train)
    try:
        run_model(code, few, test.only(list(test.labels.ids)[:TRIAL_ITEMS]), TRIAL, log, needs)
    except SubmissionError:  # A sound model may need more data than that.
        log(f"The model failed when trained on {few.labels.size}, so it is tried on all of them.\n")
        run_model(code, train, test, TRIAL, log, needs)
    return zipped, needs


def _few_of_each_label(train: Texts) -> Texts:
    rows: set[int] = set()
    for codes in train.labels.strata.codes.T:
        for code in np.unique(codes):
            rows.update(np.flatnonzero(codes == code)[:TRIAL_ITEMS].tolist())
    ids = list(train.labels.ids)
    return train.only(ids[row] for row in sorted(rows))
