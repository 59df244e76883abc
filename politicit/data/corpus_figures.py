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
    """The authors of one set, with the mean and the sample's standard deviation of their tweets."""

    name: str
    count: int
    mean: float
    deviation: float


@dataclass(frozen=True)
class PartyLabels:
    """A party, and the labels that its members get."""

    name: str
    labels: dict[str, str]


@dataclass(frozen=True)
class CorpusFigures:
    """All that corpus.json holds."""

    stages: list[Step]
    authors: list[Authors]
    parties: list[PartyLabels]

    def as_json(self) -> bytes:
        return json.dumps(asdict(self), indent=2, ensure_ascii=False).encode()

    def tables(self) -> dict[str, list[list[str]]]:
        """The paper's tables by name, each with its header as the first row."""
        authors = [
            [group.name, f"{group.count:,}", f"{group.mean:.1f}", f"{group.deviation:.1f}"]
            for group in self.authors
        ]
        names = list(dict.fromkeys(name for party in self.parties for name in party.labels))
        parties = []
        for party in self.parties:
            labels = [party.labels.get(name, "") for name in names]
            parties.append([party.name, *labels])
        return {
            "stages": stages_table(self.stages),
            "authors": [["", "Authors", "Mean texts", "Standard deviation"], *authors],
            "parties": [["Party", *names], *parties],
        }


def stages_table(stages: list[Step]) -> list[list[str]]:
    """What each stage removed and left, under a header."""
    rows = [
        [step.name, f"{before.tweets - step.tweets:,}", f"{step.tweets:,}", f"{step.authors:,}"]
        for before, step in zip(stages[:1] + stages, stages, strict=False)
    ]
    return [["Stage", "Removed", "Texts left", "Authors left"], *rows]


def corpus_tables(gold: Path) -> dict[str, list[list[str]]]:
    """The corpus's tables, if the gold lies in a data folder that `corpus` made."""
    path = (gold if gold.is_dir() else gold.parent).resolve().parent / FILE
    if not path.is_file():
        return {}
    try:
        saved = json.loads(path.read_bytes())
        figures = CorpusFigures(
            stages=[Step(**fields) for fields in saved["stages"]],
            authors=[Authors(**fields) for fields in saved["authors"]],
            parties=[PartyLabels(**fields) for fields in saved["parties"]],
        )
        tables = figures.tables()
        return {name: [list(map(str, row)) for row in rows] for name, rows in tables.items()}
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
        raise PoliticitError(
            f"{printable(str(path))} is not as `corpus` wrote it. Restore it, or delete it to do "
            "without the corpus's tables."
        ) from None
