"""This package's own files, so that the server, the kit and a model run the very same code."""

import ast
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from politicit.baselines import NAMES

PACKAGE = Path(__file__).resolve().parent.parent
BASELINES = tuple(f"politicit.baselines.{name}" for name in NAMES)


def package_files(*modules: str) -> dict[str, bytes]:
    """The files of these modules and of all that they import from this package, by path."""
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


def _files_of(module: str) -> Iterator[Path]:
    """The module's file, and the __init__.py of each package above it."""
    top, *names = module.split(".")
    if top != PACKAGE.name:
        return
    for depth in range(len(names) + 1):
        place = PACKAGE.joinpath(*names[:depth])
        for path in place / "__init__.py", place.with_suffix(".py"):
            # Where letter case is ignored, `Task` would pass for task.py.
            if path.is_file() and path.name in (entry.name for entry in path.parent.iterdir()):
                yield path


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
    for node in ast.walk(ast.parse(path.read_bytes())):
        for module in modules_named(node):
            files += _files_of(module)
    return tuple(files)
