"""LaTeX tables. Each file compiles alone, and can be \\input into a paper that has booktabs."""

import re
import textwrap
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

from pylatexenc.latexencode import unicode_to_latex

NARROW = 70  # Characters across that fit a page in a small font.
# These would form a ligature, start an option or print another glyph.
SYMBOLS = {"-": "-{}", "[": "{[}", "*": "{*}", "`": "{`}", "|": r"\textbar{}"}
# pylatexenc knows more letters than pdflatex can print without further packages.
PRINTABLE = re.compile("[ -\u0148\u014a-\u017f\u0391-\u03c9\u2010\u2012-\u2034\u20ac\u2122\u2212]")
NEEDS_T1 = "«»ÐÞðþĄąĐđĘęĮįŊŋŲų\u201a\u201e"
COMMA_BELOW = "\N{COMBINING COMMA BELOW}"
# \@nodocument is \relax once a document has begun.
OPENING = r"""\expandafter\ifx\csname @nodocument\endcsname\relax
  \def\politicitend{}
\else
  \documentclass{article}\usepackage{booktabs}\usepackage[margin=1cm,paperwidth=30cm,paperheight=%dcm]{geometry}
  \def\politicitend{\end{document}}\begin{document}
\fi"""


def escape(text: str) -> str:
    """Text that pdflatex prints as typed. A letter that it has no glyph for shows its code."""
    return "".join(map(_letter, unicodedata.normalize("NFC", text)))


def stacked(text: str, width: int = 13) -> str:
    """A heading on several lines, so that its table fits a page."""
    return _lines(text, width, "b")


def wrapped(text: str) -> str:
    """A long name in a table's body."""
    return _lines(text, 30, "t")


def _lines(text: str, width: int, place: str) -> str:
    """Text broken into lines. `place` aligns it with its row by the top (t) or bottom (b)."""
    lines = list(map(escape, textwrap.wrap(text, width, break_long_words=False)))
    if len(lines) < 2:
        return escape(text)
    return rf"\begin{{tabular}}[{place}]{{@{{}}l@{{}}}}" + r"\\".join(lines) + r"\end{tabular}"


@dataclass(frozen=True)
class Tabular:
    """A table whose text is already escaped. A rule stands between its groups of rows."""

    groups: Sequence[Sequence[Sequence[str]]]
    alignment: str
    caption: str
    label: str

    def __str__(self) -> str:
        blocks = []
        for rows in self.groups:
            if rows:
                blocks.append("\n".join(" & ".join(row) + r" \\" for row in rows))
        size = r"\small" if self._width() <= NARROW else r"\scriptsize\setlength{\tabcolsep}{3pt}"
        label = re.sub(r"[^A-Za-z0-9]", "-", self.label)
        lines = [
            rf"\begin{{table}}\centering\caption{{{self.caption}}}\label{{tab:{label}}}\medskip{size}",
            rf"\begin{{tabular}}{{{self.alignment}}}",
            r"\toprule",
            "\n\\midrule\n".join(blocks),
            r"\bottomrule",
            r"\end{tabular}",
            r"\end{table}",
        ]
        return "\n".join(lines)

    def _width(self) -> int:
        """The table's width in characters, roughly."""
        full_rows = []
        for rows in self.groups:
            full_rows += [row for row in rows if len(row) == len(self.alignment)]
        columns = zip(*full_rows, strict=True)
        return sum(2 + max(map(_printed_width, column)) for column in columns)


def _printed_width(cell: str) -> int:
    """The characters in a cell's longest line, without its markup."""
    markup = r"\\begin\S*?@\{\}\}|\\[a-zA-Z]+(\{tabular\})?|[{}$^]"
    return max(len(re.sub(markup, "", line)) for line in cell.split(r"\\"))


def document(tables: Sequence[Tabular], comment: str) -> bytes:
    """A .tex file of the tables. Compiled alone, its page is high enough for the longest."""
    body = "\n".join(map(str, tables))
    height = 10 + max(str(table).count(r"\\") for table in tables) // 2
    lines = [f"% {' '.join(comment.split())}", OPENING % min(height, 500), body, r"\politicitend"]
    return ("\n".join(lines) + "\n").encode()


def _letter(letter: str) -> str:
    if letter in SYMBOLS:
        return SYMBOLS[letter]
    parts = unicodedata.normalize("NFD", letter)
    if parts[1:] == COMMA_BELOW:
        return rf"\textcommabelow{{{parts[0]}}}"
    known = PRINTABLE.fullmatch(letter) and letter.isprintable()
    typeset = unicode_to_latex(letter, unknown_char_policy="ignore", unknown_char_warning=False)
    if not (known and typeset):
        return f"{{[}}U+{ord(letter):04X}]"
    return rf"{{\fontencoding{{T1}}\selectfont{typeset}}}" if letter in NEEDS_T1 else str(typeset)
