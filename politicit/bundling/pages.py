"""The competition's pages, from the templates in html/."""

from typing import Any

import jinja2
import numpy as np

from politicit.bundling.template import TEMPLATE
from politicit.config.competition import DEFAULT_IMAGE, Competition
from politicit.config.phases import Release
from politicit.config.task import Task
from politicit.data.folder import Data
from politicit.errors import PoliticitError
from politicit.ingestion.image import PACKAGES
from politicit.markup import Html, table
from politicit.platforms.portable import portable
from politicit.scoring.scores import DECIMALS, Confusion
from politicit.tables.labels import distribution
from politicit.wording import printable

PAGES = ("overview", "data", "evaluation", "submission", "terms")


class Pages:
    def __init__(self, competition: Competition, data: Data) -> None:
        self.competition, self.data = competition, data
        self._templates = jinja2.Environment(
            loader=jinja2.FileSystemLoader(
                [competition.folder / "html", TEMPLATE / "html"], encoding="utf-8-sig"
            ),
            autoescape=True,
            undefined=jinja2.StrictUndefined,
        )
        self._templates.globals["html_table"] = table

    def at(self, release: Release) -> dict[str, bytes]:
        context = self._context(release)
        return {
            f"{page}.html": portable(self._render(f"{page}.html", context)).encode()
            for page in PAGES
        }

    def preview(self, release: Release, logo: str) -> bytes:
        """All pages in one file, for a look before the upload."""
        pages = {
            name.removesuffix(".html").title(): Html(page.decode())
            for name, page in self.at(release).items()
        }
        context = {"competition": self.competition, "pages": pages, "logo": logo}
        return self._render("preview.html", context).encode()

    def _context(self, release: Release) -> dict[str, Any]:
        """Templates get released labels only, so that no edit can publish the others."""
        practice, evaluation = self.data.splits
        released = {"Practice training": practice.train.clusters, "Practice test": practice.gold}
        if release >= Release.TEST:
            released["Training"] = evaluation.train.clusters
        if release >= Release.LABELS:
            released["Test"] = evaluation.gold
        return {
            "competition": self.competition,
            "task": self.competition.task,
            "synthetic": self.data.synthetic,
            "released": released,
            "distribution": distribution(released),
            "decimals": DECIMALS,
            "packages": PACKAGES if self.competition.docker_image == DEFAULT_IMAGE else {},
            "example": _worked_example(self.competition.task),
        }

    def _render(self, name: str, context: dict[str, Any]) -> str:
        try:
            return self._templates.get_template(name).render(context)
        except UnicodeDecodeError:
            raise PoliticitError(f"html/{name} is not UTF-8 text. Save it as UTF-8.") from None
        except jinja2.TemplateSyntaxError as error:
            where, cause = f"html/{error.name or name}, line {error.lineno}", str(error.message)
        except Exception as error:  # A template is the organizer's code, and can raise anything.
            where, cause = f"html/{name}", f"{type(error).__name__}: {error}"
        raise PoliticitError(f"{where} cannot be rendered: {printable(cause)}")


def _worked_example(task: Task) -> Confusion:
    """Ten invented clusters in two classes of the first subtask, for the scorer to work out."""
    subtask = task.subtasks[0]
    return Confusion(subtask, np.pad([[2, 1], [2, 5]], (0, len(subtask.labels) - 2)))
