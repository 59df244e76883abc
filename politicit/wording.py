"""Users' text and counts, made safe and short enough for a message."""

import re
import unicodedata
from collections.abc import Iterable, Sequence


def printable(text: str, width: int = 200) -> str:
    """Cut text to a width and escape whatever a terminal would act on."""
    shown = "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text[:width])
    return shown + "..." if len(text) > width else shown


def quote(text: str) -> str:
    return f'"{printable(text, 80)}"'


def count(number: int, noun: str) -> str:
    """A number with its noun: "1 row" or "1,200 rows"."""
    return f"{number:,} {noun if number == 1 else plural(noun)}"


def plural(noun: str) -> str:
    if noun.endswith("y") and noun[-2:-1] not in "aeiou":
        return noun[:-1] + "ies"
    if noun.endswith("sis"):
        return noun[:-2] + "es"
    return noun + ("es" if noun.endswith(("s", "x", "ch", "sh")) else "s")


def capitalized(text: str) -> str:
    """With a capital first, and the rest as it is. A name from a program stays as typed."""
    return text if "_" in text.partition(" ")[0] else text[:1].upper() + text[1:]


def listing(names: Sequence[str], most: int = 8) -> str:
    """The first names with commas between them, and how many more there are."""
    shown = ", ".join(printable(name, 80) for name in names[:most])
    return shown if len(names) <= most else f"{shown} and {len(names) - most:,} more"


def nearest(typed: str, choices: Iterable[str], cutoff: float = 0.6) -> str:
    """The choice that is spelt most like this, or nothing if none is near."""
    import difflib  # Only refusals pay for this import.

    folded = {choice.casefold(): choice for choice in choices}
    near = difflib.get_close_matches(typed[:100].casefold(), folded, n=1, cutoff=cutoff)
    return folded[near[0]] if near else ""


def did_you_mean(typed: str, choices: Iterable[str]) -> str:
    """A question that suggests the nearest choice, with a space after it; or nothing."""
    near = nearest(typed, choices)
    return f"Did you mean {quote(near)}? " if near else ""


def columns(rows: Sequence[Sequence[str]], left: int = 1) -> str:
    """Rows as aligned text: the first `left` columns flush left, the others flush right."""
    cells = [[printable(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    lines = []
    for row in cells:
        padded = []
        for place, (cell, width) in enumerate(zip(row, widths, strict=True)):
            padded.append(cell.ljust(width) if place < left else cell.rjust(width))
        lines.append("  ".join(padded).rstrip())
    return "\n".join(lines)


def fold(name: str) -> str:
    """The form in which headers and labels are compared: `Moderate-Left` is `moderate_left`."""
    plain = unicodedata.normalize("NFC", name.strip().casefold())
    # Only between other characters: "-" and "--" are labels of their own.
    return re.sub(r"(?<=[^\s_-])[\s_-]++(?=.)", "_", plain)


def span(low: float, high: float) -> str:
    """An interval in little room. Beside a minus sign, a dash could not be read."""
    return f"{low:.3f}-{high:.3f}" if low >= 0 else f"{low:.3f} to {high:.3f}"


def sentences(*parts: str) -> str:
    """Those that are not empty, with a space between them."""
    return " ".join(filter(None, parts))
