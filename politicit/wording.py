"""Users' text and counts, made safe and short enough for a message."""

from collections.abc import Iterable, Sequence


def printable(text: str, width: int = 200) -> str:
    """Cut text to a width and escape whatever a terminal would act on."""
    shown = "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text[:width])
    return shown + "..." if len(text) > width else shown


def quote(text: str) -> str:
    return f'"{printable(text, 80)}"'


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}" + ("" if number == 1 else "s")


def listing(names: Sequence[str], most: int = 8) -> str:
    shown = ", ".join(printable(name, 80) for name in names[:most])
    return shown if len(names) <= most else f"{shown} and {len(names) - most:,} more"


def did_you_mean(typed: str, choices: Iterable[str]) -> str:
    """A sentence that names the nearest choice, or nothing if none is near."""
    import difflib  # Only refusals pay for this import.

    near = difflib.get_close_matches(typed[:100].casefold(), list(choices), n=1)
    return f"Did you mean {quote(near[0])}? " if near else ""


def columns(rows: Sequence[Sequence[str]], left: int = 1) -> str:
    """Rows as aligned text: the first `left` columns flush left, the others flush right."""
    cells = [[printable(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return "\n".join(
        "  ".join(
            cell.ljust(width) if at < left else cell.rjust(width)
            for at, (cell, width) in enumerate(zip(row, widths, strict=True))
        ).rstrip()
        for row in cells
    )
