"""The entries of a list in one cell, as JSON, Python, numpy and people write it."""

import re

ENTRY = re.compile(r"""\s*(?:"([^"]*)"|'([^']*)'|([^,;|"']+))\s*[,;|]?""")
BRACKETS = ("[]", "()", "{}")
VALUES = re.compile(r"(?:[-+\d\s.eE]|True|False)+")
TYPED = re.compile(r"np\.\w+\(([^()]*)\)|^set(?=\(\)$)")  # As in np.int64(1).


def is_in_brackets(cell: str) -> bool:
    return cell.strip()[:1] + cell.strip()[-1:] in BRACKETS


def entries_of(cell: str) -> list[str] | None:
    """None if the cell is no list."""
    text = TYPED.sub(r"\1", cell.strip())
    if is_in_brackets(text):
        text = text[1:-1].strip()
    if VALUES.fullmatch(text):  # numpy writes no commas.
        return text.split()
    entries, start = [], 0
    while start < len(text):
        match = ENTRY.match(text, start)
        if not match:
            return None
        entries.append("".join(match.groups("")).strip())
        start = match.end()
    return entries
