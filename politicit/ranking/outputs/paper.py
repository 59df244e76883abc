"""The overview paper's tables, in LaTeX."""

import re
from collections.abc import Iterator, Mapping, Sequence

from politicit.latex import Tabular, document, escape, stacked, wrapped
from politicit.ranking.board import Board
from politicit.ranking.outputs.analysis import participation, pooled
from politicit.ranking.outputs.rows import Field, fields
from politicit.ranking.result import Ranking
from politicit.scoring.report import MOST_IN_A_MATRIX, commonest_confusions, matrix_labels
from politicit.scoring.significance import ALPHA
from politicit.wording import capitalized

CLASSES_IN_A_TABLE = 3


def paper_files(ranking: Ranking, labels: Sequence[Sequence[str]]) -> dict[str, bytes]:
    files = {
        "ranking.tex": [_board(ranking, ranking.overall, "ranking")],
        "labels.tex": [_labels(labels, ranking.task.items)],
        "participation.tex": [_participation(ranking)],
    }
    for board in ranking.shown:
        key = board.measure.key
        if board is not ranking.overall:
            files[f"boards/{key}/ranking.tex"] = [_board(ranking, board, f"ranking-{key}")]
        if board.ranked and len({subtask for subtask, _ in board.measure.cells}) == 1:
            files[f"boards/{key}/classes.tex"] = list(_classes(board))
            files[f"boards/{key}/confusion.tex"] = [_confusion(board)]
    return {name: document(tables, ranking.signature) for name, tables in files.items()}


def corpus_files(tables: Mapping[str, Sequence[Sequence[str]]]) -> dict[str, bytes]:
    captions = {
        "stages": "What each stage of building the corpus removed.",
        "authors": "The authors, and the texts that each has in the corpus.",
        "parties": "The labels that each party decides.",
    }
    made = [
        Tabular(
            [
                [list(map(stacked, header))],
                [[wrapped(row[0]), *map(escape, row[1:])] for row in rows],
            ],
            "l" + ("l" if name == "parties" else "r") * (len(header) - 1),
            captions[name],
            f"corpus-{name}",
        )
        for name, (header, *rows) in tables.items()
        if rows
    ]
    return {"corpus.tex": document(made, "How the corpus was built")} if made else {}


def _board(ranking: Ranking, board: Board, label: str) -> Tabular:
    measure, overall = board.measure, board is ranking.overall
    if not (rows := fields(ranking, board, paper=True)):
        return Tabular([[[escape(board.conclusion)]]], "l", escape(f"{measure.title}."), label)
    if not overall:
        caption = f"{measure.title}: {measure.metric_title}."
    elif len(measure.cells) == 1:
        caption = f"{capitalized(measure.metric_title)}."
    else:
        caption = capitalized(ranking.task.metric_title or "scores")
        caption += (
            f", with each {'board' if ranking.task.test_sets else 'subtask'}'s rank in brackets."
        )
    test = rf" $\dagger$: cannot be told from the first (randomization, Holm, $p \geq {ALPHA}$)."
    if board.level_with_winner is None:
        test = " The differences were not tested."
    header = [stacked(field.heading) for field in rows[0]]
    body, ranked = [list(map(_cell, row)) for row in rows], len(board.ranked)
    groups = [[header], body[:ranked], body[ranked:]]
    return Tabular(groups, "r" + "l" * (len(header) - 1), escape(caption) + test, label)


def _cell(field: Field) -> str:
    is_figure = not field.is_name or field.text == "-"
    text = _dashes(field.text) if is_figure else escape(field.text)
    text = rf"\textbf{{{text}}}" if field.best else text
    return text + f" ({field.rank})" * bool(field.rank) + r"$^\dagger$" * field.level_with_winner


def _dashes(figure: str) -> str:
    """A range's dash, and a minus sign before a number."""
    if figure == "-":
        return "--"
    return "--".join(part.replace("-", "$-$") for part in re.split(r"(?<=\d)-", figure))


