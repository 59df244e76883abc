"""The files that a competition starts from: configuration, pages, kit and sample."""

import hashlib
from pathlib import Path

from politicit.archives import list_files
from politicit.config.reader import CONFIG
from politicit.folders import GITIGNORE, write_new_folder
from politicit.ingestion.toolkit import PACKAGE

# A wheel carries a copy inside the package; a checkout has the originals beside it.
TEMPLATE = PACKAGE / "_template" if (PACKAGE / "_template").is_dir() else PACKAGE.parent
IGNORED = b"# Labelled files and submissions stay out of git.\n/*.csv\n/*.tsv\n/*.zip\n"
IGNORED += b"/*.jsonl\n/*.txt\n/*.xlsx\n/.politicit-lock\n"
FOLDERS = ("html", "reference_data", "starting_kit")
TO_EDIT = ("html/logo.png", "html/overview.html", "html/terms.html", "reference_data/")
# The hashes of pages and kit files as an earlier `init` copied them. One that nobody has edited
# since would say what no longer holds, so today's takes its place.
OUTDATED = """8ee65ffeb9f4 6700a3d50c1a 6b65b8535037 663b28d8c7bc 1fafc9bad5c5 4f0098915616
    8f59cb0f2ca2 428c187204fd 240ac3ceca2b 0ebd5d810ce1 04326544b530 e9c1c91e72fe
    ecbdd2b899ff 2ce86df46238 6ab5448d724d b46c82eb796e 8cf2fa1afde2"""


def edited_or_default(folder: Path, name: str) -> Path:
    """The organizer's own file if there is one, or else the toolkit's."""
    edited = folder / name
    if edited.is_file():
        digest = hashlib.sha256(edited.read_bytes().replace(b"\r\n", b"\n")).hexdigest()[:12]
        if digest not in OUTDATED.split() or not (TEMPLATE / name).is_file():
            return edited
    return TEMPLATE / name


def create_competition(folder: Path, *, everything: bool = False) -> None:
    """Write a new competition's folder, with the files that an organizer edits.

    The rest comes from the toolkit, and so improves with it, unless `everything` is copied.
    """
    files = {GITIGNORE: IGNORED, CONFIG: (TEMPLATE / CONFIG).read_bytes()}
    for top in FOLDERS:
        for file in list_files(TEMPLATE / top):
            name = f"{top}/{file.name}"
            if everything or name.startswith(TO_EDIT):
                files[name] = file.read()
    write_new_folder(folder, files, secret=False)
