"""Words that are derived from a name, known by a listed stem."""

import re
from collections.abc import Mapping

LEAST_ANYWHERE = 7  # Letters. A shorter stem must start its word, or it would occur by chance.


class Stems:
    def __init__(self, tokens: Mapping[str, str]) -> None:
        """`tokens` has each plain stem's replacement."""
        self._tokens = tokens
        patterns = (
            "^" * (len(stem) < LEAST_ANYWHERE and stem.isalpha()) + re.escape(stem)
            for stem in sorted(tokens, key=len, reverse=True)
        )
        self._pattern = re.compile("|".join(patterns) or "(?!)")

    def token_for(self, word: str) -> str | None:
        found = self._pattern.search(word)
        return self._tokens[found[0]] if found else None
