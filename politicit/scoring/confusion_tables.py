"""A confusion as HTML: its matrix, and the figures of each class."""

from collections.abc import Sequence
from string import ascii_uppercase

import numpy as np

from politicit.markup import Html, table, tag
from politicit.scoring.scores import Confusion

MOST_IN_A_MATRIX, MOST_CONFUSIONS = 24, 15
MOST_CLASSES, MOST_LETTERS_ACROSS = 200, 50


def is_too_large(confusion: Confusion) -> bool:
    """Whether its matrix is too wide to show whole."""
    return confusion.grid.is_gold_by_predicted and len(confusion.grid.down) > MOST_IN_A_MATRIX


def confusion_table(confusion: Confusion, caption: str = "") -> Html:
    """The matrix, each cell shaded by its share of the row; or else the commonest confusions."""
    if is_too_large(confusion):
        rows = [["Gold", "Predicted", "Times"], *commonest_confusions(confusion)]
        heading = tag("p", caption or "Commonest confusions", class_="quiet")
        return tag("div", heading, table(rows, 2))
    grid, (down, across) = confusion.grid, matrix_labels(confusion)
    lines = []
    for row, counts in enumerate(confusion.matrix.tolist()):
        cells = []
        for column, number in enumerate(counts):
            share = number / max(1, sum(counts))
            ink = "#fff" if share > 0.68 else "inherit"
            style = f"background:rgba(23,82,127,{0.04 + 0.92 * share:.2f});color:{ink}"
            mark = "hit" if grid.is_right(row, column) else ""
            cells.append(tag("td", f"{number:,}", style=style, class_=mark))
        lines.append(tag("tr", tag("th", _breakable(down[row])), cells))
    head = tag("thead", tag("tr", tag("td"), (tag("th", _breakable(label)) for label in across)))
    matrix = tag("table", tag("caption", caption or grid.caption), head, lines, class_="matrix")
    return tag("div", matrix, class_="scroll")


def matrix_labels(confusion: Confusion) -> tuple[Sequence[str], Sequence[str]]:
    """Down and across. Long labels stand down only, with letters that stand for them across."""
    grid = confusion.grid
    is_wide = grid.is_gold_by_predicted and sum(map(len, grid.across)) > MOST_LETTERS_ACROSS
    if not is_wide or len(grid.down) > len(ascii_uppercase):
        return grid.down, grid.across
    letters = ascii_uppercase[: len(grid.down)]
    named = [f"{letter}: {label}" for letter, label in zip(letters, grid.down, strict=True)]
    return named, [*letters, *grid.across[len(letters) :]]


def commonest_confusions(confusion: Confusion) -> list[list[str]]:
    """Rows of a gold label, a wrong prediction and how often it was made."""
    grid, truth, said = confusion.grid, confusion.truth, confusion.said
    wrong = confusion.subtask.kind.is_wrong(truth, said)
    numbered = truth[wrong, 0].astype(np.intp) * len(grid.across) + said[wrong, 0]
    pairs, times = np.unique(numbered, return_counts=True)
    rows = []
    for position in np.argsort(-times, kind="stable")[:MOST_CONFUSIONS]:
        gold, predicted = divmod(pairs[position], len(grid.across))
        rows.append([grid.down[gold], grid.across[predicted], f"{times[position]:,}"])
    return rows


def commonest_classes(confusion: Confusion, most: int) -> list[int]:
    """The rows with the most gold labels, in their own order."""
    return sorted(np.argsort(-confusion.support, kind="stable")[:most].tolist())


def class_table(confusion: Confusion) -> Html:
    """Precision, recall, F1 and support of each class. Nothing if the answers have none."""
    counts, scored = confusion.counts, confusion.subtask.scored_labels
    figures = counts.precision, counts.recall, counts.f1
    classes, rows = confusion.subtask.kind.classes, []
    for code in commonest_classes(confusion, min(len(classes), MOST_CLASSES)):
        label = classes[code]
        if scored and label not in scored:
            label += " (not scored)"
        occurs = counts.gold[code] or counts.predicted[code]
        cells = [f"{figure[code]:.3f}" if occurs else "-" for figure in figures]
        rows.append([label, *cells, f"{counts.gold[code]:,}"])
    heading = "Class" if len(rows) == len(classes) else f"Commonest of {len(classes):,} classes"
    return table([[heading, "Precision", "Recall", "F1", "Support"], *rows]) if rows else Html()


def _breakable(label: str) -> list[str]:
    """The label, with a place to break the line after each underscore."""
    *pieces, last = label.split("_")
    parts: list[str] = []
    for piece in pieces:
        parts += [f"{piece}_", Html("<wbr>")]
    return [*parts, last]
