"""The component zips of each phase at each release: the one place that decides who gets what."""

from dataclasses import dataclass, field
from functools import cached_property

from politicit.bundling import kit, programs
from politicit.config.competition import Competition
from politicit.config.phases import Phase, Release, Role
from politicit.data.folder import Data, Split
from politicit.saving import csv_bytes, zip_bytes
from politicit.scoring.reference import IDS, MARKER, Marker, Mode
from politicit.tables.locate import MODEL
from politicit.tables.texts import GOLD, TEST, TRAIN

CODABENCH, CODALAB = "codabench", "codalab"
TASK_SLOTS = ("scoring_program", "reference_data", "ingestion_program", "input_data")
PUBLIC_SLOTS = ("public_data", "starting_kit")
HOLDS = {Mode.WAITING: "_waiting", Mode.BLIND: "_blind", Mode.LIVE: "_gold", Mode.OPEN: "_gold"}
SYNTHETIC = b"These posts and their labels are synthetic: invented by a program, about nobody.\n"


@dataclass(frozen=True)
class Part:
    name: str
    data: bytes = field(repr=False)


EMPTY = Part("empty.zip", zip_bytes({"README.txt": b"This file only holds a place.\n"}))


class Tables:
    """A split's files, written anew so that no extra column ships, and each compressed once."""

    def __init__(self, split: Split, synthetic: bool) -> None:
        self.name = name = split.name
        self.train = csv_bytes(split.train.rows())
        self.test = csv_bytes(split.test.in_hash_order().rows())
        self.gold = csv_bytes(split.gold.rows())
        self.ids = csv_bytes(split.test.clusters.rows())
        self.sample = kit.sample_predictions(split)
        notice = {f"{name}/README.txt": SYNTHETIC} if synthetic else {}
        self.train_zip = zip_bytes(notice | {f"{name}/{TRAIN}": self.train})
        self.input_zip = zip_bytes({f"{name}/{TEST}": self.test}, onto=self.train_zip)
        self.labelled_zip = zip_bytes({f"{name}/{GOLD}": self.gold}, onto=self.input_zip)


class Parts:
    def __init__(self, competition: Competition, data: Data) -> None:
        self.competition = competition
        self.practice, self.evaluation = (Tables(split, data.synthetic) for split in data.splits)
        self._synthetic = data.synthetic
        self._guide = kit.guide_files(competition)
        self._toolkit = programs.kit_files(competition)

    def of(self, platform: str, phase: Phase, release: Release) -> dict[str, Part]:
        """A phase's parts by slot, under the names that both platforms give their slots."""
        mode = phase.mode(release)
        tables = self.practice if phase.role is Role.PRACTICE else self.evaluation
        reference = {MARKER: Marker(mode, self._synthetic).to_json()}
        if mode is not Mode.WAITING:
            reference |= {IDS: tables.ids} if mode is Mode.BLIND else {GOLD: tables.gold}

        # CodaLab shows reference_data to submitted code, but never the scoring program.
        embedded = platform == CODALAB
        scorer = programs.scoring_metadata(platform, phase, embedded=embedded)
        if embedded:
            scorer |= {f"{programs.EMBEDDED}/{name}": data for name, data in reference.items()}
        ingestion = programs.ingestion_metadata(self.competition, phase)
        zips = {
            "scoring_program": zip_bytes(scorer, onto=self._scoring_zip),
            "ingestion_program": zip_bytes(ingestion, onto=self._ingestion_zip),
        }
        if not embedded:
            zips["reference_data"] = zip_bytes(reference)
        parts = {"reference_data": EMPTY, "input_data": EMPTY}
        if mode is not Mode.WAITING:
            parts["input_data"] = Part(f"{tables.name}_data.zip", tables.input_zip)
            model = self._guide[MODEL] if phase.takes_code else None
            samples = kit.sample_files(tables.sample, model)
            zips["starting_kit"] = zip_bytes(samples, onto=self._kit_zip)
            if phase.role is Role.EVALUATION:
                parts["public_data"] = parts["input_data"]
            else:
                zips["public_data"] = tables.labelled_zip
        # Twins of one name would invite attaching the gold where the ids belong.
        endings = {"scoring_program" if embedded else "reference_data": HOLDS[mode]}
        for slot, data in zips.items():
            parts[slot] = Part(f"{phase.role}_{slot}{endings.get(slot, '')}.zip", data)
        return parts

    def vetted(self, release: Release) -> set[bytes]:
        """What the search for leaks may pass over: our own code, and tables that are due."""
        practice, evaluation = self.practice, self.evaluation
        due = {practice.train, practice.test, practice.gold, practice.sample}
        if release >= Release.TEST:
            due |= {evaluation.train, evaluation.test, evaluation.ids, evaluation.sample}
        if (phase := self.competition.evaluation).mode(release) is Mode.LIVE:
            due.add(self.of(CODABENCH, phase, release)["reference_data"].data)
            due.add(self.of(CODALAB, phase, release)["scoring_program"].data)
        task = self.competition.task
        code = self._toolkit, programs.scoring_files(task), programs.ingestion_files(task)
        return due | {data for files in code for name, data in files.items() if "/" in name}

    @cached_property
    def _scoring_zip(self) -> bytes:
        return zip_bytes(programs.scoring_files(self.competition.task))

    @cached_property
    def _ingestion_zip(self) -> bytes:
        return zip_bytes(programs.ingestion_files(self.competition.task))

    @cached_property
    def _kit_zip(self) -> bytes:
        return zip_bytes(
            self._guide | self._toolkit,
            onto=self.practice.labelled_zip,
        )
