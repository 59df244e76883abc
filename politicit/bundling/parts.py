"""The component zips of each phase at each release, as the competition's timeline has them."""

from functools import cached_property

from politicit.bundling import kit, programs
from politicit.config.competition import Competition
from politicit.config.mode import Mode
from politicit.config.phases import Phase, Release, Role
from politicit.config.timeline import DataFile
from politicit.data.folder import EVALUATION, Data, Split
from politicit.platforms import PLATFORMS
from politicit.platforms.platform import Platform
from politicit.platforms.upload import EMPTY, Part
from politicit.saving import csv_bytes, zip_bytes
from politicit.scoring.reference import IDS, MARKER, Marker
from politicit.scoring.withdrawn import withdrawn_files
from politicit.tables.locate import GOLD, MODEL, TEST, TRAIN

HOLDS = {Mode.WAITING: "_waiting", Mode.BLIND: "_blind", Mode.LIVE: "_gold", Mode.OPEN: "_gold"}
SYNTHETIC = b"These texts and their labels are synthetic: invented by a program, about nobody.\n"


def training_zip(folder: str, train: bytes, synthetic: bool) -> bytes:
    """A zip of the training file, with a notice if the texts are invented."""
    notice = {f"{folder}/README.txt": SYNTHETIC} if synthetic else {}
    return zip_bytes(notice | {f"{folder}/{TRAIN}": train})


class Tables:
    """A split's files, written anew so that no extra column ships, and each compressed once."""

    def __init__(self, split: Split, synthetic: bool) -> None:
        self.name = name = split.name
        self.train = split.train.as_csv()
        self.test = split.test.in_hash_order().as_csv()
        self.gold = csv_bytes(split.gold.rows())
        self.gold_files = {GOLD: self.gold} | withdrawn_files(split.withdrawn, split.gold.task)
        """The list of withdrawn items is as secret as the gold, so it goes wherever that goes."""
        self.ids = csv_bytes(split.test.labels.rows())
        self.sample = csv_bytes(kit.sample_predictions(split).rows(with_sets=False))
        self.train_zip = training_zip(name, self.train, synthetic)
        self.input_zip = zip_bytes({f"{name}/{TEST}": self.test}, onto=self.train_zip)
        self.labels = {f"{name}/{file}": data for file, data in self.gold_files.items()}
        self.labelled_zip = zip_bytes(self.labels, onto=self.input_zip)


