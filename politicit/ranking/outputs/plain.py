"""The ranking as plain text, JSON and CSV."""

import json
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from typing import Any

from politicit.ranking.board import Board
from politicit.ranking.exports import BESIDE
from politicit.ranking.outputs.analysis import participation
from politicit.ranking.outputs.rows import as_strings, fields, record
from politicit.ranking.result import Ranking
from politicit.ranking.runs import Status
from politicit.saving import spreadsheet_bytes
from politicit.wording import columns, printable

WORTH_A_LINE = (Status.INVALID, Status.LATE, Status.EXCLUDED)
NO_INTERVAL = (None, None)


def as_text(ranking: Ranking, changes: Sequence[str]) -> str:
    """What the terminal shows: the boards, what became of the files, and the signature."""
    # Without partial entries, the overall table already has every board's scores and ranks.
    boards = ranking.shown if ranking.task.partial_entries else [ranking.overall]
    tables = [_board_text(ranking, board, titled=len(boards) > 1) for board in boards]
    statuses = Counter(item.status for item in ranking.inputs)
    lines = ["Files: " + ", ".join(f"{n} {status}" for status, n in statuses.items()) + "."]
    for item in ranking.inputs:
        if item.status in WORTH_A_LINE or item.reason.startswith(BESIDE):
            lines.append(f"  {item.status}: {item.file} ({item.reason})")
    counted = [item for item in ranking.inputs if item.status == Status.COUNTED]
    if any(item.id for item in counted):
        lines.append("Counted, by their ids on the platform:")
        lines += [f"  {item.id or '-':>6}  {item.team}: {item.file}" for item in counted]
    lines += [f"Look into this: {flag}" for flag in ranking.flags]
    if changes:
        lines += ["Since the earlier ranking:", *(f"  {change}" for change in changes)]
    rest = "\n".join(printable(line, 2000) for line in [*lines, ranking.signature])
    return "\n\n".join([*tables, rest])


def _board_text(ranking: Ranking, board: Board, *, titled: bool) -> str:
    text = ""
    if titled:
        title = "Overall" if board is ranking.overall else board.measure.title
        text += printable(title) + "\n"
    if board.standings:
        text += columns(*as_strings(fields(ranking, board))) + "\n\n"
    if not ranking.task.higher_is_better:
        text += "Lower is better. "
    return text + printable(board.conclusion, 2000)


def as_json(ranking: Ranking, changes: Sequence[str]) -> bytes:
    overall, *others = ranking.boards

    def teams(board: Board) -> list[dict[str, Any]]:
        return [record(ranking, board, standing) for standing in board.ranked]

    def baselines(board: Board) -> list[dict[str, Any]]:
        return [record(ranking, board, standing) for standing in board.baselines]

    content = {
        "teams": teams(overall),
        "baselines": baselines(overall),
        "level_with_winner": overall.level_with_winner,
        "boards": {board.measure.key: teams(board) for board in others},
        "board_baselines": {board.measure.key: baselines(board) for board in others},
        "participation": {
            board.measure.key: participation(ranking, board) for board in ranking.boards
        },
        "flags": ranking.flags,
        "changes": list(changes),
        "inputs": list(map(asdict, ranking.inputs)),
        "deadline": ranking.deadline.isoformat() if ranking.deadline else None,
        "signature": ranking.signature,
    }
    return (json.dumps(content, indent=2, allow_nan=False) + "\n").encode()


def as_csv(ranking: Ranking) -> bytes:
    """The overall board, with every score."""
    keys = [measure.key for measure in ranking.task.measures]
    records = [record(ranking, ranking.overall, standing) for standing in ranking.overall.standings]
    tagged = any(data["tag"] for data in records)

    header = ["rank", "team", *keys]
    for key in keys:
        header += [f"{key}_low", f"{key}_high"]
    header += [f"{key}_rank" for key in keys[1:]]
    header += ["best_rank", "worst_rank", "signature"]
    if tagged:
        header.append("tag")

    rows = []
    for data in records:
        row = [data[key] for key in ("rank", "team", *keys)]
        for key in keys:
            row += data["intervals"].get(key) or NO_INTERVAL
        ranks = data.get("ranks", {})  # A baseline has none.
        row += [ranks.get(key) for key in keys[1:]]
        row += data.get("rank_interval") or NO_INTERVAL
        row.append(ranking.signature)
        if tagged:
            row.append(data["tag"])
        rows.append(row)
    return spreadsheet_bytes([header, *rows])


def boards_csv(ranking: Ranking) -> bytes:
    """Every board, one below the other."""
    rows: list[Iterable[object]] = [
        ["board", "rank", "team", "tag", "score", "low", "high", "signature"]
    ]
    for board in ranking.shown:
        for standing in board.standings:
            data = record(ranking, board, standing)
            cells = [data[key] for key in ("rank", "team", "tag", "score")]
            interval = data["interval"] or NO_INTERVAL
            rows.append([board.measure.key, *cells, *interval, ranking.signature])
    return spreadsheet_bytes(rows)
