"""HTML in which every plain string is escaped. Jinja2 would add a third to the scorer's time."""

from collections.abc import Iterable
from html import escape

INLINE_CELL = "padding:6px 12px;border-bottom:1px solid #d5dde5"


class Html(str):
    """Finished markup. Jinja2 templates take it as it is."""

    def __html__(self) -> str:
        return self


def tag(name: str, *children: str | Iterable[str], **attributes: str) -> Html:
    """`tag("td", "a < b", class_="hit")` is `<td class="hit">a &lt; b</td>`."""
    opening = "".join(f' {key.rstrip("_")}="{escape(text)}"' for key, text in attributes.items())
    parts: list[str] = []
    for child in children:
        if isinstance(child, str):
            parts.append(child)
        else:
            parts.extend(child)
    inside = "".join(part if isinstance(part, Html) else escape(part) for part in parts)
    return Html(f"<{name}{opening}>{inside}</{name}>")


def table(rows: Iterable[Iterable[object]], text_columns: int = 1, *, inline: bool = False) -> Html:
    """A table whose first row is its header, with numbers flush right after the text columns.

    With `inline` it needs no style sheet, which a platform's pages cannot have.
    """

    def cell(name: str, place: int, value: object) -> Html:
        is_text = place < text_columns
        if inline:
            style = f"{INLINE_CELL};text-align:{'left' if is_text else 'right'}"
            if name == "th":
                style += ";background:#eef3f8"
            return tag(name, _text(value), style=style)
        if is_text and place > 0:
            return tag(name, _text(value), class_="text")
        return tag(name, _text(value))

    lines = []
    for number, row in enumerate(rows):
        name = "th" if number == 0 else "td"
        lines.append(tag("tr", [cell(name, place, value) for place, value in enumerate(row)]))
    if inline:
        plain = tag("table", lines, style="border-collapse:collapse")
        return tag("div", plain, style="overflow-x:auto;margin:1em 0")
    return tag("div", tag("table", lines), class_="scroll")


def _text(value: object) -> str:
    return Html(value.__html__()) if hasattr(value, "__html__") else str(value)
