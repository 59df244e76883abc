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
    """The word without case and accents."""
    letters = unicodedata.normalize("NFKD", word)
    return "".join(letter for letter in letters if not unicodedata.combining(letter)).casefold()


def plain_words(text: str) -> tuple[str, ...]:
    return tuple(map(plain, WORD.findall(unicodedata.normalize("NFC", text))))


def replace_addresses(
    text: str, email: str, link: str, mention: str | Callable[[re.Match[str]], str]
) -> str:
    """The text with each e-mail address, link and @mention replaced by what is given for it."""
    if _MAY_HAVE_LINK.search(text):  # Far quicker than the patterns that it spares.
        pieces = []
        for piece in text.split(" "):
            if "." in piece or ":/" in piece:
                piece = LINK.sub(link, EMAIL.sub(email, piece))
            pieces.append(piece)
        text = " ".join(pieces)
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
        """Whether the lexicon has the word, or the corpus mostly has it in lower case."""
        return word in self._lexicon or self._lower_minus_capital[word] > 0

    def is_ordinary(self, word: str) -> bool:
        """Whether lexicon and corpus agree that it is a word. Only then may a name be left."""
        balance = self._lower_minus_capital[word]
        if not self._lexicon:
            return balance > 0
        return word in self._lexicon and balance >= 0

    def means_acronym(self, typed: str) -> bool:
        """Whether an acronym is meant. One that is also a word, like SI, needs capitals."""
        return (typed.isupper() and typed.isascii()) or not self.is_ordinary(plain(typed))
