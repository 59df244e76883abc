"""What counts as a word, a link or a mention, for every stage alike."""

import re
import unicodedata
from collections.abc import Callable
from functools import cache

WORD = re.compile(r"[^\W_]+")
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
