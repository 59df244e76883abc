"""The competition's pages, from the templates in html/."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import Any

import jinja2
from jinja2.bccache import Bucket
from jinja2.loaders import split_template_path
from markupsafe import escape

from politicit.archives import File
from politicit.bundling.kit import local_split, sample_predictions
from politicit.bundling.template import edited_or_default, organizers_files
from politicit.bundling.worked_examples import WorkedExample, invented_confusion, worked_examples
from politicit.config.competition import DEFAULT_IMAGE, Competition
from politicit.config.phases import SECOND, Release
from politicit.config.subtask import Subtask
from politicit.config.task import Task
from politicit.config.timeline import NEVER, DataFile
from politicit.data.folder import Data
from politicit.errors import PoliticitError
from politicit.ingestion.image import PACKAGES
from politicit.markup import Html, table
from politicit.platforms.codabench.manifest import PUBLIC_QUEUE_LIMIT
from politicit.platforms.portable import page_title, portable
from politicit.saving import csv_bytes
from politicit.scoring.companions import companions
from politicit.scoring.scores import DECIMALS, compare
from politicit.tables.distribution import distribution
from politicit.wording import capitalized, fold, listing, printable

STANDARD = ("overview", "data", "evaluation", "submission")
TERMS = "terms"
SUFFIXES = (".html", ".htm")
RAW = "A page is a Jinja2 template. Put plain text with braces between {% raw %} and {% endraw %}."
FRAMES = ("macros.html", "preview.html")


class Compiled(jinja2.BytecodeCache):
    """Templates that this process has compiled. Jinja2 checks that their source is the same."""

    def __init__(self) -> None:
        self._code: dict[str, bytes] = {}

    def load_bytecode(self, bucket: Bucket) -> None:
        bucket.bytecode_from_string(self._code.get(bucket.key, b""))

    def dump_bytecode(self, bucket: Bucket) -> None:
        self._code[bucket.key] = bucket.bytecode_to_string()


COMPILED = Compiled()


class Pages:
    """The toolkit's pages, any that the organizer has edited, and any further ones in html/."""

    def __init__(self, competition: Competition, data: Data) -> None:
        self.competition, self.data = competition, data
        self._read: dict[str, str] = {}
        self._templates = jinja2.Environment(
            loader=jinja2.FunctionLoader(self._source),
            autoescape=True,
            bytecode_cache=COMPILED,
            undefined=jinja2.StrictUndefined,
        )
        self._templates.globals |= {"html_table": table, "capitalized": capitalized}
        self._files = {page: f"{page}.html" for page in STANDARD} | self._further()
        self._files[TERMS] = f"{TERMS}.html"

    @property
    def names(self) -> list[str]:
        return list(self._files)

    @property
    def sources(self) -> dict[str, bytes]:
        """The templates that the pages were made of so far."""
        return {f"html/{name}": text.encode() for name, text in self._read.items()}

    def at(self, release: Release) -> dict[str, bytes]:
        """Each page as it reads at a release, by its file name in the bundles."""
        context = self._context(release)
        return {
            f"{page}.html": portable(self._render(file, context)).encode()
            for page, file in self._files.items()
        }

    def remarks(self) -> Iterator[str]:
        """Notes on files that are no page, and on an edited page that the task has outgrown."""
        logo = (self.competition.folder / self.competition.image).resolve()
        others = [
            file.name
            for file in self._organizers_files
            if file.suffix not in SUFFIXES and file.origin != logo and file.name != "logo.png"
        ]
        if others:
            yield f"Left out of the bundles, from html/: {listing(others)}. A page must be HTML."
        page = self._render("evaluation.html", self._context(Release.PRACTICE)).casefold()
        titles = {subtask.metric_title for subtask in self.competition.task.subtasks}
        unnamed = sorted(title for title in titles if escape(title).casefold() not in page)
        if unnamed:
            yield f"html/evaluation.html does not name {listing(unnamed)}. Edit it, or delete it."
        has_private_labels = any(phase.private_labels for phase in self.competition.phases)
        if has_private_labels and "arrivals" not in (self._source("data.html") or ""):
            yield "html/data.html does not know of `private_labels`. Edit its dates, or delete it."
        for phase in self.competition.phases:
            if phase.private_labels and re.search(r"\bpublic\b", phase.description):
                yield f"The description of {phase.name} says `public`, but its labels are private."

    @cached_property
    def _organizers_files(self) -> list[File]:
        files = organizers_files(self.competition, "html")
        return [file for file in files if not file.name.startswith(".")]

    def _further(self) -> dict[str, str]:
        """The files of the pages that the organizer has added, by page name.

        A file that starts with _, or that another includes, is a fragment and no page.
        """
        files = [file for file in self._organizers_files if file.suffix in SUFFIXES]
        sources = b"".join(file.read() for file in files).decode(errors="replace")
        used = re.findall(r"""\{%-?\s*(?:include|import|from|extends)\s+["']([^"']+)""", sources)
        taken = {*FRAMES, *used, *(f"{page}.html" for page in (*STANDARD, TERMS))}
        pages: dict[str, str] = {}
        for file in files:
            if file.name not in taken and not file.path.name.startswith("_"):
                name = re.sub(r"\W+", "_", file.path.stem)
                if fold(name) in map(fold, (*STANDARD, TERMS, *pages)):
                    raise PoliticitError(
                        f"html/{printable(file.name)} has another page's name. Rename it."
                    )
                pages[name] = file.name
        return pages

    def _source(self, name: str) -> str | None:
        path = edited_or_default(self.competition, "/".join(["html", *split_template_path(name)]))
        if not path.is_file():
            return None
        self._read[name] = path.read_text("utf-8-sig")
        return self._read[name]

    def preview(self, release: Release, logo: str) -> bytes:
        """All pages in one file, for a look before the upload."""
        pages = {
            page_title(name.removesuffix(".html")): Html(page.decode())
            for name, page in self.at(release).items()
        }
        context = {"competition": self.competition, "pages": pages, "logo": logo}
        return self._render("preview.html", context).encode()

    def _context(self, release: Release) -> dict[str, Any]:
        """The templates' variables. Labels are there once released, so no edit can leak them."""
        data, task = self.data, self.competition.task
        practice, timeline = data.practice, self.competition.timeline
        released = {"Training" if data.has_dev else "Practice training": practice.train.labels}
        if timeline.is_public(DataFile.PRACTICE_GOLD, release):
            released["Development" if data.has_dev else "Practice test"] = practice.gold
        if timeline.is_public(DataFile.TRAIN, release):
            released["Training"] = data.training.labels
        if timeline.is_public(DataFile.GOLD, release) and data.evaluation:
            released["Test"] = data.evaluation.counted().gold
        parts = []
        if len(task.subtasks) > 1:
            parts.append("subtasks")
        if task.test_sets:
            parts.append("test sets")
        return {
            "competition": self.competition,
            "task": self.competition.task,
            "synthetic": self.data.synthetic,
            "released": released,
            "distribution": distribution(released),
            "decimals": DECIMALS,
            "packages": PACKAGES if self.competition.docker_image == DEFAULT_IMAGE else {},
            "has_dev": data.has_dev,
            "arrivals": _arrivals(self.competition, release),
            "queue_limit": None if self.competition.queue else PUBLIC_QUEUE_LIMIT,
            "several_texts": len(practice.train.ids) > 1.5 * len(practice.train.labels),
            "parts": f"the {' and '.join(parts) or 'parts'}",
            "results_example": _results_example(task),
            "examples": self._examples,
            "companions": self._companions,
            "example": invented_confusion(task.subtasks[0]),
        }

    @cached_property
    def _companions(self) -> list[tuple[Subtask, list[Subtask]]]:
        """Each subtask that cannot be entered alone, with those that it needs."""
        task = self.competition.task
        items = len(self.data.practice.gold)
        found = [(subtask, companions(task, subtask, items)) for subtask in task.subtasks]
        return [(subtask, needed) for subtask, needed in found if needed]

    @cached_property
    def _examples(self) -> list[WorkedExample]:
        practice = self.data.practice
        split = local_split(self.data.training) if practice.is_secret else practice
        gold, sample = split.gold, sample_predictions(split).only(split.gold.ids)
        return worked_examples(gold.task, compare(gold, sample))

    def _render(self, name: str, context: dict[str, Any]) -> str:
        try:
            return self._templates.get_template(name).render(context)
        except UnicodeDecodeError:
            raise PoliticitError(f"html/{name} is not UTF-8 text. Save it as UTF-8.") from None
        except jinja2.TemplateSyntaxError as error:
            where, cause = f"html/{error.name or name}, line {error.lineno}", str(error.message)
        except Exception as error:  # A template is the organizer's code, and can raise anything.
            where, cause = f"html/{name}", f"{type(error).__name__}: {error}"
        raise PoliticitError(f"{where} cannot be rendered: {printable(cause)}\n  {RAW}")


