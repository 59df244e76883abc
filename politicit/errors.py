"""Errors that say what was found and what to do about it."""

import errno
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from pathlib import Path

from politicit.wording import count, printable

NO_SPACE = (errno.ENOSPC, errno.EDQUOT)
MOST_PROBLEMS = 18  # Two lines each keep a refusal under 40 lines.


@dataclass(frozen=True)
class Problem:
    """One fault in a file: what was found, and what to do about it."""

    found: str
    fix: str = ""
    """Never quotes the file."""
    kind: str = ""
    """`found` without anything that it quotes from the file. Required if there is any."""
    hint: str = ""
    """Goes before `fix`, and may quote the file."""
    only_ids: bool = False
    """Whether `found` quotes only ids and file names, and so no gold label."""

    @property
    def public(self) -> str:
        """For a page that anyone may read."""
        return f"{self.kind or self.found} {self.fix}".strip()


class PoliticitError(Exception):
    """Wrong usage, configuration or reference data.

    `public` says what happened without quoting any file, for a page that anyone may read.
    """

    exit_status = 2

    def __init__(
        self, headline: str, problems: Sequence[Problem] = (), *, public: Sequence[str] = ()
    ) -> None:
        self.problems = tuple(problems)
        self.public = tuple(public or dict.fromkeys(problem.public for problem in problems))
        lines = [f"{headline}: {count(len(problems), 'problem')}." if problems else headline]
        for problem in problems:
            lines.append(f"  {problem.found}")
            advice = f"{problem.hint.strip()} {problem.fix}".strip()
            if advice:
                lines.append(f"    {advice}")
        super().__init__("\n".join(lines))


class SubmissionError(PoliticitError):
    """The submission is invalid."""

    exit_status = 1


class CheckError(PoliticitError):
    """An audit or a rehearsal found a fault."""

    exit_status = 1


class InputError(PoliticitError):
    """Problems in a file, raised by readers that do not know whose file it is."""

    def __init__(self, *problems: Problem) -> None:
        super().__init__("The input cannot be read", problems)


@contextmanager
def reported_as(
    kind: type[PoliticitError], headline: str, *, secret: bool = False
) -> Iterator[None]:
    """Give a reader's problems an owner and a headline. `secret` keeps labels out of them."""
    try:
        yield
    except InputError as error:
        problems = list(error.problems)
        if secret:
            problems = [_without_labels(problem) for problem in problems]
        problems = list(dict.fromkeys(problems))
        if len(problems) > MOST_PROBLEMS:
            rest = len(problems) - MOST_PROBLEMS
            problems[MOST_PROBLEMS:] = [Problem(f"{rest} more will show once these are mended.")]
        public = [f"{headline}."] if secret else []
        raise kind(headline, problems, public=public) from None


def reading(file: Path | str) -> AbstractContextManager[None]:
    """Report problems in a file that the user named, and whose contents they may see."""
    return reported_as(PoliticitError, f"{printable(str(file))} cannot be used")


def _without_labels(problem: Problem) -> Problem:
    """The problem without what it quotes from the file, if that may be a gold label."""
    if problem.kind and not problem.only_ids:
        return Problem(problem.kind)
    return problem
