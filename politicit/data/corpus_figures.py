"""How a corpus was built, in figures for the paper. They name no author."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

from politicit.errors import PoliticitError
from politicit.wording import printable

FILE = "corpus.json"


@dataclass(frozen=True)
class Step:
    """What is left after a stage."""

    name: str
    tweets: int
    authors: int


@dataclass(frozen=True)
class Authors:
    """Those of one set, with the mean and the sample's standard deviation of their tweets."""

    name: str
    count: int
    mean: float
    deviation: float


@dataclass(frozen=True)
class PartyLabels:
    name: str
    labels: dict[str, str]


@dataclass(frozen=True)
class CorpusFigures:
    stages: list[Step]
    authors: list[Authors]
    parties: list[PartyLabels]

    def as_json(self) -> bytes:
        return json.dumps(asdict(self), indent=2, ensure_ascii=False).encode()

    def tables(self) -> dict[str, list[list[str]]]:
        authors = [
            [own.name, f"{own.count:,}", f"{own.mean:.1f}", f"{own.deviation:.1f}"]
            for own in self.authors
        ]
        names = list(dict.fromkeys(name for party in self.parties for name in party.labels))
        parties = [[own.name, *(own.labels.get(n, "") for n in names)] for own in self.parties]
        return {
            "stages": stages_table(self.stages),
            "authors": [["", "Authors", "Mean texts", "Standard deviation"], *authors],
            "parties": [["Party", *names], *parties],
        }


def stages_table(stages: list[Step]) -> list[list[str]]:
    rows = [
        [step.name, f"{before.tweets - step.tweets:,}", f"{step.tweets:,}", f"{step.authors:,}"]
        for before, step in zip(stages[:1] + stages, stages, strict=False)
    ]
    return [["Stage", "Removed", "Texts left", "Authors left"], *rows]


def corpus_tables(gold: Path) -> dict[str, list[list[str]]]:
    """Nothing unless the gold lies in a data folder that `corpus` made."""
    path = (gold if gold.is_dir() else gold.parent).resolve().parent / FILE
    if not path.is_file():
        return {}
    try:
        saved = json.loads(path.read_bytes())
        kinds = {"stages": Step, "authors": Authors, "parties": PartyLabels}
        tables = CorpusFigures(
            *([kind(**own) for own in saved[k]] for k, kind in kinds.items())
        ).tables()
        return {name: [list(map(str, row)) for row in rows] for name, rows in tables.items()}
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
        raise PoliticitError(
            f"{printable(str(path))} is not as `corpus` wrote it. Restore it, or delete it to do "
            "without the corpus's tables."
        ) from None
