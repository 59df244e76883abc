"""The entries of a Codabench bulk download, a CodaLab results download or a plain folder."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from pathlib import Path

from politicit.scoring.errors import InputError, PoliticitError, reported_as
from politicit.scoring.files import File, list_files
from politicit.scoring.wording import printable

CODABENCH = re.compile(
    r"(?P<id>\d+)_(?P<user>.+?)_PhaseId(?P<phase>\d+)_"
    r"(?P<upload>(?P<day>\d{4}-\d\d-\d\d)[_:-](?P<minute>[0-5]\d)-(?P<second>[0-5]\d)_.*)"
)
CODABENCH_2024 = re.compile(r"ID_(?P<id>\d+)_.*\.zip")
CODALAB = re.compile(r"(?P<name>.+) - \d+ submission\.zip")
CODALAB_TEAM = re.compile(r"(?:^|/)Team (?P<name>.+)  - \d+ submission\.zip$")
SIDE_FILE = re.compile(
    r".+ - \d+ (profile|method)\.txt|team_names_and_members\.txt|failed\.txt"
    r"|(readme|licen[cs]e)(\..*)?|\..*|.*\.(md|pdf|html)",
    re.IGNORECASE,
)
OUTPUT = re.compile(r"(?P<of>.+)[_ ]output\.zip")
NOT_FETCHED = "failed.txt"
NAMELESS = ("results", "submission", "predictions")


@dataclass(frozen=True, eq=False)
class Entry:
    name: str
    account: str
    """Empty until the submission list gives it, for a Codabench export from 2024."""
    file: File | None
    """None if the export lacks it."""
    number: int | None = None
    phase_id: int | None = None
    phase_name: str = ""
    earliest: datetime | None = None
    latest: datetime | None = None
    upload: str = ""
    """Codabench's name for the uploaded file, which a rerun shares with its original."""
    failed: bool = False
    from_codalab: bool = False
    output: File | None = None
    """The output of the platform's scoring run."""

    @property
    def names(self) -> list[str]:
        """What the teams table may call it."""
        return [name.casefold() for name in (self.name, Path(self.name).name, self.account)]

    @property
    def key(self) -> str:
        """What the name of its output starts with."""
        stem = Path(self.name).stem
        return str(self.number or (stem.removesuffix(" submission") if self.from_codalab else stem))


@dataclass(frozen=True)
class Export:
    entries: list[Entry]
    others: dict[str, str]
    """The files that are no runs, and what they are."""


def read_exports(sources: Sequence[Path], spare: Sequence[Path] = ()) -> Export:
    """`spare` files and folders, such as the gold, are no runs even if they lie among them."""
    entries: dict[File, Entry] = {}
    files: list[File] = []
    for source in sources:
        own = list(_files(source, spare, alone=len(sources) == 1))
        stems = Counter(stem for stem, _ in {(file.path.stem, file.path.parent) for file in own})
        entries |= {f: entry for f in own if (entry := _entry(f, stems[f.path.stem] > 1))}
        files += own

    keys = {entry.key for entry in entries.values()}
    outputs, others = {}, {}
    for file in files:
        match = OUTPUT.fullmatch(file.path.name)
        if match and match["of"] in keys:
            outputs[match["of"]] = file
            others[file.name] = "the output of a scoring run"
            entries.pop(file, None)
        elif file not in entries:
            others[file.name] = "a side file"
    listed = [
        entry
        for file in files
        if file.path.name == NOT_FETCHED
        for line in file.read(1 << 20).decode(errors="replace").splitlines()
        if (entry := _codabench_entry(line.strip(), None))
    ]
    # Overlapping downloads hold a submission twice; a later one may have what failed before.
    distinct = {entry.number or entry: entry for entry in [*listed, *entries.values()]}
    return Export([replace(e, output=outputs.get(e.key)) for e in distinct.values()], others)


def _files(source: Path, spare: Sequence[Path], *, alone: bool) -> Iterator[File]:
    with reported_as(PoliticitError, f"{printable(str(source))} cannot be read"):
        if source.is_file():
            with_folder = "/".join(source.absolute().parts[-2:])
            file = File.at(source, with_folder if source.stem.lower() in NAMELESS else source.name)
            yield from _export_inside(file, alone) or [file]
            return
        spared = [
            path.resolve() for path in spare if not source.resolve().is_relative_to(path.resolve())
        ]
        for file in list_files(source):
            if not (file.origin and any(map(file.origin.is_relative_to, spared))):
                yield from _export_inside(file, alone=False) or [file]


def _export_inside(file: File, alone: bool) -> list[File]:
    """A zip's files if it is an export, or if it is the only input and plainly several runs."""
    if file.suffix != ".zip" or _is_exported(file):
        return []
    try:
        inside = list_files(file)
    except InputError:
        # A damaged run is that team's fault; a damaged export would lose every team in it.
        if alone or re.search(r"^bulk_submissions|-\d+-results", file.path.name):
            raise
        return []
    several = sum(member.suffix in (".zip", ".csv", ".tsv") for member in inside) > 1
    return inside if any(map(_is_exported, inside)) or (alone and several) else []


def _is_exported(file: File) -> bool:
    return any(name.fullmatch(file.path.name) for name in (CODABENCH, CODABENCH_2024, CODALAB))


def _entry(file: File, stem_recurs: bool) -> Entry | None:
    name = file.path.name
    if entry := _codabench_entry(name, file):
        return entry
    if match := CODALAB.fullmatch(name):
        team = CODALAB_TEAM.search(file.name)  # The whole path: a team's name may have a slash.
        return Entry(file.name, (team or match)["name"].strip(), file, from_codalab=True)
    if SIDE_FILE.fullmatch(name):
        return None
    if file.depth and file.path.stem.lower() in NAMELESS:
        return Entry(file.name, file.path.parent.name, file)
    return Entry(file.name, str(file.path.with_suffix("")) if stem_recurs else file.path.stem, file)


def _codabench_entry(name: str, file: File | None) -> Entry | None:
    if match := CODABENCH_2024.fullmatch(name):
        return Entry(name, "", file, int(match["id"]))
    if not (match := CODABENCH.fullmatch(name)):
        return None
    try:
        time = f"{match['day']} 00:{match['minute']}:{match['second']}"
        earliest = datetime.fromisoformat(time).replace(tzinfo=UTC)
    except ValueError:
        return None
    return Entry(
        name,
        match["user"],
        file,
        number=int(match["id"]),
        phase_id=int(match["phase"]),
        earliest=earliest,
        latest=earliest + timedelta(hours=23),  # The name has no hour.
        upload=match["upload"],
    )
