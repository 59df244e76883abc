"""The task: which columns a table has and which labels they may hold."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from functools import cached_property
from pathlib import Path

import yaml

from politicit.config.reader import CONFIG, Config, Section
from politicit.wording import did_you_mean, listing, quote

MEAN_KEY = "mean_f1"
MAX_LABELS = 200


def fold(name: str) -> str:
    """The form in which headers and labels are compared: `Moderate-Left` is `moderate_left`."""
    plain = unicodedata.normalize("NFC", name.strip().casefold())
    # Only between other characters: "-" and "--" are labels of their own.
    return re.sub(r"(?<=[^\s_-])[\s_-]++(?=.)", "_", plain)


@dataclass(frozen=True)
class Subtask:
    column: str
    title: str
    labels: tuple[str, ...]
    aliases: Mapping[str, str] = field(default_factory=dict)
    implies: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    """For each other column, the label there that follows from a label here."""

    @property
    def key(self) -> str:
        """The name of this subtask's score."""
        return f"{self.column}_f1"

    @cached_property
    def spellings(self) -> dict[str, int]:
        """Every accepted spelling, folded, with the position of its label."""
        named = {label: label for label in self.labels} | dict(self.aliases)
        return {fold(name): self.labels.index(label) for name, label in named.items()}


@dataclass(frozen=True)
class Task:
    id_column: str
    subtasks: tuple[Subtask, ...]
    text_column: str = "tweet"
    id_aliases: tuple[str, ...] = ()

    @property
    def label_columns(self) -> list[str]:
        return [subtask.column for subtask in self.subtasks]

    @property
    def score_keys(self) -> list[str]:
        return [MEAN_KEY, *(subtask.key for subtask in self.subtasks)]

    def subtask(self, column: str) -> Subtask:
        return self.subtasks[self.label_columns.index(column)]

    def to_yaml(self) -> str:
        """A competition.yaml that holds this task and nothing else.

        Its keys are the fields' names, so no setting can fail to reach the server.
        """
        block = asdict(self)
        block["subtasks"] = {subtask.pop("column"): subtask for subtask in block["subtasks"]}
        return yaml.safe_dump({"task": block}, sort_keys=False, default_flow_style=None)


def load_task(file: str | Path = CONFIG) -> Task:
    """Read the `task` block of a competition.yaml."""
    with Config(Path(file)) as config:
        return parse_task(config)


def parse_task(config: Section) -> Task:
    if not config.has("task"):
        config.complain("task", "is missing.", "Add it, with `id_column` and `subtasks`.")
        return Task("", ())
    block = config.section("task")
    listed = block.section("subtasks")
    sections = {column: listed.section(column) for column in listed}
    if not sections:
        block.complain("subtasks", "names no subtask.", "Add `column: {labels: [a, b]}` under it.")
    labels = {column: _labels(section) for column, section in sections.items()}
    task = Task(
        id_column=block.text("id_column"),
        id_aliases=block.texts("id_aliases"),
        text_column=block.text("text_column", "tweet"),
        subtasks=tuple(_subtask(column, section, labels) for column, section in sections.items()),
    )
    block.refuse_other_keys()
    for column in sections:
        if not re.fullmatch(r"\w[\w .-]*", column) or f"{fold(column)}_f1" == MEAN_KEY:
            fix = 'Use letters, digits and underscores, and not "mean".'
            listed.complain(column, "this name cannot be part of a score's key.", fix)
    for name in _repeated([task.id_column, *task.id_aliases, task.text_column, *sections]):
        block.complain("", f"the column name {quote(name)} is used twice.", "Rename one.")
    return task


def _labels(section: Section) -> tuple[str, ...]:
    labels = section.texts("labels")
    if not 2 <= len(labels) <= MAX_LABELS:
        section.complain("labels", f"needs 2 to {MAX_LABELS} labels.", "List them: [a, b].")
    for label in _repeated(labels):
        fix = "Letter case, spaces, hyphens and underscores do not tell labels apart."
        section.complain("labels", f"{quote(label)} is listed twice.", fix)
    return labels


def _subtask(column: str, section: Section, labels: Mapping[str, tuple[str, ...]]) -> Subtask:
    alias_section = section.section("aliases")
    aliases = alias_section.pairs()
    meanings = {fold(label): label for label in labels[column]}
    for alias, label in aliases.items():
        require_label(alias_section, alias, label, labels[column])
        if meanings.setdefault(fold(alias), label) != label:
            alias_section.complain(alias, f"already means {quote(meanings[fold(alias)])}.")

    implies_section = section.section("implies")
    others = [other for other in labels if other != column]
    implies = {}
    for other in filter(implies_section.has, others):
        pairs = implies_section.section(other)
        implies[other] = pairs.pairs()
        for label, implied in implies[other].items():
            require_label(pairs, label, label, labels[column])
            require_label(pairs, label, implied, labels[other])
    implies_section.refuse_other_keys()

    title = section.text("title", column)
    section.refuse_other_keys()
    return Subtask(column, title, labels[column], aliases, implies)


def require_label(section: Section, key: str, label: str, labels: Sequence[str]) -> None:
    if label not in labels:
        fix = f"{did_you_mean(label, labels)}The labels are {listing(labels)}."
        section.complain(key, f"{quote(label)} is not a label.", fix)


def _repeated(names: Sequence[str]) -> list[str]:
    first: dict[str, int] = {}
    return [name for at, name in enumerate(names) if first.setdefault(fold(name), at) != at]
