"""One JSON document as the records of a table. It is read whole, so its size is limited.

It is an array of records, an object of records by id, an object from id to answer, or an object
of columns.
"""

import json
import re
from collections.abc import Sequence
from typing import Any

from politicit.archives import File
from politicit.errors import InputError, Problem
from politicit.tables.header import Column, header_of
from politicit.tables.json_lines import DECODER, MAX_KEYS, Record
from politicit.tables.lines import MAX_LINE_LENGTH, opened
from politicit.wording import listing, quote

MAX_BYTES = 100 << 20
OPENING = re.compile(r'\s*(?:\[\s*)?\{\s*"')
WRAPPERS = ("predictions", "results", "data", "records", "items", "examples", "annotations")
FIX = 'Write an array of records, like [{"id": "1", "label": "a"}].'


def is_document(file: File, columns: Sequence[Column]) -> bool:
    """Whether a file is one JSON document, and neither JSON Lines nor a text table."""
    if not OPENING.match(file.read(1000).decode("utf-8-sig", "replace")):
        return False
    start = file.read(MAX_LINE_LENGTH).decode("utf-8-sig", "replace").strip()
    first, rest = (*re.split("[\r\n]", start, maxsplit=1), "")[:2]
    if first.startswith("["):
        return True
    try:
        whole = json.loads(first)
    except (ValueError, RecursionError):
        is_broken_json_lines = rest.lstrip().startswith("{") or file.suffix == ".jsonl"
        return not is_broken_json_lines
    has_id = header_of(list(whole), columns[:1]).places
    is_a_record = has_id and len(whole) <= MAX_KEYS and not _are_columns(whole, columns)
    return not (rest or is_a_record)


def read_document(file: File, columns: Sequence[Column]) -> list[Record]:
    content = _parsed(file)
    if isinstance(content, dict):
        wrapped = [value for key, value in content.items() if key.lower() in WRAPPERS]
        if len(wrapped) == 1 and (_are_records(wrapped[0]) or len(content) == 1):
            content = wrapped[0] if isinstance(wrapped[0], list | dict) else content
    if isinstance(content, list):
        if not _are_records(content):
            raise InputError(Problem("The JSON array holds something else than records.", FIX))
        return content
    if _are_columns(content, columns):
        return _rows_of(content)
    id_column = columns[0]
    if not _are_records(list(content.values())):
        answer = _only_answer(columns)
        return [{id_column.name: item, answer: value} for item, value in content.items()]
    if header_of(list(next(iter(content.values()))), [id_column]).places:
        return list(content.values())  # The keys are only an index.
    return [{id_column.name: item, **record} for item, record in content.items()]


def _parsed(file: File) -> Any:
    if file.size > MAX_BYTES:
        found = f"A JSON document may have {MAX_BYTES >> 20} MiB."
        raise InputError(Problem(found, "Save it as JSON Lines or CSV, which may be larger."))
    with opened(file) as text:
        content = text.read(MAX_BYTES)
    try:
        return DECODER.decode(content)
    except KeyError as error:
        found = f"The JSON has the key {quote(error.args[0])} twice in one object."
        raise InputError(Problem(found, "Keep one.", "The JSON has a key twice.")) from None
    except json.JSONDecodeError as error:
        found = (
            f"It is not valid JSON at character {error.colno} of row {error.lineno}: {error.msg}."
        )
        raise InputError(Problem(found, "Write it with json.dump, or as JSON Lines.")) from None
    except RecursionError:
        raise InputError(Problem("The JSON is nested too deeply.", FIX)) from None


def _are_records(value: object) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(v, dict) for v in value)


def _are_columns(content: dict[str, Any], columns: Sequence[Column]) -> bool:
    """As pandas writes a table by default: each column as a list, or by row number."""
    values = content.values()
    if all(isinstance(cells, dict) and all(map(str.isdecimal, cells)) for cells in values):
        return not header_of(list(next(iter(values), ())), columns).places
    has_id = header_of(list(content), columns[:1]).places
    return bool(has_id) and all(isinstance(cells, list | dict) for cells in values)


def _rows_of(columns: dict[str, Any]) -> list[Record]:
    if len(set(map(len, columns.values()))) > 1:
        raise InputError(Problem("The JSON's columns differ in length.", FIX))
    rows: dict[str, Record] = {}
    for name, cells in columns.items():
        for row, cell in cells.items() if isinstance(cells, dict) else enumerate(cells):
            rows.setdefault(str(row), {})[name] = cell
    return list(rows.values())


def _only_answer(columns: Sequence[Column]) -> str:
    """The column that a value without a name must be."""
    parts = {name for column in columns for name in column.parts}
    names = [c.name for c in columns if (c.is_answer or c.parts) and c.name not in parts]
    if len(names) != 1:
        found = f"The JSON has one value for each id, where {listing(names) or 'more'} are needed."
        raise InputError(Problem(found, FIX))
    return names[0]
