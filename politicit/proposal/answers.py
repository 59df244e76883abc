"""Which subtask a column of answers makes."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from politicit.config.subtask_block import MAX_COLUMNS, MAX_LABELS
from politicit.errors import PoliticitError
from politicit.kinds.lists import entries_of
from politicit.kinds.number_codes import LARGEST, number_in
from politicit.proposal.survey import Seen
from politicit.wording import fold, listing, quote

MOST_GRADES = 20  # With more, whole numbers are no longer a few labels.
LEAST_FLAGS = 3  # Fewer 0/1 columns are rather subtasks of their own.
CLASS_NAME = re.compile(r"label|class|categor|intent")
FLAGS = {"0", "1", "0.0", "1.0", "True", "False", "true", "false"}


@dataclass(frozen=True)
class Proposed:
    """A subtask, by its keys. `name` is its column in the files, unless it has several."""

    name: str
    labels: Sequence[str] = ()
    columns: Sequence[str] = ()
    range: Sequence[int] = ()

    @property
    def column_names(self) -> Sequence[str]:
        return self.columns or [self.name]

    @property
    def description(self) -> str:
        if self.range:
            return f"a number from {self.range[0]} to {self.range[1]}, by Pearson correlation"
        if self.columns:
            return f"any of {len(self.columns)} classes, by macro-F1"
        return f"one of {len(self.labels):,} labels, by macro-F1"


def proposed(column: Seen) -> Proposed | None:
    """The subtask of one column. None if its values fit no kind."""
    values = [value for value in column.values if value]
    if all(value[0] + value[-1] == "[]" for value in values) or _are_bare_lists(values):
        return _from_lists(column.name, values)
    usable = [value for value in values if abs(number_in(value)) <= LARGEST]
    numbers = list(map(number_in, usable))
    # Beside decimals, a stray word is a fault that the import will point to.
    has_strays = len(values) - len(usable) == 1 and sum(number % 1 > 0 for number in numbers) > 1
    if len(usable) == len(values) or has_strays:
        is_whole = all(number.is_integer() for number in numbers)
        if len(set(numbers)) < 2:
            return None
        are_classes = len(set(numbers)) <= MOST_GRADES or CLASS_NAME.search(fold(column.name))
        if not (is_whole and are_classes):
            return Proposed(column.name, range=(math.floor(min(numbers)), math.ceil(max(numbers))))
        values = [re.sub(r"[.,]0+$", "", value) for value in sorted(values, key=number_in)]
    else:
        values.sort()
    labels = _distinct(values)
    return Proposed(column.name, labels) if 2 <= len(labels) <= MAX_LABELS else None


def require_labelled(column: Seen) -> None:
    """A test file without labels may have a placeholder, which must not become the gold."""
    known = set(map(fold, set(column.cells)))
    for cells in column.later:
        values = set(map(fold, set(cells)))
        is_placeholder = len(values) == 1 and len(cells) > 1 and not values <= known
        if not values - {""} or is_placeholder:
            raise PoliticitError(
                f"A development or test file has no labels in the column {quote(column.name)}. "
                "If they have another name there, add --rename OLD=NEW. If they lie in a file of "
                "their own, see --test-labels. If there are none yet, leave the file out, and add "
                "it later with `politicit import --test`."
            )


def rare_labels(column: Seen, subtask: Proposed) -> str:
    """A note on the labels that may be slips."""
    trained = Counter(map(fold, column.cells))
    rare = [label for label in subtask.labels if trained[fold(label)] + trained[f"{label}.0"] < 2]
    if not rare:
        return ""
    return f"{column.name}: in training once or never, so perhaps mistyped: {listing(rare)}."


def with_flags_joined(columns: Sequence[Seen], subtasks: Sequence[Proposed]) -> list[Proposed]:
    """Three 0/1 columns or more are the classes of one subtask."""
    flags = [column.name for column in columns if set(column.values) <= FLAGS]
    if not LEAST_FLAGS <= len(flags) <= MAX_COLUMNS:
        return list(subtasks)
    taken = {fold(column.name) for column in columns}
    name = next(name for name in ("labels", "classes", "label_set") if name not in taken)
    joined = [subtask for subtask in subtasks if subtask.name not in flags]
    first = [subtask.name for subtask in subtasks].index(flags[0])
    joined.insert(first, Proposed(name, columns=flags))
    return joined


def _are_bare_lists(values: Sequence[str]) -> bool:
    """As `joy,fear` beside `joy` and `fear`: most entries of the longer values stand alone too."""
    lists = [entries_of(value) or [] for value in values if not number_in(value) >= -LARGEST]
    alone = {entries[0] for entries in lists if len(entries) == 1}
    together = {entry for entries in lists if len(entries) > 1 for entry in entries}
    return 2 * len(together & alone) > len(together) > 1


def _from_lists(name: str, cells: Sequence[str]) -> Proposed | None:
    lists = [entries_of(cell) or [] for cell in cells]
    classes = _distinct(sorted(entry for entries in lists for entry in entries))
    if set(classes) <= FLAGS and len(set(map(len, lists))) == 1:
        classes = [f"{name}_{number}" for number in range(1, len(lists[0]) + 1)]
    return Proposed(name, columns=classes) if 2 <= len(classes) <= MAX_COLUMNS else None


def _distinct(values: Iterable[str]) -> list[str]:
    """The first of those that are spelt alike."""
    first: dict[str, str] = {}
    for value in values:
        first.setdefault(fold(value), value)
    return list(first.values())
