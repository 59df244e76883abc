"""Turn the submissions into the official results, with intervals and paired tests.

RUNS are what `fetch` saved, Codabench bulk downloads, CodaLab results downloads, folders with one
run in each file, or single runs. Submitted code is never run. Each track has a subfolder of its
name, in those folders and in the output.

example:
  %(prog)s submissions --out results
"""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from politicit.cli.tracks import chosen_tracks, print_heading, print_notes_of, require_one
from politicit.config.competition import OTHER_KEYS, parse_competition, parse_counting
from politicit.config.reader import Config
from politicit.config.task import Task
from politicit.config.task_block import parse_task
from politicit.config.tracks import (
    RANKING,
    data_folder,
    in_track,
    ranking_file,
    title_of,
    track_names,
    track_title,
)
from politicit.data.corpus_figures import corpus_tables
from politicit.data.folder import EVALUATION, beside_the_gold, withdrawn_in
from politicit.deployment.record import read_record
from politicit.errors import CheckError, PoliticitError
from politicit.folders import replace_files
from politicit.latex import CODED
from politicit.ranking.changes import Places, changes_since, read_previous
from politicit.ranking.exports import Export, read_exports, sources_of
from politicit.ranking.outputs.plain import as_text
from politicit.ranking.result import rank
from politicit.ranking.rules import Rules, dated
from politicit.ranking.summary import TrackResults, read_track
from politicit.ranking.teams import rows_in_use
from politicit.ranking.teams_table import TeamsTable, read_teams
from politicit.saving import files_in, require_not_input, save
from politicit.scoring.reference import load_gold
from politicit.scoring.signature import is_for_secret_gold, is_signed_for
from politicit.scoring.withdrawn import WITHDRAWN
from politicit.tables.labels import Labels
from politicit.tables.locate import GOLD
from politicit.wording import listing, printable

# What an earlier run may have written, and this one may not.
OPTIONAL = (
    "boards/*/ranking.tex",
    "boards/*/classes.tex",
    "boards/*/confusion.tex",
    "labels.tex",
    "test_sets.tex",
    "confusion.pdf",
)
FOR_ONE_TRACK = ("gold", "submissions", "phase_id", "choose")


@dataclass(frozen=True)
class Settings:
    """What the configuration says of ranking one track."""

    title: str
    track_title: str
    task: Task
    rules: Rules
    data: Path


@dataclass(frozen=True)
class Ranked:
    """One track's results, not yet written."""

    files: dict[str, bytes]
    text: str


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("runs", metavar="RUNS", type=Path, nargs="+", help="exports or runs")
    about = "the gold labels (default: the data folder's evaluation/gold.csv)"
    parser.add_argument("--gold", metavar="FILE", type=Path, help=about)
    about = "the data folder (default: the one that was deployed, or the configuration's `data`)"
    parser.add_argument("--data", metavar="DIR", type=Path, help=about)
    parser.add_argument("--out", metavar="DIR", type=Path, required=True, help="where to write")
    about = "the platform's list of submissions, for their times"
    parser.add_argument("--submissions", metavar="FILE", type=Path, help=about)
    about = "columns: account, team, and optionally baseline, excluded (yes or no) and tag"
    parser.add_argument("--teams", metavar="CSV", type=Path, help=about)
    about = "the Evaluation phase's id, if the export has several"
    parser.add_argument("--phase-id", metavar="N", type=int, help=about)
    about = "a file name or submission id that counts for its team, whatever the rule; repeatable"
    parser.add_argument("--choose", metavar="FILE", action="append", default=[], help=about)
    about = "an earlier ranking.json, to show what has changed"
    parser.add_argument("--previous", metavar="JSON", type=Path, help=about)


