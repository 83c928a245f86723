"""Choosing the language from Python."""

from housemath._core.errors import unknown
from housemath._core.language import choose_language, language_of, languages
from housemath._core.messages import msg


def set_language(language: str | None) -> None:
    """Choose the language of printed results, charts and errors, and of the numbers that you type.

    It holds for the whole process. With None, the variable HOUSEMATH_LANG decides, or else English
    is used. `to_dict()` and `to_csv()` never change with the language.
    """
    choose_language(None if language is None else read_language(language))


def read_language(tag: str) -> str:
    if code := language_of(tag):
        return code
    raise unknown(msg("language"), tag, languages())
