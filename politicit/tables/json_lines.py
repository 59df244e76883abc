"""JSON Lines: one object on each line, whose keys are the columns."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from politicit.archives import File
from politicit.errors import InputError, Problem
from politicit.tables.header import Column, Header, header_of
from politicit.tables.lines import numbered_lines
from politicit.tables.rows import Rows

MAX_KEYS = 1_000
AT_A_TIME = 2_000
OPENING = re.compile(r"""(?:\[\s*)?\{\s*(?:["'}]|$)|\[$""")
FIX = 'Write one object on each line, like {"id": "1", "label": "a"}.'
WORDS = {None: "", True: "true", False: "false"}

Record = dict[str, object]


def _without_repeats(pairs: list[tuple[str, object]]) -> Record:
    """The pairs as a dict. Raises KeyError if a key comes twice."""
    record = dict(pairs)
    if len(record) < len(pairs):
        raise KeyError(Counter(key for key, _ in pairs).most_common(1)[0][0])
    return record


# Numbers stay as they were typed, so that a long id keeps its digits.
DECODER = json.JSONDecoder(
    parse_int=str, parse_float=str, parse_constant=str, object_pairs_hook=_without_repeats
)


def is_json(first_line: str, *, may_be_data: bool) -> bool:
    """Whether a file is JSON. Where it has no header, a text may start like JSON too."""
    line = first_line.strip()
    if may_be_data and not line.endswith(("}", "]", "{", "[")):
        return False
    return bool(OPENING.match(line))


def read_header(records: Iterable[tuple[int, Record]], columns: Sequence[Column]) -> Header:
    """A header of every key in the file: a run may give a subtask in its last rows only."""
    keys: dict[str, object] = {}
    for line, record in records:
        keys |= record
        if len(keys) > MAX_KEYS:
            raise InputError(Problem(f"By line {line} there are over {MAX_KEYS:,} keys.", FIX))
    return header_of(list(map(_text, keys)), columns)


def read_rows(records: Iterator[tuple[int, Record]], header: Header) -> Iterator[Rows]:
    """The file's rows, some at a time. A key that a line lacks is an empty cell."""
    keys = [header.names[places[0]] for places in header.places.values()]
    while True:
        lines, rows = [], []
        for line, record in islice(records, AT_A_TIME):
            lines.append(line)
            rows.append([_text(record.get(key)) for key in keys])
        if not lines:
            return
        cells = {}
        for column, values in zip(header.places, zip(*rows, strict=True), strict=True):
            cells[column.name] = list(values if column.is_text else map(str.strip, values))
        yield Rows(tuple(lines), cells)


def numbered_records(file: File) -> Iterator[tuple[int, Record]]:
    """The number and the object of each line that is not blank."""
    for line, text in numbered_lines(file):
        if text.strip():
            try:
                record = DECODER.decode(text)
            except KeyError:
                raise InputError(Problem(f"Line {line} has a key twice.", "Keep one.")) from None
            except (ValueError, RecursionError):
                record = None
            if not isinstance(record, dict):
                raise InputError(Problem(f"Line {line} is not one whole JSON object.", FIX))
            yield line, record


def _text(value: object) -> str:
    """A JSON value as a text table would have it."""
    if isinstance(value, str):
        if "\r" in value:  # Line ends become what they are in every other format.
            value = value.replace("\r\n", "\n").replace("\r", "\n")
        # Half of an emoji, as in a cut-off tweet, cannot be saved.
        return value if value.isascii() else value.encode(errors="replace").decode()
    if isinstance(value, list | dict):
        return _text(json.dumps(value, ensure_ascii=False))
    return WORDS[value]  # type: ignore[index]
