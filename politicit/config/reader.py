"""Reading competition.yaml: values stay text as typed, and all mistakes are reported together."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

import yaml

from politicit.errors import PoliticitError, Problem
from politicit.wording import did_you_mean, fold, listing, printable, quote

CONFIG = "competition.yaml"
TOKEN_VARIABLE = "CODABENCH_TOKEN"  # The one setting that never stands in a file.
MAX_BYTES = 1 << 20
LARGEST_NUMBER = 1e9
MAX_TRACKS = 50
TRACK_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9_-]{0,29}")
FLAGS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


class Section:
    """One mapping of the file. A wrong value is recorded and its default returned."""

    def __init__(self, node: yaml.Node | None, path: str, problems: list[Problem]) -> None:
        self.path = path
        self.problems = problems
        self._line = node.start_mark.line + 1 if node else 0
        self._nodes: dict[str, yaml.Node] = {}
        self._asked: set[str] = set()
        if isinstance(node, yaml.MappingNode):
            self._take(node)
        elif node is not None:
            self.complain("", "expected lines of the form `key: value` here.")

    def _take(self, node: yaml.MappingNode) -> None:
        inherited = []
        for key_node, value in node.value:
            key = key_node.value.strip() if isinstance(key_node, yaml.ScalarNode) else "?"
            if key == "<<" and isinstance(value, yaml.MappingNode):
                inherited += [(str(name.value), shared) for name, shared in value.value]
                continue
            repeated = key in self._nodes
            self._nodes[key] = value
            if repeated:
                self.complain(key, "this key is given twice.", "Keep one of them.")
        self._nodes = dict(inherited) | self._nodes

    def complain(self, key: str, found: str, fix: str = "") -> None:
        line = self._nodes[key].start_mark.line + 1 if key in self._nodes else self._line
        where = printable(self._path_to(key) or "the file") + (f" (line {line})" if line else "")
        self.problems.append(Problem(f"{where}: {found}", fix))

    def __iter__(self) -> Iterator[str]:
        return iter(self._nodes)

    def has(self, key: str) -> bool:
        return self._node(key) is not None

    def text(self, key: str, default: str | None = None, longest: int = 10_000) -> str:
        """A single value. Without a default the key is required."""
        node = self._node(key)
        if node is None:
            if default is None:
                self.complain(key, "is missing.", f"Add `{printable(key)}:` with a value.")
            return default or ""
        if not isinstance(node, yaml.ScalarNode):
            self.complain(key, "expected a single value.", "Put quotes around it if it is text.")
            return default or ""
        value = str(node.value).strip()
        if len(value) > longest:
            self.complain(key, f"has {len(value)} characters.", f"The platforms take {longest}.")
        return value

    def word(self, key: str) -> str:
        """An optional value, where `null` is a word like any other."""
        self._asked.add(key)
        node = self._nodes.get(key)
        return str(node.value).strip() if isinstance(node, yaml.ScalarNode) else self.text(key, "")

    def choice(self, key: str, choices: Sequence[str]) -> str:
        """One of the choices; the first is the default."""
        value = self.text(key, choices[0]).casefold()
        if value in choices:
            return value
        self.complain(key, f"{quote(value)} is not allowed.", f"Use one of {listing(choices)}.")
        return choices[0]

    def flag(self, key: str, default: bool) -> bool:
        value = self.text(key, str(default)).casefold()
        if value not in FLAGS:
            self.complain(key, f"{quote(value)} is neither true nor false.")
        return FLAGS.get(value, default)

    def integer(self, key: str, default: int, least: int = 1) -> int:
        value = self.text(key, str(default))
        if value.isdecimal() and len(value) < 10 and int(value) >= least:
            return int(value)
        self.complain(key, f"{quote(value)} is not a whole number from {least} to 999999999.")
        return default

    def number(self, key: str, default: float) -> float:
        value = self.text(key, str(default))
        with suppress(ValueError):
            if abs(float(value)) <= LARGEST_NUMBER:
                return float(value)
        self.complain(key, f"{quote(value)} is not a number from -1e9 to 1e9.")
        return default

    def share(self, key: str, default: float) -> float:
        value = self.text(key, str(default))
        if value.replace(".", "", 1).isdecimal() and 0 < float(value) <= 1:
            return float(value)
        self.complain(key, f"{quote(value)} is not a share.", f"Write one like {default}.")
        return default

    def texts(self, key: str, default: Sequence[str] = ()) -> tuple[str, ...]:
        node = self._node(key)
        if node is None:
            return tuple(default)
        items = node.value if isinstance(node, yaml.SequenceNode) else [node]
        if all(isinstance(item, yaml.ScalarNode) and item.value.strip() for item in items):
            return tuple(item.value.strip() for item in items)
        self.complain(key, "expected a list of plain values.", "Write it like [first, second].")
        return tuple(default)

    def distinct_texts(self, key: str, most: int, folder: Path | None = None) -> tuple[str, ...]:
        """A list of two names or more, of which no two are spelt alike.

        With a `folder`, the key may instead name a file there, with one name on each line.
        """
        names = self.texts(key)
        if folder and len(names) == 1 and Path(names[0]).suffix:
            names = self._lines_of(key, folder, names[0])
        if not 2 <= len(names) <= most:
            self.complain(key, f"needs 2 to {most:,} {key}.", "List them: [a, b].")
        for name in repeated(names):
            fix = f"Letter case, spaces, hyphens and underscores do not tell {key} apart."
            self.complain(key, f"{quote(name)} is listed twice.", fix)
        return names

    def _lines_of(self, key: str, folder: Path, name: str) -> tuple[str, ...]:
        file = folder / name
        try:
            lines = _text_of(file).split("\n")
        except PoliticitError as error:
            self.complain(key, str(error) if file.is_file() else f"{quote(name)} was not found.")
            return "?", "??"
        return tuple(filter(None, map(str.strip, lines)))

    def pairs(self) -> dict[str, str]:
        """The whole section as names and plain values, where `null` is a word like any other."""
        return {key: self.word(key) for key in self._nodes}

    def section(self, key: str) -> "Section":
        return Section(self._node(key), self._path_to(key), self.problems)

    def sections(self, key: str) -> list["Section"]:
        """The items of a list; none if the key holds anything else."""
        node = self._node(key)
        items = node.value if isinstance(node, yaml.SequenceNode) else []
        path = self._path_to(key)
        return [
            Section(item, f"{path}[{position}]", self.problems)
            for position, item in enumerate(items)
        ]

    def refuse_other_keys(self, *allowed: str) -> None:
        """Report every key that nobody has asked for."""
        known = sorted(self._asked.union(allowed))
        for key in self._nodes:
            if key not in known:
                fix = did_you_mean(key, known) or f"The keys here are {listing(known, 20)}."
                self.complain(key, "unknown key.", fix.strip())

    def _node(self, key: str) -> yaml.Node | None:
        self._asked.add(key)
        node = self._nodes.get(key)
        if isinstance(node, yaml.ScalarNode):
            null = not node.style and node.value in ("~", "null", "Null", "NULL")
            return None if null or not node.value.strip() else node
        return node

    def _path_to(self, key: str) -> str:
        return ".".join(filter(None, (self.path, key)))


class Config(Section):
    """The whole file, or what holds for one of its tracks.

    Leaving a `with` block raises the mistakes found inside it.
    """

    def __init__(self, file: Path, track: str = "") -> None:
        super().__init__(_compose(file), "", [])
        self.file, self.track = file, track
        listed = self.section("tracks")
        self.tracks = _track_names(listed) if "tracks" in self._nodes else ()
        self.track_keys = Section(None, "", self.problems)
        """The track's own keys. All but `title` and `data` have replaced the shared ones."""
        if track in self.tracks:
            self.track_keys = listed.section(track)
            self._take_track_keys()
        elif track and (self.tracks or track != self.section("task").word("track")):
            known = f"{did_you_mean(track, self.tracks)}The tracks are {listing(self.tracks, 20)}."
            fix = known if self.tracks else "It has no `tracks`, so name none."
            raise PoliticitError(f"{printable(str(file))} has no track {quote(track)}. {fix}")

    def _take_track_keys(self) -> None:
        shared_task, track_task = self.section("task"), self.track_keys.section("task")
        for key, node in self.track_keys._nodes.items():
            if key == "tracks":
                self.track_keys.complain(
                    key, "a track cannot have tracks.", "List them all side by side."
                )
            elif key == "task":
                merged = shared_task._nodes | track_task._nodes
                pairs = [(yaml.ScalarNode("", name), value) for name, value in merged.items()]
                self._nodes[key] = yaml.MappingNode("", pairs, node.start_mark, node.end_mark)
            elif key not in ("title", "data"):
                self._nodes[key] = node

    def __enter__(self) -> "Config":
        return self

    def __exit__(self, *_: object) -> None:
        if self.problems:
            raise PoliticitError(
                f"{printable(str(self.file))} cannot be used", list(dict.fromkeys(self.problems))
            )


