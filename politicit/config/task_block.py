"""The `task` block of competition.yaml: reading it, and writing it for the programs."""

import re
from collections.abc import Mapping
from dataclasses import fields, is_dataclass, replace
from pathlib import Path
from typing import Any

import yaml

from politicit.config.reader import CONFIG, Config, Section, repeated
from politicit.config.subtask_block import parse_subtasks
from politicit.config.task import DEFAULT_ITEM, Task, TestSets, track_mark
from politicit.errors import PoliticitError
from politicit.metrics.metric import Metric
from politicit.wording import listing, printable, quote

MAX_TEST_SETS = 100
NAME = re.compile(r"\w[\w .-]*")
NAME_FIX = "Use letters, digits and underscores: it becomes part of a score's key."


def load_task(file: str | Path = CONFIG, track: str | None = None) -> Task:
    """Read the `task` block of a competition.yaml. Raises PoliticitError with every mistake.

    If the file has tracks, `track` names one.

    Example:
        task = politicit.load_task("competition.yaml")
        task.label_columns, task.subtasks[0].labels
    """
    with Config(Path(file), track or "") as config:
        return parse_task(config)


def parse_task(config: Config) -> Task:
    if config.tracks and not config.track:
        raise PoliticitError(
            f"{printable(str(config.file))} has the tracks {listing(config.tracks, 20)}. Name one "
            "with --track NAME, or in Python with load_task(FILE, track=NAME)."
        )
    if not config.has("task"):
        config.complain("task", "is missing.", "Add it, with `id_column` and `subtasks`.")
        return Task("", ())
    block = config.section("task")
    listed = block.section("subtasks")
    if not list(listed):
        block.complain("subtasks", "names no subtask.", "Add `column: {labels: [a, b]}` under it.")
    test_sets = _test_sets(block.section("test_sets")) if block.has("test_sets") else None
    task = Task(
        subtasks=parse_subtasks(listed, config.file.parent, test_sets.names if test_sets else ()),
        id_column=block.text("id_column"),
        id_aliases=block.texts("id_aliases"),
        text_column=block.text("text_column", "tweet"),
        item=block.text("item", DEFAULT_ITEM),
        context_columns=block.texts("context_columns"),
        test_sets=test_sets,
        partial_entries=block.flag("partial_entries", False),
    )
    if config.tracks:
        others = [track_mark(name) for name in config.tracks if name != config.track]
        task = replace(task, track=config.track, other_tracks=tuple(others))
    elif set(config) <= {"task", "docker_image"}:  # It may be a program's, or a kit's.
        task = replace(
            task, track=block.text("track", ""), other_tracks=block.texts("other_tracks")
        )
    block.refuse_other_keys()
    if not re.fullmatch(r"\w[\w -]{0,29}", task.item):
        block.complain("item", "is not a short noun.", "Write one like `tweet`.")
    for name in listed:
        if not NAME.fullmatch(name):
            listed.complain(name, "this name cannot be used.", NAME_FIX)
    _require_distinct_names(task, block)
    return task


def task_files(task: Task) -> dict[str, bytes]:
    """A competition.yaml that holds this task and nothing else, and its own metrics' files.

    The keys are the fields' names, so no setting can fail to reach the server.
    """
    block = _plain(task)
    files: dict[str, bytes] = {}
    block["subtasks"] = {keys.pop("name"): keys for keys in block["subtasks"]}
    for subtask in task.subtasks:
        block["subtasks"][subtask.name] |= subtask.metric.settings()
        files |= {name: file.read_bytes() for name, file in subtask.metric.files().items()}
    text = yaml.safe_dump({"task": block}, sort_keys=False, default_flow_style=None)
    return {CONFIG: text.encode()} | files


def _plain(value: Any) -> Any:
    """A value as YAML's own types, without any field that is empty."""
    if isinstance(value, Metric):
        return str(value)
    if is_dataclass(value):
        found = {field.name: getattr(value, field.name) for field in fields(value)}
        return {name: _plain(inner) for name, inner in found.items() if inner}
    if isinstance(value, Mapping):
        return {name: _plain(inner) for name, inner in value.items()}
    return list(map(_plain, value)) if isinstance(value, tuple) else value


def _test_sets(section: Section) -> TestSets:
    test_sets = TestSets(section.text("column"), section.distinct_texts("names", MAX_TEST_SETS))
    for name in test_sets.names:
        if not NAME.fullmatch(name):
            section.complain("names", f"{quote(name)} cannot be used.", NAME_FIX)
    section.refuse_other_keys()
    return test_sets


def _require_distinct_names(task: Task, block: Section) -> None:
    """Of columns, of scores and of own metrics' files."""
    columns = [task.id_column, *task.id_aliases, *task.input_columns]
    for column in task.columns:
        columns += [column.name, *column.other_names]
    for name in repeated(columns):
        block.complain("", f"the column name {quote(name)} is used twice.", "Rename one.")
    for key in repeated([measure.key for measure in task.measures] if task.subtasks else []):
        found = f"two scores would have the key {quote(key)}."
        block.complain("subtasks", found, "Rename a subtask or a test set.")
    files = {file for subtask in task.subtasks for file in subtask.metric.files().values()}
    for name in repeated([file.name for file in files]):
        block.complain("subtasks", f"two metrics' files are named {quote(name)}.", "Rename one.")
