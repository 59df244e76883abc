"""The overview paper's LaTeX files, and which tables each has."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from politicit.latex import prose, stacked, wrapped
from politicit.ranking.outputs import class_tables, score_tables
from politicit.ranking.outputs.tabular import Tabular, document
from politicit.ranking.result import Ranking

RESULTS, PRIVATE = "results.tex", "private"
Rows = Sequence[Sequence[str]]
CORPUS_CAPTIONS = {
    "stages": "What each stage of building the corpus removed.",
    "authors": "The authors, and the texts that each has in the corpus.",
    "parties": "The labels that each party decides.",
}


def paper_files(
    ranking: Ranking,
    title: str,
    track_title: str,
    labels: Rows,
    public_labels: Rows,
    corpus: Mapping[str, Rows],
) -> dict[str, bytes]:
    """The LaTeX files by path. RESULTS has the main tables again, but none that is private.

    `labels` says how often each label occurs, and `public_labels` what may be published of that.
    """
    items = ranking.task.items
    files = {
        "ranking.tex": [score_tables.ranking_table(ranking, ranking.overall)],
        "test_sets.tex": list(score_tables.test_set_tables(ranking)),
        "labels.tex": [class_tables.label_table(public_labels, items)] if public_labels else [],
        "participation.tex": [score_tables.participation_table(ranking)],
        "corpus.tex": _corpus_tables(corpus),
    }
    results = [table for tables in files.values() for table in tables]
    by_class = ""
    if ranking.gold_stays_private:
        by_class = f"{PRIVATE}/"
        files[f"{PRIVATE}/labels.tex"] = [class_tables.label_table(labels, items)]
    for board in ranking.shown:
        folder, cells = f"boards/{board.measure.key}", board.measure.cells
        if board is not ranking.overall:
            files[f"{folder}/ranking.tex"] = [score_tables.ranking_table(ranking, board)]
        if board.ranked and len({cell.subtask for cell in cells}) == 1:
            confusions = class_tables.confusion_table(board)
            files[f"{by_class}{folder}/classes.tex"] = list(class_tables.class_tables(board))
            files[f"{by_class}{folder}/confusion.tex"] = [confusions]
            if len(cells) == len(ranking.task.set_names) and not ranking.gold_stays_private:
                results.append(confusions)

    def file_of(tables: Sequence[Tabular], heading: str = "") -> bytes:
        named = [_of_track(table, ranking.task.track, track_title) for table in tables]
        return document(named, ranking.signature, heading)

    documents = {name: file_of(tables) for name, tables in files.items() if tables}
    return documents | {RESULTS: file_of(results, results_title(title))}


def results_title(title: str) -> str:
    return f"{title}: official results" if title else "Official results"


def _of_track(table: Tabular, track: str, title: str) -> Tabular:
    """One paper has every track's tables, so their captions and labels must differ."""
    if not track:
        return table
    name = f"Track {track}" if title == track else title.rstrip(".")
    caption = f"{prose(name)}. {table.caption}"
    return replace(table, caption=caption, label=f"{track}-{table.label}")


def _corpus_tables(tables: Mapping[str, Rows]) -> list[Tabular]:
    made = []
    for name, (header, *rows) in tables.items():
        if rows:
            groups = [[list(map(stacked, header))], [list(map(wrapped, row)) for row in rows]]
            side = "l" if name == "parties" else "r"
            alignment = "l" + side * (len(header) - 1)
            made.append(Tabular(groups, alignment, CORPUS_CAPTIONS[name], f"corpus-{name}"))
    return made