def _track_names(listed: Section) -> tuple[str, ...]:
    names = tuple(listed)
    if not 1 <= len(names) <= MAX_TRACKS:
        fix = "Give each a line like `detection: {title: Detection}`, or remove the key."
        listed.complain("", f"needs 1 to {MAX_TRACKS} tracks.", fix)
    for name in names:
        if not TRACK_NAME.fullmatch(name):
            fix = "Use up to 30 letters, digits, hyphens and underscores: it becomes a folder."
            listed.complain(name, "this name cannot be used.", fix)
    for name in repeated(names):
        listed.complain(name, "another track is spelt alike.", "Rename one.")
    return names


def repeated(names: Sequence[str]) -> list[str]:
    """The names that are spelt like an earlier one."""
    seen, found = set(), []
    for name in names:
        if fold(name) in seen:
            found.append(name)
        seen.add(fold(name))
    return found


def _text_of(file: Path) -> str:
    name = printable(str(file))
    if not file.is_file():
        raise PoliticitError(
            f"{name} was not found. Run this in the competition's folder, or pass --config FILE."
        )
    if file.stat().st_size > MAX_BYTES:
        raise PoliticitError(f"{name} is larger than 1 MiB, so it is not a configuration.")
    try:
        return file.read_text(encoding="utf-8-sig").replace("\N{NO-BREAK SPACE}", " ")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise PoliticitError(
            f"{name} is not UTF-8 text, first on line {line}. Save it again as UTF-8."
        ) from None


@lru_cache(maxsize=1)  # A command reads the same file for each of its tracks.
def _nodes(text: str) -> yaml.Node | None:
    node: yaml.Node | None = yaml.compose(text, yaml.BaseLoader)
    return node


def _compose(file: Path) -> yaml.Node | None:
    name = printable(str(file))
    try:
        return _nodes(_text_of(file))
    except (yaml.YAMLError, RecursionError) as error:
        cause = printable(" ".join(str(error).replace('in "<unicode string>",', "on").split()), 500)
        raise PoliticitError(
            f"{name} is not valid YAML: {cause}\n"
            "  Indent with spaces, not tabs, and put quotes around text that holds a colon."
        ) from None
