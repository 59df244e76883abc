"""The official results as one object, which every output renders."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import chain

from politicit.config.competition import Counting
from politicit.config.task import Task
from politicit.errors import CheckError, PoliticitError, Problem
from politicit.ranking.board import Board, make_boards
from politicit.ranking.entrants import list_entrants
from politicit.ranking.exports import Export
from politicit.ranking.flags import flags
from politicit.ranking.rules import Rules, require_applicable
from politicit.ranking.runs import Run, Status, judge_entries
from politicit.ranking.selection import select
from politicit.ranking.teams import assign_teams
from politicit.ranking.teams_table import TeamsTable
from politicit.scoring.figures import Progress
from politicit.scoring.gaps import gold_gaps
from politicit.scoring.signature import signature
from politicit.tables.labels import Labels
from politicit.wording import printable

MOST_CAUSES = 18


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
    deadline: datetime | None
    signature: str
    gold_stays_private: bool

    @property
    def task(self) -> Task:
        return self.gold.task

    @property
    def overall(self) -> Board:
        return self.boards[0]

    @property
    def shown(self) -> list[Board]:
        """The boards to show: none that only repeats an earlier one, or in which no item counts."""
        return [
            board
            for board in self.boards
            if board.measure in self.task.shown_measures
            and not self.gold.counting.isdisjoint(board.measure.cells)
        ]

    @property
    def leading(self) -> Board:
        """The first board that ranks anybody."""
        return next(board for board in self.boards if board.ranked)


def rank(
    export: Export, gold: Labels, table: TeamsTable, rules: Rules, progress: Progress
) -> Ranking:
    """Judge every entry, pick the runs that count, and rank them on every board."""
    if not gold.counting:
        raise PoliticitError(
            f"No {gold.task.item} in the gold counts. Check its `unscored` labels."
        )
    require_applicable(export.entries, rules)
    roster = assign_teams(export.entries, table)
    runs = judge_entries(export.entries, roster, gold, rules)
    try:
        counted = select(runs, gold, rules)
    except PoliticitError as error:
        for remark in roster.joined_by_path:
            error.add_note(printable(remark, 2000))
        raise
    inputs = list(map(_input, runs))
    if all(run.team.baseline for run in chain.from_iterable(counted.values())):
        unused = [item for item in inputs if item.status != Status.COUNTED][:MOST_CAUSES]
        causes = [
            Problem(printable(f"{item.file}: {item.status}: {item.reason}", 400)) for item in unused
        ]
        raise CheckError("No team has a run that counts", causes)
    inputs += [Input(name, "", "not a run", reason) for name, reason in export.others.items()]
    counting = rules.counting
    boards = make_boards(list_entrants(counted, gold, several=counting.runs > 1), gold, progress)
    remarks = [*roster.remarks, *roster.joined_by_path, *flags(runs, rules)]
    if not rules.gold_stays_private:
        remarks += gold_gaps(gold)
    remarks += dict.fromkeys(board.failure for board in boards if board.failure)
    deadline, signed = rules.phase.end if rules.phase else None, _signed(gold, boards, rules)
    private = rules.gold_stays_private
    return Ranking(gold, boards, runs, inputs, remarks, counting, deadline, signed, private)


def _signed(gold: Labels, boards: Sequence[Board], rules: Rules) -> str:
    """The signature. Boards differ in their resamples and swaps if some have an own metric."""

    def used(numbers: Iterable[int]) -> str:
        return ",".join(map(str, sorted(set(numbers) - {0}))) or "0"

    resamples = used(board.resamples for board in boards)
    swaps = used(board.swaps for board in boards)
    counting, scoring = rules.counting, signature(gold.task, gold, secret=rules.gold_stays_private)
    rule = f"{counting.rule} {counting.runs}" if counting.runs > 1 else counting.rule
    return f"{scoring}|resamples:{resamples}|swaps:{swaps}|run:{rule}"


def _input(run: Run) -> Input:
    entry = run.entry
    scores = run.scores.on_leaderboard() if run.scores and run.status is Status.COUNTED else None
    return Input(
        entry.name, run.team.name, run.status, run.reason, entry.number, entry.account, scores
    )
