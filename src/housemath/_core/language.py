"""The chosen language, and its gettext catalogue."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from gettext import NullTranslations

ENGLISH = "en"
CATALOGUES = Path(__file__).parents[1] / "_locale"

_setting: str | None = None
# Holds for one thread or task, over the setting. "" is no language chosen.
_override: ContextVar[str | None] = ContextVar("language", default=None)


@cache
def languages() -> tuple[str, ...]:
    """English, and the code of each catalogue."""
    return (ENGLISH, *sorted(path.stem for path in CATALOGUES.glob("*.mo")))


def language_of(tag: object) -> str | None:
    """The language that a tag such as "es" or "es_MX.UTF-8" names, if we have it."""
    code = str(tag).strip().lower().replace("_", "-").partition(".")[0]
    return next((it for it in (code, code.partition("-")[0]) if it in languages()), None)


def chosen_language() -> str | None:
    """None if the user chose none: then text is in English, and no way of writing is assumed."""
    if (code := _override.get()) is not None:
        return code or None
    return _setting or ((tag := os.environ.get("HOUSEMATH_LANG")) and language_of(tag)) or None


def language_is_ignored() -> bool:
    """Whether this runs inside `using_language(None)`."""
    return _override.get() == ""


def choose_language(code: str | None) -> str | None:
    """For the whole process. The code must be one of `languages()`. Returns the choice before."""
    global _setting
    before, _setting = _setting, code
    return before


@contextmanager
def using_language(code: str | None) -> Iterator[None]:
    """Choose a language for a block. With None, the block acts as if none were chosen."""
    token = _override.set(code or "")
    try:
        yield
    finally:
        _override.reset(token)


@cache
def catalogue(code: str) -> "NullTranslations":
    import gettext  # Here, because English messages need none.

    if code == ENGLISH:
        return gettext.NullTranslations()
    with (CATALOGUES / f"{code}.mo").open("rb") as file:
        return gettext.GNUTranslations(file)
