"""Stage 4: anonymize. Words are looked up, so the number of names does not affect the time."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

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
PRIVATE_USE = 0xE000
HOLD = {token: chr(PRIVATE_USE + index) for index, token in enumerate(TOKENS)}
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
    """A text as its words, both as typed and plain, and the gaps between them."""

    typed: list[str]
    plain: Words
    gaps: list[str]
    """What stands before each word, and lastly what ends the text."""

    def follows_title(self, index: int) -> bool:
        """Whether a word comes after a title such as "on." or "ministro", or after an initial."""
        if index == 0 or self.gaps[index].strip() not in ("", "."):
            return False
        before = self.typed[index - 1]
        initial = len(before) == 1 and self.gaps[index].startswith(".")
        capitals = before.isupper() and not self.typed[index].islower()
        return self.plain[index - 1] in TITLES or (initial and capitals)

    def opens_sentence(self, index: int) -> bool:
        return index == 0 or bool(SENTENCE_END.search(self.gaps[index]))

    def is_unbroken(self, start: int, end: int) -> bool:
        """Whether only what may stand within a name stands between these words."""
        return all(map(WITHIN_NAME.fullmatch, self.gaps[start + 1 : end]))

    def holds_around(self, phrase: Words, start: int, end: int) -> bool:
        """Whether the words from `start` to `end` lie within an occurrence of `phrase`."""
        for first in range(max(0, end - len(phrase)), start + 1):
            stop = first + len(phrase)
            if self.plain[first:stop] == phrase and self.is_unbroken(first, stop):
                return True
        return False


class Span(NamedTuple):
    """A name in a text, from the word `start` up to but not including the word `end`."""

    start: int
    end: int
    name: Name


class Masker:
    """Replaces addresses, and the names of people and parties, with tokens.

    The `corpus` shows which spellings of a name are also ordinary words.
    """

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
        self._usage = Usage(corpus, language.words)
        self._stems = Stems(collect_stems(authors, settings))
        self._keep = [plain_words(typed) for typed in settings.keep if not typed.startswith("#")]
        self._kept_tags = {"".join(plain_words(typed)) for typed in settings.keep}
        self._masked_tags = {"".join(plain_words(typed)) for typed in settings.mask}

        self._given: set[str] = set()  # The listed people's given names.
        self._joined: dict[str, Name] = {}  # The names as a handle or a hashtag has them.
        self._lengths: dict[str, set[int]] = {}  # Of the names that end in each word.
        for words, name in names.items():
            if len(words) > 1 and name.token == POLITICIAN and words[0] in language.given_names:
                self._given.add(words[0])
            if len(words) == 1 and not name.sign:
                self._joined[words[0]] = name
            self._lengths.setdefault(words[-1], set()).add(len(words))

        self._token_for_hashtag = cache(Hashtags(self._joined, self._stems, self._usage).token_for)
        self._may_be_name = cache(self._has_name)

    def mask(self, text: str) -> str:
        """The anonymized text. What was replaced is counted in `masked`."""
        text = INVISIBLE.sub("", text).replace("\\n", "\n")  # Some exports escape line breaks.
        text = ESCAPED_APOSTROPHE.sub("'", text)
        text = replace_addresses(text, HOLD["[EMAIL]"], HOLD["[URL]"], self._mask_mention)
        text = HASHTAG.sub(self._mask_hashtag, text)
        if HOLD[POLITICIAN] in text:
            text = BEFORE_A_HASHTAG.sub(self._without_given_name, text)
        # Most texts have none, and each distinct piece is examined once.
        pieces = list(filter(self._may_be_name, text.split()))
        if pieces:
            text = self._mask_names(text)
            tokens = self._derived_in(" ".join(pieces))
            if tokens:
                text = self._mask_derived(text, tokens)
        return _released(text)

    def is_name(self, word: str) -> bool:
        """Whether a plain word is part of a name, or derived from one."""
        return word in self._lengths or bool(self._stems.token_for(word))

    def _has_name(self, piece: str) -> bool:
        if any(word in self._lengths for word in plain_words(piece)):
            return True
        return bool(self._derived_in(piece))

    def _mask_mention(self, mention: re.Match[str]) -> str:
        name = self._joined.get("".join(plain_words(mention[0])))
        return HOLD[PARTY if name and name.token == PARTY else "@user"]

    def _mask_hashtag(self, hashtag: re.Match[str]) -> str:
        tag = plain(hashtag[1]).replace("_", "")
        token = self._token_for_hashtag(hashtag[1])
        if not token and tag in self._masked_tags:
            token = POLITICIAN
        if not token or tag in self._kept_tags:
            return hashtag[0]
        return "#" + self._replace(hashtag[0], token, hashtag.string)

    def _without_given_name(self, before: re.Match[str]) -> str:
        """Drop the word before a masked hashtag if it is a given name, as in "Ada #Bianchi"."""
        word = plain(before[1])
        return "" if word in self._given and not self._usage.is_ordinary(word) else before[0]

    def _derived_in(self, piece: str) -> dict[str, str]:
        """The token for each word that has a listed stem, by its spelling."""
        tokens = {}
        for typed in LETTERS_AND_DIGITS.findall(piece):
            word = plain(typed)
            token = self._stems.token_for(word)
            if token and word not in self._kept_tags:
                tokens[typed] = token
        return tokens

    def _mask_derived(self, text: str, tokens: dict[str, str]) -> str:
        def masked(word: re.Match[str]) -> str:
            typed = word[0]
            return self._replace(typed, tokens[typed], text) if typed in tokens else typed

        return LETTERS_AND_DIGITS.sub(masked, text)

    def _replace(self, typed: str, token: str, text: str) -> str:
        """Count `typed` as masked in `text`, and return what holds the token's place."""
        if typed not in self.masked:
            self.masked[typed] = Form(token)
        form = self.masked[typed]
        form.count += 1
        if form.count <= EXAMPLES:
            form.show(_released(text), typed)
        return HOLD[token]

    def _mask_names(self, raw: str) -> str:
        parts = SPLIT.split(raw)  # Gaps and words in turn, with a gap at each end.
        words = parts[1::2]
        text = Text(words, tuple(map(plain, words)), gaps=parts[::2])
        # From the end, so that a replacement does not move the parts that are still to come.
        for start, end, name in reversed(self._find_names(text)):
            typed = name.sign + "".join(parts[2 * start + 1 : 2 * end])
            gap = text.gaps[start].removesuffix(name.sign)
            parts[2 * start : 2 * end] = gap, self._replace(typed, name.token, raw)
        return "".join(parts)

    def _find_names(self, text: Text) -> list[Span]:
        """The names in a text, in order, except those inside a phrase that is to be kept."""
        spans: list[Span] = []
        for end, word in enumerate(text.plain, 1):
            if word not in self._lengths:
                continue
            span = self._name_ending_at(text, end)
            if span is None:
                continue
            if any(text.holds_around(phrase, span.start, end) for phrase in self._keep):
                continue
            while spans and spans[-1].end > span.start:  # Overlapping names become one.
                span = Span(min(span.start, spans.pop().start), end, span.name)
            spans.append(span)
        return spans

    def _name_ending_at(self, text: Text, end: int) -> Span | None:
        """The longest name that is meant here."""
        lengths = self._lengths[text.plain[end - 1]]
        for start in sorted(end - length for length in lengths if length <= end):
            name = self.names.get(text.plain[start:end])
            if not name or not text.gaps[start].endswith(name.sign):
                continue
            if not text.is_unbroken(start, end):
                continue
            if name.certain or "_" in text.gaps[start + 1 : end + 1]:
                return Span(start, end, name)
            if name.token == POLITICIAN and text.follows_title(start):
                return Span(start, end, name)
            if self._is_written_as(name, text, start, end):
                # In "il porto di Bari", the "di" belongs to the sentence even if Di Bari is listed.
                is_preposition = text.typed[start].islower() and text.plain[start] in PARTICLES
                if is_preposition and not text.typed[end - 1].islower():
                    return Span(start + 1, end, name)
                return Span(start, end, name)
        return None

    def _is_written_as(self, name: Name, text: Text, start: int, end: int) -> bool:
        """Whether words that may be ordinary ones are written as this name would be."""
        if name.acronym:
            is_acronym = self._usage.means_acronym(text.typed[start])
            return is_acronym and not self._ends_a_word(text, start)
        if text.typed[end - 1].islower():
            return not self._usage.is_ordinary(text.plain[end - 1])
        lone_opener = end - start == 1 and text.opens_sentence(start)
        return not (lone_opener and self._usage.is_ordinary(text.plain[start]))

    def _ends_a_word(self, text: Text, index: int) -> bool:
        """Whether an acronym only ends a compound: Wi-Fi and WI-FI, but not anti-FI or PD-FI."""
        if index == 0 or text.gaps[index] != "-":
            return False
        before = text.plain[index - 1]
        if self.is_name(before):
            return False
        doubtful = text.typed[index - 1].isupper() and not self._usage.is_word(before)
        return doubtful or not text.typed[index].isupper()


def _released(text: str) -> str:
    """The text with each token in place of the character that held it."""
    return HELD.sub(lambda held: TOKENS[ord(held[0]) - PRIVATE_USE], text)
