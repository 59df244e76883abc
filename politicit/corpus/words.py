"""What counts as a word, a link or a mention, for every stage alike."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Collection, Iterable
from functools import cache
from itertools import chain

Words = tuple[str, ...]

WORD = re.compile(r"[^\W\d_\u02bc¹²³\u2070-\u2079]+|\d+")  # Those count as letters in Python.
HASHTAG = re.compile(r"#(\w{1,140})")
EMAIL = re.compile(r"(?<![\w.+-])[\w.+-]+@[\w-]+(?:\.[\w-]+)*\.[A-Za-z]{2,}\b")
MENTION = re.compile(r"[@\N{FULLWIDTH COMMERCIAL AT}]\w+")
_FULL_LINK = r"(?:https?://|www\.)\S+"
_BARE_LINK = r"(?<![\w.-])(?:[\w-]+\.)+(?:[a-z]{2,}/\S+|(?-i:it|com|org|net|eu|es|info)\b)"
LINK = re.compile(f"{_FULL_LINK}|{_BARE_LINK}", re.IGNORECASE)
_MAY_HAVE_LINK = re.compile(r"\.\w|://")


@cache
def plain(word: str) -> str:
    """Without case and accents."""
    letters = unicodedata.normalize("NFKD", word)
    return "".join(letter for letter in letters if not unicodedata.combining(letter)).casefold()


def plain_words(text: str) -> tuple[str, ...]:
    return tuple(map(plain, WORD.findall(unicodedata.normalize("NFC", text))))


def replace_addresses(
    text: str, email: str, link: str, mention: str | Callable[[re.Match[str]], str]
) -> str:
    if _MAY_HAVE_LINK.search(text):  # Far quicker than the patterns that it spares.
        text = " ".join(
            LINK.sub(link, EMAIL.sub(email, piece)) if "." in piece or ":/" in piece else piece
            for piece in text.split(" ")
        )
    return MENTION.sub(mention, text)


def bare(text: str) -> str:
    """The text without addresses, on one line: what duplicates and languages are judged by."""
    return " ".join(replace_addresses(text, "", "", "").split())


class Usage:
    """Whether a plain word is an ordinary one, by the lexicon and by the corpus's letter case."""

    def __init__(self, texts: Iterable[str], lexicon: Collection[str]) -> None:
        self._lexicon = lexicon
        self._lower_minus_capital: Counter[str] = Counter()
        for piece, times in Counter(chain.from_iterable(map(str.split, texts))).items():
            for word in WORD.findall(HASHTAG.sub("", piece)):
                self._lower_minus_capital[plain(word)] += times if word.islower() else -times

    def is_word(self, word: str) -> bool:
        """If either says so."""
        return word in self._lexicon or self._lower_minus_capital[word] > 0

    def is_ordinary(self, word: str) -> bool:
        """If both say so, as a name's spelling needs before it is left unmasked."""
        balance = self._lower_minus_capital[word]
        return word in self._lexicon and balance >= 0 if self._lexicon else balance > 0

    def means_acronym(self, typed: str) -> bool:
        """One that is also an ordinary word, like SI, needs its capitals."""
        return (typed.isupper() and typed.isascii()) or not self.is_ordinary(plain(typed))
