"""The ranking as plain text, JSON and CSV."""

import json
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import asdict

from politicit.ranking.board import Board
from politicit.ranking.exports import BESIDE
from politicit.ranking.outputs.analysis import participation
from politicit.ranking.outputs.rows import as_strings, fields, record
from politicit.ranking.result import Ranking
from politicit.ranking.runs import Status
from politicit.saving import spreadsheet_bytes
from politicit.wording import columns, printable

WORTH_A_LINE = (Status.INVALID, Status.LATE, Status.EXCLUDED)


def as_text(ranking: Ranking, changes: Sequence[str]) -> str:
    # Without partial entries, the overall table already has every board's scores and ranks.
    boards = ranking.shown if ranking.task.partial_entries else [ranking.overall]
    tables = [_board_text(ranking, board, titled=len(boards) > 1) for board in boards]
    statuses = Counter(item.status for item in ranking.inputs)
    lines = ["Files: " + ", ".join(f"{n} {status}" for status, n in statuses.items()) + "."]
    lines += [
        f"  {item.status}: {item.file} ({item.reason})"
        for item in ranking.inputs
        if item.status in WORTH_A_LINE or item.reason.startswith(BESIDE)
    ]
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
    title = "Overall" if board is ranking.overall else board.measure.title
    table = columns(*as_strings(fields(ranking, board))) + "\n\n" if board.standings else ""
    return f"{printable(title)}\n" * titled + table + printable(board.conclusion, 2000)


def as_json(ranking: Ranking, changes: Sequence[str]) -> bytes:
    overall, *others = ranking.boards
    content = {
        "teams": [record(ranking, overall, own) for own in overall.ranked],
        "baselines": [record(ranking, overall, own) for own in overall.baselines],
        "level_with_winner": overall.level_with_winner,
        "boards": {b.measure.key: [record(ranking, b, own) for own in b.ranked] for b in others},
        "board_baselines": {
            b.measure.key: [record(ranking, b, own) for own in b.baselines] for b in others
        },
        "participation": {b.measure.key: participation(ranking, b) for b in ranking.boards},
        "flags": ranking.flags,
        "changes": list(changes),
        "inputs": list(map(asdict, ranking.inputs)),
        "signature": ranking.signature,
    }
    return (json.dumps(content, indent=2, allow_nan=False) + "\n").encode()


def as_csv(ranking: Ranking) -> bytes:
    """The overall board, with every score."""
    keys = [measure.key for measure in ranking.task.measures]
    header = ["rank", "team", *keys, *(f"{key}_{end}" for key in keys for end in ("low", "high"))]
    header += [*(f"{key}_rank" for key in keys[1:]), "best_rank", "worst_rank", "signature"]
    records = [record(ranking, ranking.overall, own) for own in ranking.overall.standings]
    tags = ["tag"] * any(own["tag"] for own in records)
    rows = [
        [
            *(own[key] for key in ("rank", "team", *keys)),
            *(end for key in keys for end in own["intervals"].get(key) or (None, None)),
            *map(own.get("ranks", {}).get, keys[1:]),
            *(own.get("rank_interval") or (None, None)),
            ranking.signature,
            *map(own.get, tags),
        ]
        for own in records
    ]
    return spreadsheet_bytes([header + tags, *rows])


def boards_csv(ranking: Ranking) -> bytes:
    """Every board, one below the other."""
    rows: list[Iterable[object]] = [
        ["board", "rank", "team", "tag", "score", "low", "high", "signature"]
    ]
    for board in ranking.shown:
        for own in (record(ranking, board, standing) for standing in board.standings):
            cells = [own[key] for key in ("rank", "team", "tag", "score")]
            interval = own["interval"] or (None, None)
            rows.append([board.measure.key, *cells, *interval, ranking.signature])
    return spreadsheet_bytes(rows)
