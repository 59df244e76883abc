"""A text file as blocks of whole lines, within the limits."""

import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from typing import IO

from politicit.archives import File
from politicit.errors import InputError, Problem

MAX_LINES = 30_000_000
MAX_LINE_LENGTH = 1 << 20
BLOCK = 1 << 17  # Small enough for a block's cells to stay in the processor's cache.


def not_utf8(line: int) -> InputError:
    fix = 'Save it as "CSV UTF-8" in a spreadsheet, or with encoding="utf-8" in Python.'
    return InputError(Problem(f"The file is not UTF-8 text, first on line {line}.", fix))


@contextmanager
def opened(file: File) -> Iterator[IO[str]]:
    """The file as UTF-8 text, without its byte-order mark."""
    with file.open() as stream, io.TextIOWrapper(stream, "utf-8-sig") as text:
        try:
            yield text
        except UnicodeDecodeError:
            raise not_utf8(_first_bad_line(file)) from None


def _first_bad_line(file: File) -> int:
    """The decoder tells the place only within its last block, so the file is read again."""
    line = 1
    with file.open() as stream, io.TextIOWrapper(stream, "utf-8", "surrogateescape") as text:
        while block := text.read(BLOCK):
            bad = re.search("[\udc80-\udcff]", block)
            if bad:
                return line + block.count("\n", 0, bad.start())
            line += block.count("\n")
    return line


def numbered_lines(file: File, first: int = 1) -> Iterator[tuple[int, str]]:
    """Each line's number and text, from line `first` on."""
    with opened(file) as text:
        start = 1
        while lines := next_block(text, start).split("\n")[:-1]:
            yield from islice(enumerate(lines, start), max(0, first - start), None)
            start += len(lines)


def require_few_lines(file: File) -> None:
    """Refuse a file with too many lines. Counting is some thirty times as fast as reading."""
    if file.size <= MAX_LINES:
        return
    lines = 0
    with file.open() as stream:
        # A stretch without a line end is the file's end, or a line that the reader will refuse.
        while chunk := stream.read(4 * MAX_LINE_LENGTH):
            ends = chunk.count(b"\n")
            if b"\r" in chunk:
                ends = max(ends, chunk.count(b"\r"))
            lines += ends
            if lines > MAX_LINES:
                found = f"There are more than {MAX_LINES:,} lines."
                raise InputError(Problem(found, "Send one row for each id."))
            if not ends:
                break


def next_block(text: IO[str], line: int) -> str:
    """The next whole lines, each with its line end. `line` is the number of the first."""
    block = text.read(BLOCK) + text.readline(MAX_LINE_LENGTH + 1)
    if len(block) - block.rfind("\n", 0, BLOCK) > MAX_LINE_LENGTH + 2:
        line += block.count("\n", 0, BLOCK)
        found = f"Line {line} is longer than {MAX_LINE_LENGTH:,} characters."
        raise InputError(Problem(found, "Write one row on each line."))
    if block and not block.endswith("\n"):
        block += "\n"
    return block
