"""The exceptions and the warning that a call can raise, and helpers for their messages."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from housemath._core.language import ENGLISH, catalogue, using_language
from housemath._core.messages import Message, joined, msg, translate
from housemath._core.names import NameText, english_name
from housemath._core.spelling import Speller

_LONGEST_NAME = 200


class _TranslatedError(Exception):
    """Its text is in the language chosen when it was raised. `message` can be shown in any."""

    def __init__(self, message: str = "", *more: object) -> None:
        super().__init__(translate(message), *more)
        self.message = message


class InputError(_TranslatedError, ValueError):
    """Bad input. The message names the value, the cause and the remedy."""


class InputWarning(_TranslatedError, UserWarning):
    """Input that was read in one way, but may have been meant in another."""


class Mismatch(_TranslatedError):
    """A check found a contradiction. `result` holds the evidence."""

    def __init__(self, message: str, result: Any = None) -> None:
        super().__init__(message)
        self.result = result


class EnglishAside(Message):
    """A library's own explanation, which cannot be translated and so is shown only in English."""

    def render(self, language: str, speller: Speller) -> str:
        return str(self) if language == ENGLISH else ""


@contextmanager
def language_neutral() -> Iterator[None]:
    """Read numbers as if no language were chosen. A refusal is still in the chosen one."""
    try:
        with using_language(None):
            yield
    except InputError as error:
        raise InputError(error.message) from None


class Diagnostic(Message):
    """What Python or a library said. Other languages quote it, unless the catalogue has it."""

    CONTEXT = "diagnostic"

    def render(self, language: str, speller: Speller) -> str:
        if language == ENGLISH:
            return str(self)
        text = catalogue(language).pgettext(self.CONTEXT, str(self))
        return f"“{text}”" if text == self else text


def quoted(value: object) -> str:
    """A user's value for a message: in quotes, cut short, with control characters escaped.

    >>> print(quoted("a\\tb"))
    'a\\tb'
    """
    try:
        text = str(value)
    except ValueError:  # Python refuses to print integers over 4,300 digits.
        return msg("a very long number")
    return repr(text if len(text) <= 80 else text[:77] + "...")


def unknown(kind: str, name: object, known: Iterable[str]) -> InputError:
    """The refusal of a name, with the nearest one and the full list.

    >>> print(unknown("plan", "flta", ["flat", "paroli"]))
    Unknown plan 'flta'. Did you mean flat? Choose from: flat, paroli.
    """
    from difflib import get_close_matches

    names = list(known)
    near = get_close_matches(quoted(name)[1:-1], names, n=1)
    sentences = [msg("Unknown {kind} {name}.", kind=kind, name=quoted(name))]
    sentences += [msg("Did you mean {name}?", name=it) for it in near]
    choices = msg("Choose from: {names}.", names=joined(names, ", "))
    return InputError(joined([*sentences, choices if names else msg("There are none here.")]))


def one_of(value: object, kind: str, known: Iterable[str]) -> str:
    """The known name that `value` spells, in any letter case and any language that we have."""
    names = {name.lower(): name for name in known}
    typed = value.strip().lower() if isinstance(value, str) else None
    if typed is not None and typed not in names and len(typed) < _LONGEST_NAME:
        typed = english_name(typed, names)
    if typed not in names:
        raise unknown(kind, value, map(NameText, names.values()))
    return names[typed]
