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
    pending = [path for module in modules for path in _files_of(module)]
    while pending:
        if (path := pending.pop()) not in found:
            found.add(path)
            pending += _imported_by(path)
    found |= {sheet for path in found if (sheet := path.with_suffix(".css")).is_file()}
    return {p.relative_to(PACKAGE.parent).as_posix(): p.read_bytes() for p in sorted(found)}


def _files_of(module: str) -> Iterator[Path]:
    """The module's file, and the __init__.py of each package above it."""
    top, *names = module.split(".")
    for depth in range(len(names) + 1 if top == PACKAGE.name else 0):
        place = PACKAGE.joinpath(*names[:depth])
        for path in place / "__init__.py", place.with_suffix(".py"):
            # Where letter case is ignored, `Task` would pass for task.py.
            if path.is_file() and path.name in (own.name for own in path.parent.iterdir()):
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
    nodes = ast.walk(ast.parse(path.read_bytes()))
    return tuple(file for node in nodes for name in modules_named(node) for file in _files_of(name))