def run(args: Namespace) -> None:
    chosen, settings = chosen_tracks(args), {}
    for option in FOR_ONE_TRACK:
        if getattr(args, option):
            require_one(chosen, f"--{option.replace('_', '-')}")
    for source in args.runs:
        if source.is_file():
            require_one(chosen, f"A file such as {printable(str(source))}")
    for track in track_names(args.config):
        with in_track(track):
            settings[track] = _settings(args, track)
    teams = read_teams(args.teams) if args.teams else TeamsTable()
    exports = _exports(args, chosen, settings)
    if len(exports) > 1:
        entries = [entry for export in exports.values() for entry in export.entries]
        teams.in_other_tracks = rows_in_use(entries, teams)

    ranked = {}
    for track, export in exports.items():
        with in_track(track):
            ranked[track] = _rank(args, settings[track], export, teams)
    tracks = [] if "" in ranked else _all_results(args.out, settings, ranked)
    for track, results in ranked.items():
        _write(args.out / track, results, track)
    if tracks:
        _write_summary(args, tracks)


def _exports(
    args: Namespace, chosen: Sequence[str], settings: Mapping[str, Settings]
) -> dict[str, Export]:
    """The runs of each chosen track. One that has none yet is left out, if another has some."""
    not_runs = [args.gold, args.submissions, args.teams, args.out, args.config, args.previous]
    exports = {}
    for track in chosen:
        of_track = settings[track]
        spare = [path for path in (*not_runs, of_track.data / EVALUATION / GOLD) if path]
        sources = sources_of(track, args.runs, list(settings), spare)
        with in_track(track):
            export = read_exports(sources, of_track.task, spare)
            entries = dated(export.entries, args.submissions, of_track.rules)
        exports[track] = replace(export, entries=entries)
    with_runs = {track: export for track, export in exports.items() if export.entries}
    if "" in exports:
        return exports
    if not with_runs:
        raise CheckError(
            f"There is no run for {listing(chosen)}. Name the folder that has a subfolder of runs "
            "for each track."
        )
    for track in chosen:
        if track not in with_runs:
            print_notes_of(track, ["There is no run, so it is not ranked now."])
    return with_runs


def _rank(args: Namespace, settings: Settings, export: Export, teams: TeamsTable) -> Ranked:
    from threadpoolctl import threadpool_limits
    from tqdm import tqdm

    task, rules, track = settings.task, settings.rules, settings.task.track
    gold_file = args.gold or _gold_in(settings.data, track)
    gold = load_gold(gold_file, task)
    _require_none_withdrawn(gold, gold_file, settings.data)
    splits, texts = beside_the_gold(gold_file, task)
    previous = _previous(args.previous, track) if args.previous else None

    with tqdm(desc="Resampling", unit=" resamples", delay=1, mininterval=0.5) as bar:

        def progress(done: int, total: int) -> None:
            bar.total = total
            bar.update(done - bar.n)

        # The matrices are small. On a busy machine, threads would take three times as long.
        with threadpool_limits(1):
            ranking = rank(export, gold, teams, rules, progress)

    # It imports matplotlib, which --help can do without.
    from politicit.ranking.outputs.files import ranking_files

    changes = [] if previous is None else changes_since(previous, ranking)
    titles = settings.title, settings.track_title
    files = ranking_files(ranking, *titles, splits, texts, corpus_tables(gold_file), changes)
    inputs = [*export.paths, *files_in(gold_file), args.submissions, args.teams, args.config]
    require_not_input([args.out / track / name for name in files], inputs)
    return Ranked(files, as_text(ranking, changes))


def _previous(named: Path, track: str) -> dict[str, Places] | None:
    """None for a track that was not ranked with the others before."""
    file = ranking_file(named, track)
    has_others = file.name == RANKING and any(file.parent.parent.glob(f"*/{RANKING}"))
    if track and has_others and not file.is_file():
        return None
    return read_previous(file, track)


def _write(out: Path, results: Ranked, track: str) -> None:
    replace_files(out, results.files, lambda folder: _earlier_files(folder, results.files))
    written = sorted({_top_level(name) for name in results.files})
    print_heading(track)
    print(results.text)
    if CODED in results.files["results.tex"]:
        note = "pdflatex lacks some letters, so the paper's tables show them like [U+56E2]."
        print_notes_of(track, [f"{note} Give such names in Latin letters, or replace them there."])
    print(f"Wrote {', '.join(written)} to {printable(str(out))}.")


