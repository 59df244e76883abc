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
    def __init__(self, names: Mapping[str, Name], stems: Stems, usage: Usage) -> None:
        """`names` are written without spaces."""
        self._names, self._stems, self._usage = names, stems, usage
        self._longest = max(map(len, names), default=0)

    def token_for(self, tag: str) -> str | None:
        shape = "".join(
            "A" if c.isupper() else "0" if c.isdigit() else "_" if c == "_" else "a" for c in tag
        )
        pieces = [tag[slice(*piece.span())] for piece in PIECE.finditer(shape)]
        whole = "".join(plain_words(tag))
        runs = [tag[slice(*run.span())] for run in RUN.finditer(shape)]
        if name := self._in_pieces(pieces) or self._in_pieces(runs) or self._glued(whole):
            return name.token
        return next(filter(None, map(self._stems.token_for, [whole, *map(plain, pieces)])), None)

    def _in_pieces(self, pieces: list[str]) -> Name | None:
        """As in #ForzaDiRosa, #di_rosa or #Bianchi2027, but not the Fi of #WiFi."""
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
        """As in #iostoconadabianchi or #governoesempietti, but not #vinibianchi."""
        for start in range(len(tag)):
            for end in range(start + LEAST_BESIDE_A_WORD, min(len(tag), start + self._longest) + 1):
                name = self._names.get(tag[start:end])
                if name and self._stands_out(name, tag, start, end):
                    return name
        return None

    def _stands_out(self, name: Name, tag: str, start: int, end: int) -> bool:
        if name.certain and end - start >= LEAST_CERTAIN:
            return True
        around = (tag[a:b] for a in range(start + 1) for b in range(end, len(tag) + 1))
        longer = (word for word in around if len(word) > end - start)
        if self._usage.is_ordinary(tag[start:end]) or any(map(self._usage.is_word, longer)):
            return False
        if name.token == POLITICIAN and end - start >= LEAST_SURNAME:
            return True
        rest = tag[:start] + tag[end:]
        return (start == 0 or end == len(tag)) and len(rest) > 2 and self._usage.is_word(rest)
