"""The official results as one object, which every output renders."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from politicit.config.competition import Counting
from politicit.config.task import Task
from politicit.errors import CheckError, Problem
from politicit.ranking.board import Board, make_boards
from politicit.ranking.exports import Export
from politicit.ranking.flags import flags
from politicit.ranking.rules import Rules, require_applicable
from politicit.ranking.runs import Run, Status, judge_entries
from politicit.ranking.selection import select
from politicit.ranking.teams import TeamsTable, assign_teams
from politicit.scoring.signature import signature
from politicit.scoring.significance import ALPHA, Progress
from politicit.tables.labels import Labels
from politicit.wording import printable


@dataclass(frozen=True)
class Input:
    """What became of one file."""

    file: str
    team: str
    status: str
    reason: str
    id: int | None = None
    """The platform's id of the submission."""
    account: str = ""
    scores: dict[str, float] | None = None
    """Of a counted run, as the platform would show them."""


@dataclass(frozen=True)
class Ranking:
    """The boards, with the overall one first, and an account of every input."""

    gold: Labels
    boards: list[Board]
    runs: list[Run]
    inputs: list[Input]
    flags: list[str]
    counting: Counting
    signature: str

    @property
    def task(self) -> Task:
        return self.gold.task

    @property
    def overall(self) -> Board:
        return self.boards[0]

    @property
    def shown(self) -> list[Board]:
        """Without any board that only repeats an earlier one."""
        task = self.task
        boards = [board for board in self.boards if board.measure in task.shown_measures]
        # With one subtask, the overall board may join runs where the subtask's has whole ones.
        overall, first = ([(s.entrant.name, s.score) for s in b.standings] for b in self.boards[:2])
        differs = len(task.subtasks) == 1 and overall != first
        return [boards[0], *self.boards[1:2] * differs, *boards[1:]]

    @property
    def leading(self) -> Board:
        """The first board that ranks anybody."""
        return next(board for board in self.boards if board.ranked)


def rank(
    export: Export, gold: Labels, table: TeamsTable, rules: Rules, progress: Progress
) -> Ranking:
    """Judge every entry, pick the runs that count, and rank them on every board."""
    require_applicable(export.entries, rules)
    teams, remarks = assign_teams(export.entries, table)
    runs = judge_entries(export.entries, teams, gold, rules)
    counted = select(runs, gold.task, rules)
    inputs = list(map(_input, runs))
    if all(run.team.baseline for own in counted.values() for run in own):
        unused = [item for item in inputs if item.status != Status.COUNTED][:18]
        causes = [Problem(printable(f"{i.file}: {i.status}: {i.reason}", 400)) for i in unused]
        raise CheckError("No team has a run that counts", causes)
    inputs += [Input(name, "", "not a run", reason) for name, reason in export.others.items()]
    counting = rules.counting
    boards = make_boards(counted, gold, counting.runs > 1, progress)
    remarks += [*flags(runs, rules), *_without_power(boards)]
    resamples = max(board.resamples for board in boards if board.ranked)
    rule = counting.rule + f" {counting.runs}" * (counting.runs > 1)
    signed = f"{signature(gold.task, gold)}|resamples:{resamples}|run:{rule}"
    return Ranking(gold, boards, runs, inputs, remarks, counting, signed)


def _input(run: Run) -> Input:
    entry = run.entry
    scores = run.scores.as_dict() if run.scores and run.status is Status.COUNTED else None
    return Input(
        entry.name, run.team.name, run.status, run.reason, entry.number, entry.account, scores
    )


def _without_power(boards: Sequence[Board]) -> Iterator[str]:
    for board in boards:
        pairs = len(board.ranked) * (len(board.ranked) - 1) // 2
        if pairs / (board.resamples + 1) >= ALPHA:
            yield (
                f"{board.measure.key} has only {board.resamples:,} resamples of its own metric, "
                f"too few for any corrected p to fall under {ALPHA}. Use the uncorrected `p`."
            )
