"""Reading the subtasks of competition.yaml."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from politicit.config.reader import Section
from politicit.config.subtask import Subtask
from politicit.kinds.label import Label
from politicit.metrics import METRICS
from politicit.metrics.metric import Metric
from politicit.metrics.own import OwnMetric
from politicit.wording import did_you_mean, fold, listing, printable, quote

MAX_LABELS = 200


def parse_subtasks(listed: Section, folder: Path) -> tuple[Subtask, ...]:
    """`folder` is the configuration's, in which own metrics are looked for."""
    sections = {name: listed.section(name) for name in listed}
    subtasks = [_subtask(name, section, folder) for name, section in sections.items()]
    subtasks = [_with_implies(subtask, sections[subtask.name], subtasks) for subtask in subtasks]
    for section in sections.values():
        section.refuse_other_keys()
    return tuple(subtasks)


def require_label(section: Section, key: str, label: str, labels: Sequence[str]) -> None:
    if label not in labels:
        fix = f"{did_you_mean(label, labels)}The labels are {listing(labels)}."
        section.complain(key, f"{quote(label)} is not a label.", fix)


def _subtask(name: str, section: Section, folder: Path) -> Subtask:
    subtask = Subtask(name, section.text("title", name))
    if section.has("columns"):
        subtask = _with_label_set(subtask, section)
    else:
        subtask = _with_label(subtask, section)
    metric = _metric(section, subtask.kind.default_metric, folder)
    if not isinstance(subtask.kind, metric.takes):
        _refuse_keys(section, ["columns"], f"the metric {metric.name}")
    _refuse_keys(section, metric.refuses, f"the metric {metric.name}")
    scored = tuple(dict.fromkeys(section.texts("scored_labels")))
    for label in scored:
        require_label(section, "scored_labels", label, subtask.kind.classes)
    return replace(subtask, metric=metric, scored_labels=scored)


def _with_label(subtask: Subtask, section: Section) -> Subtask:
    unscored = section.word("unscored")
    listed = section.distinct_texts("labels", MAX_LABELS)
    labels = tuple(label for label in listed if fold(label) != fold(unscored))
    values = (*labels, unscored) if unscored else labels
    aliases = _aliases(section.section("aliases"), values)
    return replace(subtask, labels=labels, unscored=unscored, aliases=aliases)


def _with_label_set(subtask: Subtask, section: Section) -> Subtask:
    columns = section.distinct_texts("columns", MAX_LABELS)
    of_a_label = "labels", "aliases", "implies", "unscored"
    _refuse_keys(section, of_a_label, "`columns`, which each hold 0 or 1")
    return replace(subtask, columns=columns)


def _refuse_keys(section: Section, keys: Sequence[str], rival: str) -> None:
    for key in keys:
        if section.has(key):
            section.complain(key, f"cannot go with {rival}.", "Remove one of the two.")


def _metric(section: Section, default: str, folder: Path) -> Metric:
    typed = section.text("metric", default)
    file, _, function = typed.rpartition(":")
    if file.endswith(".py") and function.isidentifier():
        if not (folder / file).is_file():
            fix = "The path is relative to the configuration."
            section.complain("metric", f"{printable(file)} was not found.", fix)
        return OwnMetric((folder / file).resolve(), function, section.number("worst", 0.0))
    if section.has("worst"):
        section.complain("worst", "is for a metric of your own.", "Remove the key.")
    if fold(typed) not in METRICS:
        hint = did_you_mean(typed, METRICS)
        fix = f"Use one of {listing(list(METRICS), 20)}, or your own as FILE.py:FUNCTION."
        section.complain("metric", f"{quote(typed)} is unknown.", hint + fix)
    return METRICS.get(fold(typed), METRICS[default])


def _aliases(section: Section, values: Sequence[str]) -> dict[str, str]:
    aliases = section.pairs()
    meanings = {fold(value): value for value in values}
    for alias, label in aliases.items():
        require_label(section, alias, label, values)
        if meanings.setdefault(fold(alias), label) != label:
            section.complain(alias, f"already means {quote(meanings[fold(alias)])}.")
    return aliases


def _with_implies(subtask: Subtask, section: Section, subtasks: Sequence[Subtask]) -> Subtask:
    """`implies` joins subtasks whose answer is one label."""
    values = {other.name: other.kind.values for other in subtasks if isinstance(other.kind, Label)}
    if subtask.name not in values:
        return subtask
    rules, implies = section.section("implies"), {}
    for other in values:
        if other != subtask.name and rules.has(other):
            pairs = rules.section(other)
            implies[other] = pairs.pairs()
            for label, implied in implies[other].items():
                require_label(pairs, label, label, values[subtask.name])
                require_label(pairs, label, implied, values[other])
    rules.refuse_other_keys()
    return replace(subtask, implies=implies)
