"""The files of a folder or a zip, listed within limits and read in place."""

import hashlib
import io
import lzma
import os
import shutil
import stat
import weakref
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, cast

from politicit.errors import NO_SPACE, InputError, PoliticitError, Problem
from politicit.wording import printable, quote

MAX_BYTES = 2 << 30
MAX_ENTRIES = 20_000
ENCRYPTED = 1  # A flag of a zip's entry.
CLUTTER = {"__macosx", "__pycache__", ".ds_store", ".env", ".git", ".ipynb_checkpoints", ".venv"}
CLUTTER |= {"desktop.ini", "ehthumbs.db", "thumbs.db"}
CLUTTER_PREFIXES = ("._", "~$", ".~lock")
DAMAGE = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, NotImplementedError, OSError)
TOO_MANY = Problem(f"There are more than {MAX_ENTRIES:,} files.", "Send only what is needed.")


@dataclass(frozen=True)
class File:
    """A file on disk, in a zip or in memory, which is opened only when it is read."""

    name: str
    """The path inside the folder or zip, with forward slashes. It never leads outside."""
    size: int
    opener: Callable[[], IO[bytes]]
    origin: Path | None = None
    """Where it lies on disk, unless it is in a zip."""

    @classmethod
    def at(cls, path: Path, name: str = "") -> "File":
        """The file at a path on disk."""
        return cls(name or path.name, path.stat().st_size, lambda: path.open("rb"), path.resolve())

    @classmethod
    def link(cls, name: str) -> "File":
        """A symbolic link. It is listed, so that no other file takes its place, but not opened."""

        def refuse() -> IO[bytes]:
            raise _fault(
                name, "is a link, and links are not followed", "Put the file itself there."
            )

        return cls(name, 0, refuse)

    @classmethod
    def holding(cls, name: str, data: bytes) -> "File":
        """A file in memory."""
        return cls(name, len(data), partial(io.BytesIO, data))

    @property
    def path(self) -> PurePosixPath:
        return PurePosixPath(self.name)

    @property
    def depth(self) -> int:
        return self.name.count("/")

    @property
    def suffix(self) -> str:
        return self.path.suffix.lower()

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        with _damage_reported(self.name), self.opener() as stream:
            yield stream

    def read(self, size: int = -1) -> bytes:
        with self.open() as stream:
            return stream.read(size)

    def digest(self) -> str:
        with self.open() as stream:
            return hashlib.file_digest(cast(io.BufferedIOBase, stream), "sha256").hexdigest()

    def is_zip(self) -> bool:
        return self.suffix == ".zip" or self.read(4) in (b"PK\x03\x04", b"PK\x05\x06")

    def copy_to(self, target: Path) -> None:
        with self.open() as source:
            target.parent.mkdir(parents=True, exist_ok=True)
            with target.open("wb") as copy:
                shutil.copyfileobj(source, copy)


Source = Path | File | list[File]


def list_files(source: Source) -> list[File]:
    """What a folder or zip holds, without clutter; any other file stands for itself."""
    if isinstance(source, list):
        return source
    if isinstance(source, Path):
        if source.is_dir():
            return _limited(_walk(source))
        if not source.is_file():
            raise PoliticitError(f"{printable(str(source))} was not found. Check the path.")
        source = File.at(source)
    return _limited(_unzip(source)) if source.is_zip() else [source]


def require_small(files: Iterable[File]) -> None:
    if sum(file.size for file in files) > MAX_BYTES:
        limit = f"The files take more than {MAX_BYTES >> 30} GiB once unpacked."
        raise InputError(Problem(limit, "Send only what is needed."))


def _limited(entries: Iterable[File | None]) -> list[File]:
    """The files by name, without clutter. Raises InputError if there are too many entries.

    Entries that are no files (None) count too, so that no number of them takes long.
    """
    files = []
    for seen, file in enumerate(entries):
        if seen == MAX_ENTRIES:
            raise InputError(TOO_MANY)
        if file and not any(map(is_clutter, file.path.parts)):
            files.append(file)
    return sorted(files, key=lambda file: file.name)


