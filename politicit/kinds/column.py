"""The interface of a column that holds answers."""

import random
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from politicit.errors import Problem
from politicit.kinds.codes import Codes, Floats, Positions


class CellCheck(ABC):
    """Encodes one column of one file, block by block, and remembers what is wrong with it."""

    @abstractmethod
    def encode(self, cells: list[str], lines: Sequence[int]) -> Codes:
        """The cells' codes. A cell that holds no answer gets a negative one, or BLANK."""

    @abstractmethod
    def problems(self) -> list[Problem]:
        """Why the file is refused."""

    @abstractmethod
    def notes(self) -> list[str]:
        """What was accepted, but is worth a word."""


class AnswerColumn(ABC):
    """A column of a table, with the answers that it may hold and their codes."""

    name: str
    other_names: tuple[str, ...]
    """Further headers under which a file may have it."""
    code_type: ClassVar[type[np.signedinteger[Any]]]

    @property
    @abstractmethod
    def spellings(self) -> Mapping[str, int]:
        """The codes of the answers that can be listed, by every folded spelling."""

    @abstractmethod
    def code_of(self, cell: str) -> int | None:
        """The code of the answer that a cell means, if it means one."""

    @abstractmethod
    def check(self, *, is_gold: bool, may_be_empty: bool = False) -> CellCheck:
        """A check for one file."""

    @abstractmethod
    def texts(self, codes: Codes) -> NDArray[np.object_]:
        """The answers as a file has them. What was not entered is empty."""

    def text(self, code: int) -> str:
        return str(self.texts(np.array([code]))[0])

    def data(self, codes: Codes) -> NDArray[Any]:
        """The answers as a model and an own metric get them."""
        return self.texts(codes)

    @abstractmethod
    def invent(self, draw: random.Random) -> int:
        """The code of a random answer."""

    @abstractmethod
    def errors(self, truth: Codes, said: Codes) -> Floats:
        """How far off each answer is. A right one has 0."""

    @abstractmethod
    def usual(self, codes: Codes) -> int:
        """The one answer that has the least error on these."""

    @abstractmethod
    def guess_by_group(self, groups: Positions, codes: Codes, tested: int) -> Codes:
        """For each of the first `tested` items, the best guess from the others in its group."""

    @abstractmethod
    def guessed_so_well(self, errors: Floats, usual_errors: Floats) -> str:
        """In words, how some guesses compare with always giving the usual answer."""
