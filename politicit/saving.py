"""Writing tables, zips and files: the same input gives the same bytes, and nothing is half done."""

import csv
import io
import os
import stat
import zipfile
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Final

from politicit.errors import PoliticitError
from politicit.wording import printable

COMPRESSION = 4  # Twice as fast on tweets as the default of 6, and a twentieth larger.
STORED_SUFFIXES = (".zip", ".png")  # Already compressed.


def csv_bytes(rows: Iterable[Iterable[object]], *, quote_all: bool = False) -> bytes:
    text = io.StringIO()
    quoting: Final = csv.QUOTE_ALL if quote_all else csv.QUOTE_MINIMAL
    writer = csv.writer(text, lineterminator="\n", quoting=quoting)
    writer.writerows(rows)
    return text.getvalue().encode()


def spreadsheet_bytes(rows: Iterable[Iterable[object]]) -> bytes:
    """A table for people. A leading apostrophe keeps a spreadsheet from running a text."""

    def harmless(cell: object) -> object:
        if not isinstance(cell, str):
            return cell
        text = printable(cell, len(cell))
        return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text

    return csv_bytes(map(harmless, row) for row in rows)


def zip_bytes(files: Mapping[str, bytes], onto: bytes = b"") -> bytes:
    """A zip of the files. Adding them `onto` a finished zip does not compress that one again."""
    buffer = io.BytesIO(onto)
    with zipfile.ZipFile(buffer, "a") as archive:
        for name, data in files.items():
            info = zipfile.ZipInfo(name)
            # A plain Unix file on every system, so that the bytes are the same everywhere.
            info.create_system = 3
            info.external_attr = 0o100644 << 16
            method = zipfile.ZIP_STORED if name.endswith(STORED_SUFFIXES) else zipfile.ZIP_DEFLATED
            archive.writestr(info, data, method, COMPRESSION)
    return buffer.getvalue()


def save(files: Mapping[Path, bytes]) -> None:
    """Write every file aside first, and move them into place only when all are whole."""
    drafts = {path: path.with_name(f".{path.name}.{os.getpid()}.part") for path in files}
    begun = []
    try:
        for path, data in files.items():
            if path.is_dir():
                raise IsADirectoryError(0, "A folder is in the way", str(path))
            path.parent.mkdir(parents=True, exist_ok=True)
            begun.append(drafts[path])
            drafts[path].write_bytes(data)
        for path, draft in drafts.items():
            draft.replace(path)
    finally:
        for draft in begun:
            draft.unlink(missing_ok=True)


def require_not_input(outputs: Iterable[Path], inputs: Iterable[Path | None]) -> None:
    """Stop before an output takes the place of an input file, under whatever name."""
    taken = {_identity(path) for path in inputs if path} - {None}
    for out in outputs:
        if _identity(out) in taken:
            raise PoliticitError(
                f"This would overwrite {printable(str(out))}, an input. Name another output."
            )


def _identity(path: Path) -> tuple[int, int] | None:
    """What all names of a file share. It takes one look, as another build may remove the file."""
    try:
        status = path.stat()
    except OSError:
        return None
    return (status.st_dev, status.st_ino) if stat.S_ISREG(status.st_mode) else None


def files_in(*inputs: Path) -> list[Path]:
    """Each input, and for a folder every file in it."""
    files: list[Path] = []
    for path in inputs:
        if path.is_dir():
            files.extend(path.rglob("*"))
        else:
            files.append(path)
    return files
