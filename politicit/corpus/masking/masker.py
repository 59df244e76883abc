"""Stage 4: anonymize. Words are looked up, so the number of names does not affect the time."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cache

from politicit.corpus.labelling import Author
from politicit.corpus.language import Language
from politicit.corpus.masking.forms import EXAMPLES, Form
from politicit.corpus.masking.hashtags import Hashtags
from politicit.corpus.masking.names import PARTY, POLITICIAN, Name, collect_names, collect_stems
from politicit.corpus.masking.people import PARTICLES, TITLES
from politicit.corpus.masking.stems import Stems
from politicit.corpus.settings import Settings
from politicit.corpus.words import (
    HASHTAG,
    WORD,
    Usage,
    Words,
    plain,
    plain_words,
    replace_addresses,
)

# Private-use characters hold the tokens' places, so that no name can match inside a token.
TOKENS = ("[EMAIL]", "[URL]", "@user", PARTY, POLITICIAN)
HOLD = {token: chr(0xE000 + at) for at, token in enumerate(TOKENS)}
HELD = re.compile(f"[{''.join(HOLD.values())}]")
INVISIBLE = re.compile(f"{HELD.pattern}|[\u00ad\u200b\u200e\u200f\u2060\ufeff]")
LETTERS_AND_DIGITS = re.compile(r"[^\W_]+")
BEFORE_A_HASHTAG = re.compile(rf"\b(\w+) (?=#{HOLD[POLITICIAN]})")
SPLIT = re.compile(f"({WORD.pattern})")
APOSTROPHES = (
    "'`\u02bc\N{RIGHT SINGLE QUOTATION MARK}\N{LEFT SINGLE QUOTATION MARK}\N{ACUTE ACCENT}"
)
WITHIN_NAME = re.compile(rf"[\s_#{APOSTROPHES}-]*|\.")
ESCAPED_APOSTROPHE = re.compile(r"&(?:#0?39|#x27|#8217|apos|rsquo);")
SENTENCE_END = re.compile(r"[.!?\n\N{HORIZONTAL ELLIPSIS}]")


@dataclass(frozen=True)
class Text:
    typed: list[str]
    plain: Words
    gaps: list[str]
    """What stands before each word, and lastly what ends the text."""

    def follows_title(self, at: int) -> bool:
        """As after "on." or "ministro", or after an initial."""
        if not at or self.gaps[at].strip() not in ("", "."):
            return False
        initial = len(self.typed[at - 1]) == 1 and self.gaps[at].startswith(".")
        capitals = self.typed[at - 1].isupper() and not self.typed[at].islower()
        return self.plain[at - 1] in TITLES or (initial and capitals)

    def opens_sentence(self, at: int) -> bool:
        return at == 0 or bool(SENTENCE_END.search(self.gaps[at]))

    def holds_around(self, phrase: Words, start: int, end: int) -> bool:
        starts = range(max(0, end - len(phrase)), start + 1)
        return any(
            self.plain[at : at + len(phrase)] == phrase
            and all(map(WITHIN_NAME.fullmatch, self.gaps[at + 1 : at + len(phrase)]))
            for at in starts
        )


class Masker:
    def __init__(
        self,
        authors: Collection[Author],
        settings: Settings,
        language: Language,
        corpus: Iterable[str],
    ) -> None:
        self.names = names = collect_names(authors, settings, language.given_names)
        self.masked: dict[str, Form] = {}
        """Each name, derived word and hashtag that has been masked, as it was typed."""
        self._usage, self._stems = (
            Usage(corpus, language.words),
            Stems(collect_stems(authors, settings)),
        )
        starts = {w[0] for w, name in names.items() if len(w) > 1 and name.token == POLITICIAN}
        self._given = starts & language.given_names
        self._keep = [plain_words(own) for own in settings.keep if not own.startswith("#")]
        self._kept_tags = {"".join(plain_words(own)) for own in settings.keep}
        self._masked_tags = {"".join(plain_words(own)) for own in settings.mask}
        self._joined = {w[0]: name for w, name in names.items() if len(w) == 1 and not name.sign}
        self._token_for_hashtag = cache(Hashtags(self._joined, self._stems, self._usage).token_for)
        self._may_be_name = cache(self._has_name)
        self._lengths: dict[str, set[int]] = {}  # Of the names that end in each word.
        for words in names:
            self._lengths.setdefault(words[-1], set()).add(len(words))

    def mask(self, text: str) -> str:
        text = INVISIBLE.sub("", text).replace("\\n", "\n")  # Some exports escape line breaks.
        text = ESCAPED_APOSTROPHE.sub("'", text)
        text = replace_addresses(text, HOLD["[EMAIL]"], HOLD["[URL]"], self._mask_mention)
        text = HASHTAG.sub(self._mask_hashtag, text)
        if HOLD[POLITICIAN] in text:
            text = BEFORE_A_HASHTAG.sub(self._without_given_name, text)
        # Most texts have none, and each distinct piece is examined once.
        if pieces := list(filter(self._may_be_name, text.split())):
            text = self._mask_names(text)
            if tokens := self._derived_in(" ".join(pieces)):
                text = self._mask_derived(text, tokens)
        return _released(text)

    def is_name(self, word: str) -> bool:
        """Whether a plain word is part of a name, or derived from one."""
        return word in self._lengths or bool(self._stems.token_for(word))

    def _has_name(self, piece: str) -> bool:
        return not self._lengths.keys().isdisjoint(plain_words(piece)) or bool(
            self._derived_in(piece)
        )

    def _mask_mention(self, mention: re.Match[str]) -> str:
        name = self._joined.get("".join(plain_words(mention[0])))
        return HOLD[PARTY if name and name.token == PARTY else "@user"]

    def _mask_hashtag(self, hashtag: re.Match[str]) -> str:
        tag = plain(hashtag[1]).replace("_", "")
        token = self._token_for_hashtag(hashtag[1]) or POLITICIAN * (tag in self._masked_tags)
        if not token or tag in self._kept_tags:
            return hashtag[0]
        return "#" + self._replace(hashtag[0], token, hashtag.string)

    def _without_given_name(self, before: re.Match[str]) -> str:
        """As in "Ada #Bianchi"."""
        word = plain(before[1])
        return "" if word in self._given and not self._usage.is_ordinary(word) else before[0]

    def _derived_in(self, piece: str) -> dict[str, str]:
        words = {typed: plain(typed) for typed in LETTERS_AND_DIGITS.findall(piece)}
        tokens = {t: self._stems.token_for(w) for t, w in words.items() if w not in self._kept_tags}
        return {typed: token for typed, token in tokens.items() if token}

    def _mask_derived(self, text: str, tokens: dict[str, str]) -> str:
        return LETTERS_AND_DIGITS.sub(
            lambda w: self._replace(w[0], tokens[w[0]], text) if w[0] in tokens else w[0], text
        )

    def _replace(self, typed: str, token: str, text: str) -> str:
        form = self.masked.get(typed) or self.masked.setdefault(typed, Form(token))
        form.count += 1
        if form.count <= EXAMPLES:
            form.show(_released(text), typed)
        return HOLD[token]

    def _mask_names(self, raw: str) -> str:
        parts = SPLIT.split(raw)
        words = tuple(map(plain, parts[1::2]))
        text = Text(parts[1::2], words, parts[::2])
        spans: list[tuple[int, int, Name]] = []
        for end in (at for at, word in enumerate(words, 1) if word in self._lengths):
            if found := self._name_ending_at(text, end):
                start, name = found
                if any(text.holds_around(phrase, start, end) for phrase in self._keep):
                    continue
                while spans and spans[-1][1] > start:  # Overlapping names become one.
                    start = min(start, spans.pop()[0])
                spans.append((start, end, name))
        for start, end, name in reversed(spans):
            held = self._replace(
                name.sign + "".join(parts[2 * start + 1 : 2 * end]), name.token, raw
            )
            parts[2 * start : 2 * end] = text.gaps[start].removesuffix(name.sign), held
        return "".join(parts)

    def _name_ending_at(self, text: Text, end: int) -> tuple[int, Name] | None:
        """The longest name that is meant here, and its first word."""
        for start in sorted(end - n for n in self._lengths[text.plain[end - 1]] if n <= end):
            name = self.names.get(text.plain[start:end])
            if not name or not text.gaps[start].endswith(name.sign):
                continue
            if not all(map(WITHIN_NAME.fullmatch, text.gaps[start + 1 : end])):
                continue
            if name.certain or "_" in text.gaps[start + 1 : end + 1]:
                return start, name
            if name.token == POLITICIAN and text.follows_title(start):
                return start, name
            if self._is_written_as(name, text, start, end):
                # In "il porto di Bari", the "di" belongs to the sentence even if Di Bari is listed.
                is_preposition = text.typed[start].islower() and text.plain[start] in PARTICLES
                return start + (is_preposition and not text.typed[end - 1].islower()), name
        return None

    def _is_written_as(self, name: Name, text: Text, start: int, end: int) -> bool:
        """Whether words that may be ordinary ones are written as this name would be."""
        if name.acronym:
            return self._usage.means_acronym(text.typed[start]) and not self._ends_a_word(
                text, start
            )
        if text.typed[end - 1].islower():
            return not self._usage.is_ordinary(text.plain[end - 1])
        lone_opener = end - start == 1 and text.opens_sentence(start)
        return not (lone_opener and self._usage.is_ordinary(text.plain[start]))

    def _ends_a_word(self, text: Text, at: int) -> bool:
        """As in Wi-Fi and WI-FI, but not in anti-FI or PD-FI."""
        if not at or text.gaps[at] != "-" or self.is_name(before := text.plain[at - 1]):
            return False
        doubtful = text.typed[at - 1].isupper() and not self._usage.is_word(before)
        return doubtful or not text.typed[at].isupper()


def _released(text: str) -> str:
    return HELD.sub(lambda held: TOKENS[ord(held[0]) - 0xE000], text)
