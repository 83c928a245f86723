"""Messages: templates with named values, which can be shown in any language.

A `Message` is also a `str` that holds its English, with parameters spelt as the command's options.
That is what JSON and CSV carry, so they never change with the language. Whatever shows a message to
a person calls `translate`. String operations such as `+`, `join` and f-strings give plain English,
so build on a message with `msg` or `joined` instead.
"""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from string import Formatter
from typing import Any, Self

from housemath._core.language import ENGLISH, catalogue, chosen_language
from housemath._core.spelling import PARAMETER, SPELLER, Speller, as_option


class Message(str):
    """The base class is text that is the same in every language. A subclass writes `render`."""

    def render(self, language: str, speller: Speller) -> str:
        return str(self)


class _Composed(Message):
    """A message that is made from its `parts`."""

    parts: tuple[Any, ...]

    def __new__(cls, *parts: Any) -> Self:
        message = super().__new__(cls, cls.compose(ENGLISH, as_option, *parts))
        message.parts = parts
        return message

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), self.parts

    def render(self, language: str, speller: Speller) -> str:
        return self.compose(language, speller, *self.parts)

    @staticmethod
    def compose(language: str, speller: Speller, /, *parts: Any) -> str:
        raise NotImplementedError


class _Template(_Composed):
    @staticmethod
    def compose(language: str, speller: Speller, /, *parts: Any) -> str:
        context, template, plural, values = parts
        if language == ENGLISH:
            template = plural if plural and values["count"] != 1 else template
        elif plural:
            template = catalogue(language).ngettext(template, plural, values["count"])
        else:
            lookup = catalogue(language)
            template = lookup.pgettext(context, template) if context else lookup.gettext(template)
        pieces = []
        for text, name, spec in _parsed(template, speller):
            pieces += [text, _rendered(values[name], language, speller, spec) if name else ""]
        return "".join(pieces)


class _Joined(_Composed):
    @staticmethod
    def compose(language: str, speller: Speller, /, *parts: Any) -> str:
        separator, *items = (_rendered(part, language, speller) for part in parts)
        return separator.join(items)


class _Capitalised(_Composed):
    @staticmethod
    def compose(language: str, speller: Speller, /, *parts: Any) -> str:
        text = _rendered(parts[0], language, speller)
        # A keyword such as rounds= is code, whose case counts.
        return text if text.partition(" ")[0].endswith("=") else text[:1].upper() + text[1:]


class NumberText(Message):
    """A number as English writes it, such as "1,234.5%". A language changes only its marks."""

    def render(self, language: str, speller: Speller) -> str:
        return self.translate(_marks(language))


def msg(template: str, /, **values: object) -> Message:
    """A message. The template must be a literal, so that Babel can extract it.

    >>> message = msg("Give [--rounds {count:,}].", count=2000)
    >>> message, translate(message)
    ('Give --rounds 2,000.', 'Give rounds="2,000".')
    """
    return _Template("", template, "", values)


def msg_in(context: str, template: str, /, **values: object) -> Message:
    """The same, where one English text needs different translations in different contexts."""
    return _Template(context, template, "", values)


def plural(one: str, many: str, count: int, /, **values: object) -> Message:
    """A message whose wording depends on a number, which it may show as `{count:,}`."""
    return _Template("", one, many, {**values, "count": count})


def parameter(flag: str) -> Message:
    """A parameter whose flag is only known at run time, such as "rounds"."""
    return _Template("", f"[--{flag}]", "", {})


def data_text(context: str, text: str) -> Message:
    """Text that comes from data. A script finds it for the catalogues; any other stays as it is."""
    return (
        _Template(context, text.replace("{", "{{").replace("}", "}}"), "", {})
        if "[--" not in text
        else Message(text)
    )


def joined(items: Iterable[object], separator: str = " ") -> Message:
    """Messages and plain texts, one after another. Empty ones are left out."""
    return _Joined(separator, *(item for item in items if item not in ("", None)))


def joined_with_and(items: Iterable[object]) -> Message:
    return joined(items, msg(" and "))


def joined_with_or(items: Iterable[object]) -> Message:
    return joined(items, msg(" or "))


def capitalised(text: str) -> Message:
    return _Capitalised(text)


def translate(text: str) -> str:
    """A message in the chosen language, for the front end in use. Other text stays as it is."""
    if isinstance(text, Message):
        return text.render(chosen_language() or ENGLISH, SPELLER.get())
    return text


def translate_all(value: Any) -> Any:
    """A copy of JSON-like data, such as a chart, with every message in it translated."""
    if isinstance(value, Mapping):
        return {key: translate_all(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return list(map(translate_all, value))
    return translate(value) if isinstance(value, str) else value


def number_marks(language: str) -> tuple[str, str]:
    """A language's decimal mark and its thousands separator."""
    marks = msg_in("decimal mark", "."), msg_in("thousands separator", ",")
    return marks[0].render(language, as_option), marks[1].render(language, as_option)


@lru_cache
def _marks(language: str) -> dict[int, str]:
    return dict(zip(map(ord, ".,"), number_marks(language), strict=True))


@lru_cache(maxsize=4096)
def _parsed(template: str, speller: Speller) -> list[tuple[str, str | None, str]]:
    """Each piece of literal text, with the name and the format of the value that follows it."""
    spelt = PARAMETER.sub(lambda found: speller(found[1], found[2] or ""), template)
    return [(text, name, spec or "") for text, name, spec, _ in Formatter().parse(spelt)]


def _rendered(value: object, language: str, speller: Speller, spec: str = "") -> str:
    if isinstance(value, Message):
        return format(value.render(language, speller), spec)
    text = format(value, spec)
    return text.translate(_marks(language)) if spec and language != ENGLISH else text
