"""LaTeX tables that fit their page, and files of them.

A file compiles alone, and can be \\input into a paper that has booktabs. A table that is too wide
for one of two columns spans both, and one that is too large for a page is cut into several. That
goes by an estimate, so LaTeX then measures each table, and takes the largest font in which it fits.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from politicit.latex import prose

NO_SCORE = "--"
# In characters: one of two columns at 8 points, and the whole of such a page.
COLUMN_WIDTH, PAGE_WIDTH = 54, 100
PAGE_LINES, LEAST_LINES = 46, 15  # With the caption; and of rows, however long that is.
CAPTION_WIDTH = 40  # The characters that take as much room as a row.
GAP, CAPITAL = 1.5, 1.6  # The widths of the space between columns, and of a capital letter.
MARKUP = re.compile(r"\\begin\S*?@\{\}\}|\\[a-zA-Z]+(\{tabular\})?|[{}$^]")
TABLE = re.compile(
    r"^\\politicitroom\\begin\{table.*?^\\end\{table\*?\}$", re.MULTILINE | re.DOTALL
)
# \@nodocument is \relax once a document has begun.
OPENING = r"""\expandafter\ifx\csname @nodocument\endcsname\relax
  \def\politicitend{}
\else
  \documentclass{article}\usepackage{booktabs}\usepackage[a4paper,margin=25mm]{geometry}
  \def\politicitend{\end{document}}\begin{document}%s
\fi
%% LaTeX can hold back only so many tables. Then it needs a new page.
\maxdeadcycles=1000
\def\politicitroom{\expandafter\ifx\csname @freelist\endcsname\empty\clearpage\fi}
%% A table in the largest of these fonts in which it fits.
\def\politicittry#1#2#3{\ifdim\ifdim\dimexpr\ht0+\dp0\relax>0.85\textheight\maxdimen\else\wd0\fi>\linewidth
  \setlength{\tabcolsep}{#2pt}\sbox0{\fontsize{#1}{\numexpr#1+2\relax}\selectfont#3}\fi}
\def\politicitfit#1{\sbox0{\small#1}\politicittry{9}{4}{#1}\politicittry{8}{3}{#1}%%
  \politicittry{7}{3}{#1}\politicittry{6}{2}{#1}\politicittry{5}{1}{#1}\usebox0}"""

Row = Sequence[str]


@dataclass(frozen=True)
class Tabular:
    """A table whose cells and caption are in LaTeX. A rule stands between its groups of rows."""

    groups: Sequence[Sequence[Row]]
    """The first is the header, which each piece of the table repeats."""
    alignment: str
    caption: str
    label: str
    repeated_columns: int = 1
    """The first columns, which say what a row is."""

    def __str__(self) -> str:
        pieces = [piece for across in self._cut_across() for piece in across._cut_down()]
        in_ascii = self.label.encode("ascii", "backslashreplace").decode()
        label = re.sub(r"[^A-Za-z0-9]", "-", in_ascii)
        texts = [replace(pieces[0], label=label)._as_it_is()]
        for number, piece in enumerate(pieces[1:], 2):
            caption = f"Continued ({number} of {len(pieces)}). {self.caption}"
            texts.append(replace(piece, caption=caption, label=f"{label}--{number}")._as_it_is())
        return "\n".join(texts)

    def _as_it_is(self) -> str:
        blocks = []
        for rows in filter(None, self.groups):
            blocks.append("\n".join(" & ".join(row) + r" \\" for row in rows))
        environment = "table" if sum(self._widths()) <= COLUMN_WIDTH else "table*"
        lines = [
            rf"\politicitroom\begin{{{environment}}}[htbp]\centering\sloppy",
            rf"\caption{{{self.caption}}}\label{{tab:{self.label}}}\medskip",
            rf"\politicitfit{{\begin{{tabular}}{{{self.alignment}}}",
            r"\toprule",
            "\n\\midrule\n".join(blocks),
            r"\bottomrule",
            r"\end{tabular}}",
            rf"\end{{{environment}}}",
        ]
        return "\n".join(lines)

    def _cut_across(self) -> Iterator["Tabular"]:
        """Tables with some of the columns each, and the rows that have anything there."""
        widths, keys = self._widths(), self.repeated_columns
        if sum(widths) <= PAGE_WIDTH or keys >= len(widths):
            yield self
            return
        for chosen in _shares(widths[keys:], PAGE_WIDTH - sum(widths[:keys])):
            places = [*range(keys), *(keys + place for place in chosen)]
            groups = []
            for rows in self.groups:
                narrow = [[row[place] for place in places] for row in rows]
                groups.append([row for row in narrow if set(row[keys:]) != {NO_SCORE}])
            alignment = "".join(self.alignment[place] for place in places)
            yield replace(self, groups=groups, alignment=alignment)

    def _cut_down(self) -> Iterator["Tabular"]:
        """Tables with some of the rows each."""
        header, *body = self.groups
        rows = [(group, row) for group, members in enumerate(body) for row in members]
        heights = [_height(row) for _, row in rows]
        room = PAGE_LINES - sum(map(_height, header)) - len(self.caption) // CAPTION_WIDTH
        for chosen in _shares(heights, max(room, LEAST_LINES)):
            groups: dict[int, list[Row]] = {}
            for place in chosen:
                group, row = rows[place]
                groups.setdefault(group, []).append(row)
            yield replace(self, groups=[header, *groups.values()])

    def _widths(self) -> list[float]:
        """Of each column, in characters. A row whose cells span columns is passed over."""
        rows = [row for rows in self.groups for row in rows if len(row) == len(self.alignment)]
        return [GAP + max(map(_width, column)) for column in zip(*rows, strict=True)]


def name_then_figures(figures: int) -> str:
    """The alignment of a column of names to the left, and of so many figures to the right."""
    return "l" + "r" * figures


def _shares(sizes: Sequence[float], room: float) -> list[list[int]]:
    """The positions of the sizes, in as few runs as fit the room, and as even as they can be."""

    def filled(most: float) -> list[list[int]]:
        runs: list[list[int]] = [[]]
        used = 0.0
        for position, size in enumerate(sizes):
            if runs[-1] and used + size > most:
                runs.append([])
                used = 0.0
            runs[-1].append(position)
            used += size
        return runs

    fewest = len(filled(room))
    while fewest > 1 and room > 1 and len(filled(room - 1)) == fewest:
        room -= 1
    return filled(room)


def _width(cell: str) -> float:
    lines = [MARKUP.sub("", line) for line in cell.split(r"\\")]
    return max(len(line) + (CAPITAL - 1) * sum(map(str.isupper, line)) for line in lines)


def _height(row: Row) -> int:
    return 1 + max(cell.count(r"\\") for cell in row)


def document(tables: Sequence[Tabular | str], comment: str, title: str = "") -> bytes:
    """A .tex file of the tables. The title shows only if the file is compiled alone."""
    heading = rf"\section*{{{prose(title)}}}\suppressfloats[t]\leavevmode" if title else ""
    lines = [f"% {' '.join(comment.split())}", OPENING % heading, *map(str, tables)]
    return "\n".join([*lines, r"\politicitend", ""]).encode()


def tables_in(file: bytes) -> list[str]:
    """The tables of a file that `document` made."""
    return TABLE.findall(file.decode(errors="replace").replace("\r\n", "\n"))
