"""Tables for the overview paper. Each file compiles alone, and can be \\input too."""

import re
import textwrap
import unicodedata
from collections.abc import Sequence

from pylatexenc.latexencode import unicode_to_latex

from politicit.config.task import MEAN_KEY
from politicit.ranking.result import Ranking, Standing
from politicit.ranking.significance import ALPHA

DECIMALS = 4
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


def ranking_table(ranking: Ranking) -> bytes:
    keys = ranking.task.score_keys
    level = set(ranking.level_with_winner)

    def row(team: Standing) -> list[str]:
        cells = []
        for key, score in team.scores.as_dict().items():
            cell = f"{score:.{DECIMALS}f}"
            cells.append(rf"\textbf{{{cell}}}" if team.ranks.get(key) == 1 else cell)
            cells[-1] += f" ({team.ranks[key]})" if team.rank and key != MEAN_KEY else ""
        cells.insert(1, "{:.3f}--{:.3f}".format(*team.intervals[MEAN_KEY]))
        name = escape(team.team) + r"$^\dagger$" * (team.team in level)
        return [str(team.rank or "--"), name, *cells]

    header = ["Rank", "Team", "Mean", r"95\% interval"]
    header += [_stacked(subtask.title) for subtask in ranking.task.subtasks]
    caption = (
        "Macro-F1, with each subtask's rank in brackets. "
        rf"$\dagger$: cannot be told from the first (paired bootstrap, Holm, $p \geq {ALPHA}$)."
    )
    groups = [[header], list(map(row, ranking.teams)), list(map(row, ranking.baselines))]
    return _table(groups, "rl" + "l" * (len(keys) + 1), caption, "ranking", ranking.signature)


def distribution_table(rows: Sequence[Sequence[str]], signature: str) -> bytes:
    header, *body, total = ([escape(cell) for cell in row] for row in rows)
    alignment = "ll" + "r" * (len(header) - 2)
    return _table(
        [[header], body, [total]], alignment, "Clusters for each label.", "labels", signature
    )


def _table(
    groups: list[list[list[str]]], alignment: str, caption: str, label: str, signature: str
) -> bytes:
    blocks = ["\n".join(" & ".join(row) + r" \\" for row in rows) for rows in groups if rows]
    lines = [
        f"% {signature}",
        OPENING % (10 + sum(map(len, groups)) // 2),
        rf"\begin{{table}}\centering\small\caption{{{caption}}}\label{{tab:{label}}}\medskip",
        rf"\begin{{tabular}}{{{alignment}}}",
        r"\toprule",
        "\n\\midrule\n".join(blocks),
        r"\bottomrule",
        r"\end{tabular}",
        r"\end{table}",
        r"\politicitend",
    ]
    return ("\n".join(lines) + "\n").encode()


def _stacked(title: str) -> str:
    """A heading on several lines, so that the table fits a page."""
    lines = r"\\".join(map(escape, textwrap.wrap(title, 13, break_long_words=False)))
    return rf"\begin{{tabular}}[b]{{@{{}}l@{{}}}}{lines}\end{{tabular}}"


def _letter(letter: str) -> str:
    if letter in SYMBOLS:
        return SYMBOLS[letter]
    if (parts := unicodedata.normalize("NFD", letter))[1:] == COMMA_BELOW:
        return rf"\textcommabelow{{{parts[0]}}}"
    known = PRINTABLE.fullmatch(letter) and letter.isprintable()
    typeset = unicode_to_latex(letter, unknown_char_policy="ignore", unknown_char_warning=False)
    if not (known and typeset):
        return f"{{[}}U+{ord(letter):04X}]"
    return rf"{{\fontencoding{{T1}}\selectfont{typeset}}}" if letter in NEEDS_T1 else str(typeset)
