"""Stage 4: anonymize. Words are looked up, so the number of names does not affect the time."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from functools import cache
from itertools import chain

from politicit.corpus.names import PARTY, POLITICIAN, Name, Words
from politicit.corpus.words import WORD, plain, plain_words, replace_addresses

TITLES = frozenset(
    plain_words(
        "on onorevole sen senatore senatrice deputato deputata ministro ministra viceministro "
        "viceministra sottosegretario sottosegretaria presidente vicepresidente premier segretario "
        "segretaria sindaco sindaca governatore governatrice capogruppo collega dott ssa dottor "
        "dottore dottoressa prof professor professore professoressa avv avvocato sig ra "
        "signor signora"
    )
)
# Private-use characters hold the tokens' places, so that no name can match inside a token.
TOKENS = ("[EMAIL]", "[URL]", "@user", PARTY, POLITICIAN)
HOLD = {token: chr(0xE000 + at) for at, token in enumerate(TOKENS)}
HELD = re.compile(f"[{''.join(HOLD.values())}]")
HASHTAG = re.compile(r"#(\w+)")
HASHTAG_PIECE = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+")
SPLIT = re.compile(f"({WORD.pattern})")
APOSTROPHES = "'`\N{RIGHT SINGLE QUOTATION MARK}\N{LEFT SINGLE QUOTATION MARK}\N{ACUTE ACCENT}"
WITHIN_NAME = re.compile(rf"[\s_{APOSTROPHES}-]+|\.")
SENTENCE_END = re.compile(r"[.!?\n\N{HORIZONTAL ELLIPSIS}]")
LEAST_INSIDE_HASHTAG = 8  # Letters of a full name or handle; shorter ones occur by chance.
LEAST_GLUED = 4  # Letters of a surname that is glued to one other word.


class Masker:
    def __init__(self, names: Mapping[Words, Name], corpus: Iterable[str]) -> None:
        self._names = names
        self._joined = {
            words[0]: name for words, name in names.items() if len(words) == 1 and not name.sign
        }
        self._longest = max(map(len, self._joined), default=0)
        self._lengths: dict[str, set[int]] = {}
        for words in names:
            self._lengths.setdefault(words[-1], set()).add(len(words))
        # Positive for the words that the corpus mostly writes in lower case.
        self._lowercase: Counter[str] = Counter()
        for piece, times in Counter(chain.from_iterable(map(str.split, corpus))).items():
            for word in WORD.findall(HASHTAG.sub("", piece)):
                self._lowercase[plain(word)] += times if word.islower() else -times
        self._hashtag = cache(self._mask_hashtag)

    def mask(self, text: str) -> str:
        text = HELD.sub("", text)
        text = replace_addresses(text, HOLD["[EMAIL]"], HOLD["[URL]"], self._mask_mention)
        text = HASHTAG.sub(lambda tag: self._hashtag(tag[1]), text)
        return HELD.sub(lambda held: TOKENS[ord(held[0]) - 0xE000], self._mask_names(text))

    def _mask_mention(self, mention: re.Match[str]) -> str:
        name = self._joined.get("".join(plain_words(mention[0])))
        return HOLD[PARTY if name and name.token == PARTY else "@user"]

    def _mask_names(self, text: str) -> str:
        parts = SPLIT.split(text)  # The gap before word n is at 2n, and the word at 2n + 1.
        words = tuple(map(plain, parts[1::2]))
        if self._lengths.keys().isdisjoint(words):
            return text
        spans: list[tuple[int, int, Name]] = []
        for last, word in enumerate(words):
            for length in sorted(self._lengths.get(word, ()), reverse=True):
                first = last - length + 1
                name = self._names.get(words[first : last + 1]) if first >= 0 else None
                if name and self._is_meant(name, parts, words, first, last):
                    while spans and spans[-1][1] >= first:  # Overlapping names become one.
                        first = min(first, spans.pop()[0])
                    spans.append((first, last, name))
                    break
        for first, last, name in reversed(spans):
            parts[2 * first : 2 * last + 2] = parts[2 * first].removesuffix(name.sign), name.token
        return "".join(parts)

    def _is_meant(self, name: Name, parts: list[str], words: Words, first: int, last: int) -> bool:
        gaps = parts[2 * first + 2 : 2 * last + 1 : 2]
        before = parts[2 * first]
        if not all(map(WITHIN_NAME.fullmatch, gaps)) or not before.endswith(name.sign):
            return False
        previous = parts[2 * first - 1] if first and before.strip() in ("", ".") else ""
        is_initial = len(previous) == 1 and previous.isupper() and before.startswith(".")
        after_title = plain(previous) in TITLES or (is_initial and parts[2 * last + 1].istitle())
        if name.certain or after_title or "_" in gaps or parts[2 * last + 2].startswith("_"):
            return True
        if parts[2 * last + 1].islower():
            return False
        opens_sentence = first == last and (first == 0 or bool(SENTENCE_END.search(before)))
        return not (opens_sentence and self._is_ordinary(words[first]))

    def _is_ordinary(self, word: str) -> bool:
        return self._lowercase[word] > 0

    def _mask_hashtag(self, tag: str) -> str:
        name = self._name_in_pieces(tag) or self._name_glued("".join(plain_words(tag)))
        return f"#{HOLD[name.token] if name else tag}"

    def _name_in_pieces(self, tag: str) -> Name | None:
        """As in #ForzaDiRosa, #di_rosa or #Bianchi2027."""
        shape = "".join(
            "A" if c.isupper() else "0" if c.isdigit() else "_" if c == "_" else "a" for c in tag
        )
        pieces = [plain(tag[slice(*piece.span())]) for piece in HASHTAG_PIECE.finditer(shape)]
        for start in range(len(pieces)):
            for end in range(min(len(pieces), start + 6), start, -1):
                if name := self._joined.get("".join(pieces[start:end])):
                    return name
        return None

    def _name_glued(self, tag: str) -> Name | None:
        """As in #iostoconannabianchi or #governoesposito, but not #vinibianchi."""
        for start in range(len(tag)):
            for end in range(min(len(tag), start + self._longest), start + LEAST_GLUED - 1, -1):
                word, rest = tag[start:end], tag[:start] + tag[end:]
                if not (name := self._joined.get(word)):
                    continue
                if name.certain and len(word) >= LEAST_INSIDE_HASHTAG:
                    return name
                at_edge = start == 0 or end == len(tag)
                glued = len(word) >= 6 or (at_edge and len(rest) > 2 and rest in self._lowercase)
                if glued and not self._is_ordinary(word) and not self._is_ordinary(tag):
                    return name
        return None
