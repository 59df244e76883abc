"""Tracks: whole competitions that share one configuration. Each has a subfolder of its name.

A configuration without `tracks` has one track, whose name is empty and whose subfolder is the
folder itself. So a command does the same with tracks and without.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from politicit.config.reader import Config
from politicit.errors import PoliticitError

DEFAULT_DATA = "reference_data"
RANKING = "ranking.json"
LONGEST_TITLE = 100


def track_names(file: Path) -> tuple[str, ...]:
    """The file's tracks. `approve` and `fetch` can do without a file, which then has none."""
    if not file.exists():
        return ("",)
    config = Config(file)
    if "tracks" not in config:
        return ("",)
    with config:
        return config.tracks


def title_of(config: Config, default: str | None = None) -> str:
    """The shared title, followed by the track's."""
    shared = config.text("title", default, LONGEST_TITLE)
    if not config.tracks:
        return shared
    title = " - ".join(filter(None, [shared, track_title(config)]))
    if len(shared) <= LONGEST_TITLE < len(title):
        found = f"with the shared title, it has {len(title)} characters."
        config.track_keys.complain("title", found, f"The platforms take {LONGEST_TITLE}.")
    return title


def track_title(config: Config) -> str:
    return config.track_keys.text("title", config.track)


def data_folder(config: Config, named: Path | None = None) -> Path:
    """A track's data folder. `named` is the value of --data.

    A track's own `data` key holds, unless `named` has a subfolder for that track.
    """
    folder, data_key = config.file.parent, config.track_keys.text("data", "")
    shared = folder / Path(config.text("data", DEFAULT_DATA)).expanduser()
    track = config.track if config.tracks else ""
    if data_key and not (named and (named / track).is_dir()):
        return folder / Path(data_key).expanduser()
    return (named or shared) / track


def ranking_file(named: Path, track: str) -> Path:
    """A track's ranking.json. For results/ or results/ranking.json, it is in results/TRACK/."""
    if named.is_dir():
        return named / track / RANKING
    in_subfolder = named.parent / track / named.name
    return named if named.is_file() and not in_subfolder.is_file() else in_subfolder


@contextmanager
def in_track(track: str) -> Iterator[None]:
    """Make any error say which track it is about."""
    try:
        yield
    except PoliticitError as error:
        if track:
            error.args = (of_track(track, str(error)),)
        raise


def of_track(track: str, message: str) -> str:
    return f"Track {track}: {message}" if track else message
