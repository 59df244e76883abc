"""Users' text in LaTeX: printed as typed, and never wider than its place."""

import re
import textwrap
import unicodedata
from functools import cache

from pylatexenc.latexencode import unicode_to_latex

NAME_WIDTH, MOST_LINES = 30, 4  # Of a name in a table.
LONG_WORD = 16  # In a caption, a line may end after so many letters.
# These would form a ligature, start an option or print another glyph.
SYMBOLS = {"-": "-{}", "[": "{[}", "*": "{*}", "`": "{`}", "|": r"\textbar{}"}
SYMBOLS |= {"\u2264": r"$\leq$", "\u2265": r"$\geq$", "\u2192": r"$\to$"}
# pylatexenc knows more letters than pdflatex can print without further packages.
PRINTABLE = re.compile("[ -\u0148\u014a-\u017f\u0391-\u03c9\u2010\u2012-\u2034\u20ac\u2122\u2212]")
CODED = rb"{[}U+"  # How a letter starts that is not printable.
NEEDS_T1 = "«»ÐÞðþĄąĐđĘęĮįŊŋŲų\u201a\u201e"
COMMA_BELOW = "\N{COMBINING COMMA BELOW}"


def escape(text: str) -> str:
    """Text that pdflatex prints as typed. A letter that it has no glyph for shows its code."""
    return "".join(map(_typeset, _spelt_out(text)))


def prose(text: str) -> str:
    """Text for a caption, in which a very long word may be broken."""
    words = []
    for word in _spelt_out(text).split():
        if len(word) <= 2 * LONG_WORD:
            words.append(escape(word))
        else:
            words.append(r"\hskip0pt ".join(map(escape, textwrap.wrap(word, LONG_WORD))))
    return " ".join(words)


def dashes(figure: str) -> str:
    """A range's dash, and a minus sign before a number."""
    if figure == "-":
        return "--"
    return "--".join(part.replace("-", "$-$") for part in re.split(r"(?<=\d)-", figure))


def stacked(text: str, width: int = 13) -> str:
    """A heading on several lines, so that its table fits a page."""
    longest_word = max(map(len, _spelt_out(text).split()), default=0)
    return _lines(text, min(max(width, longest_word), NAME_WIDTH), "b")


def wrapped(text: str, width: int = NAME_WIDTH) -> str:
    """A long name in a table's body."""
    return _lines(text, width, "t")


def _lines(text: str, width: int, place: str) -> str:
    """Text broken into lines. `place` aligns it with its row by the top (t) or bottom (b)."""
    text = _spelt_out(text)
    lines = list(map(escape, textwrap.wrap(text, width)))
    if len(lines) > MOST_LINES:  # Long names often differ in their ends only.
        lines[MOST_LINES - 2 : -2] = ["..."]
    if len(lines) < 2:
        return escape(text)
    return rf"\begin{{tabular}}[{place}]{{@{{}}l@{{}}}}" + r"\\".join(lines) + r"\end{tabular}"


def _spelt_out(text: str) -> str:
    """The text with the codes that stand for some letters, so that its length is as printed."""
    letters = unicodedata.normalize("NFC", text)
    return "".join(letter if _typeset(letter) else f"[U+{ord(letter):04X}]" for letter in letters)


@cache
def _typeset(letter: str) -> str:
    """A letter in LaTeX. Nothing if pdflatex cannot print it."""
    if letter in SYMBOLS:
        return SYMBOLS[letter]
    parts = unicodedata.normalize("NFD", letter)
    if parts[1:] == COMMA_BELOW:
        return rf"\textcommabelow{{{parts[0]}}}"
    known = PRINTABLE.fullmatch(letter) and letter.isprintable()
    typeset = unicode_to_latex(letter, unknown_char_policy="ignore", unknown_char_warning=False)
    if not (known and typeset):
        return ""
    return rf"{{\fontencoding{{T1}}\selectfont{typeset}}}" if letter in NEEDS_T1 else str(typeset)