def is_clutter(name: str) -> bool:
    return name.lower() in CLUTTER or name.startswith(CLUTTER_PREFIXES)


def _safe_name(name: str) -> str:
    """A path with forward slashes that cannot lead out of its folder."""
    parts = name.replace("\\", "/").split("/")
    return "/".join(part.replace(":", "_") for part in parts if part.strip(". "))


def _walk(root: Path) -> Iterator[File | None]:
    """Each entry below a folder: a File, or None if it is neither a file nor a link."""
    folders = [root]
    while folders:
        with os.scandir(folders.pop()) as entries:
            for entry in entries:
                path = Path(entry.path)
                if entry.is_dir(follow_symlinks=False) and not is_clutter(entry.name):
                    folders.append(path)
                name = _safe_name(str(path.relative_to(root)))
                if entry.is_symlink():
                    yield File.link(name)
                else:
                    yield File.at(path, name) if entry.is_file() else None


def _unzip(file: File) -> Iterator[File | None]:
    """Each entry of a zip: a File, or None for a folder."""
    with _damage_reported(file.name):
        stream = _seekable(file)
        try:
            _require_short_directory(stream)
            archive = zipfile.ZipFile(stream)
            # Cut short, a zip of zips would pass for the last whole zip inside it.
            if min((info.header_offset for info in archive.infolist()), default=0) > 4:
                raise zipfile.BadZipFile("it is incomplete")
        except BaseException:
            stream.close()
            raise
    weakref.finalize(archive, stream.close)
    for info in archive.infolist():
        if info.flag_bits & ENCRYPTED:
            raise _fault(file.name, "has a password", "Zip it without one.")
        name = _safe_name(info.filename)
        if not name or info.filename.endswith(("/", "\\")):
            yield None
        elif stat.S_ISLNK(info.external_attr >> 16):
            yield File.link(name)
        else:
            yield File(name, info.file_size, partial(archive.open, info))


def _seekable(file: File) -> IO[bytes]:
    """The file as a stream in which seeking is quick.

    Seeking inside a zip's member unpacks it again each time, so such a member is copied.
    """
    stream = file.opener()
    if not isinstance(stream, zipfile.ZipExtFile):
        return stream
    import tempfile

    with stream:
        require_small([file])
        copy = tempfile.SpooledTemporaryFile(max_size=1 << 24)  # noqa: SIM115
        shutil.copyfileobj(stream, copy)
    return copy


def _require_short_directory(stream: IO[bytes]) -> None:
    """Refuse a zip whose directory is too long for the number of entries that we allow.

    zipfile loads the whole directory before its entries can be counted.
    """
    stream.seek(max(0, stream.seek(0, os.SEEK_END) - (1 << 17)))
    tail = stream.read()
    # The zip's end record has the directory's size. A large zip has it in a record before that.
    end = tail.rfind(b"PK\x05\x06")
    zip64 = tail[end - 20 : end - 16] == b"PK\x06\x07"
    size = tail[end - 36 : end - 28] if zip64 else tail[end + 12 : end + 16]
    if end >= 0 and int.from_bytes(size, "little") > 300 * MAX_ENTRIES:
        raise InputError(TOO_MANY)


@contextmanager
def _damage_reported(name: str) -> Iterator[None]:
    """Turn the errors of reading a broken file into an InputError that names it."""
    try:
        yield
    except (*DAMAGE, ValueError, OverflowError) as error:
        if isinstance(error, OSError) and error.errno in NO_SPACE:
            raise
        cause = f" ({printable(str(error))})"
        raise _fault(name, "is damaged or unreadable", "Save or zip it again.", cause) from None


def _fault(name: str, fault: str, fix: str, cause: str = "") -> InputError:
    found = f"{quote(name)} {fault}{cause}."
    return InputError(Problem(found, fix, f"A file {fault}.", only_ids=True))
