"""A written form, how often it occurs, and a few of its places."""

from dataclasses import dataclass, field

EXAMPLES, CONTEXT = 3, 60


@dataclass
class Form:
    """A row of the review page: a spelling that was masked, or a word that is suspect."""

    note: str
    """What it became, or why it is suspect."""
    count: int = 0
    examples: list[tuple[str, str, str]] = field(default_factory=list)
    """What stands before it, itself, and what follows."""

    def show(self, text: str, typed: str) -> None:
        """Keep the place of `typed` in `text` as an example, unless there are enough."""
        if len(self.examples) < EXAMPLES:
            before, found, after = text.partition(typed)
            self.examples.append((before[-CONTEXT:], found, after[:CONTEXT]))
