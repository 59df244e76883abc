"""The ranking as plain text, JSON and CSV."""

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict

from politicit.config.task import MEAN_KEY
from politicit.ranking.exports import BESIDE
from politicit.ranking.result import Ranking, Standing
from politicit.ranking.runs import Status
from politicit.saving import csv_bytes
from politicit.scoring.scores import DECIMALS
from politicit.wording import columns, printable


def summary_rows(ranking: Ranking) -> list[list[str]]:
    """The main table with its header, for the terminal and the page."""
    titles = [subtask.title for subtask in ranking.task.subtasks]
    rows = [["Rank", "Team", "Mean", "95% interval", "Ranks", *titles]]
    for team in ranking.standings:
        mean, *others = team.scores.as_dict().items()
        rows.append(
            [
                str(team.rank or "-"),
                team.team + ("" if team.rank else " (baseline)"),
                f"{mean[1]:.{DECIMALS}f}",
                "{:.3f}-{:.3f}".format(*team.intervals[MEAN_KEY]),
                "-".join(map(str, dict.fromkeys(team.rank_interval))),
                *(f"{f1:.4f}" + (f" ({team.ranks[k]})" if team.rank else "") for k, f1 in others),
            ]
        )
    return rows


def as_text(ranking: Ranking, changes: Sequence[str]) -> str:
    statuses = Counter(item.status for item in ranking.inputs)
    lines = [ranking.conclusion, ""]
    lines.append("Files: " + ", ".join(f"{n} {status}" for status, n in statuses.items()) + ".")
    lines += [
        f"  {item.status}: {item.file} ({item.reason})"
        for item in ranking.inputs
        if item.status in (Status.INVALID, Status.LATE) or item.reason.startswith(BESIDE)
    ]
    counted = [item for item in ranking.inputs if item.status == Status.COUNTED]
    if any(item.id for item in counted):
        lines.append("Counted, and so the submissions to rerun on the platform:")
        lines += [f"  {item.id or '-':>6}  {item.team}: {item.file}" for item in counted]
    lines += [f"Look into this: {flag}" for flag in ranking.flags]
    if changes:
        lines += ["Since the earlier ranking:", *(f"  {change}" for change in changes)]
    rest = "\n".join(printable(line, 2000) for line in [*lines, ranking.signature])
    return f"{columns(summary_rows(ranking), left=2)}\n\n{rest}"


def as_json(ranking: Ranking, changes: Sequence[str]) -> bytes:
    def entry(team: Standing) -> dict[str, object]:
        scores = {"team": team.team, "rank": team.rank, **team.scores.as_dict()}
        tests = {key: getattr(team, key) for key in ("ranks", "rank_interval", "p", "p_holm")}
        return scores | {"intervals": team.intervals} | (tests if team.rank else {})

    content = {
        "teams": list(map(entry, ranking.teams)),
        "baselines": list(map(entry, ranking.baselines)),
        "level_with_winner": ranking.level_with_winner,
        "flags": ranking.flags,
        "changes": list(changes),
        "inputs": list(map(asdict, ranking.inputs)),
        "signature": ranking.signature,
    }
    return (json.dumps(content, indent=2) + "\n").encode()


def as_csv(ranking: Ranking) -> bytes:
    keys = ranking.task.score_keys
    header = ["rank", "team", *keys, *(f"{key}_{end}" for key in keys for end in ("low", "high"))]
    header += [*(f"{key}_rank" for key in keys[1:]), "best_rank", "worst_rank", "signature"]
    rows = [
        [
            team.rank,
            _as_cell(team.team),
            *team.scores.as_dict().values(),
            *(end for key in keys for end in team.intervals[key]),
            *map(team.ranks.get, keys[1:]),
            *(team.rank_interval or (None, None)),
            ranking.signature,
        ]
        for team in ranking.standings
    ]
    return csv_bytes([header, *rows])


def _as_cell(text: str) -> str:
    """A leading apostrophe keeps a spreadsheet from running the name as a formula."""
    text = printable(text, len(text))
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text
