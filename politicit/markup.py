"""HTML in which every plain string is escaped. Jinja2 would add a third to the scorer's time."""

from collections.abc import Iterable
from html import escape


class Html(str):
    """Finished markup. Jinja2 templates take it as it is."""

    def __html__(self) -> str:
        return self


def tag(name: str, *children: str | Iterable[str], **attributes: str) -> Html:
    """`tag("td", "a < b", class_="hit")` is `<td class="hit">a &lt; b</td>`."""
    opening = "".join(f' {key.rstrip("_")}="{escape(text)}"' for key, text in attributes.items())
    parts = (part for child in children for part in ([child] if isinstance(child, str) else child))
    inside = "".join(part if isinstance(part, Html) else escape(part) for part in parts)
    return Html(f"<{name}{opening}>{inside}</{name}>")
