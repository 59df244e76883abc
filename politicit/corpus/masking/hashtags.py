"""Names inside hashtags, where no space marks a word's end."""

import re
from collections.abc import Mapping

from politicit.corpus.masking.names import POLITICIAN, Name
from politicit.corpus.masking.stems import Stems
from politicit.corpus.words import Usage, plain, plain_words

PIECE = re.compile(r"A+(?!a)|A?a+|0+")  # In a hashtag's shape: capitals, small letters, digits.
RUN = re.compile(r"AA+|A?a+|0+")  # The other way to read capitals, as in #PDvergogna.
MOST_PIECES = 6
LEAST_CERTAIN = 8  # Letters of a full name or handle; shorter ones occur by chance.
LEAST_SURNAME = 5
LEAST_BESIDE_A_WORD = 4


class Hashtags:
    """Finds the listed names and stems in hashtags."""

    def __init__(self, names: Mapping[str, Name], stems: Stems, usage: Usage) -> None:
        """`names` are written without spaces."""
        self._names, self._stems, self._usage = names, stems, usage
        self._longest = max(map(len, names), default=0)

    def token_for(self, tag: str) -> str | None:
        """What replaces a hashtag, given without its #, or None if it holds no name."""
        shape = _shape(tag)
        pieces = [tag[piece.start() : piece.end()] for piece in PIECE.finditer(shape)]
        runs = [tag[run.start() : run.end()] for run in RUN.finditer(shape)]
        whole = "".join(plain_words(tag))
        name = self._in_pieces(pieces) or self._in_pieces(runs) or self._glued(whole)
        if name:
            return name.token
        for word in [whole, *map(plain, pieces)]:
            token = self._stems.token_for(word)
            if token:
                return token
        return None

    def _in_pieces(self, pieces: list[str]) -> Name | None:
        """A name made of whole pieces, as in #ForzaDiRosa or #di_rosa, but not the Fi of #WiFi."""
        for start in range(len(pieces)):
            for end in range(min(len(pieces), start + MOST_PIECES), start, -1):
                typed = "".join(pieces[start:end])
                name = self._names.get(plain(typed))
                if name and (not name.acronym or self._is_acronym(typed, pieces[:start])):
                    return name
        return None

    def _is_acronym(self, typed: str, before: list[str]) -> bool:
        apart = typed.isupper() or not before or self._usage.is_word(plain(before[-1]))
        return apart and self._usage.means_acronym(typed)

    def _glued(self, tag: str) -> Name | None:
        """A name with no mark at its ends, as in #iostoconadabianchi, but not #vinibianchi."""
        for start in range(len(tag)):
            for end in range(start + LEAST_BESIDE_A_WORD, min(len(tag), start + self._longest) + 1):
                name = self._names.get(tag[start:end])
                if name and self._stands_out(name, tag, start, end):
                    return name
        return None

    def _stands_out(self, name: Name, tag: str, start: int, end: int) -> bool:
        """Whether `tag[start:end]` is likelier the name than letters of ordinary words."""
        if name.certain and end - start >= LEAST_CERTAIN:
            return True
        if self._usage.is_ordinary(tag[start:end]) or self._is_inside_a_word(tag, start, end):
            return False
        if name.token == POLITICIAN and end - start >= LEAST_SURNAME:
            return True
        rest = tag[:start] + tag[end:]
        return (start == 0 or end == len(tag)) and len(rest) > 2 and self._usage.is_word(rest)

    def _is_inside_a_word(self, tag: str, start: int, end: int) -> bool:
        for left in range(start + 1):
            for right in range(end, len(tag) + 1):
                if right - left > end - start and self._usage.is_word(tag[left:right]):
                    return True
        return False


def _shape(tag: str) -> str:
    """The hashtag with "A" for each capital, "0" for each digit and "a" for other letters."""
    shape = ""
    for character in tag:
        if character.isupper():
            shape += "A"
        elif character.isdigit():
            shape += "0"
        elif character == "_":
            shape += "_"
        else:
            shape += "a"
    return shape