def _labels(rows: Sequence[Sequence[str]], items: str) -> Tabular:
    """Each subtask heads a group of rows, which saves a column."""
    header, *body, total = rows
    groups: list[list[list[str]]] = [[list(map(escape, header[1:]))]]
    for title, label, *counts in body:
        if title:
            groups.append(
                [[rf"\multicolumn{{{len(header) - 1}}}{{l}}{{\emph{{{escape(title)}}}}}"]]
            )
        groups[-1].append([wrapped(label), *map(escape, counts)])
    groups.append([list(map(escape, [total[0], *total[2:]]))])
    caption = escape(f"{capitalized(items)} for each label.")
    return Tabular(groups, "l" + "r" * (len(header) - 2), caption, "labels")


def _participation(ranking: Ranking) -> Tabular:
    rows = [
        ["All" if board is ranking.overall else escape(board.measure.title)]
        + [f"{number:,}" for number in participation(ranking, board).values()]
        for board in ranking.shown
    ]
    header = ["", "Teams", "Valid runs", "Counted runs"]
    return Tabular([[header], rows[1:], rows[:1]], "lrrr", "Teams and runs.", "participation")


def _classes(board: Board) -> Iterator[Tabular]:
    """A few classes to a table, so that each fits a page. Of very many, the commonest."""
    confusions = [pooled(own.entrant, board.measure)[0] for own in board.standings]
    classes, support = confusions[0].subtask.classes, confusions[0].support
    shown = sorted(sorted(range(len(classes)), key=lambda at: -support[at])[:MOST_IN_A_MATRIX])
    for start in range(0, len(shown), CLASSES_IN_A_TABLE):
        own = shown[start : start + CLASSES_IN_A_TABLE]
        names = ["", *(rf"\multicolumn{{3}}{{c}}{{{stacked(classes[at], 16)}}}" for at in own)]
        rows = [
            [
                escape(standing.name),
                *(f"{v[at]:.3f}" for at in own for v in (c.precision, c.recall, c.f1)),
            ]
            for standing, c in zip(board.standings, confusions, strict=True)
        ]
        groups = [
            [names, ["Team", *["P", "R", "F1"] * len(own)]],
            rows[: len(board.ranked)],
            rows[len(board.ranked) :],
        ]
        caption = f"{_title(board)}: precision, recall and F1 by class" + ", continued" * bool(
            start
        )
        label = f"classes-{board.measure.key}-{start // CLASSES_IN_A_TABLE + 1}"
        yield Tabular(groups, "l" + "rrr" * len(own), escape(f"{caption}."), label)


def _confusion(board: Board) -> Tabular:
    winner, label = board.ranked[0], f"confusion-{board.measure.key}"
    confusion = pooled(winner.entrant, board.measure)[0]
    caption = f"{_title(board)}: {winner.name}'s "
    if len(confusion.matrix) > MOST_IN_A_MATRIX and not confusion.subtask.columns:
        rows = [list(map(wrapped, row)) for row in commonest_confusions(confusion)]
        groups = [[["Gold", "Predicted", "Times"]], rows]
        return Tabular(groups, "llr", escape(f"{caption}commonest confusions."), label)
    down, across = matrix_labels(confusion)
    rows = [
        [wrapped(name), *map(str, counts)]
        for name, counts in zip(down, confusion.matrix.tolist(), strict=True)
    ]
    caption += (
        "results by class." if confusion.subtask.columns else "confusions, with gold labels down."
    )
    groups = [[["", *map(stacked, across)]], rows]
    return Tabular(groups, "l" + "r" * len(across), escape(caption), label)


def _title(board: Board) -> str:
    if len(board.measure.cells) == 1:
        return board.measure.title
    subtask = pooled(board.ranked[0].entrant, board.measure)[0].subtask
    return f"{subtask.title}, all test sets together"
