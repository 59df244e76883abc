"""The files that a competition starts from: configuration, pages, kit and sample."""

from pathlib import Path

from politicit.archives import list_files
from politicit.config.reader import CONFIG
from politicit.folders import write_new_folder
from politicit.ingestion.toolkit import PACKAGE

# A wheel carries a copy inside the package; a checkout has the originals beside it.
TEMPLATE = PACKAGE / "_template" if (PACKAGE / "_template").is_dir() else PACKAGE.parent
IGNORED = b"# Labelled files and submissions stay out of git.\n/*.csv\n/*.tsv\n/*.zip\n"
EDITABLE = ("html", "reference_data", "starting_kit")


def edited_or_default(folder: Path, name: str) -> Path:
    return folder / name if (folder / name).is_file() else TEMPLATE / name


def create_competition(folder: Path) -> None:
    files = {".gitignore": IGNORED, CONFIG: (TEMPLATE / CONFIG).read_bytes()}
    for name in EDITABLE:
        files |= {f"{name}/{file.name}": file.read() for file in list_files(TEMPLATE / name)}
    write_new_folder(folder, files, secret=False)
