"""The competition that a folder stands for on a server."""

from collections.abc import Sequence
from pathlib import Path

from politicit.config.tracks import in_track
from politicit.deployment.address import PAGE, parse_address
from politicit.deployment.record import RECORD, Record, read_records, save_record
from politicit.errors import PoliticitError
from politicit.platforms.codabench.api import Api
from politicit.platforms.codabench.hosted import EVALUATION, Hosted
from politicit.wording import listing, printable


def aimed_records(
    folder: Path, tracks: Sequence[str], chosen: Sequence[str], url: str | None
) -> dict[str, Record]:
    """Each track's record, pointed at the one server. The page in `url` is the chosen track's."""
    stored = read_records(folder)
    records = {track: stored.get(track, Record()) for track in tracks}
    number = parse_address(url).competition if url else None
    if number and len(chosen) > 1:
        raise PoliticitError("A competition's page is one track's. Name that with --track.")
    for track, record in stored.items():
        if number and record.competition == number and track not in chosen:
            if track in tracks:
                raise PoliticitError(f"That is the page of the track {track}. Check the address.")
            if records[chosen[0]].competition is None:  # It has a new name.
                records[chosen[0]] = record
    known = url or next((record.url for record in stored.values() if record.url), None)
    server = parse_address(known).server if known else None
    for track, record in records.items():
        with in_track(track):
            _aim(record, url if url and track in chosen else server)
    return records


def _aim(record: Record, url: str | None) -> None:
    """Point the record at `--url`, unless it stands for another competition already."""
    if not (url or record.url):
        raise PoliticitError(
            f"There is no {RECORD} beside the configuration. Name a running competition with --url "
            f"{PAGE}, or for the first `deploy` its server, as in --url https://www.codabench.org."
        )
    named, known = parse_address(url or record.url), parse_address(record.url or url or "")
    number = record.competition or known.competition
    is_elsewhere = named.server != known.server and (number or record.creating)
    if is_elsewhere or (named.competition and number and named.competition != number):
        raise PoliticitError(
            f"This folder's competition is number {number or '?'} on {printable(known.server)}. "
            f"To work on another, move {RECORD} away."
        )
    record.url, record.competition = named.server, named.competition or number


class Site:
    """The server, the competition as it was last read there, and the folder's record of it."""

    def __init__(self, api: Api, record: Record, folder: Path, track: str) -> None:
        self.api, self.record, self.folder, self.track = api, record, folder, track
        self._hosted: Hosted | None = None

    @property
    def exists(self) -> bool:
        return self.record.competition is not None

    @property
    def hosted(self) -> Hosted:
        if self.record.competition is None:
            raise PoliticitError(
                f"This folder has no competition yet. Run `politicit deploy`, or name a running "
                f"one with --url {PAGE}."
            )
        if self._hosted is None:
            self._hosted = self.api.competition(self.record.competition)
            _require_our_shape(self._hosted)
        return self._hosted

    @property
    def page(self) -> str:
        return f"{self.api.url}/competitions/{self.hosted.id}/"

    @property
    def evaluation(self) -> int:
        """The id of the Evaluation phase."""
        return int(self.hosted.phases[EVALUATION]["id"])

    def changed(self) -> None:
        """Have the competition read anew."""
        self._hosted = None

    def save(self) -> None:
        save_record(self.folder, self.track, self.record)

    def require_organizer(self) -> None:
        """Anybody else would be shown only their own submissions, and no error."""
        if self.api.user not in self.hosted.organizers:
            raise PoliticitError(
                f"{printable(self.api.user)} is not an organizer of this competition. Sign in as "
                f"one of {listing(self.hosted.organizers)}, or have them add you as a collaborator."
            )

    def require_creator(self) -> None:
        if self.exists and self.api.user != self.hosted.data["created_by"]:
            raise PoliticitError(
                "Only the account that uploaded the competition can change its tasks. Sign in as "
                f"{printable(self.hosted.data['created_by'])}."
            )


def _require_our_shape(hosted: Hosted) -> None:
    if len(hosted.phases) != 3 or any(len(phase["tasks"]) != 1 for phase in hosted.phases):
        raise PoliticitError(
            "The competition on the server does not have three phases with one task each, so "
            "nothing was changed. Check its id, or put that back under Edit, Phases."
        )
