"""The files that a competition starts from: configuration, pages, kit and sample."""

import hashlib
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from politicit.archives import File, list_files
from politicit.config.competition import Competition
from politicit.config.reader import CONFIG
from politicit.folders import GITIGNORE, write_new_folder
from politicit.ingestion.toolkit import PACKAGE

# A wheel carries a copy inside the package; a checkout has the originals beside it.
TEMPLATE = PACKAGE / "_template" if (PACKAGE / "_template").is_dir() else PACKAGE.parent
IGNORED = b"# Labelled files and submissions stay out of git.\n/*.csv\n/*.tsv\n/*.zip\n"
IGNORED += b"/*.jsonl\n/*.txt\n/*.xlsx\n/*.parquet\n/*.json\n!/codabench.json\n/.politicit-lock\n"
FOLDERS = ("html", "reference_data", "starting_kit")
TO_EDIT = ("html/logo.png", "html/overview.html", "html/terms.html", "reference_data/")
OF_POLITICIT = ("reference_data/", "starting_kit/sample_submission/")
# The hashes of pages and kit files as an earlier `init` copied them. One that nobody has edited
# since would say what no longer holds, so today's takes its place.
OUTDATED = """8ee65ffeb9f4 6700a3d50c1a 6b65b8535037 663b28d8c7bc 1fafc9bad5c5 4f0098915616
    8f59cb0f2ca2 428c187204fd 240ac3ceca2b 0ebd5d810ce1 04326544b530 e9c1c91e72fe
    ecbdd2b899ff 2ce86df46238 6ab5448d724d b46c82eb796e 8cf2fa1afde2 323ae6a75805
    dbcd0009d30b f277523652fa a28b2b5a4406"""


def organizers_files(competition: Competition, top: str) -> list[File]:
    """The files in one of the organizer's folders, with those of the track's subfolder on top."""
    folder = competition.folder / top
    shared, own = {}, {}
    for file in list_files(folder) if folder.is_dir() else []:
        first, _, rest = file.name.partition("/")
        if not rest or first not in competition.tracks:
            shared[file.name] = file
        elif first == competition.track:
            own[rest] = replace(file, name=rest)
    return list((shared | own).values())


def edited_or_default(competition: Competition, name: str) -> Path:
    """The track's own file if there is one, or else the organizer's, or else the toolkit's."""
    top, _, rest = name.partition("/")
    edited = competition.folder / top / competition.track / rest
    if not edited.is_file():
        edited = competition.folder / name
    if edited.is_file():
        digest = hashlib.sha256(edited.read_bytes().replace(b"\r\n", b"\n")).hexdigest()[:12]
        if digest not in OUTDATED.split() or not (TEMPLATE / name).is_file():
            return edited
    return TEMPLATE / name


def create_competition(folder: Path, own: Mapping[str, bytes], *, everything: bool) -> None:
    """Write a new competition's folder, with the files that an organizer edits.

    The rest comes from the toolkit, and so improves with it, unless `everything` is copied.
    `own` is a configuration with its files. Without one, the task is PoliticIT, with its sample.
    """
    files = {GITIGNORE: IGNORED, CONFIG: (TEMPLATE / CONFIG).read_bytes(), **own}
    for top in FOLDERS:
        for file in list_files(TEMPLATE / top):
            name = f"{top}/{file.name}"
            is_wanted = everything or name.startswith(TO_EDIT)
            if is_wanted and not (own and name.startswith(OF_POLITICIT)):
                files[name] = file.read()
    write_new_folder(folder, files, secret=False)
