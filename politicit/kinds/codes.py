"""Codes: how answers are held, and the arrays that they are held in.

Each column turns its answers into integers from 0 up. So a table of any kinds is one matrix, and
two answers are the same if their codes are.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Codes = NDArray[np.signedinteger[Any]]
Floats = NDArray[np.float64]
Positions = NDArray[np.intp]

NOT_ENTERED = -1
"""In place of a code, where a run left a part out."""
BLANK = np.iinfo(np.int16).max
"""In place of a code while a file is read: a cell that is empty, and may be."""
