"""Who gets which file at which release.

The bundles, later/, the pages, `deploy` and the search for leaks all read this one table.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum

from politicit.config.mode import Mode
from politicit.config.phases import Phase, Release, Role

NEVER = None


class DataFile(StrEnum):
    """A file of the data folder."""

    PRACTICE_TRAIN = "practice/train.csv"
    PRACTICE_TEST = "practice/test.csv"
    PRACTICE_GOLD = "practice/gold.csv"
    TRAIN = "evaluation/train.csv"
    TEST = "evaluation/test.csv"
    GOLD = "evaluation/gold.csv"


@dataclass(frozen=True)
class Scoring:
    """A phase's gold, the release that opens the phase, and the one that gives it that gold."""

    gold: DataFile
    opens: Release
    scores: Release | None


@dataclass(frozen=True)
class Timeline:
    """The first release at which participants get each file, and each phase's scorer its gold."""

    public: Mapping[DataFile, Release | None]
    scorers: Mapping[Role, Scoring]

    @classmethod
    def of(cls, phases: Sequence[Phase]) -> "Timeline":
        practice, evaluation, post_evaluation = phases
        gold_is_public = NEVER if post_evaluation.private_labels else Release.LABELS
        public = {
            DataFile.PRACTICE_TRAIN: Release.PRACTICE,
            DataFile.PRACTICE_TEST: Release.PRACTICE,
            DataFile.PRACTICE_GOLD: Release.TEST if practice.private_labels else Release.PRACTICE,
            DataFile.TRAIN: Release.TRAIN,
            DataFile.TEST: Release.TEST,
            DataFile.GOLD: gold_is_public,
        }
        # A blind phase takes code, and older servers take late runs: its gold must be public.
        evaluation_scores = gold_is_public if evaluation.blind else Release.TEST
        scorers = {
            Role.PRACTICE: Scoring(DataFile.PRACTICE_GOLD, Release.PRACTICE, Release.PRACTICE),
            Role.EVALUATION: Scoring(DataFile.GOLD, Release.TEST, evaluation_scores),
            Role.POST_EVALUATION: Scoring(DataFile.GOLD, Release.LABELS, Release.LABELS),
        }
        return cls(public, scorers)

    def is_public(self, file: DataFile, release: Release) -> bool:
        return _is_reached(self.public[file], release)

    def gold_is_public(self, phase: Phase, release: Release) -> bool:
        return self.is_public(self.scorers[phase.role].gold, release)

    def holds_secret_gold(self, phase: Phase, release: Release) -> bool:
        """Whether the phase's scorer has gold that participants do not."""
        has_gold = _is_reached(self.scorers[phase.role].scores, release)
        return has_gold and not self.gold_is_public(phase, release)

    def mode(self, phase: Phase, release: Release) -> Mode:
        """How the phase treats submissions once this much of the data is out."""
        scoring = self.scorers[phase.role]
        if release < scoring.opens:
            return Mode.WAITING
        if not _is_reached(scoring.scores, release):
            return Mode.BLIND
        stays_live = phase.role is Role.EVALUATION and not phase.blind
        return Mode.LIVE if stays_live or self.holds_secret_gold(phase, release) else Mode.OPEN


def _is_reached(first: Release | None, release: Release) -> bool:
    return first is not None and first <= release
