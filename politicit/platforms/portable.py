"""HTML that both platforms show as it is. Codabench reads every page as Markdown with maths."""

import re
from html import escape


def page_title(name: str) -> str:
    """A page's title from its name: `call_for_papers` is "Call for papers", and `FAQ` stays."""
    return name[:1].upper() + name[1:].replace("_", " ")


def as_html(text: str) -> str:
    """Plain text for a field that Codabench reads as Markdown."""
    return portable(escape(text))


def portable(page: str) -> str:
    """One ASCII block of HTML, in which Markdown and maths find nothing to change.

    A blank line would end the block, after which indented lines turn into code.
    """
    page = re.sub(r"<pre\b.*?</pre>", lambda pre: pre[0].replace("\n", "&#10;"), page, flags=re.S)
    lines = [line.strip() for line in page.splitlines() if line.strip()]
    block = "\n".join(["<div>", *lines, "</div>\n"]).replace("$", "&#36;").replace("`", "&#96;")
    return block.encode("ascii", "xmlcharrefreplace").decode()
