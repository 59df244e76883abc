"""The `task` block of competition.yaml: reading it, and writing it for the programs."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import fields, is_dataclass, replace
from pathlib import Path
from typing import Any

import yaml

from politicit.config.reader import CONFIG, Config, Section
from politicit.config.task import DEFAULT_ITEM, Subtask, Task, TestSets, fold
from politicit.metrics import DEFAULT_METRIC, METRICS, Metric, OwnMetric
from politicit.wording import did_you_mean, listing, printable, quote

MAX_LABELS = 200
MAX_TEST_SETS = 100
NAME = re.compile(r"\w[\w .-]*")
NAME_FIX = "Use letters, digits and underscores: it becomes part of a score's key."


def load_task(file: str | Path = CONFIG) -> Task:
    """Read the `task` block of a competition.yaml. Raises PoliticitError with every mistake.

    Example:
        task = politicit.load_task("competition.yaml")
        task.label_columns, task.subtasks[0].labels
    """
    with Config(Path(file)) as config:
        return parse_task(config)


def task_files(task: Task) -> dict[str, bytes]:
    """A competition.yaml that holds this task and nothing else, and its own metrics' files.

    The keys are the fields' names, so no setting can fail to reach the server.
    """
    block = _plain(task)
    block["subtasks"] = {subtask.pop("name"): subtask for subtask in block["subtasks"]}
    for subtask in task.subtasks:
        if isinstance(subtask.metric, OwnMetric) and subtask.metric.worst:
            block["subtasks"][subtask.name]["worst"] = subtask.metric.worst
    text = yaml.safe_dump({"task": block}, sort_keys=False, default_flow_style=None)
    own = [subtask.metric for subtask in task.subtasks if isinstance(subtask.metric, OwnMetric)]
    return {CONFIG: text.encode()} | {metric.shipped_as: metric.file.read_bytes() for metric in own}


def _plain(value: Any) -> Any:
    if isinstance(value, Metric | OwnMetric):
        return str(value)
    if is_dataclass(value):
        found = {field.name: getattr(value, field.name) for field in fields(value)}
        return {name: _plain(own) for name, own in found.items() if own}
    if isinstance(value, Mapping):
        return {name: _plain(own) for name, own in value.items()}
    return list(map(_plain, value)) if isinstance(value, tuple) else value


def parse_task(config: Config) -> Task:
    if not config.has("task"):
        config.complain("task", "is missing.", "Add it, with `id_column` and `subtasks`.")
        return Task("", ())
    block = config.section("task")
    listed = block.section("subtasks")
    sections = {name: listed.section(name) for name in listed}
    if not sections:
        block.complain("subtasks", "names no subtask.", "Add `column: {labels: [a, b]}` under it.")
    subtasks = [_subtask(name, section, config.file.parent) for name, section in sections.items()]
    task = Task(
        id_column=block.text("id_column"),
        id_aliases=block.texts("id_aliases"),
        text_column=block.text("text_column", "tweet"),
        item=block.text("item", DEFAULT_ITEM),
        context_columns=block.texts("context_columns"),
        test_sets=_test_sets(block.section("test_sets")) if block.has("test_sets") else None,
        partial_entries=block.flag("partial_entries", False),
        subtasks=tuple(_with_implies(own, sections[own.name], subtasks) for own in subtasks),
    )
    for section in block, *sections.values():
        section.refuse_other_keys()
    if not re.fullmatch(r"\w[\w -]{0,29}", task.item):
        block.complain("item", "is not a short noun.", "Write one like `tweet`.")
    for name in filter(lambda name: not NAME.fullmatch(name), sections):
        listed.complain(name, "this name cannot be used.", NAME_FIX)
    columns = [task.id_column, *task.id_aliases, *task.input_columns, *task.label_columns]
    for name in _repeated(columns):
        block.complain("", f"the column name {quote(name)} is used twice.", "Rename one.")
    for key in _repeated([measure.key for measure in task.measures] if sections else []):
        found = f"two scores would have the key {quote(key)}."
        block.complain("subtasks", found, "Rename a subtask or a test set.")
    own = {s.metric.file for s in task.subtasks if isinstance(s.metric, OwnMetric)}
    for name in _repeated([file.name for file in own]):
        block.complain("subtasks", f"two metrics' files are named {quote(name)}.", "Rename one.")
    return task


def _test_sets(section: Section) -> TestSets:
    test_sets = TestSets(section.text("column"), _distinct(section, "names", MAX_TEST_SETS))
    for name in filter(lambda name: not NAME.fullmatch(name), test_sets.names):
        section.complain("names", f"{quote(name)} cannot be used.", NAME_FIX)
    section.refuse_other_keys()
    return test_sets


def _subtask(name: str, section: Section, folder: Path) -> Subtask:
    title, metric = section.text("title", name), _metric(section, folder)
    if section.has("columns"):
        subtask = Subtask(name, title, columns=_distinct(section, "columns", MAX_LABELS))
        for key in filter(section.has, ("labels", "aliases", "implies", "unscored")):
            found = "cannot go with `columns`, which each hold 0 or 1."
            section.complain(key, found, "Remove one of the two.")
    else:
        unscored = section.word("unscored")
        labels = _distinct(section, "labels", MAX_LABELS)
        labels = tuple(label for label in labels if fold(label) != fold(unscored))
        subtask = Subtask(name, title, labels, unscored=unscored)
        subtask = replace(subtask, aliases=_aliases(section.section("aliases"), subtask))
    for key in filter(section.has, metric.refuses):
        section.complain(key, f"cannot go with the metric {metric.name}.", "Remove one of the two.")
    scored = tuple(dict.fromkeys(section.texts("scored_labels")))
    for label in scored:
        require_label(section, "scored_labels", label, subtask.classes)
    return replace(subtask, metric=metric, scored_labels=scored)


def _metric(section: Section, folder: Path) -> Metric | OwnMetric:
    typed = section.text("metric", DEFAULT_METRIC.name)
    file, _, function = typed.rpartition(":")
    if file.endswith(".py") and function.isidentifier():
        if not (folder / file).is_file():
            fix = "The path is relative to the configuration."
            section.complain("metric", f"{printable(file)} was not found.", fix)
        return OwnMetric((folder / file).resolve(), function, section.number("worst", 0.0))
    if section.has("worst"):
        section.complain("worst", "is for a metric of your own.", "Remove the key.")
    if fold(typed) not in METRICS:
        fix = f"Use one of {listing(list(METRICS), 20)}, or your own as FILE.py:FUNCTION."
        section.complain(
            "metric", f"{quote(typed)} is unknown.", did_you_mean(typed, METRICS) + fix
        )
    return METRICS.get(fold(typed), DEFAULT_METRIC)


def _distinct(section: Section, key: str, most: int) -> tuple[str, ...]:
    names = section.texts(key)
    if not 2 <= len(names) <= most:
        section.complain(key, f"needs 2 to {most} {key}.", "List them: [a, b].")
    for name in _repeated(names):
        fix = f"Letter case, spaces, hyphens and underscores do not tell {key} apart."
        section.complain(key, f"{quote(name)} is listed twice.", fix)
    return names


def _aliases(section: Section, subtask: Subtask) -> dict[str, str]:
    aliases, values = section.pairs(), subtask.label_columns[0].values
    meanings = {fold(value): value for value in values}
    for alias, label in aliases.items():
        require_label(section, alias, label, values)
        if meanings.setdefault(fold(alias), label) != label:
            section.complain(alias, f"already means {quote(meanings[fold(alias)])}.")
    return aliases


def _with_implies(subtask: Subtask, section: Section, subtasks: Sequence[Subtask]) -> Subtask:
    if subtask.columns:
        return subtask
    rules, implies = section.section("implies"), {}
    for other in subtasks:
        if other is not subtask and not other.columns and rules.has(other.name):
            pairs = rules.section(other.name)
            implies[other.name] = pairs.pairs()
            for label, implied in implies[other.name].items():
                require_label(pairs, label, label, subtask.label_columns[0].values)
                require_label(pairs, label, implied, other.label_columns[0].values)
    rules.refuse_other_keys()
    return replace(subtask, implies=implies)


def require_label(section: Section, key: str, label: str, labels: Sequence[str]) -> None:
    if label not in labels:
        fix = f"{did_you_mean(label, labels)}The labels are {listing(labels)}."
        section.complain(key, f"{quote(label)} is not a label.", fix)


def _repeated(names: Sequence[str]) -> list[str]:
    first: dict[str, int] = {}
    return [name for at, name in enumerate(names) if first.setdefault(fold(name), at) != at]
