"""detailed_results.html. Anyone can fetch it on Codabench, so it holds counts, never items."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from string import ascii_uppercase

import numpy as np

from politicit.config.task import Measure
from politicit.markup import Html, table, tag
from politicit.scoring.scores import DECIMALS, Confusion, Scores
from politicit.wording import capitalized

RESAMPLES, OWN_RESAMPLES = 2_000, 400
MOST_IN_A_MATRIX, MOST_CONFUSIONS = 24, 15
NO_INTERVAL = "The organizers' metric fails on too many resamples to give every score an interval."
HEAD = Html('<meta charset="utf-8"><meta name="viewport" content="width=device-width">')


def stylesheet() -> Html:
    return Html(Path(__file__).with_name("report.css").read_text(encoding="utf-8"))


def score_report(
    scores: Scores,
    intervals: Mapping[Measure, list[float] | None],
    resamples: int,
    entered: Sequence[str],
    signature: str,
    *,
    per_class: bool,
) -> str:
    """`intervals` has the measures that the run entered whole."""
    task, overall = scores.task, scores.task.measures[0]
    spans = {
        measure: "{:.3f} to {:.3f}".format(*ends) if ends else "none"
        for measure, ends in intervals.items()
    }
    parts = [measure for measure in intervals if measure != overall]
    header, *rows = score_rows(scores, parts)
    rows = [[*row, spans[measure]] for measure, row in zip(parts, rows, strict=True)]
    if overall in intervals:
        body = [
            tag("h1", f"Leaderboard score: {overall.metric_title}"),
            tag("p", f"{scores.mean:.{DECIMALS}f}", class_="headline"),
            tag("p", f"95% interval: {spans[overall]}"),
        ]
    elif len(parts) == 1:
        body = [
            tag("h1", f"{parts[0].title}: {parts[0].metric_title}"),
            tag("p", f"{scores.of(parts[0]):.{DECIMALS}f}", class_="headline"),
        ]
    else:
        body = [tag("h1", "Scores of what you entered")]
    if rows:
        body.append(table([[*header, "95% interval"], *rows], len(header) - 1))
    body += [tag("p", line) for line in (*entered, *leaderboard_notes(scores))]
    if resamples:
        method = f"Intervals come from {resamples:,} bootstrap resamples of whole {task.items}."
        body.append(tag("p", method, class_="quiet"))
    if None in intervals.values():
        body.append(tag("p", NO_INTERVAL, class_="quiet"))
    for cell in scores.cells if per_class else ():
        confusion = scores.confusion(cell)
        body.append(tag("h2", task.cell_title(cell)))
        body.append(tag("div", _classes(confusion), confusion_table(confusion), class_="side"))
    return _page(body, scores.notes, signature)


def score_rows(scores: Scores, measures: Sequence[Measure]) -> list[list[str]]:
    """A header, then a row for each of these measures."""
    task = scores.task
    shared = task.metric_title
    rows = [["Subtask", capitalized(shared)] if shared else ["Subtask", "Metric", "Score"]]
    for measure in measures:
        title, figure = measure.title, f"{scores.of(measure):.{DECIMALS}f}"
        if measure is task.measures[0]:
            title += " (leaderboard score)"
        rows.append([title, figure] if shared else [title, measure.metric_title, figure])
    return rows


def leaderboard_notes(scores: Scores) -> list[str]:
    """Why the leaderboard shows another score than any above, if it does."""
    overall = scores.task.measures[0]
    shown = scores.on_leaderboard()[overall.key]
    if not scores.has(overall):
        return [
            f"The leaderboard score is {shown:.{DECIMALS}f}, as it takes the worst possible score "
            "for what was not entered. That plays no part in the official rankings."
        ]
    if shown != scores.mean:
        return [
            f"The leaderboard shows {shown:.{DECIMALS}f}, as it takes no part for worse than one "
            "that was left out. The official rankings take the scores above."
        ]
    return []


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


def confusion_table(confusion: Confusion, caption: str = "") -> Html:
    """Each cell is shaded by its share of the row. With many classes, the commonest confusions."""
    classes, multi_label = confusion.subtask.classes, bool(confusion.subtask.columns)
    if len(classes) > MOST_IN_A_MATRIX and not multi_label:
        rows = [["Gold", "Predicted", "Times"], *commonest_confusions(confusion)]
        return tag(
            "div", tag("p", caption or "Commonest confusions", class_="quiet"), table(rows, 2)
        )
    down, across = matrix_labels(confusion)
    lines = []
    for gold, counts in enumerate(confusion.matrix.tolist()):
        cells = []
        for said, number in enumerate(counts):
            share = number / max(1, sum(counts))
            ink = "#fff" if share > 0.68 else "inherit"
            style = f"background:rgba(23,82,127,{0.04 + 0.92 * share:.2f});color:{ink}"
            hit = said in (0, 3) if multi_label else gold == said
            cells.append(tag("td", f"{number:,}", style=style, class_="hit" * hit))
        lines.append(tag("tr", tag("th", _breakable(down[gold])), cells))
    head = tag("tr", tag("td"), (tag("th", _breakable(label)) for label in across))
    caption = caption or (
        "What became of each class" if multi_label else "Gold down, predicted across"
    )
    matrix = tag("table", tag("caption", caption), tag("thead", head), lines, class_="matrix")
    return tag("div", matrix, class_="scroll")


def matrix_labels(confusion: Confusion) -> tuple[Sequence[str], Sequence[str]]:
    """Down and across. Long labels stand down only, with letters that stand for them across."""
    down, across = confusion.subtask.classes, confusion.across
    if confusion.subtask.columns or sum(map(len, across)) <= 50 or len(down) > 26:
        return down, across
    letters = ascii_uppercase[: len(down)]
    named = [f"{letter}: {label}" for letter, label in zip(letters, down, strict=True)]
    return named, [*letters, *across[len(down) :]]


def commonest_confusions(confusion: Confusion) -> list[list[str]]:
    wrong = confusion.matrix.copy()
    np.fill_diagonal(wrong, 0)
    worst = np.argsort(-wrong, axis=None, kind="stable")[:MOST_CONFUSIONS]
    return [
        [confusion.subtask.classes[gold], confusion.across[said], f"{wrong[gold, said]:,}"]
        for gold, said in zip(*np.unravel_index(worst, wrong.shape), strict=True)
        if wrong[gold, said]
    ]


def _breakable(label: str) -> list[str]:
    pieces = label.replace("_", "_\0").split("\0")
    return [part for piece in pieces for part in (piece, Html("<wbr>"))][:-1]


def _classes(confusion: Confusion) -> Html:
    counts, scored = confusion.counts, confusion.subtask.scored_labels
    figures, occurs = (counts.precision, counts.recall, counts.f1), counts.gold + counts.predicted
    rows = (
        [
            label + " (not scored)" * bool(scored and label not in scored),
            *(f"{figure[at]:.3f}" if occurs[at] else "-" for figure in figures),
            f"{counts.gold[at]:,}",
        ]
        for at, label in enumerate(confusion.subtask.classes)
    )
    return table([["Class", "Precision", "Recall", "F1", "Support"], *rows])


def _page(body: list[Html], notes: Sequence[str], signature: str) -> str:
    if notes:
        body = [*body, tag("h2", "Notes"), tag("ul", (tag("li", note) for note in notes))]
    return html_page("Detailed results", [*body, tag("footer", signature)])


def html_page(title: str, body: list[Html]) -> str:
    head = tag("head", HEAD, tag("title", title), tag("style", stylesheet()))
    page = tag("html", head, tag("body", body), lang="en")
    # ASCII survives any server's idea of the encoding.
    return f"<!doctype html>\n{page}\n".encode("ascii", "xmlcharrefreplace").decode()
