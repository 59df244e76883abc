"""Which release a deployment reaches, and all that must hold before it does."""

from dataclasses import replace
from datetime import UTC, datetime

from politicit.archives import File
from politicit.config.competition import Competition
from politicit.config.mode import Mode
from politicit.config.phases import Release
from politicit.data.folder import Data
from politicit.deployment.record import Record
from politicit.deployment.samples import is_sample
from politicit.errors import InputError, PoliticitError
from politicit.platforms.codabench.api import ENDED, Api, Hosted
from politicit.platforms.codabench.connection import Connection, ServerError
from politicit.platforms.upload import contents
from politicit.scoring.reference import MARKER, load_test, read_marker
from politicit.tables.labels import Labels
from politicit.wording import count, listing

PRACTICE, EVALUATION, POST_EVALUATION = range(3)
SYNTHETIC = "synthetic:"


def ids_digest(test: Labels, synthetic: bool) -> str:
    ids = Labels(replace(test.task.unlabelled(), test_sets=None), test.ids, test.codes[:, :0])
    return SYNTHETIC * synthetic + ids.digest()


def catch_up(record: Record, api: Api, hosted: Hosted, competition: Competition) -> None:
    """The server may be further than the record, after steps by hand or with an old copy of it."""
    keys = [hosted.files(index).get("reference_data") for index in (EVALUATION, POST_EVALUATION)]
    if not all(keys) or set(keys) <= record.files.keys():
        return
    try:
        zips = [api.dataset(str(key)) or b"" for key in keys]
        markers = [read_marker(contents(own).get(MARKER)) for own in zips]
        reached = Release(sum(marker.mode is not Mode.WAITING for marker in markers))
        if reached > Release[record.release.upper()]:
            test = load_test(File.holding("reference.zip", zips[0]), competition.task)
            record.release, record.test_ids = str(reached), ids_digest(test, markers[0].synthetic)
            record.real_ids_out = record.real_ids_out or record.test_ids * (
                not markers[0].synthetic
            )
    except InputError:  # This server gives them to a browser's login only.
        pass


def choose(record: Record, data: Data, asked: Release | None) -> tuple[Release, Release, str]:
    """The release that was reached for these test ids, the one to reach, and the ids' hash."""
    ids = ids_digest(data.evaluation.gold, data.synthetic) if data.evaluation else ""
    if record.real_ids_out not in ("", ids):
        raise PoliticitError(
            "This data has other test ids than those that participants already have, so nothing "
            "was changed. To correct labels, edit evaluation/gold.csv in the data folder in use."
        )
    reached = Release[record.release.upper()] if ids == record.test_ids else Release.PRACTICE
    return reached, reached if asked is None else asked, ids


def require_due(competition: Competition, release: Release, reached: Release) -> None:
    if release > Release.PRACTICE and datetime.now(UTC) < (due := competition.due(release)):
        when = competition.when(due)
        if release <= reached:
            raise PoliticitError(
                f"The release `{release}` has begun to go out, but by these dates it is not due "
                "until "
                f"{when}. Put the dates back. Participants may have downloaded its files."
            )
        raise PoliticitError(f"--release {release} is refused before {when}. Deploy again then.")


def require_closed(api: Api, hosted: Hosted, record: Record) -> None:
    """Before the gold is published. `hosted` is the competition as it was before this run."""
    phase, refused = hosted.phases[EVALUATION], "--release labels is refused"
    ended = phase["end"] and datetime.fromisoformat(phase["end"]) < datetime.now(UTC)
    if not ended or phase.get("status") in ("Current", "Next"):
        raise PoliticitError(
            f"{refused}: on the server, Evaluation is open until {phase['end']}. Wait for that, or "
            "move the deadline with a deployment of its own and tell the participants."
        )
    sent = [own for own in api.submissions(phase["id"]) if not is_sample(own, hosted)]
    if waiting := [str(own["id"]) for own in sent if own["status"] not in ENDED]:
        raise PoliticitError(
            f"{refused} while submissions are queued or running: {listing(waiting)}. "
            "Wait for them, or cancel them on the site. Then fetch again."
        )
    if new := [str(own["id"]) for own in sent if own["id"] not in record.fetched]:
        raise PoliticitError(
            f"{refused} until the submissions have been fetched: {count(len(new), 'submission')} "
            f"to go ({listing(new)}). Run `politicit fetch --out DIR` first."
        )


def require_reference_hidden(api: Api, hosted: Hosted) -> None:
    """Before secret gold is attached. A private competition hides all, and proves nothing."""
    visitor, files = Connection(api.url), hosted.files(PRACTICE)

    def answer(slot: str) -> int:
        try:
            content = visitor.download(f"/datasets/download/{files[slot]}/")
        except ServerError as error:
            return error.status
        return 200 if content.startswith(b"PK") else 0

    status = answer("reference_data")
    # A 404 is a refusal only if that address works for someone.
    if status in (401, 403) or (
        status == 404 and (api.dataset(files["reference_data"]) or answer("starting_kit") == 200)
    ):
        return
    found = "gives" if status == 200 else "gave no clear answer on whether it gives"
    raise PoliticitError(
        f"This server {found} reference data to logged-out visitors, so no gold was attached. "
        "Use `blind: true` for Evaluation, or a server of April 2026 or later."
    )
