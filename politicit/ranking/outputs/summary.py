"""The table of teams against tracks: for the terminal, as a page, and in LaTeX."""

from collections.abc import Sequence
from pathlib import Path

from politicit.latex import dashes, prose, stacked, wrapped
from politicit.markup import Html, table, tag
from politicit.ranking.outputs.paper import RESULTS, results_title
from politicit.ranking.outputs.tabular import Tabular, document, tables_in
from politicit.ranking.summary import TrackResults, split_accounts, teams_and_baselines
from politicit.scoring.report import html_page
from politicit.wording import columns, fold, listing, printable

IN_PART = "in part"
ABOUT = "Each team's official score in each track, with its rank in brackets."


def summary_text(tracks: Sequence[TrackResults]) -> str:
    remarks = [printable(f"Look into this: {remark}", 2000) for remark in split_accounts(tracks)]
    return "\n".join([columns(_overview(tracks), left=3), *remarks])


def summary_files(
    title: str, tracks: Sequence[TrackResults], papers: Sequence[bytes]
) -> dict[str, bytes]:
    """They have the names that a task without tracks has. `papers` are the tracks' RESULTS."""
    summary = _tabular(tracks)
    of_tracks = [table for paper in papers for table in tables_in(paper)]
    signatures = " ".join(track.signature for track in tracks)
    return {
        "ranking.html": _page(title, tracks),
        "ranking.tex": document([summary], signatures),
        RESULTS: document([summary, *of_tracks], signatures, results_title(title)),
    }


def _overview(tracks: Sequence[TrackResults]) -> list[list[str]]:
    rows = [["Track", "Metric", "Winner", "Teams", "Valid runs"]]
    for track in tracks:
        rows.append([track.title, track.metric, _winners(track), *_numbers(track)])
    return rows


def _name_and_title(track: TrackResults) -> str:
    """With the name, by which the track's folder and its tables' labels go."""
    name = track.task.track
    return track.title if fold(name) in fold(track.title).split() else f"{name}: {track.title}"


def _winners(track: TrackResults) -> str:
    return listing(track.winners) or "-"


def _numbers(track: TrackResults) -> list[str]:
    return [f"{track.teams:,}", f"{track.runs:,}"]


def _score(track: TrackResults, team: str) -> str:
    result = track.results.get(team)
    if result is None:
        return IN_PART if team in track.in_part else "-"
    return f"{result.score:.4f} ({result.rank})" if result.rank else f"{result.score:.4f}"


def _caption(tracks: Sequence[TrackResults]) -> str:
    if any(track.in_part for track in tracks):
        return f"{ABOUT} A team that entered a track in part is ranked on that track's own boards."
    return ABOUT


def _page(title: str, tracks: Sequence[TrackResults]) -> bytes:
    teams, baselines = teams_and_baselines(tracks)
    rows: list[list[str]] = [["Team", *(track.title for track in tracks)]]
    for team in teams + baselines:
        row = [f"{team} (baseline)" if team in baselines else team]
        for track in tracks:
            score = _score(track, team)
            row.append(tag("strong", score) if team in track.winners else score)
        rows.append(row)
    overview = _overview(tracks)
    for row, track in zip(overview[1:], tracks, strict=True):
        row[0] = tag("a", row[0], href=Path(track.task.track, "ranking.html").as_posix())
    body: list[Html] = [tag("h1", title or "Official results"), table(overview, 3)]
    body += [tag("p", remark) for remark in split_accounts(tracks)]
    body += [tag("h2", "Teams against tracks"), tag("p", _caption(tracks)), table(rows)]
    body.append(tag("footer", (tag("div", track.signature) for track in tracks)))
    return html_page(results_title(title), body).encode()


def _tabular(tracks: Sequence[TrackResults]) -> Tabular:
    def scores(team: str) -> list[str]:
        row = [wrapped(team)]
        for track in tracks:
            score = dashes(_score(track, team))
            row.append(rf"\textbf{{{score}}}" if team in track.winners else score)
        return row

    teams, baselines = teams_and_baselines(tracks)
    header = [
        ["", *(stacked(_name_and_title(track)) for track in tracks)],
        ["Team", *(stacked(track.metric) for track in tracks)],
    ]
    totals = [
        ["Winner", *(stacked(_winners(track)) for track in tracks)],
        ["Teams", *(_numbers(track)[0] for track in tracks)],
        ["Valid runs", *(_numbers(track)[1] for track in tracks)],
    ]
    groups = [header, list(map(scores, teams)), list(map(scores, baselines)), totals]
    return Tabular(groups, "l" * (1 + len(tracks)), prose(_caption(tracks)), "tracks")
