"""Errors that say what was found and what to do about it."""

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from pathlib import Path

from politicit.scoring.wording import count, printable

MOST_PROBLEMS = 18  # Two lines each keep a refusal under 40 lines.


@dataclass(frozen=True)
class Problem:
    found: str
    fix: str = ""
    discreet: str = ""
    """The same without cell contents. Required whenever `found` or `fix` could quote a label."""


class PoliticitError(Exception):
    """Wrong usage, configuration or reference data."""

    exit_status = 2

    def __init__(self, headline: str, problems: Sequence[Problem] = ()) -> None:
        self.problems = tuple(problems)
        lines = [f"{headline}: {count(len(problems), 'problem')}." if problems else headline]
        for problem in problems:
            lines.append(f"  {problem.found}")
            if problem.fix:
                lines.append(f"    {problem.fix}")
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
        problems = [Problem(p.discreet) if secret and p.discreet else p for p in error.problems]
        problems = list(dict.fromkeys(problems))
        if len(problems) > MOST_PROBLEMS:
            rest = len(problems) - MOST_PROBLEMS
            problems[MOST_PROBLEMS:] = [Problem(f"{rest} more will show once these are mended.")]
        raise kind(headline, problems) from None


def reading(file: Path | str) -> AbstractContextManager[None]:
    """Report problems in a file that the user named, and whose contents they may see."""
    return reported_as(PoliticitError, f"{printable(str(file))} cannot be used")
