"""What the commands that do every track share."""

from argparse import Namespace
from collections.abc import Iterable, Sequence

from politicit.cli.printing import print_notes
from politicit.config.competition import Competition, parse_competition
from politicit.config.reader import Config
from politicit.config.tracks import in_track, of_track, track_names
from politicit.corpus.settings import parse_settings
from politicit.errors import PoliticitError
from politicit.platforms import PLATFORMS


def chosen_tracks(args: Namespace) -> list[str]:
    """The tracks that --track names, or else all of them, in the configuration's order."""
    names = track_names(args.config)
    for name in args.track:
        Config(args.config, name)  # It refuses a name that it lacks.
    return [name for name in names if name in args.track] or list(names)


def require_one(tracks: Sequence[str], option: str) -> None:
    if len(tracks) > 1:
        raise PoliticitError(f"{option} is for one track. Name it with --track.")


def load_competitions(args: Namespace, chosen: Sequence[str]) -> dict[str, Competition]:
    """Every track, checked against both platforms' limits.

    --data holds for the chosen tracks, and for any other that it has a subfolder for.
    """
    competitions = {}
    for track in track_names(args.config):
        is_named = args.data and (track in chosen or (args.data / track).is_dir())
        with in_track(track), Config(args.config, track) as config:
            competitions[track] = parse_competition(config, args.data if is_named else None)
            for platform in PLATFORMS:
                platform.check_limits(competitions[track], config)
            parse_settings(config, None)  # So that its mistakes are reported too.
    return competitions


def print_heading(track: str) -> None:
    if track:
        print(f"== Track {track} ==")


def print_notes_of(track: str, notes: Iterable[str]) -> None:
    print_notes(of_track(track, note) for note in notes)
