"""`python launcher.py ROOT SCRIPT ...` runs a script that may find this package only under ROOT."""

import os
import runpy
import sys
from importlib.machinery import PathFinder, SourceFileLoader
from types import CodeType

INSTALLED = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))


class OnlyFromTheBundle:
    """An import hook that refuses an installed politicit, which the server would not have."""

    def __init__(self, root: str) -> None:
        self.root = root

    def find_spec(self, name: str, *_: object) -> None:
        inside = [folder for folder in sys.path if folder.startswith(self.root)]
        if name == "politicit" and not PathFinder.find_spec(name, inside):
            raise ModuleNotFoundError(f"No module named {name!r}", name=name)


def get_code(loader: SourceFileLoader, name: str) -> CodeType | None:
    """A module's code. Compiling takes most of a small run, so an installed twin's is used."""
    _, is_ours, below = loader.path.rpartition(f"{os.sep}politicit{os.sep}")
    twin = os.path.join(INSTALLED, below)
    if is_ours and os.path.isfile(twin) and loader.get_data(twin) == loader.get_data(loader.path):
        loader = SourceFileLoader(name, twin)
    return COMPILED(loader, name)


COMPILED = SourceFileLoader.get_code


if __name__ == "__main__":
    sys.meta_path.insert(0, OnlyFromTheBundle(sys.argv[1]))
    SourceFileLoader.get_code = get_code  # type: ignore[method-assign, assignment]
    del sys.argv[:2]
    sys.path[0] = os.path.dirname(os.path.abspath(sys.argv[0]))
    runpy.run_path(sys.argv[0], run_name="__main__")
