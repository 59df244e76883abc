"""The rules by which a column is the id, the text, context or a subtask. Any other is left out.

The id, the text and the context reach participants, so the rules for those are the strictest.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from politicit.errors import PoliticitError
from politicit.kinds.number_codes import number_in
from politicit.proposal import looks
from politicit.proposal.answers import (
    CLASS_NAME,
    MOST_GRADES,
    Proposed,
    proposed,
    rare_labels,
    require_labelled,
    with_flags_joined,
)
from politicit.proposal.survey import Seen
from politicit.wording import count, did_you_mean, fold, listing, quote

ID_NAME = re.compile(
    r"(^|[_\W])(id|idx|index)($|[_\W])|^id(?![ei])|^(\w|gu|uu|tweet|pair|post|doc|item|text)id$"
)
TEXT_NAMES = ("text", "tweet", "sentence", "post", "content", "message", "review", "headline")
LABEL_NAMES = ("label", "labels", "class", "gold", "y")
ABOUT_THE_ITEM = re.compile(
    r"(^|_)(topic|target|lang|language|dialect|split|set|fold|source|domain|corpus|subcorpus|genre|"
    r"year|month|day|country|platform|round|batch|verified|confidence|agreement)$|"
    r"^ann_?\d|annot|rater|worker"
)
MAY_GIVE_AWAY = re.compile(
    r"rational|expla|reason|justif|rephras|correct|annot|note|answer|label|gold|span|evidence|"
    r"comment$|output|predict|raw|user|author|name|mail|url|link|date|time|locat"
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
    notes: list[str] = field(default_factory=list)


def choose_roles(columns: Sequence[Seen], named_labels: Sequence[str]) -> Roles:
    """`named_labels` are the label columns, if the organizer has settled them."""
    answers = [_named(name, columns) for name in dict.fromkeys(named_labels)] or _answers(columns)
    for answer in answers:
        require_labelled(answer)
    rest = [column for column in columns if not (column in answers or column.is_apart)]
    telling = _telling(rest, answers)
    text = _text(rest, telling)
    rest.remove(text)
    subtasks = list(map(_subtask, answers))
    roles = Roles(text.name, subtasks=with_flags_joined(answers, subtasks))
    roles.notes += filter(None, map(rare_labels, answers, subtasks))
    for column in columns:
        if column.is_apart and column not in answers:
            roles.left_out[column.name] = "it lies in a label file"
    ids = [column for column in rest if _may_be_the_id(column, text, answers)]
    if ids:
        chosen = max(ids, key=_merit_as_id)
        roles.id, roles.is_cluster = chosen.name, 1.5 * chosen.distinct < len(chosen.cells)
        rest.remove(chosen)
    for column in rest:
        reason = _why_no_context(column, text, answers)
        if column in telling:
            reason = "it gives a label away"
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


def _answers(columns: Sequence[Seen]) -> list[Seen]:
    """The column that is named as the label, or else all that surely hold answers."""
    named = list(filter(_is_named_as_the_label, columns))
    answers = named or list(filter(_is_surely_an_answer, columns))
    if not answers:
        raise PoliticitError(
            f"No column is surely a label: there are {listing([c.name for c in columns], 20)}. "
            "Name those that are with --labels."
        )
    return answers


def _is_named_as_the_label(column: Seen) -> bool:
    if fold(column.name) == "target":  # In words, that is rather what a stance is towards.
        return all(abs(number_in(cell)) >= 0 for cell in column.cells if cell)
    return fold(column.name) in LABEL_NAMES and not looks.is_codes(column)


def _is_surely_an_answer(column: Seen) -> bool:
    """It is filled everywhere, with a few values that recur, with lists, or with decimals."""
    name = fold(column.name)
    if "" in column.cells or ABOUT_THE_ITEM.search(name) or ID_NAME.search(name):
        return False
    if looks.is_prose(column) and column.cells[0][:1] != "[":
        return False
    is_digits = all(value.isdecimal() for value in column.values)
    is_like_an_id = looks.is_codes(column) or (is_digits and not CLASS_NAME.search(name))
    if is_like_an_id and column.distinct > MOST_GRADES:
        return False
    subtask = proposed(column)
    if subtask and subtask.range:
        return any(number_in(value) % 1 > 0 for value in column.values)
    if subtask and subtask.labels:
        is_few = len(subtask.labels) <= min(looks.MOST_LABELS, max(2, len(column.cells) / 4))
        return is_few and looks.length(column) <= 60
    return subtask is not None


def _subtask(column: Seen) -> Proposed:
    subtask = proposed(column)
    if subtask is None:
        raise PoliticitError(
            f"The column {quote(column.name)} has {count(len(column.values), 'value')}. A subtask "
            "has 2 to 5,000 labels, lists of 2 to 200 classes, or numbers. See --labels."
        )
    return subtask


def _telling(columns: Sequence[Seen], answers: Sequence[Seen]) -> list[Seen]:
    """Of several texts, those that give a label away. A copy tells by being like the first."""
    texts = sorted(filter(looks.is_prose, columns), key=_merit_as_text, reverse=True)
    telling = []
    for position, column in enumerate(texts if texts[1:] else []):
        if any(looks.marks_a_class(column, answer, texts[:position]) for answer in answers):
            telling.append(column)
    return telling


def _text(columns: Sequence[Seen], telling: Sequence[Seen]) -> Seen:
    texts = [column for column in columns if looks.is_prose(column) or looks.is_words(column)]
    if not texts:
        raise PoliticitError(
            "No column has a text for each row. Name the columns that hold labels with --labels, "
            "or write competition.yaml by hand after a plain `politicit init`."
        )
    return max(texts, key=lambda column: (column not in telling, _merit_as_text(column)))


def _merit_as_text(column: Seen) -> tuple[bool, ...]:
    """Of equals, the first in the file is taken."""
    name = fold(column.name)
    is_named = any(word in name for word in TEXT_NAMES)
    is_harmless = not MAY_GIVE_AWAY.search(name)
    return name == "text", looks.is_prose(column), name in TEXT_NAMES, is_harmless, is_named


def _may_be_the_id(column: Seen, text: Seen, answers: Sequence[Seen]) -> bool:
    """It is named or written like one. If it repeats, it must be a cluster's, and no class's."""
    name = fold(column.name)
    is_like_one = ID_NAME.search(name) or looks.is_codes(column)
    if not (is_like_one and column.is_everywhere) or "" in column.values:
        return False
    if looks.is_prose(column):
        return False
    if column.distinct == len(column.cells):
        return True
    known = set(column.cells)
    recurs = any(2 * len(known.intersection(cells)) > len(set(cells)) for cells in column.later)
    is_a_class = column.distinct <= MOST_GRADES or (
        CLASS_NAME.search(name) and not looks.is_codes(column)
    )
    return not (recurs or is_a_class) and all(looks.decides(column, a, text) for a in answers)


def _merit_as_id(column: Seen) -> tuple[bool, ...]:
    name = fold(column.name)
    is_unique = column.distinct == len(column.cells)
    return column.is_key, is_unique, not MAY_GIVE_AWAY.search(name), bool(ID_NAME.search(name))


def _why_no_context(column: Seen, text: Seen, answers: Sequence[Seen]) -> str:
    """Nothing if it is a further text, or words that differ from row to row."""
    if not column.is_everywhere:
        return "not every file has it"
    if column.values[""] > 0.01 * column.values.total():
        return "it is empty in some rows"
    if not (looks.is_prose(column) or looks.is_words(column)):
        return "it may be a label, an input or neither"
    if MAY_GIVE_AWAY.search(fold(column.name)):
        return "by its name, it may give a label or a person away"
    varies = 2 * column.distinct > len(column.cells)
    may_be_input = looks.is_prose(column) or varies or looks.stands_in(column, text)
    if not may_be_input or any(looks.decides(column, answer, text) for answer in answers):
        return "it may be a finer label"
    return ""
