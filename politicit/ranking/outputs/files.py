"""Every file that `politicit rank` writes."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import jinja2

from politicit.config.task import MEAN_KEY
from politicit.markup import table
from politicit.ranking.outputs import latex
from politicit.ranking.outputs import plain as tables
from politicit.ranking.outputs.figures import figures
from politicit.ranking.result import Ranking
from politicit.ranking.significance import ALPHA, RESAMPLES
from politicit.scoring import report
from politicit.tables.labels import Labels, distribution


def ranking_files(
    ranking: Ranking, splits: Mapping[str, Labels], changes: Sequence[str]
) -> dict[str, bytes]:
    labels = distribution(splits)
    return figures(ranking) | {
        "ranking.json": tables.as_json(ranking, changes),
        "ranking.csv": tables.as_csv(ranking),
        "ranking.tex": latex.ranking_table(ranking),
        "ranking.html": _page(ranking, labels, changes),
        "labels.tex": latex.distribution_table(labels, ranking.signature),
    }


def _page(ranking: Ranking, labels: list[list[str]], changes: Sequence[str]) -> bytes:
    source = Path(__file__).with_name("ranking.html.jinja").read_text(encoding="utf-8")
    ends = [end for team in ranking.standings for end in team.intervals[MEAN_KEY]]
    page: str = jinja2.Template(source, autoescape=True, undefined=jinja2.StrictUndefined).render(
        ranking=ranking,
        summary=tables.summary_rows(ranking),
        labels=labels,
        changes=changes,
        report=report,
        table=table,
        low=min(ends) - 0.005,
        high=max(ends) + 0.005,
        alpha=ALPHA,
        resamples=RESAMPLES,
    )
    return page.encode("ascii", "xmlcharrefreplace")
