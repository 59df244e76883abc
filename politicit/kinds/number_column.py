"""A column that holds a number."""

import math
import random
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from politicit.kinds.codes import Codes, Floats, Positions
from politicit.kinds.column import AnswerColumn, CellCheck
from politicit.kinds.number_check import NumberCheck
from politicit.kinds.number_codes import LARGEST, decode, encode, number_in, shown

INVENTED_STEPS = 100


@dataclass(frozen=True)
class NumberColumn(AnswerColumn):
    """The gold's numbers lie from `low` to `high`. `number_codes.py` gives the codes."""

    name: str
    low: float
    high: float
    other_names: tuple[str, ...] = ()
    code_type = np.int64

    @property
    def spellings(self) -> Mapping[str, int]:
        return {}

    def code_of(self, cell: str) -> int | None:
        number = number_in(cell)
        return int(encode(np.array([number]))[0]) if abs(number) <= LARGEST else None

    def check(self, *, is_gold: bool, may_be_empty: bool = False) -> CellCheck:
        return NumberCheck(
            self.name, self.low, self.high, is_gold=is_gold, may_be_empty=may_be_empty
        )

    def texts(self, codes: Codes) -> NDArray[np.object_]:
        numbers = decode(codes).tolist()
        return np.array(["" if math.isnan(number) else repr(number) for number in numbers], object)

    def data(self, codes: Codes) -> Floats:
        return decode(codes)

    def invent(self, draw: random.Random) -> int:
        share = draw.randint(0, INVENTED_STEPS) / INVENTED_STEPS
        number = float(shown(self.low + share * (self.high - self.low)))
        return int(encode(np.clip([number], self.low, self.high))[0])

    def errors(self, truth: Codes, said: Codes) -> Floats:
        """Squared, so that the share of them that is saved is the variance that is explained."""
        return (decode(said) - decode(truth)) ** 2

    def usual(self, codes: Codes) -> int:
        numbers = decode(codes)
        mean = np.clip(numbers.mean(keepdims=True), numbers.min(), numbers.max())
        return int(encode(mean)[0])

    def guess_by_group(self, groups: Positions, codes: Codes, tested: int) -> Codes:
        numbers = decode(codes)
        others = np.bincount(groups)[groups] - 1
        sums = np.bincount(groups, numbers)[groups] - numbers
        return encode(np.where(others, sums / np.maximum(others, 1), numbers.mean())[:tested])

    def guessed_so_well(self, errors: Floats, usual_errors: Floats) -> str:
        explained = 1 - errors.sum() / usual_errors.sum()
        return f"it explains {explained:.0%} of the variance of the test items"
