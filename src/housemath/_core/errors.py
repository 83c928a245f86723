"""The two exceptions that a call can raise, and helpers for their messages."""

from collections.abc import Iterable
from difflib import get_close_matches
from typing import Any


class InputError(ValueError):
    """Bad input. The message names the value, the cause and the remedy."""


class Mismatch(Exception):
    """A check found a contradiction. `result` holds the evidence."""

    def __init__(self, message: str, result: Any = None) -> None:
        super().__init__(message)
        self.result = result


def quoted(value: object) -> str:
    """A user's value for a message: in quotes, cut short, with control characters escaped.

    >>> print(quoted("a\\tb"))
    'a\\tb'
    """
    try:
        text = str(value)
    except ValueError:  # Python refuses to print integers over 4,300 digits.
        return "a very long number"
    return repr(text if len(text) <= 80 else text[:77] + "...")


def unknown(kind: str, name: object, known: Iterable[str]) -> InputError:
    """The refusal of a name, with the nearest one and the full list.

    >>> print(unknown("plan", "flta", ["flat", "paroli"]))
    Unknown plan 'flta'. Did you mean flat? Choose from: flat, paroli.
    """
    names = list(known)
    near = get_close_matches(quoted(name)[1:-1], names, n=1)
    hint = f" Did you mean {near[0]}?" if near else ""
    choices = f"Choose from: {', '.join(names)}." if names else "There are none here."
    return InputError(f"Unknown {kind} {quoted(name)}.{hint} {choices}")


def one_of(value: object, kind: str, known: Iterable[str]) -> str:
    """The known name that `value` spells, in any letter case."""
    names = {name.lower(): name for name in known}
    if not isinstance(value, str) or value.strip().lower() not in names:
        raise unknown(kind, value, names.values())
    return names[value.strip().lower()]
