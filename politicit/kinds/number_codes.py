"""Numbers as codes, and cells as numbers.

A number's code is its own bits, arranged so that it is never negative and keeps the numbers'
order. Nothing is rounded, so ties and digits are those of the file.
"""

import math
import re

import numpy as np

from politicit.kinds.codes import NOT_ENTERED, Codes, Floats

LARGEST = 1e9
ZERO = 1 << 62
SHRINK = 2.0**-64  # Exact. It makes the bits of every number up to LARGEST smaller than ZERO.
NUMBER = re.compile(r"[-+]?(?:[0-9]+[.,]?[0-9]*|[.,][0-9]+)(?:[eE][-+]?[0-9]+)?")


def encode(numbers: Floats) -> Codes:
    """The codes of numbers whose size is at most LARGEST."""
    bits = (np.abs(numbers, dtype=np.float64) * SHRINK).view(np.int64)
    return np.where(numbers < 0, ZERO - bits, ZERO + bits)


def decode(codes: Codes) -> Floats:
    """The numbers, with NaN for what was not entered."""
    signed = np.where(codes == NOT_ENTERED, ZERO, codes).astype(np.int64) - ZERO
    numbers = np.sign(signed) * np.abs(signed).view(np.float64) / SHRINK
    return np.where(codes == NOT_ENTERED, np.nan, numbers)


def number_in(cell: str) -> float:
    """The number that a cell holds, with a decimal point or a decimal comma. NaN if it has none."""
    plain = cell.strip().replace("\N{MINUS SIGN}", "-")
    return float(plain.replace(",", ".")) if NUMBER.fullmatch(plain) else math.nan


def shown(number: float) -> str:
    """A number for a reader, without the noise of arithmetic."""
    return f"{number + 0.0:.10g}"
