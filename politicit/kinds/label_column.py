"""A column that holds one of a few labels."""

import random
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from politicit.kinds.codes import Codes, Floats, Positions
from politicit.kinds.column import AnswerColumn, CellCheck
from politicit.kinds.label_check import LabelCheck
from politicit.wording import fold

# Not with exactly three zeros, which may be thousands.
DECIMAL = re.compile(r"[-+]?[0-9]+[.,](?!000$)[0-9]+(?:[eE][-+]?[0-9]{1,2})?|[-+]?0\.000")


@dataclass(frozen=True)
class LabelColumn(AnswerColumn):
    """A label's code is its position among the values."""

    name: str
    values: tuple[str, ...]
    aliases: Mapping[str, str] = field(default_factory=dict)
    other_names: tuple[str, ...] = ()
    noun: str = "label"
    """What messages call a value."""
    in_prose: Mapping[str, str] = field(default_factory=dict)
    """Further words by which a page may give a value away."""
    prose_pattern: str = ""
    """Matches any further word that `code_of` may know, such as a number."""
    code_type = np.int16

    @cached_property
    def spellings(self) -> dict[str, int]:
        named = {value: value for value in self.values} | dict(self.aliases)
        return {fold(name): self.codes[value] for name, value in named.items()}

    @cached_property
    def codes(self) -> dict[str, int]:
        return {value: code for code, value in enumerate(self.values)}

    def code_of(self, cell: str) -> int | None:
        code = self.spellings.get(fold(cell))
        if code is None and DECIMAL.fullmatch(cell.strip()):
            return self._whole_numbers.get(float(cell.replace(",", ".")))
        return code

    def check(self, *, is_gold: bool, may_be_empty: bool = False) -> CellCheck:
        return LabelCheck(self.name, self.values, self.code_of, self.noun, may_be_empty)

    def texts(self, codes: Codes) -> NDArray[np.object_]:
        return np.array([*self.values, ""], object)[codes]  # NOT_ENTERED points at the end.

    def invent(self, draw: random.Random) -> int:
        return draw.randrange(len(self.values))

    def errors(self, truth: Codes, said: Codes) -> Floats:
        return np.asarray(truth != said, np.float64)

    def usual(self, codes: Codes) -> int:
        return int(np.bincount(codes).argmax())

    def by_group(self, groups: Positions, codes: Codes) -> NDArray[np.intp]:
        """How often each group has each label."""
        size = len(self.values)
        counts = np.bincount(groups * size + codes, minlength=(groups.max() + 1) * size)
        return counts.reshape(-1, size)

    def guess_by_group(self, groups: Positions, codes: Codes, tested: int) -> Codes:
        counts = self.by_group(groups, codes)
        tie_breaker = counts.sum(axis=0, dtype=np.float32) / (2 * counts.sum())
        votes = counts[groups[:tested]].astype(np.float32) + tie_breaker
        votes[np.arange(tested), codes[:tested]] -= 1
        return np.asarray(votes.argmax(axis=1))

    def guessed_so_well(self, errors: Floats, usual_errors: Floats) -> str:
        right, usually_right = 1 - errors.mean(), 1 - usual_errors.mean()
        return f"it gives {right:.0%} of the test labels, against {usually_right:.0%} without"

    @cached_property
    def _whole_numbers(self) -> dict[float, int]:
        """The values that pandas or numpy may have written as 1.0, unless two would be alike."""
        whole = [value for value in self.values if re.fullmatch(r"[-+]?[0-9]{1,15}", value)]
        codes = {float(value): self.codes[value] for value in whole}
        return codes if len(codes) == len(whole) else {}
