"""The starting kit's files."""

import re
from collections.abc import Mapping

import numpy as np

from politicit.bundling.template import edited_or_default
from politicit.config.competition import Competition
from politicit.data.folder import Split
from politicit.data.practice import practice_split
from politicit.ingestion.packing import code_zip
from politicit.saving import zip_bytes
from politicit.tables.labels import Labels
from politicit.tables.locate import MODEL, RESULTS, TRAIN
from politicit.tables.texts import Texts

KIT = "starting_kit"
KIT_FILES = ("README.md", "kit.py", MODEL, "notebook.ipynb", "requirements.txt")
SAMPLE_TABLE = f"sample_submission/{RESULTS}"
SAMPLE_ZIP, SAMPLE_CODE_ZIP = "sample_submission.zip", "sample_code_submission.zip"
FOR_A_TRACK = "This kit is for the track `%s`. Each other track has a kit of its own.\n\n"
LOCAL = "local"
SCORING = re.compile(rb"^python kit\.py score practice/gold\.csv results\.csv", re.MULTILINE)
SCORING_LOCALLY = b"""\
python kit.py baseline model.py --train local/train.csv --test local/test.csv --out local.csv
python kit.py score local/gold.csv local.csv"""
ABOUT_LOCAL = b"""
**This phase's labels are on the server only**, so `practice/` has no `gold.csv`. To score a model
here, use `local/`, which is a part of the training data:

```sh
%b
```
"""


def guide_files(competition: Competition) -> dict[str, bytes]:
    """The kit's guide, script, model and notebook, as the organizer has edited them.

    Nothing else is taken from starting_kit/: other files may hide what no audit can read.
    """
    paths = {name: edited_or_default(competition, f"{KIT}/{name}") for name in KIT_FILES}
    files = {name: path.read_bytes() for name, path in paths.items()}
    if competition.track:
        files["README.md"] = (FOR_A_TRACK % competition.track).encode() + files["README.md"]
    return files


def local_split(training: Texts) -> Split:
    """A part of the training data to score on, for as long as Practice's gold is private."""
    return Split.of(LOCAL, *practice_split(training))


def local_files(training: Texts) -> dict[str, bytes]:
    split = local_split(training)
    return {f"{LOCAL}/{TRAIN}": split.train.as_csv()} | split.files()


def scoring_locally(guide: Mapping[str, bytes]) -> dict[str, bytes]:
    """The guide's files, with commands that score on those local files."""
    readme = SCORING.sub(SCORING_LOCALLY, guide["README.md"])
    return {**guide, "README.md": readme + ABOUT_LOCAL % SCORING_LOCALLY}


def sample_predictions(split: Split) -> Labels:
    """The commonest scored training answers for every test item. The gold plays no part."""
    train, test = split.train.labels, split.test.labels
    subtasks = train.task.subtasks
    _, combinations, sizes = np.unique(
        train.strata.codes, axis=0, return_inverse=True, return_counts=True
    )
    combinations = combinations.ravel()
    counted = np.sum([subtask.kind.counted(train.of(subtask)) for subtask in subtasks], axis=0)
    # An item that counts in most subtasks, and among those one with the commonest answers.
    best = np.lexsort([combinations, -sizes[combinations], -counted])[0]
    alike = combinations == combinations[best]
    answers = np.concatenate(
        [subtask.kind.typical(train.of(subtask)[alike]) for subtask in subtasks]
    )
    return Labels(train.task, test.ids, np.tile(answers, (len(test), 1)), test.sets)


def sample_files(predictions: bytes, model: bytes | None) -> dict[str, bytes]:
    """The sample submissions: a table, its zip, and a zip of code if there is a model."""
    files = {SAMPLE_TABLE: predictions, SAMPLE_ZIP: zip_bytes({RESULTS: predictions})}
    if model is not None:
        files[SAMPLE_CODE_ZIP] = code_zip({MODEL: model})
    return files
