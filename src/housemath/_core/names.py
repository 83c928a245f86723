"""Names that users type, such as those of games and bets, in other languages.

A catalogue has each word of a name under the context "name". Its translation lists the words that
are accepted for it, with commas between them, and the first is the one shown. Every language's
words are accepted, whichever is chosen.
"""

import re
import unicodedata
from collections.abc import Iterable

from housemath._core.language import ENGLISH, catalogue, languages
from housemath._core.messages import Message, joined, number_marks
from housemath._core.spelling import Speller

CONTEXT = "name"
WORD = re.compile(r"\b[^\W\d_]{2,}(?:-[^\W\d_]+)*\b")
_DECIMAL_POINT = re.compile(r"(?<=\d)\.(?=\d)")


class NameText(Message):
    """A name such as "stake/dice" or "under:49.50". A word that no catalogue has stays as it is.

    A decimal point becomes the language's mark, so that the name can be typed as it is shown.
    """

    def render(self, language: str, speller: Speller) -> str:
        text = _DECIMAL_POINT.sub(number_marks(language)[0], self)
        return WORD.sub(lambda word: _translations(word[0], language)[0], text)


def name_list(names: Iterable[str]) -> Message:
    return joined(map(NameText, names), ", ")


def english_name(text: str, known: Iterable[str]) -> str:
    """The text, with each word that translates a word of the `known` names put into English."""
    words = {word for name in known for word in WORD.findall(name.lower())}
    english = {
        _without_accents(translation): word
        for language in reversed(languages())  # English comes last, so its own words win.
        for word in sorted(words)
        for translation in _translations(word, language)
    }
    composed = unicodedata.normalize("NFC", text)
    return WORD.sub(lambda word: english.get(_without_accents(word[0]), word[0]), composed)


def _translations(word: str, language: str) -> list[str]:
    if language == ENGLISH:
        return [word]
    return catalogue(language).pgettext(CONTEXT, word).split(", ")


def _without_accents(word: str) -> str:
    letters = unicodedata.normalize("NFD", word.lower())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))
