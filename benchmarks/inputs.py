"""Synthetic inputs of any size, from a seed."""

import csv
import hashlib
import json
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

HEADER = ["label", "gender", "ideology_binary", "ideology_multiclass"]
SIDES = {"left": "left", "moderate_left": "left", "moderate_right": "right", "right": "right"}
LABELS = [(gender, side, fine) for gender in ("female", "male") for fine, side in SIDES.items()]
OFTEN = "di che la il per non una con della sono questo anche più nel alla gli essere oggi"
COMMON = OFTEN.split()
SYLLABLES = [
    c + v for c in [*"bcdfglmnprstvz", "st", "tr", "pr", "nt", "ll", "zz"] for v in "aeiou"
]
ENDINGS = ["zione", "mento", "are", "ato", "ità", "", "", ""]


class Inputs:
    def __init__(self, folder: Path, seed: int, draw: int) -> None:
        """Files with the same seed share clusters and vocabulary; `draw` varies the rest."""
        self.folder, self.seed = folder, seed
        self.random = np.random.default_rng([seed, draw])
        stems = np.random.default_rng(seed).choice(SYLLABLES, (300_000, 3)).tolist()
        self.words = np.array(
            COMMON + ["".join(stem[: 2 + n % 2]) + ENDINGS[n % 8] for n, stem in enumerate(stems)],
            dtype=object,
        )

    def write(self, name: str, header: list[str], rows: Iterable[Iterable[str]]) -> Path:
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("w", encoding="utf-8", newline="") as file:
            writer = csv.writer(file, lineterminator="\n")
            writer.writerow(header)
            writer.writerows(rows)
        return path

    def cluster(self, number: int) -> tuple[str, int]:
        """An id and the number of its gold labels."""
        digest = hashlib.md5(f"{self.seed} {number}".encode()).digest()
        return hashlib.md5(digest).hexdigest(), digest[0] % len(LABELS)

    def labels(self, name: str, clusters: int, wrong: float) -> Path:
        """Shuffled rows, of which a share have random labels in place of the gold."""

        def rows() -> Iterator[tuple[str, ...]]:
            noise = self.random.integers(len(LABELS), size=clusters)
            noisy = self.random.random(clusters) < wrong
            for number in self.random.permutation(clusters).tolist():
                cluster, gold = self.cluster(number)
                yield cluster, *LABELS[noise[number] if noisy[number] else gold]

        return self.write(name, HEADER, rows())

    def numbers(self, name: str, items: int, noise: float) -> Path:
        """Shuffled rows with a number from 0 to 1. The gold has two decimals, and a run all."""
        gold = np.random.default_rng(self.seed).random(items).round(2)
        numbers = (gold + self.random.normal(0, noise, items)).tolist()
        order = self.random.permutation(items).tolist()
        return self.write(name, ["id", "y"], ([self.cluster(n)[0], numbers[n]] for n in order))

    def number_task(self, metric: str) -> Path:
        path = self.folder / f"{metric}.yaml"
        subtasks = {"y": {"range": [0, 1], "metric": metric}}
        path.write_text(json.dumps({"task": {"id_column": "id", "subtasks": subtasks}}))
        return path

    def all_wrong(self, name: str, clusters: int) -> Path:
        """Unknown ids, and a different probability in every cell."""
        cells = self.random.random((clusters, 3)).round(6).astype(str).tolist()
        rows = ((self.cluster(-1 - n)[0], *row) for n, row in enumerate(cells))
        return self.write(name, HEADER, rows)

    def texts(self, number: int, lean: int) -> list[str]:
        """Thirty-five words each from a Zipf-like vocabulary, which `lean` shifts a little."""
        ranks = np.exp(self.random.random((number, 35)) * np.log(len(self.words) - 10)).astype(int)
        ranks += (self.random.random(ranks.shape) < 0.05) * lean
        rows = self.words[ranks].tolist()
        return [f"{' '.join(row[:15]).capitalize()}, {' '.join(row[15:])}." for row in rows]

    def tweets(self, name: str, numbers: Iterable[int]) -> Path:
        """The official format: 80 labelled rows for each cluster."""
        clusters = map(self.cluster, numbers)
        rows = ((c, *LABELS[gold], text) for c, gold in clusters for text in self.texts(80, gold))
        return self.write(name, [*HEADER, "tweet"], rows)

    def task(self, name: str, subtasks: int, classes: int) -> Path:
        """The configuration of a task on single texts."""
        own = {f"y{n}": {"labels": list(range(classes))} for n in range(subtasks)}
        task = {"id_column": "id", "text_column": "text", "item": "post", "subtasks": own}
        (path := self.folder / name).write_text(json.dumps({"task": task}), encoding="utf-8")
        return path

    def wide(self, name: str, items: int, subtasks: int, classes: int, wrong: float) -> Path:
        """Labels for that task, of which a share are random in place of the gold."""
        shape = items, subtasks
        gold = np.random.default_rng(self.seed).integers(classes, size=shape)
        said = np.where(
            self.random.random(shape) < wrong, self.random.integers(classes, size=shape), gold
        )
        rows = ([f"p{n}", *row] for n, row in enumerate(said.tolist()))
        return self.write(name, ["id", *(f"y{n}" for n in range(subtasks))], rows)

    def posts(self, name: str, items: int, classes: int) -> Path:
        """Labelled single texts for that task, with one subtask."""
        texts = ((y, text) for y in range(classes) for text in self.texts(items // classes, y % 10))
        rows = ([f"{name}{n}", str(y), text] for n, (y, text) in enumerate(texts))
        return self.write(name, ["id", "y0", "text"], rows)

    def raw(self, name: str, tweets: int, authors: int) -> tuple[Path, Path]:
        """Texts that name and mention their authors' colleagues, and the authors table."""
        names = [f"{self.words[-n - 1]} {self.words[-n - 50_000]}".title() for n in range(authors)]
        table = ((f"account{n}", names[n], "", *LABELS[n % 8][::2]) for n in range(authors))
        counts = self.random.multinomial(tweets, self.random.dirichlet(np.ones(authors)))
        extras = [
            "",
            "",
            " Grazie a {name}!",
            " @account{n} #{surname}",
            " https://example.org/{n}",
        ]

        def rows() -> Iterator[tuple[str, str]]:
            for author, count in enumerate(counts.tolist()):
                for at, text in enumerate(self.texts(count, author % 8)):
                    n = (author + at) % authors
                    extra = extras[at % 5].format(name=names[n], surname=names[n].split()[1], n=n)
                    yield f"account{author}", f"Oggi siamo qui perché {text}{extra}"

        header = ["author", "name", "party", "gender", "ideology_multiclass"]
        return (
            self.write(f"{name}/tweets.csv", ["author", "tweet"], rows()),
            self.write(f"{name}/authors.csv", header, table),
        )
