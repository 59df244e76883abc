"""Setting a label file beside its texts, before any column is known to be the id.

This serves the proposal only. The import joins the two files anew, by the task's id.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from pathlib import Path

from politicit.data.label_files import headerless, require_same_ids, starts_with_one
from politicit.errors import InputError, Problem, reading
from politicit.proposal.answers import MOST_GRADES
from politicit.proposal.survey import Cells, SurveyedFile
from politicit.tables.locate import TRAIN, locate_table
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


def read_file(
    path: Path, header: Sequence[str], labels_file: Path | None, label_names: Sequence[str]
) -> SurveyedFile:
    """A file's columns, with those of its label file if it has one.

    `label_names` are the columns after the id, should the label file have no header.
    """
    with reading(path):
        texts = _trimmed(read_whole(locate_table(path, TRAIN, [ID]), header))
    if labels_file is None:
        return SurveyedFile(texts)
    with reading(labels_file):
        file = locate_table(labels_file, TRAIN, [ID])
        keys = [set(cells) for cells in texts.values()]
        most = max(map(len, keys))
        ids = {cell for key in keys if len(key) > min(MOST_GRADES, most - 1) for cell in key}
        names = ["(id)", *label_names] if starts_with_one(file, ids - {""}) else []
        try:
            labels = _trimmed(read_whole(file, names, label_names[0]))
        except InputError as error:
            if names:
                raise InputError(headerless(label_names), *error.problems) from None
            raise InputError(*(NO_IDS if p == NO_NAMES else p for p in error.problems)) from None
        labels = _in_the_order_of(texts, labels, printable(str(path)))
    own_names = {fold(name): name for name in texts}
    apart = []
    for name, cells in labels.items():
        own = own_names.get(fold(name), name)
        # A test file may have an empty column of labels, or one with a placeholder.
        if len(set(texts.get(own, ()))) < 2 and cells != texts.get(own):
            texts[own] = cells
            apart.append(own)
    return SurveyedFile(texts, apart, labels_file if names else None)


def _trimmed(table: Cells) -> Cells:
    return {name: list(map(str.strip, cells)) for name, cells in table.items()}


def _in_the_order_of(texts: Cells, labels: Cells, texts_name: str) -> Cells:
    """The label file's columns other than its ids, with a row for each text."""
    text_values = {name: set(cells) for name, cells in texts.items()}
    label_values = {name: set(cells) for name, cells in labels.items()}
    matches = []
    for (label_name, ours), (text_name, theirs) in product(
        label_values.items(), text_values.items()
    ):
        matches.append(Match(label_name, text_name, len(ours & theirs), ours == theirs))
    best = max(matches, key=lambda match: (match.shared, match.has_same_values))
    where = f"the column {quote(best.of_texts)} of {texts_name}"
    require_same_ids(label_values[best.of_labels], text_values[best.of_texts], where)
    row_of = {item: row for row, item in enumerate(labels[best.of_labels])}
    rows = [row_of[item] for item in texts[best.of_texts]]
    ordered = {name: [cells[row] for row in rows] for name, cells in labels.items()}
    keys = [
        m for m in matches if m.has_same_values and m.shared > min(MOST_GRADES, best.shared - 1)
    ]
    for key in keys:
        if ordered[key.of_labels] != texts[key.of_texts]:
            found = f"Its rows fit {where}, and in another order the column {quote(key.of_texts)}."
            raise InputError(
                Problem(found, f"Remove the one that is not the id from {texts_name}.")
            )
    answers = {n: cells for n, cells in ordered.items() if n not in {k.of_labels for k in keys}}
    if not answers:
        raise InputError(NO_IDS)
    return answers
