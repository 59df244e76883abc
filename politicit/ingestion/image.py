"""The default Docker image, and which of a model's imports it lacks."""

import ast
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress

from politicit.archives import File
from politicit.baselines import NEURAL_PACKAGES
from politicit.ingestion.toolkit import modules_named, package_files

PYTHON = "3.12"
PACKAGES = {
    "Cython": "3.0.12",
    "imutils": "0.5.4",
    "matplotlib": "3.8.4",
    "numba": "0.61.2",
    "numpy": "1.26.4",
    "pandas": "2.2.3",
    "psutil": "7.0.0",
    "PyYAML": "6.0.2",
    "scikit-learn": "1.5.1",
    "scipy": "1.11.4",
    "threadpoolctl": "3.6.0",
}
# The modules of those packages and of what they depend on.
MODULES = """Cython cython PIL contourpy cycler dateutil fontTools imutils joblib kiwisolver
    llvmlite matplotlib mpl_toolkits numba numpy packaging pandas pip psutil pylab pyparsing pytz
    scipy six sklearn threadpoolctl tzdata yaml"""


def imports_beyond_the_image(code: Sequence[File]) -> list[str]:
    """What the code imports, outside a `try`, that is neither in it nor in the default image."""
    in_the_zip: set[str] = set()
    imported: set[str] = set()
    for file in code:
        in_the_zip.update(part.partition(".")[0] for part in file.path.parts)
        if file.suffix == ".py":
            with suppress(SyntaxError, ValueError, RecursionError):  # The model ran without it.
                imported.update(_imports(ast.parse(file.read())))
    indirect: set[str] = set()
    for source in package_files(*imported).values():
        indirect.update(_imports(ast.parse(source)))
    needed = _packages(imported) | (_packages(indirect) & set(NEURAL_PACKAGES))
    available = {*in_the_zip, *sys.stdlib_module_names, *MODULES.split(), "politicit"}
    return sorted(needed - available)


def _packages(modules: set[str]) -> set[str]:
    return {name.partition(".")[0] for name in modules}


def _imports(node: ast.AST) -> Iterator[str]:
    """The modules that are imported under a node, except in a `try` that has an `except`."""
    yield from modules_named(node)
    if not (isinstance(node, ast.Try) and node.handlers):
        for child in ast.iter_child_nodes(node):
            yield from _imports(child)
