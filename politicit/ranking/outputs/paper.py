"""The overview paper's tables, in LaTeX."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from politicit.latex import Tabular, document, escape, stacked, wrapped
from politicit.ranking.board import Board
from politicit.ranking.outputs.analysis import participation, pooled
from politicit.ranking.outputs.rows import Field, fields
from politicit.ranking.result import Ranking
from politicit.scoring.confusion_tables import (
    MOST_IN_A_MATRIX,
    commonest_classes,
    commonest_confusions,
    is_too_large,
    matrix_labels,
)
from politicit.scoring.significance import ALPHA
from politicit.wording import capitalized

CLASSES_IN_A_TABLE = 3


def paper_files(ranking: Ranking, labels: Sequence[Sequence[str]]) -> dict[str, bytes]:
    """The LaTeX files by path. `labels` is the table of how often each label occurs."""
    files = {
        "ranking.tex": [_board(ranking, ranking.overall, "ranking")],
        "labels.tex": [_labels(labels, ranking.task.items)],
        "participation.tex": [_participation(ranking)],
    }
    for board in ranking.shown:
        key = board.measure.key
        if board is not ranking.overall:
            files[f"boards/{key}/ranking.tex"] = [_board(ranking, board, f"ranking-{key}")]
        if board.ranked and len({cell.subtask for cell in board.measure.cells}) == 1:
            files[f"boards/{key}/classes.tex"] = list(_classes(board))
            files[f"boards/{key}/confusion.tex"] = [_confusion(board)]
    documents = {}
    for name, tables in files.items():
        if tables:
            named = [_of_track(table, ranking.task.track) for table in tables]
            documents[name] = document(named, ranking.signature)
    return documents


def _of_track(table: Tabular, track: str) -> Tabular:
    """One paper has every track's tables, so their captions and labels must differ."""
    if not track:
        return table
    caption = f"Track {escape(track)}. {table.caption}"
    return replace(table, caption=caption, label=f"{track}-{table.label}")


def corpus_files(tables: Mapping[str, Sequence[Sequence[str]]]) -> dict[str, bytes]:
    """corpus.tex, with the tables on how the corpus was built. Nothing if they are all empty."""
    captions = {
        "stages": "What each stage of building the corpus removed.",
        "authors": "The authors, and the texts that each has in the corpus.",
        "parties": "The labels that each party decides.",
    }
    made = []
    for name, (header, *rows) in tables.items():
        if not rows:
            continue
        body = [[wrapped(row[0]), *map(escape, row[1:])] for row in rows]
        groups = [[list(map(stacked, header))], body]
        side = "l" if name == "parties" else "r"
        alignment = "l" + side * (len(header) - 1)
        made.append(Tabular(groups, alignment, captions[name], f"corpus-{name}"))
    return {"corpus.tex": document(made, "How the corpus was built")} if made else {}


def _board(ranking: Ranking, board: Board, label: str) -> Tabular:
    measure, overall = board.measure, board is ranking.overall
    rows = fields(ranking, board, paper=True)
    if not rows:
        return Tabular([[[escape(board.conclusion)]]], "l", escape(f"{measure.title}."), label)
    if not overall:
        caption = f"{measure.title}: {measure.metric_title}."
    elif len(measure.cells) == 1:
        caption = f"{capitalized(measure.metric_title)}."
    else:
        caption = capitalized(ranking.task.metric_title or "scores")
        part = "board" if ranking.task.test_sets else "subtask"
        caption += f", with each {part}'s rank in brackets."
    if not ranking.task.higher_is_better:
        caption += " Lower is better."
    test = rf" $\dagger$: cannot be told from the first (randomization, Holm, $p \geq {ALPHA}$)."
    if board.level_with_winner is None:
        test = " The differences were not tested."
    header = [stacked(field.heading) for field in rows[0]]
    body = [list(map(_cell, row)) for row in rows]
    ranked = len(board.ranked)
    groups = [[header], body[:ranked], body[ranked:]]
    return Tabular(groups, "r" + "l" * (len(header) - 1), escape(caption) + test, label)


def _cell(field: Field) -> str:
    is_figure = not field.is_name or field.text == "-"
    text = dashes(field.text) if is_figure else escape(field.text)
    if field.best:
        text = rf"\textbf{{{text}}}"
    if field.rank:
        text += f" ({field.rank})"
    if field.level_with_winner:
        text += r"$^\dagger$"
    return text


