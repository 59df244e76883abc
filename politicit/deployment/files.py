"""The step that gives a phase its programs and its data."""

from dataclasses import dataclass, field

from politicit.config.mode import Mode
from politicit.config.phases import Release
from politicit.deployment.holdings import (
    Holding,
    digest_of_ids,
    has_content,
    ids_digest,
    read_holdings,
    release_in,
    stamped_name,
)
from politicit.deployment.site import Site
from politicit.deployment.step import Edit, Step
from politicit.deployment.target import Target, content_digest
from politicit.platforms.codabench.hosted import PRACTICE
from politicit.platforms.upload import PUBLIC_SLOTS, TASK_SLOTS
from politicit.wording import listing, quote

REFERENCE = "reference_data"
DATA_SLOTS = (REFERENCE, "input_data", *PUBLIC_SLOTS)


@dataclass
class Uploads:
    """The datasets of one deployment. Each is uploaded once, whichever phases it goes to."""

    site: Site
    keys: dict[tuple[str, str], str] = field(default_factory=dict)

    def key_of(self, slot: str, data: bytes, holding: Holding) -> str:
        site, digest = self.site, content_digest(data)
        if (slot, digest) not in self.keys:
            name = stamped_name(site.hosted, slot, digest, holding)
            key = site.api.upload(slot, f"{slot}.zip", data, name)
            site.api.complete(key)
            self.keys[slot, digest], site.record.files[key] = key, digest
            site.save()
        return self.keys[slot, digest]


class AttachFiles(Step):
    """Replaces a phase's files where they differ from the folder's.

    A file that the record does not know was put there by somebody else, and stays; so does a slot
    that they emptied. A release, or a move to another data folder, replaces the data all the same.
    """

    def __init__(
        self, uploads: Uploads, target: Target, index: int, *, overwrite: bool, data_named: bool
    ) -> None:
        self._site, self._uploads, self._index = uploads.site, uploads, index
        self._overwrite, self._data_named = overwrite, data_named
        self._name, self._parts = target.competition.phases[index].name, target.parts(index)
        self._digests = {slot: content_digest(data) for slot, data in self._parts.items()}
        mode = target.mode(index)
        release = release_in(index, mode)
        if mode is Mode.WAITING and "public_data" in self._parts:
            release = Release.TRAIN
        ids = ids_digest(target.data) if release >= Release.TEST else ""
        if index == PRACTICE and mode is Mode.LIVE:
            ids = digest_of_ids(target.data.practice.gold)
        self.wanted = Holding(release, mode, target.data.synthetic, ids)

    def adopt(self) -> None:
        for slot, key in self._site.hosted.files(self._index).items():
            if not self._differs(slot):
                self._site.record.files[key] = self._digests[slot]

    def description(self) -> str:
        names = listing([slot.replace("_", " ") for slot in self.slots()])
        if self.wanted.release is Release.TRAIN:
            names = names.replace("public data", "full training set")
        return f"{self._name}: attach the {names}; it is then {self.wanted.mode}" if names else ""

    def make(self) -> list[str]:
        keys: dict[str, str | None] = dict.fromkeys(self.slots())
        for slot in keys.keys() & self._parts.keys():
            keys[slot] = self._uploads.key_of(slot, self._parts[slot], self.wanted)
        record = self._site.record
        record.attaching = [*record.attaching, self._index]
        self._site.save()
        self._site.api.attach(self._site.hosted.id, self._index, keys)
        record.attaching = [index for index in record.attaching if index != self._index]
        return []

    def edits(self) -> list[Edit]:
        if not self._site.exists:
            return []
        datasets, replaced, edits = self._site.hosted.datasets(self._index), self.slots(), []
        for slot in TASK_SLOTS + PUBLIC_SLOTS:
            if slot in replaced or not self._differs(slot):
                continue
            on_site = (
                f"the file {quote(str(datasets[slot]['name']))}" if slot in datasets else "none"
            )
            in_folder = "another file" if slot in self._parts else "none"
            edits.append(Edit(f"{self._name}: {slot.replace('_', ' ')}", on_site, in_folder))
        return edits

    def slots(self) -> list[str]:
        """The slots whose files it would replace now."""
        if not self._site.exists:
            return [slot for slot in TASK_SLOTS + PUBLIC_SLOTS if slot in self._parts]
        keys, record = self._site.hosted.files(self._index), self._site.record
        forced, slots = self._forced(), []
        for slot in TASK_SLOTS + PUBLIC_SLOTS:
            is_ours = (
                keys[slot] in record.files if slot in keys else self._index in record.attaching
            )
            if self._differs(slot) and (is_ours or slot in forced):
                slots.append(slot)
        return slots

    def warning(self) -> str:
        """What the organizer should know if real data that is out would change."""
        held = read_holdings(self._site).phases[self._index]
        if held.is_empty or held.synthetic or "input_data" not in self.slots():
            return ""
        return f"The data of {self._name} changes. Participants may have kept the earlier files."

    def keeps_other_programs(self) -> bool:
        """Whether a program stays that was put there on the site."""
        kept = {slot for slot in TASK_SLOTS if slot not in DATA_SLOTS} - set(self.slots())
        return any(map(self._differs, kept))

    def releases_more(self) -> bool:
        """Whether it would give the phase data that it does not have yet."""
        held, slots = read_holdings(self._site).phases[self._index], self.slots()
        is_new = REFERENCE in slots and held != self.wanted
        lacks_public_data = "public_data" not in self._site.hosted.files(self._index)
        return not self.wanted.is_empty and (
            is_new or (lacks_public_data and "public_data" in slots)
        )

    def _forced(self) -> tuple[str, ...]:
        """The slots that it replaces whoever filled them."""
        if self._overwrite:
            return TASK_SLOTS + PUBLIC_SLOTS
        held = read_holdings(self._site).phases[self._index]
        opens = held.is_empty and not self.wanted.is_empty
        leaves_the_sample = held.synthetic and not self.wanted.synthetic
        if opens or (leaves_the_sample and (self._data_named or self.wanted.test_ids)):
            return DATA_SLOTS
        if held.release < self.wanted.release:
            return ("public_data",) if self.wanted.release is Release.TRAIN else (REFERENCE,)
        return (REFERENCE,) if held.mode is Mode.LIVE and self.wanted.mode is Mode.OPEN else ()

    def _differs(self, slot: str) -> bool:
        hosted, digest = self._site.hosted, self._digests.get(slot)
        dataset = hosted.datasets(self._index).get(slot)
        if dataset is None or digest is None:
            return (dataset is None) != (digest is None)
        is_recorded = self._site.record.files.get(dataset["key"]) == digest
        return not (is_recorded or has_content(hosted, str(dataset.get("name")), digest))
