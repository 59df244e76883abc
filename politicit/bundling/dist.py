"""Writing the output folder, and clearing what an earlier build left there."""

import zlib
from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path

from politicit.config.reader import CONFIG
from politicit.errors import PoliticitError
from politicit.folders import drafted
from politicit.platforms import PLATFORMS
from politicit.wording import printable

RECORD = ".made-by-politicit"  # A line for each file of the build: its checksum and its name.


def write_dist(out: Path, files: Mapping[str, bytes]) -> None:
    """Replace the earlier build, whole or cut short, by this one.

    Only a file that the record lists, and that is still unchanged, is ever deleted. The bundles go
    first and come last, so a folder that has them holds one whole build.
    """
    bundles = [platform.bundle for platform in PLATFORMS]
    with drafted(out, files, secret=True, check=partial(require_ours, files=files)) as draft:
        earlier = _recorded(out)
        lines = [_line(name, data) for name, data in files.items()]
        _record(out, draft, [*earlier, *lines])  # Before the files, in case we are killed.
        for name in bundles:
            (out / name).unlink(missing_ok=True)
        for line in earlier:
            _remove_if_unchanged(out, line)
        for name in sorted(files, key=lambda name: name in bundles):
            (out / name).parent.mkdir(parents=True, exist_ok=True)
            (draft / name).replace(out / name)
        _record(out, draft, lines)


def require_ours(out: Path, files: Mapping[str, bytes]) -> None:
    """Stop if the folder has a configuration, or a file in the way, that no build wrote."""
    # The first build records its files before it places them, so look in that order.
    present = [name for name in (CONFIG, *files) if (out / name).exists()]
    ours = {line.partition(" ")[2] for line in _recorded(out)}
    ours |= {platform.bundle for platform in PLATFORMS}
    for name in present:
        if (name not in ours and (out / name).exists()) or (out / name).is_dir():
            raise PoliticitError(
                f"{printable(str(out / name))} was not made by a build, so this folder is left "
                "as it is. Move that file, or give --out a folder of its own."
            )


def _recorded(out: Path) -> list[str]:
    record = out / RECORD
    return record.read_text("utf-8", "replace").splitlines() if record.is_file() else []


def _record(out: Path, draft: Path, lines: list[str]) -> None:
    (draft / RECORD).write_bytes("".join(f"{line}\n" for line in dict.fromkeys(lines)).encode())
    (draft / RECORD).replace(out / RECORD)


def _remove_if_unchanged(out: Path, line: str) -> None:
    name = line.partition(" ")[2]
    path = out / name
    inside = path.is_file() and out.resolve() in path.resolve().parents
    if inside and _line(name, path.read_bytes()) == line:
        path.unlink()
        with suppress(OSError):  # Stops at the first folder that is not empty.
            for folder in Path(name).parents:
                (out / folder).rmdir()


def _line(name: str, data: bytes) -> str:
    return f"{zlib.crc32(data):08x} {name}"
