"""Writing a whole folder: one writer at a time, and nothing left behind that blocks a retry."""

import ctypes
import os
import shutil
import sys
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from politicit.errors import PoliticitError
from politicit.saving import save
from politicit.wording import printable

DRAFT, LOCK, GITIGNORE = ".politicit-draft", ".politicit-lock", ".gitignore"
UNFINISHED = ".politicit-unfinished"  # Lists the files while they are moved in one by one.
IGNORE_ALL = b"*\n"
AT_FDCWD, RENAME_EXCHANGE = -100, 2  # Linux's own numbers.

Check = Callable[[Path], None]


@contextmanager
def drafted(
    folder: Path, files: Mapping[str, bytes], *, secret: bool, check: Check
) -> Iterator[Path]:
    """Lock the folder, and write the files into a draft in it, for the caller to move up.

    `check` raises if the folder may not be written.
    """
    from filelock import FileLock

    # Without this look, a refusal would leave a lock in somebody's folder. Where there is a lock
    # already, its holder may be changing the folder, and only the look under the lock counts.
    if not (folder / LOCK).exists():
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
        save({path: b"\n".join([*lines, IGNORE_ALL])})


def require_new_folder(folder: Path) -> None:
    """Stop if the folder holds anything but what a failed attempt leaves."""
    if not folder.exists():
        return
    if not folder.is_dir() or _holds_others(folder, _unfinished(folder)):
        raise PoliticitError(
            f"{printable(str(folder))} already exists, and is left as it is. Name a new folder."
        )


def write_new_folder(folder: Path, files: Mapping[str, bytes], *, secret: bool = True) -> None:
    """Make a folder of these files. Git ignores all of a `secret` one."""
    if secret:
        files = {GITIGNORE: IGNORE_ALL, **files}
    with drafted(folder, files, secret=secret, check=require_new_folder) as draft:
        _put_in_place(draft, list(files), earlier=set())
    (folder / LOCK).unlink(missing_ok=True)


def replace_files(
    folder: Path, files: Mapping[str, bytes], earlier: Callable[[Path], Collection[str]]
) -> None:
    """Put these files in the place of those that `earlier` finds in the folder. Others stay."""

    def check(folder: Path) -> None:
        for name in files:
            if (folder / name).is_dir():
                raise IsADirectoryError(0, "A folder is in the way", str(folder / name))

    with drafted(folder, files, secret=False, check=check) as draft:
        _put_in_place(draft, list(files), set(earlier(folder)))
    (folder / LOCK).unlink(missing_ok=True)


def _put_in_place(draft: Path, names: list[str], earlier: set[str]) -> None:
    """Move the draft's files up into its folder, in one step if no other file must stay."""
    folder = draft.parent
    replaced = {*earlier, *names, *_unfinished(folder)}
    others_stay = _holds_others(folder, earlier | _unfinished(folder))
    if others_stay or not _exchange(draft):
        _move_one_by_one(draft, names, replaced)


def _exchange(draft: Path) -> bool:
    """Make the draft the folder in one step, which no kill can cut. Whether that was possible.

    It is not done to the working folder, where a shell would be left in the deleted one.
    """
    folder = draft.parent.resolve()
    libc = ctypes.CDLL(None) if sys.platform == "linux" else None
    if not hasattr(libc, "renameat2") or Path.cwd().is_relative_to(folder):
        return False
    assert libc is not None
    beside = folder.with_name(f".{folder.name}{DRAFT}")
    shutil.rmtree(beside, ignore_errors=True)  # That of a writer that was killed.
    if (folder / GITIGNORE).is_file() and not (draft / GITIGNORE).exists():
        shutil.copy(folder / GITIGNORE, draft)
    shutil.copymode(folder, draft)
    try:
        draft.replace(beside)
    except OSError:  # The folder is a disk of its own, or the one above it is not ours.
        return False
    try:
        paths = AT_FDCWD, os.fsencode(beside), AT_FDCWD, os.fsencode(folder)
        exchanged: bool = libc.renameat2(*paths, RENAME_EXCHANGE) == 0
        if not exchanged:
            beside.replace(draft)
        return exchanged
    finally:
        shutil.rmtree(beside, ignore_errors=True)


def _move_one_by_one(draft: Path, names: list[str], replaced: set[str]) -> None:
    """Move the replaced files out, and the draft's files in. A failure is undone.

    All old files go before any new one comes, so the two never mix.
    """
    folder = draft.parent
    old = [name for name in sorted(replaced) if (folder / name).is_file()]
    moves = [(folder / name, draft / DRAFT / name) for name in old if name != GITIGNORE]
    moves += [(draft / name, folder / name) for name in names]
    was_unfinished = (folder / UNFINISHED).exists()
    (folder / UNFINISHED).write_text("\n".join(sorted(replaced)), "utf-8")
    begun = []
    try:
        for source, target in moves:
            target.parent.mkdir(parents=True, exist_ok=True)
            begun.append((source, target))
            source.replace(target)
    except BaseException:
        for source, target in reversed(begun):
            if not source.exists():
                target.replace(source)
        if not was_unfinished:
            (folder / UNFINISHED).unlink()
        raise
    (folder / UNFINISHED).unlink()


def _unfinished(folder: Path) -> set[str]:
    """The files of a writer that was killed while it moved them in."""
    path = folder / UNFINISHED
    lines = path.read_text("utf-8", "replace").splitlines() if path.is_file() else []
    return {name for name in lines if (folder / name).resolve().is_relative_to(folder.resolve())}


def _holds_others(folder: Path, ours: Collection[str]) -> bool:
    """Whether the folder has any file but these, and what a failed attempt leaves."""
    for parent, folders, files in os.walk(folder):
        folders[:] = [name for name in folders if name != DRAFT]
        if any(Path(parent, name).is_symlink() for name in folders):
            return True
        for name in files:
            path = Path(parent, name)
            if path.relative_to(folder).as_posix() not in ours and not _is_leftover(path):
                return True
    return False


def _is_leftover(path: Path) -> bool:
    """Whether a failed attempt may have left this file."""
    if path.name == GITIGNORE:
        return path.is_file() and path.read_bytes() == IGNORE_ALL
    return path.name in (LOCK, UNFINISHED) or path.match(f".{GITIGNORE}.*.part")
