"""The starting kit's files."""

import numpy as np

from politicit.bundling.competition import Competition
from politicit.bundling.data import Split
from politicit.bundling.template import edited_or_default
from politicit.ingestion.packing import code_zip
from politicit.scoring.labels import Labels
from politicit.scoring.locate import MODEL, RESULTS
from politicit.scoring.saving import csv_bytes, zip_bytes

KIT = "starting_kit"
KIT_FILES = ("README.md", "kit.py", MODEL, "notebook.ipynb", "requirements.txt")
SAMPLE_TABLE = f"sample_submission/{RESULTS}"
SAMPLE_ZIP, SAMPLE_CODE_ZIP = "sample_submission.zip", "sample_code_submission.zip"


def guide_files(competition: Competition) -> dict[str, bytes]:
    """Only these files are taken from starting_kit/: others may hide what no audit can read."""
    folder = competition.folder
    return {name: edited_or_default(folder, f"{KIT}/{name}").read_bytes() for name in KIT_FILES}


def sample_predictions(split: Split) -> bytes:
    """The commonest training labels for every test cluster. The gold plays no part."""
    train, ids = split.train.clusters, split.test.clusters.ids
    combinations, counts = np.unique(train.codes, axis=0, return_counts=True)
    codes = np.tile(combinations[counts.argmax()], (len(ids), 1))
    return csv_bytes(Labels(train.task, ids, codes).rows())


def sample_files(predictions: bytes, model: bytes | None) -> dict[str, bytes]:
    files = {SAMPLE_TABLE: predictions, SAMPLE_ZIP: zip_bytes({RESULTS: predictions})}
    return files if model is None else files | {SAMPLE_CODE_ZIP: code_zip({MODEL: model})}
