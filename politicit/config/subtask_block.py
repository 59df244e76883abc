"""Reading the subtasks of competition.yaml."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from politicit.config.reader import Section
from politicit.config.subtask import Subtask
from politicit.kinds.kind import Kind
from politicit.kinds.label import Label
from politicit.kinds.number_codes import LARGEST, number_in
from politicit.kinds.numbers import Numbers
from politicit.metrics import METRICS
from politicit.metrics.metric import Metric
from politicit.metrics.own import OwnMetric
from politicit.wording import did_you_mean, fold, listing, printable, quote

MAX_LABELS, MAX_COLUMNS = 5_000, 200
LEAST_WIDTH = 0.01
OF_A_LABEL = ("labels", "aliases", "implies", "unscored")


def parse_subtasks(listed: Section, folder: Path, test_sets: Sequence[str]) -> tuple[Subtask, ...]:
    """`folder` is the configuration's, in which own metrics are looked for."""
    sections = {name: listed.section(name) for name in listed}
    subtasks = [_subtask(name, section, folder) for name, section in sections.items()]
    subtasks = [_with_implies(subtask, sections[subtask.name], subtasks) for subtask in subtasks]
    subtasks = [_with_not_asked(subtask, sections[subtask.name], test_sets) for subtask in subtasks]
    for section in sections.values():
        section.refuse_other_keys()
    _require_one_direction(listed, subtasks)
    return tuple(subtasks)


def require_label(section: Section, key: str, label: str, labels: Sequence[str]) -> None:
    if label not in labels:
        fix = f"{did_you_mean(label, labels)}The labels are {listing(labels)}."
        section.complain(key, f"{quote(label)} is not a label.", fix)


def _subtask(name: str, section: Section, folder: Path) -> Subtask:
    title, other_names = section.text("title", name), section.texts("column_aliases")
    subtask = Subtask(name, title, column_aliases=other_names)
    if section.has("range"):
        subtask = _with_numbers(subtask, section)
    elif section.has("columns"):
        subtask = _with_label_set(subtask, section)
    else:
        subtask = _with_label(subtask, section, folder)
    metric = _metric(section, subtask.kind, folder)
    _refuse_keys(section, metric.refuses, f"the metric {metric.name}")
    if "scored_labels" in metric.refuses:
        return replace(subtask, metric=metric)
    scored = tuple(dict.fromkeys(section.texts("scored_labels")))
    for label in scored:
        require_label(section, "scored_labels", label, subtask.kind.classes)
    return replace(subtask, metric=metric, scored_labels=scored)


def _with_label(subtask: Subtask, section: Section, folder: Path) -> Subtask:
    unscored = section.word("unscored")
    listed = section.distinct_texts("labels", MAX_LABELS, folder)
    labels = tuple(label for label in listed if fold(label) != fold(unscored))
    values = (*labels, unscored) if unscored else labels
    aliases = _aliases(section.section("aliases"), values)
    return replace(subtask, labels=labels, unscored=unscored, aliases=aliases)


def _with_label_set(subtask: Subtask, section: Section) -> Subtask:
    columns = section.distinct_texts("columns", MAX_COLUMNS)
    _refuse_keys(section, OF_A_LABEL, "`columns`, which each hold 0 or 1")
    return replace(subtask, columns=columns)


def _with_numbers(subtask: Subtask, section: Section) -> Subtask:
    ends = tuple(map(number_in, section.texts("range")))
    if len(ends) != 2 or not -LARGEST <= ends[0] < ends[1] <= LARGEST:
        fix = "Write the lowest and the highest number, as in [0, 3], within -1e9 and 1e9."
        section.complain("range", "is not a range.", fix)
        ends = 0.0, 1.0
    if ends[1] - ends[0] < LEAST_WIDTH:
        fix = "Multiply the numbers by a power of ten."
        section.complain("range", "is too narrow for scores that have six decimals.", fix)
    _refuse_keys(section, OF_A_LABEL, "`range`, which is for numbers")
    columns = section.distinct_texts("columns", MAX_COLUMNS) if section.has("columns") else ()
    return replace(subtask, range=ends, columns=columns)


