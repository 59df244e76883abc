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
            tag("code", "keep"),
            " or ",
            tag("code", "mask"),
            " under ",
            tag("code", "corpus"),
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
    """A table of the forms, the commonest first. `heading` stands above their notes."""
    ranked = sorted(forms.items(), key=lambda item: (-item[1].count, item[0]))
    rows: list[list[str]] = [["Form", heading, "Examples", "Count"]]
    for typed, form in ranked[:MOST_ROWS]:
        examples = []
        for before, found, after in form.examples:
            examples.append(tag("div", before, tag("mark", found), after))
        rows.append([typed, form.note, tag("div", examples), f"{form.count:,}"])
    rest = [form.count for _, form in ranked[MOST_ROWS:]]
    if rest:
        rows.append([f"{len(rest):,} rarer ones", "", "", f"{sum(rest):,}"])
    return table(rows, 3)
