"""The kinds of value in a slot file. Each reader takes the value and its key, for messages."""

from collections.abc import Callable, Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from typing import Any, TypeAlias, TypeVar

from housemath._core.errors import InputError, quoted, unknown
from housemath._core.limits import Limit
from housemath._core.messages import joined_with_or, msg
from housemath._core.numbers import read_number
from housemath._games.slots.reels import Drawn

T = TypeVar("T")
Table: TypeAlias = Mapping[str, Any]

NAME_LENGTH = Limit(msg("characters in the name of a slot or a symbol"), 100)
WEIGHT = Limit(
    msg("units of weight on a slot's reel"), 10**9, msg("Divide the weights by a common factor.")
)
DRAWN_VALUES = Limit(msg("values of a slot's drawn number"), 2000)


def check_keys(table: Mapping[str, Any], kind: str, known: str) -> None:
    for key in table:
        if key not in known.split():
            raise unknown(kind, key, known.split())


def required(table: Mapping[str, Any], key: str, example: str) -> Any:
    if key not in table:
        raise InputError(msg("The key {key} is missing. Add {example}.", key=key, example=example))
    return table[key]


def table_of(value: Any, key: str) -> Mapping[str, Any]:
    if not isinstance(value, dict):
        raise InputError(
            msg("{key} must be a table of key = value, not {value}.", key=key, value=quoted(value))
        )
    return value


def name_of(value: Any, key: str) -> str:
    text = str(value) if type(value) is int and abs(value) < 10**18 else value
    if not isinstance(text, str) or not text.strip():
        raise InputError(
            msg(
                '{key} must be a name in quotes, like "A", not {value}.',
                key=key,
                value=quoted(value),
            )
        )
    NAME_LENGTH.check(len(text))
    return text


def amount_of(value: Any, key: str, *, positive: bool = False) -> Fraction:
    if type(value) not in (int, Decimal, Fraction):
        raise InputError(
            msg("{key} must be a number without quotes, not {value}.", key=key, value=quoted(value))
        )
    amount = read_number(value, msg("the key {key}", key=key))
    if amount < 0 or (positive and not amount):
        raise InputError(
            msg("{key} must be above 0, not {value}.", key=key, value=quoted(value))
            if positive
            else msg("{key} must be 0 or more, not {value}.", key=key, value=quoted(value))
        )
    return amount


def whole_of(value: Any, key: str, least: int, most: Limit) -> int:
    number = amount_of(value, key, positive=least > 0)
    if number.denominator != 1:
        raise InputError(
            msg("{key} must be a whole number, not {value}.", key=key, value=quoted(value))
        )
    most.check(number)
    return number.numerator


def heading_of(value: Any, key: str, known: str) -> Table:
    """A table that may hold only the `known` keys."""
    check_keys(table_of(value, key), msg("key in [{key}]", key=key), known)
    return table_of(value, key)


def list_of(value: Any, key: str, most: Limit) -> list[Any]:
    if not (isinstance(value, list) and value):
        raise InputError(
            msg(
                "{key} must be a list in square brackets that is not empty, not {value}.",
                key=key,
                value=quoted(value),
            )
        )
    most.check(len(value))
    return value


def flag_of(value: Any, key: str) -> bool:
    if not isinstance(value, bool):
        raise InputError(
            msg("{key} must be true or false, not {value}.", key=key, value=quoted(value))
        )
    return value


def choice_of(value: Any, key: str, choices: Sequence[T]) -> T:
    if value not in choices:
        raise InputError(
            msg(
                "{key} must be {choices}, not {value}.",
                key=key,
                choices=joined_with_or(f'"{choice}"' for choice in choices),
                value=quoted(value),
            )
        )
    return choices[choices.index(value)]


def drawn_of(value: Any, key: str, *, positive: bool = True) -> Drawn:
    """A plain number, or a table of `values` and `weights`."""
    if not isinstance(value, dict):
        return Drawn.plain(amount_of(value, key, positive=positive))
    heading_of(value, key, "values weights")
    if "values" not in value:
        required({}, f"{key}.values", "values = [2, 3]")
    values = list_of(value["values"], f"{key}.values", DRAWN_VALUES)
    weights = list_of(value.get("weights", [1] * len(values)), f"{key}.weights", DRAWN_VALUES)
    weights = [whole_of(weight, f"{key}.weights", 0, WEIGHT) for weight in weights]
    WEIGHT.check(sum(weights))
    if len(weights) != len(values) or not any(weights):
        raise InputError(
            msg(
                "{key} needs one weight for each of its {count} values, and not all of them 0.",
                key=key,
                count=len(values),
            )
        )
    values = [amount_of(each, f"{key}.values", positive=positive) for each in values]
    kept = [pair for pair in zip(values, weights, strict=True) if pair[1]]
    return Drawn(*zip(*kept, strict=True)) if len(kept) > 1 else Drawn.plain(kept[0][0])


def by_count(
    value: Any, key: str, most: int, read: Callable[[Any, str], T], none: T
) -> tuple[T, ...]:
    """An entry for every count from 0. A missing count takes the nearest entry below it."""
    entries = table_of(value, key)
    counts = [str(count) for count in range(1, most + 1)]
    for count in entries:
        if count not in counts:
            raise InputError(
                msg(
                    "{key} has the count {count}, and this window allows 1 to {most}. Write "
                    "it like {{ {example} = 10 }}.",
                    key=key,
                    count=quoted(count),
                    most=most,
                    example=min(most, 3),
                )
            )
    filled = [none]
    for count in counts:
        filled.append(read(entries[count], f"{key}.{count}") if count in entries else filled[-1])
    return tuple(filled)
