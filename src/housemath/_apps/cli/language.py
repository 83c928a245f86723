"""The option `--lang`. It is read before the rest, since help and refusals depend on it."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from housemath._core.errors import InputError
from housemath._core.language import choose_language, using_language
from housemath._core.messages import msg

FLAG = "--lang"


def split_language(tokens: Sequence[str]) -> tuple[str | None, list[str]]:
    """The language that the option asks for, and the other tokens.

    Without the option, the library reads HOUSEMATH_LANG itself. Here a wrong one is refused.
    """
    tag, others, left = os.environ.get("HOUSEMATH_LANG") or None, [], iter(tokens)
    typed = False
    for token in left:
        flag, equals, value = token.partition("=")
        if token == "--":
            others += [token, *left]
        elif flag == FLAG:
            tag, typed = value if equals else next(left, ""), True
        else:
            others.append(token)
    if tag is None:
        return None, others
    from housemath._core.preferences import read_language

    if not tag or tag.startswith("--"):
        raise InputError(msg("[--lang] needs a language's code, as in [--lang es]."))
    try:
        code = read_language(tag)
    except InputError as error:
        if typed:
            raise
        reason = error.message
        raise InputError(msg("In the variable HOUSEMATH_LANG: {reason}", reason=reason)) from None
    return code if typed else None, others


@contextmanager
def speaking(code: str | None) -> Iterator[None]:
    """Choose a language for one run, in every thread. With None, the present choice stands."""
    if code is None:
        yield
        return
    before = choose_language(code)
    try:
        with using_language(code):
            yield
    finally:
        choose_language(before)
