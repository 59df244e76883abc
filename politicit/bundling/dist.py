"""Writing the output folder, and clearing what an earlier build left there."""

import zlib
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from politicit.bundling.build import MANIFESTS
from politicit.scoring.config import CONFIG
from politicit.scoring.errors import PoliticitError
from politicit.scoring.saving import ignored_by_git, save
from politicit.scoring.wording import printable

RECORD = ".made-by-politicit"


def write_dist(out: Path, files: Mapping[str, bytes]) -> None:
    """Only a file that the record lists, and that is still unchanged, is ever deleted."""
    record = out / RECORD
    earlier = record.read_text("utf-8", "replace").splitlines() if record.is_file() else []
    ours = {line.partition(" ")[2] for line in earlier}.union(f"{name}.zip" for name in MANIFESTS)
    for name in (CONFIG, *files):
        if name not in ours and (out / name).exists():
            raise PoliticitError(
                f"{printable(str(out / name))} was not made by a build, so this folder is left "
                "as it is. Move that file, or give --out a folder of its own."
            )
    lines = "".join(f"{_line(name, data)}\n" for name, data in files.items())
    new = {out / name: data for name, data in files.items()}
    save(ignored_by_git(out) | new | {record: lines.encode()})

    for line in earlier:
        name = line.partition(" ")[2]
        path = out / name
        if name in files or not path.is_file() or out.resolve() not in path.resolve().parents:
            continue
        if _line(name, path.read_bytes()) == line:
            path.unlink()
            with suppress(OSError):  # Stops at the first folder that is not empty.
                for folder in Path(name).parents:
                    (out / folder).rmdir()


def _line(name: str, data: bytes) -> str:
    return f"{zlib.crc32(data):08x} {name}"
