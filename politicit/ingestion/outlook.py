"""What may differ when a model that ran here runs on the server."""

import sys
from collections.abc import Sequence
from contextlib import suppress
from importlib import metadata
from pathlib import Path

from politicit.archives import File
from politicit.config.competition import DEFAULT_IMAGE
from politicit.errors import SubmissionError
from politicit.ingestion.image import PACKAGES, PYTHON, imports_beyond_the_image
from politicit.ingestion.model import Needs
from politicit.wording import listing, printable

DISTRIBUTIONS = {"numpy": "numpy", "pandas": "pandas", "scipy": "scipy", "sklearn": "scikit-learn"}
INTO_THE_ZIP = "Put them in a folder with model.py, open them by their names, and pack that folder."


def require_nothing_from(folders: Sequence[Path], needs: Needs) -> None:
    """Refuse a model that opened a file in the participant's own folders, by its full path."""
    folders = [folder.resolve() for folder in folders]
    left_behind = []
    for name in sorted(needs.files):
        path = Path(name)
        inside = [path.relative_to(folder) for folder in folders if path.is_relative_to(folder)]
        # Libraries keep their caches in hidden folders, and the home folder may be one of these.
        if any(not relative.parts[0].startswith(".") for relative in inside):
            left_behind.append(name)
    if left_behind:
        raise SubmissionError(
            "The model will fail on the server, which has only the files in its zip. It opened "
            f"these by their paths on this machine: {_paths(left_behind)}.\n{INTO_THE_ZIP}"
        )


def outlook(code: Sequence[File], needs: Needs, image: str) -> list[str]:
    """Whether the model will work on the server, and why it may not."""
    risks = []
    if needs.files:
        risks.append(
            f"It opened files that are not in its zip: {_paths(sorted(needs.files))}. If it needs "
            f"them, it will fail on the server. {INTO_THE_ZIP}"
        )
    imports = listing(imports_beyond_the_image(code), 30)
    pickled = _pickled(needs)
    if image != DEFAULT_IMAGE:
        if imports:
            risks.append(f"Check that {printable(image)} has its imports: {imports}.")
        if pickled:
            risks.append(f"It loads a pickle, so check that image's version of {listing(pickled)}.")
        return ["The model ran here.", *risks] if risks else ["The model works."]
    if imports:
        risks.append(
            f"The server's image lacks these imports: {imports}.\n"
            "It will fail there on reaching one. Do without them, put them in a folder with "
            "model.py and pack that, or send predictions."
        )
    versions = _other_versions()
    mismatched = [name for name in pickled if name in versions]
    if mismatched:
        risks.append(
            f"It loads a pickle of {listing(mismatched)} objects, and the server has another "
            "version, so it will likely fail there. "
            f"Make the pickle again under Python {PYTHON}, after "
            "`pip install -r requirements.txt` in the kit, or train in `fit`."
        )
    lines = ["The model ran here.", *risks] if risks else ["The model works here."]
    if versions:
        lines.append(f"Versions differ: {'; '.join(versions.values())}.")
    return lines


def _pickled(needs: Needs) -> list[str]:
    """The packages whose objects the model unpickled, as pip names them."""
    packages = {module.partition(".")[0] for module in needs.pickled}
    return [name for module, name in DISTRIBUTIONS.items() if module in packages]


def _other_versions() -> dict[str, str]:
    """For Python and each package that is not the default image's here, both versions in words."""
    pairs = {"Python": ("{}.{}".format(*sys.version_info), PYTHON)}
    for name in DISTRIBUTIONS.values():
        with suppress(metadata.PackageNotFoundError):
            pairs[name] = metadata.version(name), PACKAGES[name]
    differences = {}
    for name, (here, there) in pairs.items():
        if here != there:
            differences[name] = f"{name} is {here} here and {there} on the server"
    return differences


def _paths(names: Sequence[str]) -> str:
    return ", ".join(printable(name, 300) for name in names[:5])
