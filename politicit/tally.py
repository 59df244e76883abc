"""Counting the rows of a table that share a fault."""

from dataclasses import dataclass

from politicit.wording import count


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
        if self.rows > 1:
            return f"{count(self.rows, 'row')}, first on line {self.line}"
        return f"{count(self.rows, 'row')}, on line {self.line}"
