"""Words that are derived from a name, known by a listed stem."""

import re
from collections.abc import Mapping

LEAST_ANYWHERE = 7  # Letters. A shorter stem must start its word, or it would occur by chance.
NEVER = "(?!)"  # A pattern that matches nothing.


class Stems:
    """Finds the listed stems in words, the longest stem first."""

    def __init__(self, tokens: Mapping[str, str]) -> None:
        """`tokens` has each plain stem's replacement."""
        self._tokens = tokens
        patterns = []
        for stem in sorted(tokens, key=len, reverse=True):
            if len(stem) < LEAST_ANYWHERE and stem.isalpha():
                patterns.append("^" + re.escape(stem))
            else:
                patterns.append(re.escape(stem))
        self._pattern = re.compile("|".join(patterns) or NEVER)

    def token_for(self, word: str) -> str | None:
        """What replaces a plain word, or None if it has none of the stems."""
        found = self._pattern.search(word)
        return self._tokens[found[0]] if found else None
