"""The entries of a list in one cell, as JSON, Python, numpy and people write it."""

import re

ENTRY = re.compile(r"""\s*(?:"([^"]*)"|'([^']*)'|([^,;|"']+))\s*[,;|]?""")
BRACKETS = ("[]", "()", "{}")
NUMBERS = re.compile(r"[-+\d\s.eE]+")


def entries_of(cell: str) -> list[str] | None:
    """None if the cell is no list."""
    text = cell.strip()
    if text[:1] + text[-1:] in BRACKETS:
        text = text[1:-1].strip()
    if NUMBERS.fullmatch(text):  # numpy writes no commas.
        return text.split()
    entries, start = [], 0
    while start < len(text):
        match = ENTRY.match(text, start)
        if not match:
            return None
        entries.append("".join(match.groups("")).strip())
        start = match.end()
    return entries
