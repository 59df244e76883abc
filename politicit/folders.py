"""Writing a whole folder: one writer at a time, and nothing left behind that blocks a retry."""

import shutil
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from politicit.errors import PoliticitError
from politicit.saving import save
from politicit.wording import printable

DRAFT, LOCK, GITIGNORE = ".politicit-draft", ".politicit-lock", ".gitignore"


@contextmanager
def drafted(
    folder: Path, files: Mapping[str, bytes], *, secret: bool, check: Callable[[Path], None]
) -> Iterator[Path]:
    """Lock the folder, and write the files into a draft in it, for the caller to move up.

    `check` raises if the folder may not be written. It is asked again once the lock is held.
    """
    from filelock import FileLock

    check(folder)
    folder.mkdir(parents=True, exist_ok=True)
    draft = folder / DRAFT
    with FileLock(folder / LOCK):
        check(folder)
        if secret:
            ignore_in_git(folder)
        shutil.rmtree(draft, ignore_errors=True)  # That of a writer that was killed.
        try:
            for name, data in files.items():
                (draft / name).parent.mkdir(parents=True, exist_ok=True)
                (draft / name).write_bytes(data)
            yield draft
        finally:
            shutil.rmtree(draft, ignore_errors=True)


def ignore_in_git(folder: Path) -> None:
    """Add `*` to the folder's .gitignore, before any secret is written."""
    path = folder / GITIGNORE
    lines = path.read_bytes().splitlines() if path.is_file() else []
    if b"*" not in lines:
        save({path: b"\n".join([*lines, b"*", b""])})


def require_new_folder(folder: Path) -> None:
    """What a failed attempt leaves does not count."""
    if folder.exists() and (not folder.is_dir() or not all(map(_is_leftover, folder.iterdir()))):
        raise PoliticitError(
            f"{printable(str(folder))} already exists, and is left as it is. Name a new folder."
        )


def write_new_folder(folder: Path, files: Mapping[str, bytes], *, secret: bool = True) -> None:
    with drafted(folder, files, secret=secret, check=require_new_folder) as draft:
        moved = []
        try:
            for path in list(draft.iterdir()):
                moved.append(path.replace(folder / path.name))
        except BaseException:
            for path in moved:
                path.replace(draft / path.name)
            raise
    # Any later writer stops at the files that are now here, so the lock has done its work.
    (folder / LOCK).unlink(missing_ok=True)


def _is_leftover(path: Path) -> bool:
    if path.name == GITIGNORE:
        return path.is_file() and path.read_bytes() == b"*\n"
    return path.name in (DRAFT, LOCK) or path.match(f".{GITIGNORE}.*.part")
