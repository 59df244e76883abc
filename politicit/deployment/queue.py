"""Runs that did not end by themselves, and the steps that settle them after the deadline."""

from collections.abc import Sequence
from datetime import UTC, datetime, timedelta

from politicit.archives import File
from politicit.config.competition import Competition
from politicit.deployment.samples import is_sample
from politicit.deployment.site import Site
from politicit.deployment.step import Step
from politicit.errors import InputError
from politicit.platforms.codabench.api import CANCELLED, ENDED, FINISHED
from politicit.platforms.codabench.hosted import Json
from politicit.platforms.entry import listed_time
from politicit.tables.locate import find_model, unpack_run
from politicit.wording import listing

NOT_STARTED = ("Submitting", "Submitted")
LONGEST_QUEUE = timedelta(minutes=30)


def stuck_runs(submissions: Sequence[Json], phase: Json) -> list[Json]:
    """Those of a phase's runs that will not end by themselves.

    A run is stuck half an hour past the time limit. One that has not even started is stuck
    sooner: once a later run has ended, or once the deadline has passed over it.
    """
    now, last_ended = datetime.now(UTC), 0
    longest = timedelta(seconds=phase["execution_time_limit"]) + LONGEST_QUEUE
    deadline = listed_time(phase["end"]) if phase.get("end") else now
    for submission in submissions:
        if submission["status"] in ENDED and submission["status"] != CANCELLED:
            last_ended = max(last_ended, submission["id"])
    stuck = []
    for submission in submissions:
        if submission["status"] in ENDED:
            continue
        sent = sent_at(submission)
        passed_over = submission["id"] < last_ended or sent <= deadline < now
        if now - sent > longest or (passed_over and submission["status"] in NOT_STARTED):
            stuck.append(submission)
    return stuck


def sent_at(submission: Json) -> datetime:
    """The time that its sender gave. `rank` checks that against the server's own."""
    return listed_time(submission["created_when"])


def numbers(submissions: Sequence[Json]) -> str:
    return listing([str(submission["id"]) for submission in submissions], 20)


class EvaluationRuns:
    """Evaluation's submissions as the server lists them now, without `deploy`'s samples."""

    def __init__(self, site: Site, deadline: datetime) -> None:
        listed = site.api.submissions(site.evaluation)
        self.all = [run for run in listed if not is_sample(run, site.hosted)]
        self.on_time = [run for run in self.all if sent_at(run) <= deadline]
        phase = next(phase for phase in site.hosted.phases if phase["id"] == site.evaluation)
        self.stuck = stuck_runs(self.all, phase)
        self.under_way = [r for r in self.all if r["status"] not in ENDED and r not in self.stuck]
        self._deadline = deadline

    def reruns_of(self, original: Json) -> list[Json]:
        """The server marks none, but a rerun keeps its original's owner and file name."""
        return [
            run
            for run in self.all
            if (run["owner"], run.get("filename")) == (original["owner"], original.get("filename"))
            and run["id"] > original["id"]
            and sent_at(run) > self._deadline
        ]

    def is_rerun(self, run: Json) -> bool:
        return any(run in self.reruns_of(original) for original in self.on_time)


class CancelStuckRuns(Step):
    """A stuck run that ended later would take its account's line. It still counts by its file."""

    def __init__(self, site: Site, deadline: datetime) -> None:
        self._site, self._deadline = site, deadline

    def description(self) -> str:
        stuck = EvaluationRuns(self._site, self._deadline).stuck
        return f"Cancel the stuck runs {numbers(stuck)}; they count all the same" if stuck else ""

    def make(self) -> list[str]:
        for run in EvaluationRuns(self._site, self._deadline).stuck:
            self._site.api.cancel(run["id"])
        return []


class RerunCode(Step):
    """Code that never ran has no predictions, and `rank` cannot count it without them."""

    def __init__(self, site: Site, competition: Competition, deadline: datetime) -> None:
        self._site, self._competition, self._deadline = site, competition, deadline
        self._is_code: dict[int, bool] = {}

    def description(self) -> str:
        runs = self.unrun()
        return f"Rerun the code of {numbers(runs)}, for its predictions" if runs else ""

    def make(self) -> list[str]:
        api, lines = self._site.api, []
        for run in self.unrun():
            api.cancel(run["id"])
            ended = api.outcome(api.rerun(self._site.evaluation, run), 0)
            result = "finished" if ended["status"] == FINISHED else "failed"
            lines.append(f"The rerun of {run['id']} has {result}. Run `politicit fetch` again.")
        return lines

    def unrun(self) -> list[Json]:
        """The code that may count, was stuck or cancelled, and has no live rerun."""
        runs, found = EvaluationRuns(self._site, self._deadline), []
        for run in runs.on_time:
            tries = [run, *runs.reruns_of(run)]
            never_ran = all(tried["status"] == CANCELLED or tried in runs.stuck for tried in tries)
            if never_ran and not self._is_superseded(run, runs) and self._has_code(run["id"]):
                found.append(run)
        return found

    def _is_superseded(self, run: Json, runs: EvaluationRuns) -> bool:
        """Whether only the last runs count, and its account has sent enough valid ones since."""
        counting = self._competition.counting
        if counting.rule != "last" or len(self._competition.task.parts) > 1:
            return False
        later = [other for other in runs.on_time if other["id"] > run["id"]]
        valid = [(other["owner"], other["status"]) for other in later].count(
            (run["owner"], FINISHED)
        )
        return valid >= counting.runs

    def _has_code(self, number: int) -> bool:
        if number not in self._is_code:
            api = self._site.api
            sent = api.connection.download(api.details(number)["data_file"])
            try:
                files = unpack_run(File.holding("run.zip", sent), self._competition.task)
                self._is_code[number] = bool(find_model(files))
            except InputError:
                self._is_code[number] = False
        return self._is_code[number]
