"""Figures for the overview paper, as PDF."""

import io
import textwrap
import warnings

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from politicit.kinds.counts import ratio
from politicit.ranking.board import Board
from politicit.ranking.outputs.analysis import pooled
from politicit.ranking.result import Ranking
from politicit.scoring.confusion_tables import (
    MOST_IN_A_MATRIX,
    commonest_classes,
    is_too_large,
    matrix_labels,
)
from politicit.scoring.scores import Confusion
from politicit.wording import capitalized, printable

MOST_MATRICES, MOST_INCHES, NAME_WIDTH = 12, 10, 40
CONFUSIONS = "confusion.pdf"
MOST_ZEROS = 100  # Cells. In a larger matrix a zero is left blank.
BLUE, GREY = "#17527f", "#8592a0"
# Dollar signs in a name stay text, and publishers want TrueType fonts.
STYLE = {"text.parse_math": False, "text.usetex": False, "pdf.fonttype": 42, "font.size": 9}


def figures(ranking: Ranking) -> dict[str, bytes]:
    """The leading board's figures, by file name."""
    drawings = {"intervals.pdf": _intervals, CONFUSIONS: _confusions}
    # A letter that the font lacks is drawn as a box; the warning would add nothing.
    with matplotlib.rc_context(STYLE), warnings.catch_warnings(action="ignore"):  # type: ignore[arg-type]
        return {
            name: _pdf(draw(ranking.leading), ranking.signature) for name, draw in drawings.items()
        }


def _intervals(board: Board) -> Figure:
    """Each line's score as a dot on its interval."""
    teams = board.standings
    figure = Figure(figsize=(5.5, 0.8 + 0.22 * len(teams)), layout="constrained")
    axes = figure.subplots()
    places = range(len(teams))
    colours = [BLUE if team.rank else GREY for team in teams]
    ends = [team.intervals[board.measure.key] or (team.score, team.score) for team in teams]
    lows, highs = zip(*ends, strict=True)
    axes.hlines(places, lows, highs, colors=colours)
    axes.scatter([team.score for team in teams], places, s=16, c=colours)
    axes.set_yticks(places, [printable(team.name, 40) for team in teams])
    label = f"{capitalized(board.measure.metric_title)} with 95% interval"
    axes.set(xlabel=label, ylim=(len(teams) - 0.5, -0.5), axisbelow=True)
    axes.grid(axis="x", color="#e3e8ee")
    axes.spines[["top", "right"]].set_visible(False)
    return figure


def _confusions(board: Board) -> Figure:
    """The winner's matrices side by side, or one below the other if that would be too wide."""
    confusions = pooled(board.ranked[0].entrant, board.measure)[:MOST_MATRICES]
    widths, heights = zip(*map(_inches, confusions), strict=True)
    if sum(widths) <= MOST_INCHES:
        figure = Figure(figsize=(sum(widths), max(heights)), layout="constrained")
        places = figure.subfigures(1, len(widths), squeeze=False, width_ratios=widths)
    else:
        figure = Figure(figsize=(max(widths), sum(heights)), layout="constrained")
        places = figure.subfigures(len(heights), 1, squeeze=False, height_ratios=heights)
    for place, confusion in zip(places.flat, confusions, strict=True):
        _matrix(place.subplots(), confusion)
    return figure


def _inches(confusion: Confusion) -> tuple[float, float]:
    """The width and the height that a matrix needs, with its labels."""
    grid = confusion.grid
    rows, columns = (min(len(names), MOST_IN_A_MATRIX + 1) for names in (grid.down, grid.across))
    names = min(NAME_WIDTH, max(map(len, matrix_labels(confusion)[0])))
    side = max(0.4, 0.1 * len(str(confusion.matrix.max())))
    return 0.7 + 0.07 * names + side * columns, 1.4 + side * rows


def _matrix(axes: Axes, confusion: Confusion) -> None:
    """Draw a confusion matrix. Of very many classes, it shows the commonest."""
    rows = commonest_classes(confusion, MOST_IN_A_MATRIX)
    whole = not is_too_large(confusion)
    columns = list(range(len(confusion.grid.across))) if whole else rows
    counts = confusion.matrix[rows][:, columns]
    shares = ratio(counts, confusion.matrix[rows].sum(axis=1, keepdims=True))
    axes.pcolormesh(shares, cmap="Blues", vmin=0, vmax=1)
    for (gold, said), number in np.ndenumerate(counts):
        if not number and counts.size > MOST_ZEROS:
            continue
        ink = "white" if shares[gold, said] > 0.6 else "black"
        axes.text(
            said + 0.5,
            gold + 0.5,
            str(number),
            ha="center",
            va="center",
            color=ink,
            in_layout=False,
        )
    row_names, column_names = matrix_labels(confusion)
    down = [textwrap.fill(row_names[row], NAME_WIDTH, max_lines=2) for row in rows]
    across = [textwrap.fill(column_names[column], NAME_WIDTH, max_lines=2) for column in columns]
    slanted = {"rotation": 35, "ha": "right"} if max(map(len, across)) > 4 else {}
    axes.set_xticks(np.arange(len(across)) + 0.5, across, **slanted)  # type: ignore[arg-type]
    axes.set_yticks(np.arange(len(down)) + 0.5, down)
    title = confusion.subtask.title
    if not whole:
        title += ", commonest classes"
    axes.set(title=title, aspect=1, anchor="N")
    if confusion.grid.is_gold_by_predicted:
        axes.set(xlabel="Predicted", ylabel="Gold")
    axes.invert_yaxis()


def _pdf(figure: Figure, signature: str) -> bytes:
    buffer = io.BytesIO()
    figure.savefig(
        buffer,
        format="pdf",
        bbox_inches="tight",
        metadata={"Subject": signature, "CreationDate": None},
    )
    return buffer.getvalue()
