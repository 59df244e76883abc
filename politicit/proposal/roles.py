"""The rules by which a column is the id, the text, context or a subtask. Any other is left out.

Whatever is context reaches participants, so the rules for that are the strictest.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from politicit.errors import PoliticitError
from politicit.kinds.number_codes import number_in
from politicit.proposal.answers import (
    CLASS_NAME,
    MOST_GRADES,
    Proposed,
    proposed,
    with_flags_joined,
)
from politicit.proposal.survey import Seen
from politicit.wording import did_you_mean, fold, listing, quote

GLANCE = 5_000  # Rows by which the look of a column's cells is judged.
MOST_LABELS = 200  # Without --labels.
ID_NAME = re.compile(r"(^|[_\W])(id|idx|index)($|[_\W])|^id(?!e|i)|(?<![aeiou])id$|guid|uuid")
TEXT_NAME = re.compile(r"text|tweet|sentence|content|post|comment|message|review|body")
ABOUT_THE_ITEM = re.compile(
    r"(^|_)(topic|target|lang|language|dialect|split|set|fold|source|domain|corpus|subcorpus|genre|"
    r"year|month|day|country|platform|annotator|annotators|worker|round|batch)$"
)
MAY_GIVE_AWAY = re.compile(
    r"rational|expla|reason|justif|rephras|correct|annot|note|answer|label|gold|span|evidence|"
    r"user|author|name|mail|url|link|date|time|locat"
)


@dataclass
class Roles:
    """What each column is taken for."""

    text: str
    id: str = ""
    """Empty if the rows have none."""
    is_cluster: bool = False
    context: list[str] = field(default_factory=list)
    subtasks: list[Proposed] = field(default_factory=list)
    left_out: dict[str, str] = field(default_factory=dict)
    """With the reason."""


def choose_roles(columns: Sequence[Seen], named_labels: Sequence[str]) -> Roles:
    """`named_labels` are the label columns, if the organizer has settled them."""
    answers = [_named(name, columns) for name in dict.fromkeys(named_labels)]
    rest = [column for column in columns if column not in answers]
    text = _text(rest)
    rest.remove(text)
    if not answers:
        answers = list(filter(_is_surely_an_answer, rest))
        rest = [column for column in rest if column not in answers]
    if not answers:
        raise PoliticitError(
            f"No column is surely a label: there are {listing([c.name for c in columns], 20)}. "
            "Name those that are with --labels."
        )
    roles = Roles(text.name, subtasks=with_flags_joined(answers, list(map(_subtask, answers))))
    ids = [column for column in rest if _may_be_the_id(column, answers)]
    if ids:
        chosen = max(ids, key=lambda column: bool(ID_NAME.search(fold(column.name))))
        roles.id, roles.is_cluster = chosen.name, 1.5 * chosen.distinct < len(chosen.cells)
        rest.remove(chosen)
    for column in rest:
        reason = _why_no_context(column, text, answers)
        if reason:
            roles.left_out[column.name] = reason
        else:
            roles.context.append(column.name)
    return roles


def _named(name: str, columns: Sequence[Seen]) -> Seen:
    for column in columns:
        if fold(column.name) == fold(name):
            return column
    names = [column.name for column in columns]
    raise PoliticitError(
        f"--labels {quote(name)} is no column of the training file. {did_you_mean(name, names)}"
        f"Its columns are {listing(names, 20)}."
    )


def _subtask(column: Seen) -> Proposed:
    subtask = proposed(column)
    if subtask is None:
        raise PoliticitError(
            f"The column {quote(column.name)} has {len(column.values):,} different values. A "
            "subtask has 2 to 5,000 labels, lists of 2 to 200 classes, or numbers."
        )
    return subtask


def _text(columns: Sequence[Seen]) -> Seen:
    """Of the columns with many different texts, the one that is named so, or else the longest."""
    texts = [column for column in columns if _is_prose(column) or _is_words(column)]
    if not texts:
        raise PoliticitError(
            "No column has a text for each row. Name the columns that hold labels with --labels, "
            "or write competition.yaml by hand after a plain `politicit init`."
        )

    def merit(column: Seen) -> tuple[bool, bool, float]:
        is_named = bool(TEXT_NAME.search(fold(column.name))) and _is_prose(column)
        return not MAY_GIVE_AWAY.search(fold(column.name)), is_named, _length(column)

    return max(texts, key=merit)


def _is_surely_an_answer(column: Seen) -> bool:
    """It is filled everywhere, with a few values that recur, with lists, or with decimals."""
    name = fold(column.name)
    if "" in column.values or ABOUT_THE_ITEM.search(name) or ID_NAME.search(name):
        return False
    if column.distinct > MOST_LABELS and _is_prose(column) and column.cells[0][:1] != "[":
        return False
    is_digits = all(value.isdecimal() for value in column.values)
    if is_digits and column.distinct > MOST_GRADES and not CLASS_NAME.search(name):
        return False
    subtask = proposed(column)
    if subtask and subtask.range:
        return not all(number_in(value).is_integer() for value in column.values)
    if subtask and subtask.labels:
        is_few = len(subtask.labels) <= min(MOST_LABELS, max(2, len(column.cells) / 4))
        return is_few and not (_length(column) > 60 or _is_an_id_of_few(column))
    return subtask is not None


def _is_an_id_of_few(column: Seen) -> bool:
    """Labels recur from file to file, and the ids of clusters do not."""
    training, *others = map(set, column.by_file)
    is_new = [len(values - training) > len(values) / 2 for values in others]
    return column.distinct > MOST_GRADES and (any(is_new) or _is_codes(column))


def _may_be_the_id(column: Seen, answers: Sequence[Seen]) -> bool:
    """It is named or written like one, and the rows that share a value share their labels."""
    if not column.is_everywhere or "" in column.values or column.distinct < 2:
        return False
    is_named = bool(ID_NAME.search(fold(column.name)))
    if column.distinct == len(column.cells):
        return is_named or _is_codes(column)
    return (is_named or _is_codes(column)) and all(_decides(column, answer) for answer in answers)


def _why_no_context(column: Seen, text: Seen, answers: Sequence[Seen]) -> str:
    """Nothing if it is a further text, or words that differ from row to row."""
    if not column.is_everywhere:
        return "not every file has it"
    if column.values[""] > 0.01 * column.values.total():
        return "it is empty in some rows"
    if MAY_GIVE_AWAY.search(fold(column.name)):
        return "by its name, it may give a label or a person away"
    if _is_prose(column):
        return ""
    if not _is_words(column):
        return "it may be a label, an input or neither"
    rows = list(zip(column.cells[:GLANCE], text.cells, strict=False))
    is_in_the_text = sum(cell.casefold() in whole.casefold() for cell, whole in rows) > 0.95 * len(
        rows
    )
    varies = 2 * column.distinct > len(column.cells)
    if not (is_in_the_text or varies) or any(_decides(column, answer) for answer in answers):
        return "it may be a finer label"
    return ""


def _decides(column: Seen, answer: Seen) -> bool:
    """Whether enough rows share a value to tell, and nearly all of those share their answer."""
    groups = defaultdict(list)
    for value, label in zip(column.cells, answer.cells, strict=True):
        groups[value].append(label)
    shared = [labels for labels in groups.values() if len(labels) > 1]
    agreeing = sum(len(labels) for labels in shared if len(set(labels)) == 1)
    rows = sum(map(len, shared))
    return rows >= min(10, len(column.cells) / 2) and agreeing >= 0.9 * rows


def _length(column: Seen) -> float:
    cells = column.cells[:GLANCE]
    return sum(map(len, cells)) / len(cells)


def _is_varied(column: Seen) -> bool:
    return column.distinct > min(MOST_LABELS, len(column.cells) / 4)


def _is_prose(column: Seen) -> bool:
    """Long cells of many words, or in a script without spaces."""
    cells = column.cells[:GLANCE]
    wordy = sum(cell.count(" ") >= 3 or not cell.isascii() for cell in cells)
    return _is_varied(column) and _length(column) >= 20 and 2 * wordy > len(cells)


def _is_words(column: Seen) -> bool:
    cells = column.cells[:GLANCE]
    plain = sum(not re.search(r"[\d_@/]", cell) and any(map(str.isalpha, cell)) for cell in cells)
    return _is_varied(column) and plain > 0.7 * len(cells)


def _is_codes(column: Seen) -> bool:
    """Long runs of letters and digits, as hashes and the ids of posts are."""
    code = re.compile(r"(?=.*\d)[\w@:-]{8,}", re.ASCII)
    is_date = re.compile(r"\d{4}-\d\d-\d\d")
    return all(code.fullmatch(cell) and not is_date.match(cell) for cell in column.cells[:GLANCE])