class Parts:
    """The zips that go into the phases' slots, for any platform and release.

    Without a test set, only the releases `practice` and `train` have parts.
    """

    def __init__(self, competition: Competition, data: Data) -> None:
        self.competition = competition
        self.data = data
        self._tables = [Tables(split, data.synthetic) for split in data.splits]
        self._timeline, self._synthetic = competition.timeline, data.synthetic
        self._guide = kit.guide_files(competition)
        self._toolkit = programs.kit_files(competition)
        self._zips: dict[object, bytes] = {}

    def of(self, platform: Platform, phase: Phase, release: Release) -> dict[str, Part]:
        """A phase's parts by slot, under the names that both platforms give their slots."""
        mode = self._timeline.mode(phase, release)
        tables = self._tables[0 if phase.role is Role.PRACTICE else -1]
        reference = {MARKER: Marker(mode, self._synthetic).to_json()}
        if mode is Mode.BLIND:
            reference[IDS] = tables.ids
        elif mode is not Mode.WAITING:
            reference |= tables.gold_files

        embedded = platform.shows_reference_to_code
        scorer = programs.scoring_metadata(platform, phase)
        if embedded:
            scorer |= {f"{programs.EMBEDDED}/{name}": data for name, data in reference.items()}
        ingestion = programs.ingestion_metadata(self.competition, phase)
        zips = {
            "scoring_program": self._zip(scorer, onto=self._scoring_zip),
            "ingestion_program": self._zip(ingestion, onto=self._ingestion_zip),
        }
        if not embedded:
            zips["reference_data"] = self._zip(reference, onto=b"")
        parts = {"reference_data": EMPTY, "input_data": EMPTY}
        if mode is not Mode.WAITING:
            parts["input_data"] = Part(f"{tables.name}_data.zip", tables.input_zip)
            model = self._guide[MODEL] if phase.takes_code else None
            samples = kit.sample_files(tables.sample, model)
            has_gold = self._timeline.is_public(DataFile.PRACTICE_GOLD, release)
            kit_zip = self._kit_zip if has_gold else self._kit_zip_without_gold
            zips["starting_kit"] = self._zip(samples, onto=kit_zip)
            if phase.role is Role.EVALUATION and self.competition.practice.private_labels:
                zips["public_data"] = self._test_set_with_practices_gold
            elif phase.role is Role.EVALUATION or not self._timeline.gold_is_public(phase, release):
                parts["public_data"] = parts["input_data"]
            else:
                zips["public_data"] = tables.labelled_zip
        elif phase.role is Role.EVALUATION and self._timeline.is_public(DataFile.TRAIN, release):
            parts["public_data"] = Part("training_data.zip", self.full_training())
        # Twins of one name would invite attaching the gold where the ids belong.
        for slot, data in zips.items():
            ending = HOLDS[mode] if slot == _gold_slot(platform) else ""
            parts[slot] = Part(f"{phase.role}_{slot}{ending}.zip", data)
        return parts

    def full_training(self) -> bytes:
        """Evaluation's public data without its test texts."""
        if self.data.evaluation:
            return self._tables[-1].train_zip
        return training_zip(EVALUATION, self._training, self._synthetic)

    def vetted(self, release: Release) -> set[bytes]:
        """What the search for leaks may pass over: the tables that are due."""
        practice, evaluation = self._tables[0], self._tables[-1]
        contents = {
            DataFile.PRACTICE_TRAIN: [practice.train, *self._local.values()],
            DataFile.PRACTICE_TEST: [practice.test, practice.sample],
            DataFile.PRACTICE_GOLD: [practice.gold],
            DataFile.TRAIN: [self._training],
            DataFile.TEST: [evaluation.test, evaluation.ids, evaluation.sample],
            DataFile.GOLD: list(evaluation.gold_files.values()),
        }
        due = set()
        for file, tables in contents.items():
            if self._timeline.is_public(file, release):
                due.update(tables)
        for phase in self.competition.phases:
            if self._timeline.holds_secret_gold(phase, release):
                for platform in PLATFORMS:
                    due.add(self.of(platform, phase, release)[_gold_slot(platform)].data)
        return due

    def _zip(self, files: dict[str, bytes], onto: bytes) -> bytes:
        """Most parts are the same in several phases, platforms and releases."""
        key = onto, *files.items()
        if key not in self._zips:
            self._zips[key] = zip_bytes(files, onto)
        return self._zips[key]

    @cached_property
    def _training(self) -> bytes:
        return self._tables[-1].train if self.data.evaluation else self.data.training.as_csv()

    @cached_property
    def _local(self) -> dict[str, bytes]:
        return kit.local_files(self.data.training) if self.data.practice.is_secret else {}

    @cached_property
    def _test_set_with_practices_gold(self) -> bytes:
        practice, evaluation = self._tables
        files = {f"{practice.name}/{TEST}": practice.test, **practice.labels}
        return zip_bytes(files, onto=evaluation.input_zip)

    @cached_property
    def _scoring_zip(self) -> bytes:
        return programs.scoring_zip(self.competition.task)

    @cached_property
    def _ingestion_zip(self) -> bytes:
        return programs.ingestion_zip(self.competition.task)

    @cached_property
    def _kit_zip(self) -> bytes:
        return zip_bytes(self._guide | self._toolkit, onto=self._tables[0].labelled_zip)

    @cached_property
    def _kit_zip_without_gold(self) -> bytes:
        files = kit.scoring_locally(self._guide) | self._toolkit | self._local
        return zip_bytes(files, onto=self._tables[0].input_zip)


def _gold_slot(platform: Platform) -> str:
    """The slot that holds the gold: the scorer's own, if submitted code can read the other."""
    return "scoring_program" if platform.shows_reference_to_code else "reference_data"