def _require_one_direction(listed: Section, subtasks: Sequence[Subtask]) -> None:
    higher = [subtask.name for subtask in subtasks if subtask.metric.higher_is_better]
    lower = [subtask.name for subtask in subtasks if not subtask.metric.higher_is_better]
    if higher and lower:
        found = (
            f"higher is better for {listing(higher)} and lower for {listing(lower)}, so their "
            "scores have no mean."
        )
        fix = "Give them metrics that point the same way, or make them `tracks`."
        listed.complain("", found, fix)


def _refuse_keys(section: Section, keys: Sequence[str], rival: str) -> None:
    for key in keys:
        if section.has(key):
            section.complain(key, f"cannot go with {rival}.", "Remove one of the two.")


def _metric(section: Section, kind: Kind, folder: Path) -> Metric:
    typed = section.text("metric", kind.default_metric)
    file, _, function = typed.rpartition(":")
    if file.endswith(".py") and function.isidentifier():
        return _own_metric(section, folder, file, function)
    for key in "worst", "lower_is_better":
        if section.has(key):
            section.complain(key, "is for a metric of your own.", "Remove the key.")
    fitting = {name: metric for name, metric in METRICS.items() if isinstance(kind, metric.takes)}
    if fold(typed) in fitting:
        return fitting[fold(typed)]
    fix = f"Use one of {listing(list(fitting), 20)}, or your own as FILE.py:FUNCTION."
    if fold(typed) in METRICS:
        if METRICS[fold(typed)].takes is Numbers:
            fix = f"For numbers, give the subtask a `range`, as in [0, 3], and no `labels`. {fix}"
        section.complain("metric", f"{fold(typed)} cannot go with {kind.noun}.", fix)
    else:
        section.complain(
            "metric", f"{quote(typed)} is unknown.", did_you_mean(typed, fitting) + fix
        )
    return METRICS[kind.default_metric]


def _own_metric(section: Section, folder: Path, file: str, function: str) -> Metric:
    if not (folder / file).is_file():
        fix = "The path is relative to the configuration."
        section.complain("metric", f"{printable(file)} was not found.", fix)
    lower_is_better = section.flag("lower_is_better", False)
    if lower_is_better and not section.has("worst"):
        fix = "Add it: a leaderboard shows it where there is no score, and 0 would stand first."
        section.complain("lower_is_better", "needs `worst`, the metric's worst value.", fix)
    worst = section.number("worst", 0.0)
    return OwnMetric((folder / file).resolve(), function, worst, not lower_is_better)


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


def _with_not_asked(subtask: Subtask, section: Section, test_sets: Sequence[str]) -> Subtask:
    if not section.has("not_asked"):
        return subtask
    if not (subtask.columns and test_sets):
        found = "is for a subtask with `columns`, in a task with `test_sets`."
        section.complain("not_asked", found, "Add those, or remove the key.")
        return subtask
    listed, not_asked = section.section("not_asked"), {}
    for test_set in test_sets:
        names = listed.texts(test_set)
        for name in names:
            if name not in subtask.columns:
                fix = f"{did_you_mean(name, subtask.columns)}They are {listing(subtask.columns)}."
                listed.complain(test_set, f"{quote(name)} is not one of the `columns`.", fix)
        if set(names).issuperset(subtask.scored_labels or subtask.columns):
            fix = "Ask for one column at least, or make this subtask a track without that test set."
            listed.complain(test_set, "leaves nothing to score.", fix)
        elif names:
            not_asked[test_set] = tuple(name for name in subtask.columns if name in names)
    listed.refuse_other_keys()
    return replace(subtask, not_asked=not_asked)
