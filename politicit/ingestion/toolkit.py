"""This package's own files, so that the server, the kit and a model run the very same code."""

from pathlib import Path

PACKAGE = Path(__file__).resolve().parent.parent


def package_files(*subpackages: str) -> dict[str, bytes]:
    paths = [PACKAGE / "__init__.py"]
    for name in subpackages:
        paths += [path for path in (PACKAGE / name).iterdir() if path.suffix in (".py", ".css")]
    return {
        path.relative_to(PACKAGE.parent).as_posix(): path.read_bytes() for path in sorted(paths)
    }