def _all_results(
    out: Path, settings: Mapping[str, Settings], ranked: Mapping[str, Ranked]
) -> list[TrackResults]:
    """Of the tracks that were ranked just now, or into the same folder before."""
    found = []
    for track, of_track in settings.items():
        earlier = out / track / RANKING
        with in_track(track):
            if track in ranked:
                found.append(
                    read_track(of_track.track_title, of_track.task, ranked[track].files[RANKING])
                )
            elif earlier.is_file():
                results = read_track(of_track.track_title, of_track.task, earlier.read_bytes())
                if _is_outdated(results, of_track):
                    note = (
                        "Its gold, its task or its `private_labels` has changed, so the table "
                        f"leaves it out. Rank it again before you publish {earlier.parent}."
                    )
                else:
                    note = f"The table has its earlier ranking, from {earlier}."
                    found.append(results)
                print_notes_of(track, [note])
    return found


def _is_outdated(results: TrackResults, settings: Settings) -> bool:
    file = settings.data / EVALUATION / GOLD
    if not file.is_file():
        return is_for_secret_gold(results.signature) != settings.rules.gold_stays_private
    gold = load_gold(file, settings.task)
    return not is_signed_for(results.signature, gold, secret=settings.rules.gold_stays_private)


def _write_summary(args: Namespace, tracks: Sequence[TrackResults]) -> None:
    from politicit.ranking.outputs.paper import RESULTS
    from politicit.ranking.outputs.summary import summary_files, summary_text

    paths = [args.out / track.task.track / RESULTS for track in tracks]
    papers = [path.read_bytes() for path in paths if path.is_file()]
    files = summary_files(Config(args.config).text("title", ""), tracks, papers)
    save({args.out / name: content for name, content in files.items()})
    print(f"== All tracks ==\n{summary_text(tracks)}")
    print(f"Wrote {', '.join(files)} to {printable(str(args.out))}.")


def _top_level(name: str) -> str:
    """A file's name, or that of its topmost folder with a slash."""
    top, slash, _ = name.partition("/")
    return top + slash


def _gold_in(data: Path, track: str) -> Path:
    file = data / EVALUATION / GOLD
    if not file.is_file():
        raise PoliticitError(
            f"{printable(str(file))} was not found. Name the data folder with --data, or the gold "
            "labels with --gold."
        )
    print_notes_of(track, [f"The gold is {file}."])
    return file


def _require_none_withdrawn(gold: Labels, file: Path, data: Path) -> None:
    if not withdrawn_in(data, gold.task).isdisjoint(gold.ids):
        raise PoliticitError(
            f"{printable(str(data))} has withdrawn items, and they would count with the gold in "
            f"{printable(str(file))}. Leave --gold out, or put {WITHDRAWN} beside a gold.csv."
        )


def _earlier_files(out: Path, files: Iterable[str]) -> set[str]:
    """What an earlier run wrote. The table of a board that is gone would reach the paper."""
    tables = [
        path for name in OPTIONAL for top in ("", "private/") for path in out.glob(top + name)
    ]
    return {*files, *(path.relative_to(out).as_posix() for path in tables)}


def _settings(args: Namespace, track: str) -> Settings:
    """A configuration with phases is checked in full, so that no misspelt key shifts a deadline."""
    with Config(args.config, track) as config:
        if config.has("phases"):
            competition = parse_competition(config)
            task, counting, phase = competition.task, competition.counting, competition.evaluation
            private = competition.gold_stays_private
        else:
            task, counting, phase, private = parse_task(config), parse_counting(config), None, False
            config.refuse_other_keys(*OTHER_KEYS)
        titles, data = (title_of(config, ""), track_title(config)), data_folder(config, args.data)
    deployed = "" if args.data else read_record(args.config.parent, track).data
    rules = Rules(counting, phase, args.phase_id, args.choose, task.partial_entries, private)
    return Settings(*titles, task, rules, args.config.parent / deployed if deployed else data)
