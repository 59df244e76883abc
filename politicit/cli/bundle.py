"""Audit the data, then build codabench.zip and codalab.zip.

A bundle holds only what participants may already see. The rest goes to later/, with a checklist.

example:
  %(prog)s --data data
"""

from argparse import ArgumentParser, Namespace
from datetime import UTC, datetime
from pathlib import Path

from politicit.bundling.build import PREVIEW, build
from politicit.bundling.dist import write_dist
from politicit.bundling.held_back import CHECKLIST, LATER
from politicit.cli.printing import print_notes
from politicit.config.competition import Competition, parse_competition
from politicit.config.mode import Mode
from politicit.config.phases import Release
from politicit.config.reader import Config
from politicit.corpus.settings import parse_settings
from politicit.data.folder import read_data
from politicit.platforms import PLATFORMS
from politicit.saving import files_in, require_not_input
from politicit.wording import printable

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
        competition = load_competition(args.config)
        release = Release[args.release.upper()] if args.release else None
        data = args.data or competition.data
        built = build(competition, read_data(data, competition.task), release)
        require_not_input([args.out / name for name in built.files], files_in(args.config, data))
        write_dist(args.out, built.files)
    except BaseException as error:
        if any((args.out / platform.bundle).exists() for platform in PLATFORMS):
            out = printable(str(args.out))
            error.add_note(f"Nothing was built: the old bundles are still in {out}.")
        raise
    print_notes(built.notes)
    out = printable(args.out.as_posix())
    source = "synthetic data" if built.data.synthetic else "your data"
    print(f"Built from {source}, release {built.release}. The audit passed.")
    print(_schedule(competition, built.release))
    for platform in PLATFORMS:
        megabytes = len(built.files[platform.bundle]) / 1e6
        print(f"Wrote {out}/{platform.bundle} ({megabytes:.1f} MB)")
    print(f"Look at the pages in {out}/{PREVIEW}.")
    if built.data.evaluation is None:
        print(f"There is no test set yet. {out}/{LATER}/{CHECKLIST} says how to add it.")
    elif built.release < Release.LABELS:
        if built.release is not Release.PRACTICE:
            held = "the test labels that participants get after the deadline"
        elif built.data.has_dev:
            held = "Evaluation's test texts and test labels"
        else:
            held = "Evaluation's training data, test texts and test labels"
        print(f"Held back in {out}/{LATER}/: {held}.")
        print(f"Attach them as {out}/{LATER}/{CHECKLIST} says. Once their dates have passed,")
        print("--release test or --release labels puts them into the bundles instead.")


def load_competition(file: Path) -> Competition:
    """The competition in a configuration file, checked against both platforms' limits."""
    with Config(file) as config:
        competition = parse_competition(config)
        for platform in PLATFORMS:
            platform.check_limits(competition, config)
        parse_settings(config, None)  # So that its mistakes are reported too.
    return competition


def _schedule(competition: Competition, release: Release) -> str:
    """Each phase's dates, and how it treats submissions at this release."""
    lines = []
    for phase in competition.phases:
        lines.append(f"  {printable(phase.name)}: {STATES[phase.mode(release)]}")
        lines.append(f"    from {competition.when(phase.start)}")
        lines.append(f"    to   {competition.when(phase.end)}" if phase.end else "    stays open")
    last = competition.phases[-1]
    if (last.end or last.start) < datetime.now(UTC):
        lines.append("All of these dates are past. For a new competition, edit `phases`.")
    return "\n".join(lines)
