"""This package's own files, so that the server, the kit and a model run the very same code."""

import ast
import re
from functools import cache
from pathlib import Path

from politicit.baselines import NAMES

PACKAGE = Path(__file__).resolve().parent.parent
BASELINES = tuple(f"politicit.baselines.{name}" for name in NAMES)
# Parsing these statements alone takes a tenth of the time that the whole files would.
OWN_IMPORT = re.compile(rb"^ *((?:from|import) politicit[^(\r\n]*(?:\([^)]*\))?)", re.MULTILINE)


def package_files(*modules: str) -> dict[str, bytes]:
    """The files of these modules and of all that they import from this package, by path."""
    return dict(_package_files(modules))


@cache
def _package_files(modules: tuple[str, ...]) -> dict[str, bytes]:
    found: set[Path] = set()
    pending: list[Path] = []
    for module in modules:
        pending += _files_of(module)
    while pending:
        path = pending.pop()
        if path not in found:
            found.add(path)
            pending += _imported_by(path)
    style_sheets = [path.with_suffix(".css") for path in found]
    found.update(sheet for sheet in style_sheets if sheet.is_file())
    return {
        path.relative_to(PACKAGE.parent).as_posix(): path.read_bytes() for path in sorted(found)
    }


@cache
def _files_of(module: str) -> tuple[Path, ...]:
    """The module's file, and the __init__.py of each package above it."""
    top, *names = module.split(".")
    if top != PACKAGE.name:
        return ()
    files = list(_files_of(module.rpartition(".")[0])) if names else []
    place = PACKAGE.joinpath(*names)
    for path in place / "__init__.py", place.with_suffix(".py"):
        # Where letter case is ignored, `Task` would pass for task.py.
        if path.is_file() and path.name in (entry.name for entry in path.parent.iterdir()):
            files.append(path)
    return tuple(files)


def modules_named(node: ast.AST) -> list[str]:
    """What an absolute import may load: `from a import b` may mean the module a.b."""
    if isinstance(node, ast.Import):
        return [alias.name for alias in node.names]
    if isinstance(node, ast.ImportFrom) and not node.level:
        return [f"{node.module}.{alias.name}" for alias in node.names]
    return []


@cache
def _imported_by(path: Path) -> tuple[Path, ...]:
    """This package's files that a file imports directly."""
    files: list[Path] = []
    for node in ast.parse(b"\n".join(OWN_IMPORT.findall(path.read_bytes()))).body:
        for module in modules_named(node):
            files += _files_of(module)
    return tuple(files)
