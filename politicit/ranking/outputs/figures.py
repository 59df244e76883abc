"""Figures for the overview paper, as PDF."""

import io
import warnings

import matplotlib
from matplotlib.figure import Figure

from politicit.config.task import MEAN_KEY
from politicit.ranking.result import Ranking
from politicit.scoring.scores import ratio
from politicit.wording import printable

BLUE, GREY = "#17527f", "#8592a0"
# Dollar signs in a name stay text, and publishers want TrueType fonts.
STYLE = {"text.parse_math": False, "text.usetex": False, "pdf.fonttype": 42, "font.size": 9}


def figures(ranking: Ranking) -> dict[str, bytes]:
    drawings = {"intervals.pdf": _intervals, "confusion.pdf": _confusions}
    # A letter that the font lacks is drawn as a box; the warning would add nothing.
    with matplotlib.rc_context(STYLE), warnings.catch_warnings(action="ignore"):  # type: ignore[arg-type]
        return {name: _pdf(draw(ranking), ranking.signature) for name, draw in drawings.items()}


def _intervals(ranking: Ranking) -> Figure:
    teams = ranking.standings
    figure = Figure(figsize=(5.5, 0.8 + 0.22 * len(teams)), layout="constrained")
    axes = figure.subplots()
    places, colours = range(len(teams)), [BLUE if team.rank else GREY for team in teams]
    lows, highs = zip(*(team.intervals[MEAN_KEY] for team in teams), strict=True)
    axes.hlines(places, lows, highs, colors=colours)
    axes.scatter([team.scores.mean_f1 for team in teams], places, s=16, c=colours)
    axes.set_yticks(places, [printable(team.team, 40) for team in teams])
    axes.set(
        xlabel="Mean macro-F1 with 95% interval", ylim=(len(teams) - 0.5, -0.5), axisbelow=True
    )
    axes.grid(axis="x", color="#e3e8ee")
    axes.spines[["top", "right"]].set_visible(False)
    return figure


def _confusions(ranking: Ranking) -> Figure:
    confusions = ranking.teams[0].scores.confusions
    widths = [1.5 + 0.4 * len(confusion.matrix) for confusion in confusions]
    figure = Figure(figsize=(sum(widths), max(widths) + 0.4), layout="constrained")
    row = figure.subplots(1, len(widths), squeeze=False, width_ratios=widths)[0]
    for axes, confusion in zip(row, confusions, strict=True):
        labels, shares = (
            confusion.subtask.labels,
            ratio(confusion.matrix, confusion.support[:, None]),
        )
        axes.pcolormesh(shares, cmap="Blues", vmin=0, vmax=1)
        for gold, counts in enumerate(confusion.matrix):
            for said, number in enumerate(counts):
                ink = "white" if shares[gold, said] > 0.6 else "black"
                axes.text(said + 0.5, gold + 0.5, str(number), ha="center", va="center", color=ink)
        middles = [at + 0.5 for at in range(len(labels))]
        axes.set_xticks(middles, labels, rotation=35, ha="right")
        axes.set_yticks(middles, labels)
        axes.set(
            title=confusion.subtask.title, xlabel="Predicted", ylabel="Gold", aspect=1, anchor="N"
        )
        axes.invert_yaxis()
    return figure


def _pdf(figure: Figure, signature: str) -> bytes:
    buffer = io.BytesIO()
    figure.savefig(
        buffer,
        format="pdf",
        bbox_inches="tight",
        metadata={"Subject": signature, "CreationDate": None},
    )
    return buffer.getvalue()
