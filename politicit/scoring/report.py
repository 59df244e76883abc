"""detailed_results.html. Anyone can fetch it on Codabench, so it holds counts, never clusters."""

from collections.abc import Sequence
from pathlib import Path

from politicit.markup import Html, table, tag
from politicit.scoring.scores import DECIMALS, Confusion, Floats, Scores

RESAMPLES = 2_000
HEAD = Html('<meta charset="utf-8"><meta name="viewport" content="width=device-width">')


def stylesheet() -> Html:
    return Html(Path(__file__).with_name("report.css").read_text(encoding="utf-8"))


def score_report(scores: Scores, intervals: Floats, signature: str, *, per_class: bool) -> str:
    spans = [f"{low:.3f} to {high:.3f}" for low, high in intervals]
    summary = (
        [confusion.subtask.title, f"{confusion.macro_f1:.{DECIMALS}f}", span]
        for confusion, span in zip(scores.confusions, spans[1:], strict=True)
    )
    method = f"Intervals come from {RESAMPLES:,} bootstrap resamples of whole clusters."
    body = [
        tag("h1", "Leaderboard score: mean macro-F1"),
        tag("p", f"{scores.mean_f1:.{DECIMALS}f}", class_="headline"),
        tag("p", f"95% interval: {spans[0]}"),
        table([["Subtask", "Macro-F1", "95% interval"], *summary]),
        tag("p", method, class_="quiet"),
    ]
    for confusion in scores.confusions if per_class else ():
        body.append(tag("h2", confusion.subtask.title))
        body.append(tag("div", _classes(confusion), confusion_table(confusion), class_="side"))
    return _page(body, scores.notes, signature)


def receipt_report(receipt: Sequence[str], notes: Sequence[str], signature: str) -> str:
    body = [tag("h1", "Receipt"), tag("p", "Accepted", class_="headline")]
    return _page([*body, *(tag("p", line) for line in receipt)], notes, signature)


def refusal_report(reasons: Sequence[str]) -> str:
    log = (
        "This page is public, so it quotes nothing from your files. The whole message is in the "
        "scoring log: open the submission, then Logs, Scoring Logs."
    )
    body = [
        tag("h1", "This submission costs no quota"),
        tag("p", "Not scored", class_="headline"),
        tag("ul", (tag("li", reason) for reason in reasons)),
        tag("p", log),
    ]
    return _page(body, (), "")


def confusion_table(confusion: Confusion, caption: str = "Gold down, predicted across") -> Html:
    """Each cell is shaded by its share of the row."""
    labels = confusion.subtask.labels
    rows = []
    for gold, counts in enumerate(confusion.matrix.tolist()):
        cells = []
        for said, number in enumerate(counts):
            share = number / max(1, sum(counts))
            ink = "#fff" if share > 0.68 else "inherit"
            style = f"background:rgba(23,82,127,{0.04 + 0.92 * share:.2f});color:{ink}"
            cells.append(tag("td", f"{number:,}", style=style, class_="hit" * (gold == said)))
        rows.append(tag("tr", tag("th", _breakable(labels[gold])), cells))
    head = tag("tr", tag("td"), (tag("th", _breakable(label)) for label in labels))
    matrix = tag("table", tag("caption", caption), tag("thead", head), rows, class_="matrix")
    return tag("div", matrix, class_="scroll")


def _breakable(label: str) -> list[str]:
    pieces = label.replace("_", "_\0").split("\0")
    return [part for piece in pieces for part in (piece, Html("<wbr>"))][:-1]


def _classes(confusion: Confusion) -> Html:
    figures = confusion.precision, confusion.recall, confusion.f1
    rows = (
        [
            label,
            *(f"{figure[at]:.3f}" if confusion.mentions[at] else "-" for figure in figures),
            f"{confusion.support[at]:,}",
        ]
        for at, label in enumerate(confusion.subtask.labels)
    )
    return table([["Class", "Precision", "Recall", "F1", "Support"], *rows])


def _page(body: list[Html], notes: Sequence[str], signature: str) -> str:
    if notes:
        body = [*body, tag("h2", "Notes"), tag("ul", (tag("li", note) for note in notes))]
    head = tag("head", HEAD, tag("title", "Detailed results"), tag("style", stylesheet()))
    page = tag("html", head, tag("body", body, tag("footer", signature)), lang="en")
    # ASCII survives any server's idea of the encoding.
    return f"<!doctype html>\n{page}\n".encode("ascii", "xmlcharrefreplace").decode()
