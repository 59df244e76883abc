"""Setting a label file beside its texts, before any column is known to be the id.

This serves the proposal only. The import joins the two files anew, by the task's id.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from politicit.archives import File
from politicit.data.label_files import headerless, require_same_ids, starts_with_one
from politicit.errors import InputError, Problem, reading
from politicit.proposal.answers import MOST_GRADES
from politicit.proposal.survey import UNNAMED_ID, Cells, SurveyedFile
from politicit.tables.locate import locate_table
from politicit.tables.whole import ID, NO_NAMES, read_whole
from politicit.wording import fold, printable, quote

NO_IDS = Problem(
    "It starts neither with the names of two columns nor with the id of a text.",
    "Give it two columns or more: the ids of the texts, and then the labels.",
)


@dataclass(frozen=True)
class Match:
    """A column of the label file and one of the texts, and how many values they share."""

    of_labels: str
    of_texts: str
    shared: int
    has_same_values: bool

    def __str__(self) -> str:
        return f"its {quote(self.of_labels)} as {quote(self.of_texts)}"


def read_file(
    path: Path,
    labels_file: Path | None,
    side: str,
    header: Sequence[str],
    label_names: Sequence[str],
) -> SurveyedFile:
    """A file's columns, with those of its label file if it has one.

    `label_names` are the columns after the id, should the label file have no header.
    """
    with reading(path):
        texts = _trimmed(read_whole(locate_table(path, f"{side}.csv", [ID]), header))
    if labels_file is None:
        return SurveyedFile(texts)
    with reading(labels_file):
        labels = _read_labels(locate_table(labels_file, f"{side}.csv", [ID]), texts, label_names)
        labels, keys = _in_the_order_of(texts, labels, printable(str(path)))
    spellings = {fold(name): name for name in texts}
    apart = []
    for label_name, cells in labels.items():
        name = spellings.get(fold(label_name), label_name)
        in_texts = texts.get(name, [])
        # A test file may have an empty column of labels, or one with a placeholder.
        is_filled = len(set(in_texts)) > 1
        if not (label_name in keys.values() or is_filled or cells == in_texts):
            texts[name] = cells
            apart.append(name)
    return SurveyedFile(texts, apart, keys, labels_file if UNNAMED_ID in labels else None)


def _read_labels(file: File, texts: Cells, label_names: Sequence[str]) -> Cells:
    values = [set(cells) - {""} for cells in texts.values()]
    most = max(map(len, values))
    ids = {cell for cells in values if _may_be_ids(len(cells), most) for cell in cells}
    names = [UNNAMED_ID, *label_names] if starts_with_one(file, ids) else []
    try:
        labels = _trimmed(read_whole(file, names, label_names[0]))
    except InputError as error:
        if names:
            first = replace(headerless(label_names), fix="If not, name its columns with --labels.")
            raise InputError(first, *error.problems) from None
        raise InputError(*(NO_IDS if p == NO_NAMES else p for p in error.problems)) from None
    if len(labels) < 2:
        raise InputError(NO_IDS)
    return labels


def _trimmed(table: Cells) -> Cells:
    return {name: list(map(str.strip, cells)) for name, cells in table.items()}


def _may_be_ids(values: int, most: int) -> bool:
    """A column with few values is rather a class, unless no column has more."""
    return values > MOST_GRADES or values == most


def _in_the_order_of(texts: Cells, labels: Cells, texts_name: str) -> tuple[Cells, dict[str, str]]:
    """The label file with a row for each text, and `SurveyedFile.keys`."""
    matches = _matches(texts, labels)
    best = max(matches, key=lambda match: (match.shared, match.has_same_values))
    where = f"the column {quote(best.of_texts)} of {texts_name}"
    require_same_ids(set(labels[best.of_labels]), set(texts[best.of_texts]), where)
    row_of = {item: row for row, item in enumerate(labels[best.of_labels])}
    rows = [row_of[item] for item in texts[best.of_texts]]
    ordered = {name: [cells[row] for row in rows] for name, cells in labels.items()}
    keys = {}
    for match in matches:
        if match.has_same_values and _may_be_ids(match.shared, best.shared):
            if ordered[match.of_labels] != texts[match.of_texts]:
                found = f"It fits {texts_name} in two ways that differ: by {best}, and by {match}."
                raise InputError(Problem(found, "Remove the columns that are not the id."))
            keys[match.of_texts] = match.of_labels
    return ordered, keys


def _matches(texts: Cells, labels: Cells) -> list[Match]:
    """Each pair of columns. Two with the same name and the same values pair with no other."""
    text_values = {name: set(cells) for name, cells in texts.items()}
    matches = []
    for label_name, cells in labels.items():
        ours = set(cells)
        for text_name, theirs in text_values.items():
            matches.append(Match(label_name, text_name, len(ours & theirs), ours == theirs))
    twins = [m for m in matches if m.has_same_values and fold(m.of_labels) == fold(m.of_texts)]
    taken = {fold(twin.of_labels) for twin in twins}
    return twins + [m for m in matches if taken.isdisjoint(map(fold, (m.of_labels, m.of_texts)))]
