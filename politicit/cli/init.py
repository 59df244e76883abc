"""Create a competition folder.

With your labelled files, it proposes competition.yaml from them and imports them. It says what it
chose, and leaves out any column that it is unsure of. Without files, the task is PoliticIT, on a
synthetic sample.

examples:
  %(prog)s my-task --train train.csv --test test.csv
  %(prog)s my-task --train train.tsv --labels stance irony
  %(prog)s my-task
"""

import shlex
from argparse import ArgumentParser, Namespace
from datetime import UTC, datetime
from pathlib import Path

from politicit.bundling.template import create_competition
from politicit.cli import import_
from politicit.cli.printing import print_notes
from politicit.config.reader import CONFIG
from politicit.data.released import set_and_path
from politicit.deployment.record import relative_path
from politicit.errors import PoliticitError
from politicit.folders import require_new_folder
from politicit.proposal.config_text import DATA, config_files
from politicit.proposal.joining import read_file
from politicit.proposal.roles import Roles, choose_roles
from politicit.proposal.survey import UNNAMED_ID, Seen, SurveyedFile, key_of, survey
from politicit.wording import columns, fold, listing, printable

MENDING = ("--new-ids", "--drop-repeats")


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("folder", metavar="DIR", type=Path, help="a new or empty folder")
    about = "the columns that hold the labels (default: those that surely do)"
    parser.add_argument("--labels", metavar="COLUMN", nargs="+", action="extend", help=about)
    import_.add_files(parser)
    about = "copy every page and kit file too; your copies then miss later improvements"
    parser.add_argument("--all", action="store_true", help=about)


def run(args: Namespace) -> None:
    folder = printable(str(args.folder))
    if not args.train:
        given = [name for name, value in vars(args).items() if value]
        if not set(given) <= {"folder", "all"}:
            raise PoliticitError("Give --train too: the task is proposed from the training file.")
        create_competition(args.folder, {}, everything=args.all)
        print(f"Created {folder}, with synthetic sample data.")
        print("Edit its competition.yaml, then run `politicit bundle` there.")
        return
    require_new_folder(args.folder)
    roles, test_sets = _propose(args)
    title = args.folder.resolve().name[:100]
    files = config_files(title, roles, test_sets, datetime.now(UTC).date())
    create_competition(args.folder, files, everything=args.all)
    print(f"Created {folder}. Its {CONFIG} has these columns:")
    print(_choices(roles))
    print_notes(roles.notes)
    _import(args, has_ids=bool(roles.id))
    print(f"Check {CONFIG}, above all its metrics and dates. Then run `politicit bundle` there.")


def _propose(args: Namespace) -> tuple[Roles, list[str]]:
    """The columns' roles, and the test sets that NAME=FILE gives."""
    named = [set_and_path(file) for side in import_.SIDES for file in getattr(args, side) or ()]
    test_sets = list({fold(name): name for name, _ in named if name}.values())
    if len(test_sets) == 1:
        raise PoliticitError("NAME=FILE is for two test sets or more. Leave NAME= out.")
    renames = {fold(old): new for old, _, new in (typed.rpartition("=") for typed in args.rename)}
    if not all("=" in typed for typed in args.rename):
        raise PoliticitError("Write --rename as OLD=NEW.")
    header, files = import_.header_of(args), []
    label_names = ",".join(args.labels or ["label"]).split(",")
    for side in import_.SIDES:
        for file, labels_file in import_.files_of(args, side):
            labels_path = set_and_path(labels_file)[1] if labels_file else None
            files.append(read_file(set_and_path(file)[1], labels_path, side, header, label_names))
    seen = survey(files[: len(args.train)], files[len(args.train) :], renames)
    labels = [name for typed in args.labels or () for name in _split(typed, seen)]
    headerless = next(filter(None, (file.headerless_labels for file in files)), None)
    if headerless and not labels and "label" not in (fold(column.name) for column in seen):
        found = f"{printable(str(headerless))} has no header."
        raise PoliticitError(f"{found} Name its columns after the id with --labels.")
    roles = choose_roles(seen, labels)
    in_task = [name for subtask in roles.subtasks for name in subtask.column_names]
    if headerless and list(map(fold, in_task)) != list(map(fold, label_names)):
        found = f"{printable(str(headerless))} has no header, and the task has other columns"
        raise PoliticitError(f"{found} or another order: {listing(in_task, 20)}. Give it a header.")
    args.rename = args.rename + _renames_of_the_id(files, roles.id, renames)
    return roles, test_sets


def _renames_of_the_id(
    files: list[SurveyedFile], id_column: str, renames: dict[str, str]
) -> list[str]:
    """The --rename options for the label files that have another name for the id."""
    taken = {UNNAMED_ID, *renames, *(fold(name) for file in files for name in file.cells)}
    names = {}
    for file in files:
        for in_texts, in_label_file in file.keys.items():
            is_the_id = key_of(in_texts, renames) == fold(id_column)
            if is_the_id and fold(in_label_file) not in taken:
                names[fold(in_label_file)] = in_label_file
    return [f"{name}={id_column}" for name in names.values()]


def _split(typed: str, seen: list[Seen]) -> list[str]:
    """As --columns has commas between its names, --labels may too."""
    return [typed] if fold(typed) in (fold(column.name) for column in seen) else typed.split(",")


def _choices(roles: Roles) -> str:
    rows = [[roles.id or "(none)", "the id" if roles.id else "each row gets a random id"]]
    rows.append([roles.text, "the text"])
    rows += [[name, "a further input, which participants get"] for name in roles.context]
    for subtask in roles.subtasks:
        rows.append([listing(subtask.column_names, 3), f"a subtask: {subtask.description}"])
    rows += [[name, f"left out, as {reason}"] for name, reason in roles.left_out.items()]
    lines = [f"  {line}" for line in columns(rows, left=2).splitlines()]
    if roles.left_out:
        lines.append("Participants get none that is left out. See --labels and `context_columns`.")
    return "\n".join(lines)


def _import(args: Namespace, *, has_ids: bool) -> None:
    """If that is refused, the folder stays, and the error says how to go on."""
    places = {"config": args.folder / CONFIG, "out": args.folder / DATA, "track": ""}
    options = Namespace(**vars(args) | places | {"new_ids": args.new_ids or not has_ids})
    try:
        import_.import_files(options)
    except PoliticitError as error:
        mending = [option for option in MENDING if option in str(error)]
        first = "To go on" if mending else f"Mend that in the files or in {CONFIG}. Then"
        command = printable(_import_command(options, mending), 10_000)
        error.add_note(f"The folder stays, without data. {first}, run:\n  {command}")
        raise


def _import_command(args: Namespace, further: list[str]) -> str:
    words = ["politicit", "import"]
    for side in import_.SIDES:
        for option in side, f"{side}-labels":
            files = []
            for test_set, path in map(set_and_path, vars(args)[option.replace("-", "_")] or ()):
                file = str(path) if path.is_absolute() else relative_path(path, args.folder)
                files.append(f"{test_set}={file}" if test_set else file)
            if files:
                words += [f"--{option}", *files]
    for option in "columns", "dev_share":
        if getattr(args, option):
            words += [f"--{option.replace('_', '-')}", str(getattr(args, option))]
    words += [f"--rename={typed}" for typed in args.rename]
    given = {"--new-ids": args.new_ids, "--drop-repeats": args.drop_repeats}
    words += [option for option in MENDING if given[option] or option in further]
    return f"{shlex.join(['cd', str(args.folder)])} && {shlex.join([*words, '--out', DATA])}"
