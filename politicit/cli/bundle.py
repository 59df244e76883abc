"""Audit the data, then build codabench.zip and codalab.zip.

A bundle holds only what participants may already see. The rest goes to later/, with a checklist.
Each track has a subfolder of its name, in the data folder and in the output.

example:
  %(prog)s --data data
"""

import textwrap
from argparse import ArgumentParser, Namespace
from datetime import UTC, datetime
from pathlib import Path

from politicit.bundling.build import PREVIEW, Build, build
from politicit.bundling.dist import require_ours, write_dist
from politicit.bundling.held_back import CHECKLIST, LATER
from politicit.bundling.leaks import LeakSearch
from politicit.cli.printing import print_notes
from politicit.cli.tracks import chosen_tracks, load_competitions, print_heading, print_notes_of
from politicit.config.competition import Competition
from politicit.config.mode import Mode
from politicit.config.phases import SECOND, Release
from politicit.config.tracks import in_track
from politicit.data.tracks import Track, read_tracks
from politicit.platforms import PLATFORMS
from politicit.saving import files_in, require_not_input
from politicit.wording import columns, listing, printable

STATES = {
    Mode.OPEN: "scores",
    Mode.LIVE: "scores live, with hidden gold",
    Mode.BLIND: "blind: validates, and posts the worst score",
    Mode.WAITING: "waits for its files",
}


def add_arguments(parser: ArgumentParser) -> None:
    about = "the data folder (default: the configuration's `data`)"
    parser.add_argument("--data", metavar="DIR", type=Path, help=about)
    about = "where to write (default: dist)"
    parser.add_argument("--out", metavar="DIR", type=Path, default=Path("dist"), help=about)
    about = "what to include (default: practice; labels for the synthetic sample)"
    parser.add_argument("--release", choices=list(map(str, Release)), help=about)


def run(args: Namespace) -> None:
    try:
        builds = _build_all(args)
        for track, built in builds.items():
            write_dist(args.out / track.name, built.files)
    except BaseException as error:
        patterns = [f"{below}{platform.bundle}" for below in ("", "*/") for platform in PLATFORMS]
        if any(any(args.out.glob(pattern)) for pattern in patterns):
            out = printable(str(args.out))
            error.add_note(f"Nothing was built: the old bundles are still in {out}.")
        raise
    for track, built in builds.items():
        print_notes_of(track.name, built.notes)
        print_heading(track.name)
        _print_build(built, track.competition, printable((args.out / track.name).as_posix()))


def _build_all(args: Namespace) -> dict[Track, Build]:
    """Every chosen track is built and checked before any is written."""
    chosen = chosen_tracks(args)
    audited = read_tracks(load_competitions(args, chosen), chosen)
    print_notes(audited.notes)
    release = Release[args.release.upper()] if args.release else None
    search = LeakSearch(audited.by_name.values(), chosen)
    inputs = files_in(args.config, *(track.competition.data for track in audited.by_name.values()))
    builds = {}
    for name in chosen:
        track = audited.by_name[name]
        with in_track(name):
            builds[track] = build(track, release, search)
    require_not_input(
        [args.out / track.name / file for track, built in builds.items() for file in built.files],
        inputs,
    )
    if len(builds) > 1:  # A folder is checked again under its lock.
        for track, built in builds.items():
            require_ours(args.out / track.name, built.files)
    return builds


def _print_build(built: Build, competition: Competition, out: str) -> None:
    source = "synthetic data" if built.data.synthetic else "your data"
    print(f"Built from {source}, release {built.release}. The audit passed.")
    print(_schedule(competition, built.release))
    print(_timeline(competition, built))
    for platform in PLATFORMS:
        megabytes = len(built.files[platform.bundle]) / 1e6
        print(f"Wrote {out}/{platform.bundle} ({megabytes:.1f} MB)")
    print(f"Look at the pages in {out}/{PREVIEW}.")
    if built.data.evaluation is None:
        print(f"There is no test set yet. {out}/{LATER}/{CHECKLIST} says how to add it.")
    elif built.release < Release.LABELS:
        print(f"What is held back is in {out}/{LATER}/.")
        print(f"Attach it as {out}/{LATER}/{CHECKLIST} says. Once its dates have passed,")
        print("--release test or --release labels puts it into the bundles instead.")


def _timeline(competition: Competition, built: Build) -> str:
    """What each release adds, and for whom."""
    timeline = competition.timeline
    # With a development set, Practice has the full training set.
    reached = max(built.release, Release.TRAIN) if built.data.has_dev else built.release
    rows = [["Release", "Is", "Participants get", "Only the server gets"]]
    earlier: set[str] = set()
    for release in Release:
        public = [str(file) for file, first in timeline.public.items() if first is release]
        secret = set()
        for phase in competition.phases:
            if timeline.holds_secret_gold(phase, release):
                secret.add(str(timeline.scorers[phase.role].gold))
        state = "built" if release <= reached else "held back"
        rows.append(
            [str(release), state, listing(public) or "-", listing(sorted(secret - earlier)) or "-"]
        )
        earlier |= secret
    if not earlier:  # The server never has gold of its own.
        rows = [row[:-1] for row in rows]
    return textwrap.indent(columns(rows, left=len(rows[0])), "  ")


def _schedule(competition: Competition, release: Release) -> str:
    """Each phase's dates, and how it treats submissions at this release."""
    lines = []
    for phase in competition.phases:
        lines.append(
            f"  {printable(phase.name)}: {STATES[competition.timeline.mode(phase, release)]}"
        )
        lines.append(f"    from {competition.when(phase.start)}")
        lines.append(f"    to   {competition.when(phase.end)}" if phase.end else "    stays open")
    gold_is_due = competition.due(Release.LABELS)
    if gold_is_due > competition.deadline + SECOND:
        reason = competition.why_due(Release.LABELS)
        lines.append(f"The gold waits until {competition.when(gold_is_due)}. {reason}")
    last = competition.phases[-1]
    if (last.end or last.start) < datetime.now(UTC):
        lines.append("All of these dates are past. For a new competition, edit `phases`.")
    return "\n".join(lines)
