"""What a participant can run: a baseline with its settings, or a model of their own."""

import math
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import fields, is_dataclass
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any

from politicit.archives import File, list_files
from politicit.baselines import NAMES, NEURAL_PACKAGES
from politicit.errors import PoliticitError, SubmissionError, reported_as
from politicit.ingestion.model import Limits, run_model
from politicit.ingestion.packing import find_code
from politicit.ingestion.process import Log
from politicit.scoring.submission import REFUSED
from politicit.tables.labels import Labels
from politicit.tables.texts import Texts
from politicit.tables.validate import read_predictions
from politicit.wording import listing, printable

System = Callable[[Texts, Texts], Labels]
"""From training and test texts to validated predictions. Each call trains anew."""

HERE = Limits(30 * 24 * 3600, "this Python")


def find_systems(names: Sequence[str], settings: Sequence[str], log: Log) -> dict[str, System]:
    """The system for each name, which is a baseline's or the path of a model.

    A setting, written KEY=VALUE, goes to each baseline that has it.
    """
    given = {}
    for setting in settings:
        key, _, text = setting.partition("=")
        given[key] = text
    systems: dict[str, System] = {}
    known: dict[str, Any] = {}
    for name in names:
        if name not in NAMES:
            systems[name] = partial(run_model, _code(Path(name)), limits=HERE, log=log)
            continue
        model = _model_class(name)
        kinds = {field.name: field.type for field in fields(model)} if is_dataclass(model) else {}
        values = {key: _value(key, text, kinds[key]) for key, text in given.items() if key in kinds}
        systems[name] = partial(_run_baseline, name, values)
        known |= kinds
    unknown = [key for key in given if key not in known]
    if unknown:
        if known:
            advice = f"The settings are {listing(list(known), 20)}."
        else:
            advice = "Only encoder, lora and hybrid have any. "
            advice += "For a model of your own, edit its file."
        raise PoliticitError(f"There is no setting {listing(unknown)}. {advice}")
    return systems


def _run_baseline(name: str, settings: Mapping[str, object], train: Texts, test: Texts) -> Labels:
    model = _model_class(name)(**settings)
    try:
        model.fit(train.frame())
    except ValueError as error:  # The libraries' way of saying that there is too little text.
        cause = printable(str(error), 500)
        raise PoliticitError(f"{name} cannot learn from this training file: {cause}") from None
    table = model.predict(test.without_labels().frame()).to_csv(index=False).encode()
    return read_predictions(File.holding(name, table), train.labels.task, test.labels)


def _model_class(name: str) -> Any:
    try:
        return import_module(f"politicit.baselines.{name}").Model
    except ModuleNotFoundError as error:
        if error.name not in NEURAL_PACKAGES:
            raise
        raise PoliticitError(
            f'{name} needs the package {error.name}. Run `pip install ".[neural]"` in a clone, or '
            f"`pip install {' '.join(NEURAL_PACKAGES)}`."
        ) from None


def _code(path: Path) -> list[File]:
    with reported_as(SubmissionError, REFUSED):
        code = find_code(list_files(path)) if path.exists() else []
    if not code:
        raise PoliticitError(
            f"{printable(str(path))} is no baseline, Python file or folder with model.py. "
            f"The baselines are {', '.join(NAMES)}."
        )
    return code


def _value(key: str, text: str, kind: object) -> object:
    """A setting's text as the type of its field: text, or a number above 0."""
    if kind is str:
        return text
    with suppress(ValueError):
        number = float(text) if kind is float else int(text)
        if 0 < number < math.inf:
            return number
    wanted = "a number" if kind is float else "a whole number"
    raise PoliticitError(f'The setting {key} must be {wanted} above 0, not "{printable(text)}".')