def dashes(figure: str) -> str:
    """A range's dash, and a minus sign before a number."""
    if figure == "-":
        return "--"
    return "--".join(part.replace("-", "$-$") for part in re.split(r"(?<=\d)-", figure))


def _labels(rows: Sequence[Sequence[str]], items: str) -> Tabular:
    """How often each label occurs. Each subtask heads a group of rows, which saves a column."""
    header, *body, total = rows
    groups: list[list[list[str]]] = [[list(map(escape, header[1:]))]]
    for title, label, *counts in body:
        if title:
            heading = rf"\multicolumn{{{len(header) - 1}}}{{l}}{{\emph{{{escape(title)}}}}}"
            groups.append([[heading]])
        groups[-1].append([wrapped(label), *map(escape, counts)])
    groups.append([list(map(escape, [total[0], *total[2:]]))])
    caption = escape(f"{capitalized(items)} for each label.")
    return Tabular(groups, "l" + "r" * (len(header) - 2), caption, "labels")


def _participation(ranking: Ranking) -> Tabular:
    rows = []
    for board in ranking.shown:
        title = "All" if board is ranking.overall else escape(board.measure.title)
        numbers = participation(ranking, board).values()
        rows.append([title, *(f"{number:,}" for number in numbers)])
    header = ["", "Teams", "Valid runs", "Counted runs"]
    return Tabular([[header], rows[1:], rows[:1]], "lrrr", "Teams and runs.", "participation")


def _classes(board: Board) -> Iterator[Tabular]:
    """Each team's precision, recall and F1 by class. Of very many classes, the commonest.

    There are a few classes to a table, so that each table fits a page.
    """
    confusions = [pooled(standing.entrant, board.measure)[0] for standing in board.standings]
    classes = confusions[0].subtask.kind.classes
    shown = commonest_classes(confusions[0], min(len(classes), MOST_IN_A_MATRIX))
    ranked = len(board.ranked)
    for start in range(0, len(shown), CLASSES_IN_A_TABLE):
        codes = shown[start : start + CLASSES_IN_A_TABLE]
        names = [rf"\multicolumn{{3}}{{c}}{{{stacked(classes[code], 16)}}}" for code in codes]
        header = [["", *names], ["Team", *["P", "R", "F1"] * len(codes)]]
        rows = []
        for standing, confusion in zip(board.standings, confusions, strict=True):
            row = [escape(standing.name)]
            for code in codes:
                for values in confusion.precision, confusion.recall, confusion.f1:
                    row.append(f"{values[code]:.3f}")
            rows.append(row)
        groups = [header, rows[:ranked], rows[ranked:]]
        caption = f"{_title(board)}: precision, recall and F1 by class"
        if start:
            caption += ", continued"
        label = f"classes-{board.measure.key}-{start // CLASSES_IN_A_TABLE + 1}"
        yield Tabular(groups, "l" + "rrr" * len(codes), escape(f"{caption}."), label)


def _confusion(board: Board) -> Tabular:
    """The winner's confusion matrix, or its commonest confusions if that would be too large."""
    winner, label = board.ranked[0], f"confusion-{board.measure.key}"
    confusion = pooled(winner.entrant, board.measure)[0]
    caption = f"{_title(board)}: {winner.name}'s "
    if is_too_large(confusion):
        rows = [list(map(wrapped, row)) for row in commonest_confusions(confusion)]
        groups = [[["Gold", "Predicted", "Times"]], rows]
        return Tabular(groups, "llr", escape(f"{caption}commonest confusions."), label)
    down, across = matrix_labels(confusion)
    rows = [
        [wrapped(name), *map(str, counts)]
        for name, counts in zip(down, confusion.matrix.tolist(), strict=True)
    ]
    caption += confusion.grid.paper_caption
    groups = [[["", *map(stacked, across)]], rows]
    return Tabular(groups, "l" + "r" * len(across), escape(caption), label)


def _title(board: Board) -> str:
    if len(board.measure.cells) == 1:
        return board.measure.title
    subtask = pooled(board.ranked[0].entrant, board.measure)[0].subtask
    return f"{subtask.title}, all test sets together"
