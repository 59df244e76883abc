"""The steps that make Evaluation's leaderboard show the official scores."""

from collections.abc import Iterator
from datetime import datetime
from itertools import pairwise

from politicit.deployment.official import Official
from politicit.deployment.queue import EvaluationRuns, numbers
from politicit.deployment.site import Site
from politicit.deployment.step import Step
from politicit.deployment.submit import reason
from politicit.errors import CheckError, Problem
from politicit.platforms.codabench.api import FAILED, scores_of
from politicit.platforms.codabench.hosted import Json
from politicit.wording import count, listing, printable

TOLERANCE = 1e-9  # The server keeps ten decimals.


class Leaderboard:
    """The leaderboard as it is now, beside the ranking."""

    def __init__(self, site: Site, official: Official, deadline: datetime) -> None:
        self.runs = EvaluationRuns(site, deadline)
        self._official, self._lines = official, official.by_account()
        self._keys = [column["key"] for column in site.hosted.columns]
        # The list of submissions has the account's name, and the scores unrounded.
        by_id = {run["id"]: run for run in self.runs.all}
        rows = site.api.leaderboard(site.evaluation)
        self.shown = [by_id[row["id"]] for row in rows if row["id"] in by_id]
        """The submission on each line, from the top."""

    def wanted(self, submission: Json) -> dict[str, float]:
        line = self._lines.get(submission["owner"])
        scores = line.scores if line else self._official.worst
        return {key: scores[key] for key in self._keys}

    def wrong_keys(self, submission: Json) -> list[str]:
        scores = scores_of(submission)
        return [
            key
            for key, value in self.wanted(submission).items()
            if key not in scores or abs(scores[key] - value) > TOLERANCE
        ]

    def runs_without_a_line(self) -> list[Json]:
        """The counted runs whose accounts have no line, and to which a rerun may give one."""
        accounts = {submission["owner"] for submission in self.shown}
        lacking = {line.submission for name, line in self._lines.items() if name not in accounts}
        runs = [run for run in self.runs.all if run["id"] in lacking]
        return [
            run
            for run in runs
            if all(rerun["status"] != FAILED for rerun in self.runs.reruns_of(run))
        ]

    def teams_without_a_line(self) -> list[str]:
        accounts = {submission["owner"] for submission in self.shown}
        shown = {self._lines[account].team for account in accounts & self._lines.keys()}
        return [line.team for line in self._official.lines if line.team not in shown]

    def problems(self) -> Iterator[Problem]:
        """Each line whose figures or whose place are not the ranking's."""
        for submission in self.shown:
            scores, wanted = scores_of(submission), self.wanted(submission)
            for key in self.wrong_keys(submission)[:1]:
                has = f"{scores[key]:.6f}" if key in scores else "nothing"
                found = f"{submission['owner']}: it shows {has} for {key}, not {wanted[key]:.6f}."
                fix = (
                    f"Deploy again. If that fails, rerun submission {submission['id']} on the site."
                )
                yield Problem(printable(found), fix)
        lines = [self._lines.get(submission["owner"]) for submission in self.shown]
        ranks = [(line.rank, line.team) for line in lines if line and line.rank]
        for (upper_rank, upper), (lower_rank, lower) in pairwise(ranks):
            if upper_rank > lower_rank:
                found = f"{upper} (rank {upper_rank}) stands above {lower} (rank {lower_rank})."
                fix = "Under Edit, Leaderboard, check the primary column and its direction."
                yield Problem(printable(found), fix)


class LeaderboardStep(Step):
    """A step that reads the leaderboard anew whenever it is asked."""

    def __init__(self, site: Site, official: Official, deadline: datetime) -> None:
        self._site, self._official, self._deadline = site, official, deadline

    def _read(self) -> Leaderboard:
        return Leaderboard(self._site, self._official, self._deadline)


class GiveLines(LeaderboardStep):
    """A run that was stuck has no line, and only a rerun can give it one."""

    def description(self) -> str:
        board = self._read()
        runs = board.runs_without_a_line()
        if runs:
            return f"Rerun the counted runs {numbers(runs)}, whose accounts have no line"
        if board.runs.under_way:
            return f"Wait for the reruns {numbers(board.runs.under_way)}"
        return ""

    def make(self) -> list[str]:
        api, columns = self._site.api, len(self._site.hosted.columns)
        for run in self._read().runs.under_way:  # Of a deployment that was cut off.
            api.outcome(run["id"], columns)
        runs, failures = self._read().runs_without_a_line(), []
        reruns = [api.rerun(self._site.evaluation, run) for run in runs]
        for run, number in zip(runs, reruns, strict=True):
            ended = api.outcome(number, columns)
            if ended["status"] == FAILED:
                cause = " ".join(reason(api, ended).split())
                failures.append(f"The rerun of {run['id']} failed, and is not tried again: {cause}")
        return failures


class WriteScores(LeaderboardStep):
    """Sets each line's scores, as an organizer may. The server needs no gold for that."""

    def description(self) -> str:
        board = self._read()
        lines = len(list(filter(board.wrong_keys, board.shown)) + board.runs_without_a_line())
        return f"Write the official scores onto {count(lines, 'line')}" if lines else ""

    def make(self) -> list[str]:
        board = self._read()
        for submission in board.shown:
            wanted, wrong = board.wanted(submission), board.wrong_keys(submission)
            for score in submission["scores"]:
                if score["column_key"] in wrong:
                    self._site.api.set_score(score["id"], wanted[score["column_key"]])
        return []


def check_leaderboard(site: Site, official: Official, deadline: datetime) -> list[str]:
    """Read the leaderboard back. Raises CheckError if it differs from the ranking."""
    board = Leaderboard(site, official, deadline)
    lines = ["The leaderboard shows the official scores, in the ranking's order."]
    teams, problems = board.teams_without_a_line(), list(board.problems())
    if teams:
        lines.append(
            f"These teams have no line there, and stand on the Results page only: "
            f"{listing(teams, len(teams))}."
        )
    if problems:
        error = CheckError("The leaderboard differs from the ranking, which is official", problems)
        for line in lines[1:]:
            error.add_note(line)
        raise error
    return lines
