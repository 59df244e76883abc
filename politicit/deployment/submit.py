"""A participant's submission: the open phase, the upload, and what came of it."""

import re
from dataclasses import dataclass
from urllib.parse import urlsplit

from politicit.errors import PoliticitError, SubmissionError
from politicit.platforms.codabench.api import FINISHED, Api, Hosted, Json, scores_of
from politicit.platforms.codabench.connection import server_address
from politicit.scoring.program import BLIND
from politicit.wording import columns, listing, printable

LOGS = ("scoring_stderr", "scoring_stdout", "prediction_ingestion_stderr", "prediction_stderr")


@dataclass(frozen=True)
class Address:
    """A competition's page. A private one has a secret key in its query."""

    server: str
    competition: int
    query: str


def parse_address(url: str) -> Address:
    if not (match := re.fullmatch(r"(.+)/competitions/(\d{1,12})/?(?:[?#].*)?", url.strip())):
        raise PoliticitError(
            "--competition is the competition's page: https://HOST/competitions/ID/."
        )
    return Address(server_address(match[1]), int(match[2]), urlsplit(url).query)


def open_phase(api: Api, hosted: Hosted) -> Json:
    """The server itself would take a submission to a phase that is closed."""
    phases = [phase for phase in hosted.phases if phase["status"] == "Current"]
    if not phases:
        coming = [
            f"{p['name']} opens at {p['start']}" for p in hosted.phases if p["status"] == "Next"
        ]
        raise PoliticitError(
            f"No phase is open, so nothing was sent. {printable(''.join(coming[:1]))}".strip()
        )
    if len(phases) > 1:
        names = listing([phase["name"] for phase in phases])
        raise PoliticitError(
            f"Several phases are open: {names}. Pack it, and upload it on the site."
        )
    if reason := api.refusal(phases[0]["id"]):
        raise PoliticitError(
            f"Nothing was sent. The server says: {reason}. See My Submissions on the "
            "competition's page."
        )
    return phases[0]


def result(api: Api, hosted: Hosted, submission: int) -> str:
    """Its scores, or its receipt. Raises SubmissionError with the reason for a refusal."""
    ended = api.outcome(submission, len(hosted.columns))
    if ended["status"] != FINISHED:
        raise SubmissionError(
            f"Submission {submission} failed, and costs no quota.\n{reason(api, ended)}"
        )
    scores = scores_of(ended)
    if BLIND in (receipt := _safe(api.log(submission, "scoring_stdout"))):
        return receipt
    if not scores:
        raise PoliticitError(
            f"Submission {submission} finished with no scores. Tell the organizers."
        )
    shown = [own for own in hosted.columns if own["key"] in scores]
    return columns([(own["title"], f"{scores[own['key']]:.6f}") for own in shown])


def reason(api: Api, failed: Json) -> str:
    """The status holds only a fixed sentence, so the logs come first."""
    return _safe(
        api.log(failed["id"], *LOGS) or str(failed.get("status_details") or failed["status"])
    )


def _safe(log: str) -> str:
    return "\n".join(printable(line, 400) for line in log.strip().splitlines()[-60:])
