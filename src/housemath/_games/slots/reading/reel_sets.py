"""Reading a set of reels: weighted cells, or strips."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from difflib import get_close_matches
from pathlib import Path
from typing import Any, TypeAlias

from housemath._core.errors import InputError, quoted
from housemath._core.limits import Limit
from housemath._core.messages import joined, msg
from housemath._games.slots.reading.values import WEIGHT, Table, name_of, table_of, whole_of
from housemath._games.slots.reels import Cells, Reels, Strip

REELS = Limit(msg("reels in a slot"), 10)
SYMBOLS = Limit(msg("symbols in a slot"), 60)
STOPS = Limit(msg("stops on a slot's strip"), 10_000)

NamedReel: TypeAlias = dict[str, int] | list[str]  # Weights or a strip, with symbols by name.


def read_reel_set(
    table: Table, prefix: str, count: int | None, folder: Path, declared: Sequence[str]
) -> Sequence[NamedReel]:
    weights_key, strips_key = f"{prefix}weights", f"{prefix}strips"
    if ("weights" in table) == ("strips" in table):
        raise InputError(
            msg(
                "Give either [{weights_key}] or {strips_key}: exactly one of the two.",
                weights_key=weights_key,
                strips_key=strips_key,
            )
        )
    if "weights" in table:
        if count is None:
            raise InputError(
                msg("The key reels is missing, and [weights] needs it. Add reels = 5.")
            )
        return _weights(table_of(table["weights"], weights_key), weights_key, count)
    strips = _strips(table["strips"], strips_key, folder, declared)
    if count not in (None, len(strips)):
        raise InputError(
            msg(
                "{strips_key} has {found} reels, not {reels}. Make them agree.",
                strips_key=strips_key,
                found=len(strips),
                reels=count,
            )
        )
    return strips


def _weights(table: Table, key: str, count: int) -> list[dict[str, int]]:
    SYMBOLS.check(len(table))
    reels: list[dict[str, int]] = [{} for _ in range(count)]
    what = msg("A symbol in [{key}]", key=key)
    for name, value in table.items():
        given = value if isinstance(value, list) else [value] * count
        if len(given) != count:
            raise InputError(
                msg(
                    "{key}.{name} has {weights} weights for {reels} reels. Give one for each reel.",
                    key=key,
                    name=name,
                    weights=len(given),
                    reels=count,
                )
            )
        for reel, weight in zip(reels, given, strict=True):
            reel[name_of(name, what)] = whole_of(weight, f"{key}.{name}", 0, WEIGHT)
    for number, reel in enumerate(reels, 1):
        WEIGHT.check(sum(reel.values()))
        if not any(reel.values()):
            raise InputError(
                msg(
                    "[{key}] leaves reel {number} empty. Give a symbol some weight.",
                    key=key,
                    number=number,
                )
            )
    return reels


def _strips(value: Any, key: str, folder: Path, declared: Sequence[str]) -> list[list[str]]:
    if isinstance(value, str) and value.isprintable():
        from housemath._games.slots.reading.strips_file import read_columns  # Slow to import.

        try:
            value = read_columns(folder / value, set(declared), STOPS)
        except InputError as error:
            raise InputError(joined([key, error.message], ": ")) from error
    if not (isinstance(value, list) and value and all(isinstance(s, list) and s for s in value)):
        raise InputError(
            msg(
                '{key} must list the symbols of each reel, like [["A", "B"], ["B", "A"]], or '
                'name a file, like "reels.csv".',
                key=key,
            )
        )
    REELS.check(len(value))
    STOPS.check(max(map(len, value)))
    what = msg("A symbol in {key}", key=key)
    strips = [[name_of(stop, what) for stop in strip] for strip in value]
    _check_spelling(Counter(stop for strip in strips for stop in strip), key, declared)
    return strips


def _check_spelling(stops: Mapping[str, int], key: str, declared: Sequence[str]) -> None:
    """A symbol without a pay is a blank, so a typing error would silently change the odds."""
    SYMBOLS.check(len(stops))
    folded = {name.casefold(): name for name in declared if name in stops}
    for name in (name for name in stops if name not in declared):
        closeness = 0.75 if stops[name] == 1 else 1
        if near := get_close_matches(name.strip().casefold(), folded, 1, closeness):
            raise InputError(
                msg(
                    "{key} has the unknown symbol {name}. Did you mean {nearest}? If it is a "
                    'blank, write "{blank}" = {{}} under [pays].',
                    key=key,
                    name=quoted(name),
                    nearest=folded[near[0]],
                    blank=name,
                )
            )


def numbered(reels: Iterable[NamedReel], number: Mapping[str, int]) -> Reels:
    return tuple(
        Cells.of({number[name]: weight for name, weight in reel.items() if weight})
        if isinstance(reel, dict)
        else Strip(tuple(number[name] for name in reel))
        for reel in reels
    )