def _arrivals(competition: Competition, release: Release) -> list[tuple[str, str]]:
    """The files that participants get, and from when."""
    times = {
        Release.PRACTICE: competition.when(competition.practice.start),
        Release.TRAIN: competition.when(competition.evaluation.start),  # At the latest.
        Release.TEST: competition.when(competition.evaluation.start),
        Release.LABELS: f"after {competition.when(competition.due(Release.LABELS) - SECOND)}",
        NEVER: "never: it stays on the server",
    }
    if release is Release.TRAIN:
        times[Release.TRAIN] = f"now, in the public data of {competition.evaluation.name}"
    files: dict[tuple[str, str], list[str]] = {}
    public = competition.timeline.public
    for first in times:
        for file in (file for file in public if public[file] is first):
            folder, name = file.split("/")
            files.setdefault((folder, times[first]), []).append(name)
    return [(f"{folder}/: {', '.join(names)}", time) for (folder, time), names in files.items()]


def _results_example(task: Task) -> str:
    """A table of two invented items."""
    rows = []
    for position, ordinal in enumerate(["first", "second"]):
        row = [f"{ordinal}-{task.item.replace(' ', '-')}-id"]
        for subtask in task.subtasks:
            row += [subtask.kind.examples[position] for _ in subtask.kind.columns]
        rows.append(row)
    return csv_bytes([[task.id_column, *task.label_columns], *rows]).decode()
