"""Numbers as people type them, read exactly."""

import os
import re
from collections.abc import Iterable
from decimal import Decimal
from fractions import Fraction
from typing import TypeAlias

from housemath._core.errors import InputError, quoted
from housemath._core.limits import Limit
from housemath._core.messages import msg

Number: TypeAlias = str | int | float | Decimal | Fraction

NUMBER_LENGTH = Limit(msg("characters in a number"), 200)
EXPONENT = Limit(msg("powers of ten in a number"), 100, msg("Write a smaller exponent."))

_DECIMAL = re.compile(r"[+-]?(?:\d+\.?\d*|\.\d+)(?:e([+-]?\d+))?", re.ASCII | re.IGNORECASE)
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}([, ])\d{3}(?:\1\d{3})*(?:\.\d+)?", re.ASCII)
_AMBIGUOUS_COMMA = re.compile(r"[+-]?[1-9]\d{0,2},\d{3}", re.ASCII)
_SUFFIXES = {"k": 10**3, "m": 10**6, "b": 10**9}


def normalise_text(text: str) -> str:
    """Text with every run of Unicode spaces as one space, and a plain minus sign."""
    return " ".join(text.replace("\N{MINUS SIGN}", "-").split())


def read_number(value: Number, name: str) -> Fraction:
    """An exact number. A float is the decimal that it prints as. `name` is for messages.

    >>> read_number("0,05", "the rate") == read_number("1/20", "the rate") == Fraction(1, 20)
    True
    """
    if isinstance(value, int | Fraction) and not isinstance(value, bool):
        return Fraction(value)
    top, slash, bottom = _text(value).partition("/")
    number = _decimal(top.strip(), value, name)
    if not slash:
        return number
    if divisor := _decimal(bottom.strip(), value, name):
        return number / divisor
    raise InputError(
        msg("{name} divides by zero. Give another denominator.", name=_subject(name, value))
    )


def read_count(value: Number, name: str, *, least: int = 0, most: int | Limit) -> int:
    """A whole number, also as `200k`, `2M`, `1B`, `2e5` or `200_000`.

    >>> read_count("1.5M", "the rounds", most=10**9)
    1500000
    """
    text = _text(value) if isinstance(value, str) else ""
    if scale := _SUFFIXES.get(text[-1:].lower()):
        number = _decimal(text[:-1].strip(), value, name) * scale
    else:
        number = read_number(value, name)
    if isinstance(most, Limit):
        most.check(number)
        most = most.most
    if number.denominator != 1 or not least <= number <= most:
        raise InputError(
            msg(
                "{name} must be a whole number from {least:,} to {most:,}.",
                name=_subject(name, value),
                least=least,
                most=most,
            )
        )
    return number.numerator


def read_rate(value: Number, name: str, *, most: int = 1) -> Fraction:
    """A share from 0 to `most`: `5%`, `0.05`, `0,05` or `1/20`.

    >>> read_rate("5 %", "the rate")
    Fraction(1, 20)
    """
    percent = isinstance(value, str) and _text(value).endswith("%")
    rate = read_number(_text(value)[:-1], name) / 100 if percent else read_number(value, name)
    if not 0 <= rate <= most:
        hint = (
            ""
            if percent or not 0 < rate <= 100 * most
            else msg(" For percent, write {value}%.", value=value)
        )
        raise InputError(
            msg(
                "{name} must be from 0% to {most:.0%}.{hint}",
                name=_subject(name, value),
                most=most,
                hint=hint,
            )
        )
    return rate


def read_amount(value: Number, name: str) -> Fraction:
    """Money, or any other number that must be above zero."""
    amount = read_number(value, name)
    if not Fraction(1, 10**18) <= amount <= 10**18:
        raise InputError(
            msg("{name} must be above 0: from 1e-18 to 1e18.", name=_subject(name, value))
        )
    return amount


def seed_or_random(value: Number | None) -> int:
    """The `--seed` given, or else a random one that is short enough to type again."""
    if value is None:
        return int.from_bytes(os.urandom(4))
    return read_count(value, msg("the seed"), most=2**64 - 1)


def split_values(values: Number | Iterable[Number] | None) -> list[Number]:
    """Several values, given as a list or as text with commas or semicolons between them.

    >>> split_values("1.01,2, 10"), split_values("1,5;2"), split_values(None)
    (['1.01', '2', '10'], ['1,5', '2'], [])
    """
    if isinstance(values, str):
        return [part.strip() for part in values.split(";" if ";" in values else ",")]
    if isinstance(values, Iterable):
        return list(values)
    return [] if values is None else [values]


def _text(value: object) -> str:
    text = str(value)
    NUMBER_LENGTH.check(len(text))
    return normalise_text(text)


def _subject(name: str, value: object) -> str:
    return f"{name[0].upper()}{name[1:]}, {quoted(value)},"


def _decimal(text: str, value: object, name: str) -> Fraction:
    if _AMBIGUOUS_COMMA.fullmatch(text):
        whole, point = text.replace(",", ""), text.replace(",", ".")
        raise InputError(
            msg(
                "{name} reads two ways. Write {whole} or {point}.",
                name=_subject(name, value),
                whole=whole,
                point=point,
            )
        )
    if grouped := _GROUPED.fullmatch(text):
        text = text.replace(grouped[1], "")
    text = re.sub(r"(?<=\d)_(?=\d)", "", text).replace(",", ".")
    if not (match := _DECIMAL.fullmatch(text)):
        raise InputError(
            msg("{name} is not a number. Write it in digits, like 12.", name=_subject(name, value))
        )
    # Checked first: 1e999999999 would take minutes to expand.
    EXPONENT.check(abs(int(match[1] or 0)))
    return Fraction(text)
