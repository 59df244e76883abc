"""The paper's tables of classes: how often each occurs, and how well the teams find it."""

from collections.abc import Iterator, Sequence

from politicit.latex import escape, prose, stacked, wrapped
from politicit.ranking.board import Board
from politicit.ranking.outputs.analysis import pooled
from politicit.ranking.outputs.tabular import Tabular, name_then_figures
from politicit.scoring.confusion_tables import (
    MOST_IN_A_MATRIX,
    commonest_classes,
    commonest_confusions,
    is_too_large,
    matrix_labels,
)
from politicit.wording import capitalized

CLASSES_IN_A_TABLE, NAME_WIDTH = 3, 20


def label_table(rows: Sequence[Sequence[str]], items: str) -> Tabular:
    """How often each label occurs. Each subtask heads a group of rows, which saves a column."""
    header, *body, total = rows
    groups: list[list[list[str]]] = [[list(map(escape, header[1:]))]]
    for title, label, *counts in body:
        if title:
            groups.append([[rf"\emph{{{wrapped(title)}}}", *[""] * len(counts)]])
        groups[-1].append([wrapped(label), *map(escape, counts)])
    groups.append([[wrapped(total[0]), *map(escape, total[2:])]])
    caption = prose(f"{capitalized(items)} for each label.")
    return Tabular(groups, name_then_figures(len(header) - 2), caption, "labels")


def class_tables(board: Board) -> Iterator[Tabular]:
    """Each team's precision, recall and F1 by class. Of very many classes, the commonest.

    There are a few classes to a table, so that no class is cut in two.
    """
    confusions = [pooled(standing.entrant, board.measure)[0] for standing in board.standings]
    classes = confusions[0].subtask.kind.classes
    shown = commonest_classes(confusions[0], min(len(classes), MOST_IN_A_MATRIX))
    ranked = len(board.ranked)
    for start in range(0, len(shown), CLASSES_IN_A_TABLE):
        codes = shown[start : start + CLASSES_IN_A_TABLE]
        header: list[list[str]] = [[""], ["Team"]]
        for code in codes:
            header[0].append(rf"\multicolumn{{3}}{{c}}{{{stacked(classes[code], 16)}}}")
            header[1] += ["P", "R", "F1"]
        rows = []
        for standing, confusion in zip(board.standings, confusions, strict=True):
            row = [wrapped(standing.name, NAME_WIDTH)]
            for code in codes:
                for values in confusion.precision, confusion.recall, confusion.f1:
                    row.append(f"{values[code]:.3f}")
            rows.append(row)
        caption = f"{_title(board)}: precision, recall and F1 by class"
        if start:
            caption += ", continued"
        label = f"classes-{board.measure.key}-{start // CLASSES_IN_A_TABLE + 1}"
        groups = [header, rows[:ranked], rows[ranked:]]
        alignment = name_then_figures(3 * len(codes))
        yield Tabular(groups, alignment, prose(f"{caption}."), label, len(alignment))


def confusion_table(board: Board) -> Tabular:
    """The winner's confusion matrix, or its commonest confusions if that would be too large."""
    winner, label = board.ranked[0], f"confusion-{board.measure.key}"
    confusion = pooled(winner.entrant, board.measure)[0]
    caption = f"{_title(board)}: {winner.name}'s "
    if is_too_large(confusion):
        rows = [list(map(wrapped, row)) for row in commonest_confusions(confusion)]
        groups = [[["Gold", "Predicted", "Times"]], rows]
        return Tabular(groups, "llr", prose(f"{caption}commonest confusions."), label, 3)
    down, across = matrix_labels(confusion)
    rows = [
        [wrapped(name), *map(str, counts)]
        for name, counts in zip(down, confusion.matrix.tolist(), strict=True)
    ]
    caption += confusion.grid.paper_caption
    groups = [[["", *map(stacked, across)]], rows]
    return Tabular(groups, name_then_figures(len(across)), prose(caption), label)


def _title(board: Board) -> str:
    if len(board.measure.cells) == 1:
        return board.measure.title
    subtask = pooled(board.ranked[0].entrant, board.measure)[0].subtask
    return f"{subtask.title}, all test sets together"
