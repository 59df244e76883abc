"""The organizer's private page on what was masked and what was left."""

from collections.abc import Mapping

from politicit.corpus.masking.forms import Form
from politicit.markup import Html, table, tag
from politicit.scoring.report import html_page

MOST_ROWS = 5_000


def review_page(masked: Mapping[str, Form], suspects: Mapping[str, Form]) -> bytes:
    body = [
        tag("h1", "Review of the masking"),
        tag("p", "Private: this page shows names and raw texts. No bundle takes it."),
        tag(
            "p",
            "Settle a form by adding it to ",
            *(tag("code", "keep"), " or ", tag("code", "mask"), " under ", tag("code", "corpus")),
            " in competition.yaml. Then build again.",
        ),
        tag("h2", f"Suspects that were left: {len(suspects):,}"),
        tag("p", "These resemble a listed name, are part of one, or are tied to one label."),
        _forms(suspects, "Why"),
        tag("h2", f"Masked forms: {len(masked):,}"),
        _forms(masked, "Became"),
    ]
    return html_page("Masking", body).encode()


def _forms(forms: Mapping[str, Form], heading: str) -> Html:
    ranked = sorted(forms.items(), key=lambda item: (-item[1].count, item[0]))
    rows: list[list[str]] = [["Form", heading, "Examples", "Count"]]
    for typed, form in ranked[:MOST_ROWS]:
        examples = (tag("div", start, tag("mark", own), end) for start, own, end in form.examples)
        rows.append([typed, form.note, tag("div", examples), f"{form.count:,}"])
    if rest := ranked[MOST_ROWS:]:
        rows.append([f"{len(rest):,} rarer ones", "", "", f"{sum(f.count for _, f in rest):,}"])
    return table(rows, 3)
