"""What every format's reader hands on: some rows, and counts of faulty ones."""

from collections.abc import Sequence
from dataclasses import dataclass

from politicit.wording import count


@dataclass(frozen=True)
class Rows:
    """Some consecutive rows, by column. The first wanted column comes trimmed."""

    lines: Sequence[int]
    cells: dict[str, list[str]]


@dataclass
class Tally:
    """How many rows share a fault, and the first of them."""

    rows: int = 0
    line: int = 0
    example: str = ""

    def add(self, rows: int, line: int, example: str = "") -> None:
        if not self.rows:
            self.line, self.example = line, example
        self.rows += rows

    def __bool__(self) -> bool:
        return self.rows > 0

    def __str__(self) -> str:
        return f"{count(self.rows, 'row')}, {'first ' if self.rows > 1 else ''}on line {self.line}"
