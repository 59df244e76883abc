"""A participant's submission: the open phase, the upload, and what came of it."""

from politicit.deployment.address import Address
from politicit.errors import PoliticitError, SubmissionError
from politicit.platforms.codabench.api import CANCELLED, FINISHED, LOGS_LAG, Api, scores_of
from politicit.platforms.codabench.connection import ServerError
from politicit.platforms.codabench.hosted import Hosted, Json
from politicit.scoring.program import BLIND
from politicit.wording import columns, listing, printable

LOGS = ("scoring_stderr", "scoring_stdout", "prediction_ingestion_stderr", "prediction_stderr")
NOT_ADMITTED = {
    None: "You have not registered. Do so on the competition's page, under My Submissions.",
    "pending": "Your registration is pending. Try again once the organizers have approved it.",
    "denied": "The organizers have denied your registration. Write to them if that is a mistake.",
}


def joined_competition(api: Api, address: Address) -> Hosted:
    """The competition, if this account may take part in it."""
    assert address.competition is not None
    try:
        hosted = api.competition(address.competition, address.query)
    except ServerError as error:
        if error.status == 404:
            error.add_note("For a private competition, give the whole link, with its secret key.")
        raise
    advice = NOT_ADMITTED.get(hosted.data.get("participant_status", "approved"))
    if advice:
        raise PoliticitError(f"Nothing was sent. {advice}")
    return hosted


def open_phase(api: Api, hosted: Hosted) -> Json:
    """The phase that takes submissions now. An older server would take one for any phase."""
    phases = [phase for phase in hosted.phases if phase["status"] == "Current"]
    if not phases:
        message = "No phase is open, so nothing was sent."
        coming = [phase for phase in hosted.phases if phase["status"] == "Next"]
        if coming:
            message += printable(f" {coming[0]['name']} opens at {coming[0]['start']}.")
        raise PoliticitError(message)
    if len(phases) > 1:
        names = listing([phase["name"] for phase in phases])
        raise PoliticitError(
            f"Several phases are open: {names}. Pack it, and upload it on the site."
        )
    refusal = api.refusal(phases[0]["id"])
    if refusal:
        raise PoliticitError(
            f"Nothing was sent. The server says: {refusal}. See My Submissions on the "
            "competition's page."
        )
    return phases[0]


def result(api: Api, hosted: Hosted, submission: int) -> str:
    """Its scores, or its receipt. Raises SubmissionError with the reason for a refusal."""
    ended = api.outcome(submission, len(hosted.columns))
    if ended["status"] == CANCELLED:
        raise SubmissionError(
            f"Submission {submission} was cancelled before it was scored. It has used up one of "
            "your submissions, and it counts in the ranking if its file is valid."
        )
    if ended["status"] != FINISHED:
        raise SubmissionError(
            f"Submission {submission} failed, and costs no quota.\n{reason(api, ended)}"
        )
    receipt = _safe(api.log(submission, "scoring_stdout"))
    if BLIND in receipt:
        return receipt
    scores = scores_of(ended)
    if not scores:
        raise PoliticitError(
            f"Submission {submission} finished with no scores. Tell the organizers."
        )
    shown = [column for column in hosted.columns if column["key"] in scores]
    return columns([(column["title"], f"{scores[column['key']]:.6f}") for column in shown])


def reason(api: Api, failed: Json, patience: float = LOGS_LAG) -> str:
    """Why a run failed. Its status holds only a fixed sentence, so the logs come first."""
    log = api.log(failed["id"], *LOGS, patience=patience)
    return _safe(log or str(failed.get("status_details") or failed["status"]))


def _safe(log: str) -> str:
    return "\n".join(printable(line, 400) for line in log.strip().splitlines()[-60:])
