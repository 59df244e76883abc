"""What the server holds, read from the names of its files.

Each file that `deploy` attaches is named with a stamp. The stamp on a phase's reference data tells
how far that phase is released, and with which data. No file has to be downloaded for that.
"""

import hmac
import re
import secrets
from dataclasses import dataclass, replace

from politicit.config.mode import Mode
from politicit.config.phases import Release
from politicit.data.folder import Data
from politicit.deployment.record import Record
from politicit.deployment.site import Site
from politicit.platforms.codabench.hosted import EVALUATION, POST_EVALUATION, Hosted
from politicit.tables.labels import Labels

SYNTHETIC = "synthetic:"
MODES = "|".join(Mode)
STAMP = re.compile(
    rf"\(politicit (?P<mode>{MODES}) (?P<origin>real|synthetic) (?P<ids>\w+) (?P<content>\w+) "
)
# Files that were deployed before there were stamps have only the mode in their names.
MODE_ONLY = re.compile(rf"(?P<mode>{MODES}) \w+ reference_data ")
OPENED_BY = (Release.PRACTICE, Release.TEST, Release.LABELS)  # For each phase.


@dataclass(frozen=True)
class Holding:
    """What one phase has. `synthetic` is None if nothing tells which data that is."""

    release: Release
    mode: Mode
    synthetic: bool | None = None
    test_ids: str = ""
    """Their hash, in a phase that has the test set or a private development set."""

    @property
    def is_empty(self) -> bool:
        return self.mode is Mode.WAITING


@dataclass(frozen=True)
class Holdings:
    """What each of the three phases has."""

    phases: list[Holding]

    @property
    def release(self) -> Release:
        """How far the server is, with whatever data."""
        return max(phase.release for phase in self.phases)

    @property
    def is_known(self) -> bool:
        """Whether it is certain which data this is. A test set vouches for its Practice."""
        practice, *later = self.phases
        telling = [phase for phase in later if not phase.is_empty] or [practice]
        return all(phase.is_empty or phase.synthetic is not None for phase in telling)

    @property
    def has_real_data(self) -> bool:
        return any(phase.synthetic is False and not phase.is_empty for phase in self.phases)

    @property
    def real_test_ids(self) -> set[str]:
        later = self.phases[EVALUATION:]
        return {phase.test_ids for phase in later if phase.synthetic is False} - {""}

    def release_of(self, data: Data) -> Release:
        """How far the server is with this data. A release never carries over to other ids."""
        reached, ids = [Release.PRACTICE], ids_digest(data)
        for phase in self.phases:
            has_these_ids = phase.test_ids == ids or phase.release is Release.TRAIN
            if phase.synthetic == data.synthetic and has_these_ids:
                reached.append(phase.release)
        return max(reached)


def read_holdings(site: Site) -> Holdings:
    if not site.exists:
        return Holdings([Holding(Release.PRACTICE, Mode.WAITING)] * 3)
    return Holdings([_holding(site.hosted, index, site.record) for index in range(3)])


def ids_digest(data: Data) -> str:
    """A hash of the test ids alone; nothing while there is no test set."""
    return digest_of_ids(data.evaluation.gold) if data.evaluation else ""


def digest_of_ids(gold: Labels) -> str:
    task = replace(gold.task.unlabelled(), test_sets=None)
    return Labels.in_one_set(task, gold.ids, gold.codes[:, :0]).digest()


def stamped_name(hosted: Hosted, slot: str, digest: str, holding: Holding) -> str:
    """A dataset's name. An account's names must differ, even after an upload that was cut off."""
    origin = "synthetic" if holding.synthetic else "real"
    stamp = f"{holding.mode} {origin} {holding.test_ids or 'none'} {_keyed(hosted, digest)}"
    return f"{slot.replace('_', ' ')} (politicit {stamp} {secrets.token_hex(3)})"


def has_content(hosted: Hosted, name: str, digest: str) -> bool:
    """Whether a dataset's name says that it has the content with this hash."""
    stamp = STAMP.search(name)
    return stamp is not None and stamp["content"] == _keyed(hosted, digest)


def release_in(index: int, mode: Mode) -> Release:
    """The release that a phase's mode shows. Those of Practice and of a waiting phase show none."""
    if mode is Mode.WAITING or index < EVALUATION:
        return Release.PRACTICE
    return Release.LABELS if index == POST_EVALUATION or mode is Mode.OPEN else Release.TEST


def _keyed(hosted: Hosted, digest: str) -> str:
    """Anyone can read the names, and a plain hash would let them test guesses at the gold."""
    key = str(hosted.data.get("secret_key")).encode()
    return hmac.new(key, digest.encode(), "sha256").hexdigest()[:12]


def _holding(hosted: Hosted, index: int, record: Record) -> Holding:
    datasets = hosted.datasets(index)
    reference = datasets.get("reference_data", {})
    name = str(reference.get("name"))
    stamp, named = STAMP.search(name), MODE_ONLY.match(name)
    public = STAMP.search(str(datasets.get("public_data", {}).get("name")))
    is_waiting = not stamp or stamp["mode"] == Mode.WAITING
    if public and public["mode"] == Mode.WAITING and is_waiting:  # It is the training set.
        return Holding(Release.TRAIN, Mode.WAITING, public["origin"] == "synthetic")
    if stamp:
        mode, ids = Mode(stamp["mode"]), "" if stamp["ids"] == "none" else stamp["ids"]
        return Holding(release_in(index, mode), mode, stamp["origin"] == "synthetic", ids)

    # The name does not say which data this is. Only a record of that very file can.
    recorded = {str(release): release for release in Release}.get(record.release)
    if reference.get("key") not in record.files:
        recorded = None
    if named:
        mode = Mode(named["mode"])
    elif "public_data" not in datasets or (recorded is not None and recorded < OPENED_BY[index]):
        mode = Mode.WAITING
    else:
        mode = Mode.BLIND if index == EVALUATION else Mode.OPEN
    release = release_in(index, mode)
    if recorded is None or recorded < release:
        return Holding(release, mode)
    ids = record.test_ids.removeprefix(SYNTHETIC) if release >= Release.TEST else ""
    return Holding(release, mode, record.test_ids.startswith(SYNTHETIC), ids)
