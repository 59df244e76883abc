"""detailed_results.html. Anyone can fetch it on Codabench, so it holds counts, never items."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from politicit.config.task import Measure
from politicit.markup import Html, table, tag
from politicit.scoring.confusion_tables import class_table, confusion_table
from politicit.scoring.scores import DECIMALS, Scores
from politicit.wording import capitalized

RESAMPLES, OWN_RESAMPLES = 2_000, 400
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
    """The page for a run that was scored. `intervals` has the measures that it entered whole."""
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
    if per_class:
        for cell in scores.cells:
            confusion = scores.confusion(cell)
            tables = tag("div", class_table(confusion), confusion_table(confusion), class_="side")
            body += [tag("h2", task.cell_title(cell)), tables]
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


def _page(body: list[Html], notes: Sequence[str], signature: str) -> str:
    if notes:
        body = [*body, tag("h2", "Notes"), tag("ul", (tag("li", note) for note in notes))]
    return html_page("Detailed results", [*body, tag("footer", signature)])


def html_page(title: str, body: list[Html]) -> str:
    head = tag("head", HEAD, tag("title", title), tag("style", stylesheet()))
    page = tag("html", head, tag("body", body), lang="en")
    # ASCII survives any server's idea of the encoding.
    return f"<!doctype html>\n{page}\n".encode("ascii", "xmlcharrefreplace").decode()
