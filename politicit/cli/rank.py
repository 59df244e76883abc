"""Turn the submissions into the official results, with intervals and paired tests.

RUNS are what `fetch` saved, Codabench bulk downloads, CodaLab results downloads, folders with one
run in each file, or single runs. Submitted code is never run.

example:
  %(prog)s submissions --out results
"""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from politicit.cli.printing import print_notes
from politicit.config.competition import DEFAULT_DATA, OTHER_KEYS, parse_competition, parse_counting
from politicit.config.reader import Config
from politicit.config.task import Task
from politicit.config.task_block import parse_task
from politicit.data.corpus_figures import corpus_tables
from politicit.data.folder import EVALUATION, beside_the_gold, withdrawn_in
from politicit.deployment.record import read_record
from politicit.errors import PoliticitError
from politicit.folders import replace_files
from politicit.ranking.changes import changes_since, read_previous
from politicit.ranking.exports import read_exports
from politicit.ranking.outputs.plain import as_text
from politicit.ranking.result import rank
from politicit.ranking.rules import Rules, dated
from politicit.ranking.teams_table import TeamsTable, read_teams
from politicit.saving import files_in, require_not_input
from politicit.scoring.reference import load_gold
from politicit.scoring.withdrawn import WITHDRAWN
from politicit.tables.labels import Labels
from politicit.tables.locate import GOLD
from politicit.wording import printable

BOARD_FILES = ("ranking", "classes", "confusion")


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
    from tqdm import tqdm

    title, task, rules = _settings(args)
    data = args.data or _data_folder(args.config)
    gold_file = args.gold or _gold_in(data)
    gold = load_gold(gold_file, task)
    _require_none_withdrawn(gold, gold_file, data)
    splits, texts = beside_the_gold(gold_file, task)
    previous = read_previous(args.previous) if args.previous else None
    teams = read_teams(args.teams) if args.teams else TeamsTable()
    not_runs = [gold_file, args.submissions, args.teams, args.out, args.config, args.previous]
    export = read_exports(args.runs, task, spare=[path for path in not_runs if path])
    export = replace(export, entries=dated(export.entries, args.submissions, rules))

    with tqdm(desc="Resampling", unit=" resamples", delay=1, mininterval=0.5) as bar:

        def progress(done: int, total: int) -> None:
            bar.total = total
            bar.update(done - bar.n)

        ranking = rank(export, gold, teams, rules, progress)

    # It imports matplotlib, which --help can do without.
    from politicit.ranking.outputs.files import ranking_files
    from politicit.ranking.outputs.paper import corpus_files

    changes = [] if previous is None else changes_since(previous, ranking)
    files = ranking_files(ranking, title, splits | {"Test": gold}, texts, changes)
    files |= corpus_files(corpus_tables(gold_file))
    inputs = [*export.paths, *files_in(gold_file), args.submissions, args.teams, args.config]
    require_not_input([args.out / name for name in files], inputs)
    replace_files(args.out, files, lambda out: _earlier_files(out, files))
    written = sorted({_top_level(name) for name in files})
    print(as_text(ranking, changes))
    print(f"Wrote {', '.join(written)} to {printable(str(args.out))}.")


def _top_level(name: str) -> str:
    """A file's name, or that of its topmost folder with a slash."""
    top, slash, _ = name.partition("/")
    return top + slash


def _data_folder(config: Path) -> Path:
    """The one that was deployed, or else the configuration's."""
    named = read_record(config.parent).data or Config(config).text("data", DEFAULT_DATA)
    return config.parent / Path(named).expanduser()


def _gold_in(data: Path) -> Path:
    file = data / EVALUATION / GOLD
    if not file.is_file():
        raise PoliticitError(
            f"{printable(str(file))} was not found. Name the data folder with --data, or the gold "
            "labels with --gold."
        )
    print_notes([f"The gold is {file}."])
    return file


def _require_none_withdrawn(gold: Labels, file: Path, data: Path) -> None:
    if not withdrawn_in(data, gold.task).isdisjoint(gold.ids):
        raise PoliticitError(
            f"{printable(str(data))} has withdrawn items, and they would count with the gold in "
            f"{printable(str(file))}. Leave --gold out, or put {WITHDRAWN} beside a gold.csv."
        )


def _earlier_files(out: Path, files: Iterable[str]) -> set[str]:
    """What an earlier run wrote. The table of a board that is gone would reach the paper."""
    tables = [path for path in out.glob("boards/*/*.tex") if path.stem in BOARD_FILES]
    return {*files, *(path.relative_to(out).as_posix() for path in tables)}


def _settings(args: Namespace) -> tuple[str, Task, Rules]:
    """The competition's title, its task and the rules for ranking.

    A configuration with phases is checked in full, so that no misspelt key shifts the deadline.
    """
    with Config(args.config) as config:
        if config.has("phases"):
            competition = parse_competition(config)
            task, counting, phase = competition.task, competition.counting, competition.evaluation
        else:
            task, counting, phase = parse_task(config), parse_counting(config), None
            config.refuse_other_keys(*OTHER_KEYS)
        title = config.text("title", "")
    return title, task, Rules(counting, phase, args.phase_id, args.choose, task.partial_entries)
