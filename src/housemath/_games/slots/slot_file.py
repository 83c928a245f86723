"""Reading a slot file. It is a stored format: a file that reads today must always play the same."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from decimal import Decimal
from difflib import get_close_matches
from fractions import Fraction
from itertools import pairwise, product
from pathlib import Path
from typing import Any, TypeAlias

from housemath._core.errors import InputError, quoted, unknown
from housemath._core.formatting import number_text
from housemath._core.limits import Limit
from housemath._core.messages import joined, msg, msg_in
from housemath._core.numbers import read_number
from housemath._games.slots.machine import NO_SYMBOL, Cells, Machine, Reels, Strip
from housemath._games.slots.rule import UNITS
from housemath._io.toml import parse_toml, read_toml

SLOT_FILE = Limit(msg("bytes in a slot file"), 500_000, msg("Keep long strips in a CSV file."))
REELS = Limit(msg("reels in a slot"), 10)
ROWS = Limit(msg("rows in a slot"), 10)
LINES = Limit(msg("lines in a slot"), 500, msg("To pay every path, write ways = true."))
SYMBOLS = Limit(msg("symbols in a slot"), 60)
NAME_LENGTH = Limit(msg("characters in the name of a slot or a symbol"), 100)
STOPS = Limit(msg("stops on a slot's strip"), 10_000)
WEIGHT = Limit(
    msg("units of weight on a slot's reel"), 10**9, msg("Divide the weights by a common factor.")
)
AWARD = Limit(msg("free spins in one award"), 1000)

_KEYS = "name rows reels lines ways wild wild_multiplier weights strips pays scatter free cap"
_SCATTER_KEYS = "symbol pays free_spins multiplier"

NamedReel: TypeAlias = dict[str, int] | list[str]  # Weights or a strip, with symbols by name.


def read_machine(path: Path) -> Machine:
    return machine_from(read_toml(path, SLOT_FILE), path)


def parse_machine(text: str, path: Path) -> Machine:
    return machine_from(parse_toml(text, path.name), path)


def machine_from(table: Mapping[str, Any], path: Path) -> Machine:
    """The machine in a file's table. A file of strips is looked for beside `path`."""
    try:
        machine = _machine(table, path)
        _check_size(machine)
        _check_free_spins_end(machine)
    except InputError as error:
        raise InputError(joined([path.name, error.message], ": ")) from error
    return machine


def check_not_an_input(machine: Machine, path: Path) -> None:
    """Refuse to write over a file that the machine was read from, under any of its names."""
    for source in machine.files:
        with suppress(OSError):
            if path.samefile(source):
                raise InputError(
                    msg(
                        "Cannot write {path}: {machine} is read from it, and an input is "
                        "never overwritten. Choose another name.",
                        path=path,
                        machine=machine.name,
                    )
                )


def _machine(table: Mapping[str, Any], path: Path) -> Machine:
    _check_keys(table, msg_in("in a file", "key"), _KEYS)
    _check_headings(table)
    scatter = _table(table.get("scatter", {}), "scatter")
    _check_keys(scatter, msg("key in [scatter]"), _SCATTER_KEYS)
    rows = _whole(_required(table, "rows", "rows = 3"), "rows", 1, ROWS)
    pays = _table(_required(table, "pays", msg("[pays], and under it A = {{ 3 = 10 }}")), "pays")
    SYMBOLS.check(len(pays))
    roles = {"wild": table["wild"]} if "wild" in table else {}
    if "scatter" in table:
        roles["scatter.symbol"] = _required(scatter, "symbol", msg('symbol = "S" under [scatter]'))
    roles = {key: _name(value, key) for key, value in roles.items()}
    base, free = _base_and_free_reels(table, path.parent, [*pays, *roles.values()])
    on_reels = list(dict.fromkeys(name for reel in (*base, *free) for name in reel))
    SYMBOLS.check(len(on_reels))
    for key, name in (*(("[pays]", name) for name in pays), *roles.items()):
        if name not in on_reels:
            hint = unknown(msg("symbol"), name, on_reels).message
            raise InputError(msg("{key} names a symbol on no reel. {hint}", key=key, hint=hint))
    _check_roles(table, roles)
    # The wild comes first, so that its own pay wins a tie on a line.
    symbols = sorted(on_reels, key=lambda name: name != roles.get("wild"))
    number = {name: index for index, name in enumerate(symbols)}
    awards = _by_count(scatter.get("free_spins", {}), "scatter.free_spins", rows * len(base))
    if "free" in table and not any(awards):
        raise InputError(
            msg("[free] is never used. Add free_spins = {{ 3 = 10 }} under [scatter].")
        )
    sources = table.get("strips"), table.get("free", {}).get("strips")
    return Machine(
        name=_name(table.get("name", path.stem[: NAME_LENGTH.most]), "name"),
        rows=rows,
        symbols=tuple(symbols),
        base=_numbered(base, number),
        free=_numbered(free, number),
        has_free_reels="free" in table,
        lines=_lines(table, len(base), rows),
        pays=tuple(_run_pays(pays.get(name, {}), f"pays.{name}", len(base)) for name in symbols),
        wild=number.get(roles.get("wild", ""), NO_SYMBOL),
        wild_multiplier=_amount(table.get("wild_multiplier", 1), "wild_multiplier", positive=True),
        scatter=number.get(roles.get("scatter.symbol", ""), NO_SYMBOL),
        scatter_pays=_by_count(scatter.get("pays", {}), "scatter.pays", rows * len(base)),
        free_spins=tuple(_whole(award, "scatter.free_spins", 0, AWARD) for award in awards),
        multiplier=_amount(scatter.get("multiplier", 1), "scatter.multiplier", positive=True),
        cap=_amount(table["cap"], "cap", positive=True) if "cap" in table else None,
        files=(path, *(path.parent / name for name in sources if isinstance(name, str))),
    )


def _check_headings(table: Mapping[str, Any]) -> None:
    """In TOML a key belongs to the heading above it, so `cap = 500` could become a symbol."""
    free = table.get("free")
    inner = {"free.weights": free.get("weights")} if isinstance(free, dict) else {}
    for (heading, under), key in product({**table, **inner}.items(), ("cap", "wild_multiplier")):
        if isinstance(under, dict) and isinstance(under.get(key), int | Decimal):
            raise InputError(
                msg(
                    "{key} stands under [{heading}]. Move it above the first heading.",
                    key=key,
                    heading=heading,
                )
            )


def _check_roles(table: Mapping[str, Any], roles: Mapping[str, str]) -> None:
    wild, scatter, pays = roles.get("wild"), roles.get("scatter.symbol"), table["pays"]
    if wild and wild == scatter:
        raise InputError(
            msg("{wild} is both wild and scatter.symbol. Use two symbols.", wild=quoted(wild))
        )
    if pays.get(scatter):
        raise InputError(
            msg(
                "pays.{scatter} is for the scatter. Move it to pays under [scatter].",
                scatter=scatter,
            )
        )
    if table.get("ways") is True and pays.get(wild):
        raise InputError(
            msg("pays.{wild} is for the wild, which has no pay with ways. Remove it.", wild=wild)
        )
    if "wild_multiplier" in table and not wild:
        raise InputError(msg('wild_multiplier needs a wild. Add wild = "W", or remove it.'))


def _base_and_free_reels(
    table: Mapping[str, Any], folder: Path, declared: Sequence[str]
) -> tuple[Sequence[NamedReel], Sequence[NamedReel]]:
    """The reels of the paid spin, and those of free spins."""
    count = _whole(table["reels"], "reels", 1, REELS) if "reels" in table else None
    base = _reel_set(table, "", count, folder, declared)
    if "free" not in table:
        return base, base
    free, names = _table(table["free"], "free"), {name for reel in base for name in reel}
    if free and free.keys() <= names - {"weights", "strips"}:
        free = {"weights": free}
    _check_keys(free, msg("key in [free]"), "weights strips")
    return base, _reel_set(free, "free.", len(base), folder, [*declared, *sorted(names)])


def _reel_set(
    table: Mapping[str, Any], prefix: str, count: int | None, folder: Path, declared: Sequence[str]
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
        return _weights(_table(table["weights"], weights_key), weights_key, count)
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


def _weights(table: Mapping[str, Any], key: str, count: int) -> list[dict[str, int]]:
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
            reel[_name(name, what)] = _whole(weight, f"{key}.{name}", 0, WEIGHT)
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
        from housemath._games.slots.strips_file import read_columns  # Slow to import.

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
    strips = [[_name(stop, what) for stop in strip] for strip in value]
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


def _numbered(reels: Iterable[NamedReel], number: Mapping[str, int]) -> Reels:
    return tuple(
        Cells({number[name]: weight for name, weight in reel.items() if weight})
        if isinstance(reel, dict)
        else Strip(tuple(number[name] for name in reel))
        for reel in reels
    )


def _lines(table: Mapping[str, Any], reels: int, rows: int) -> tuple[tuple[int, ...], ...]:
    ways, lines = table.get("ways", False), table.get("lines", [])
    if not isinstance(ways, bool):
        raise InputError(
            msg("ways is {ways}. Write ways = true, or give lines.", ways=quoted(ways))
        )
    if not isinstance(lines, list) or not all(isinstance(line, list) for line in lines):
        raise InputError(
            msg("lines must list a row for each reel, like [{line}].", line=[0] * reels)
        )
    if ways == bool(lines):
        raise InputError(
            msg("Give either lines = [{line}] or ways = true: exactly one.", line=[0] * reels)
        )
    LINES.check(len(lines))
    for number, line in enumerate(lines, 1):
        if len(line) != reels:
            raise InputError(
                msg(
                    "Line {number} of lines has {count} rows for {reels} reels. Give one for each.",
                    number=number,
                    count=len(line),
                    reels=reels,
                )
            )
        for row in line:
            if type(row) is not int or not 0 <= row < rows:
                raise InputError(
                    msg(
                        "Line {number} of lines is off the window: it has the row {row}, and "
                        "rows run from 0 at the top to {last}.",
                        number=number,
                        row=quoted(row),
                        last=rows - 1,
                    )
                )
    return tuple(map(tuple, lines))


def _run_pays(value: Any, key: str, reels: int) -> tuple[Fraction, ...]:
    pays = _by_count(value, key, reels)
    if any(shorter and not longer for shorter, longer in pairwise(pays)):
        raise InputError(
            msg("{key} pays 0 for a longer run than one that wins. Remove that entry.", key=key)
        )
    return pays


def _by_count(value: Any, key: str, most: int) -> tuple[Fraction, ...]:
    """An entry for every count from 0. A missing count takes the nearest entry below it."""
    entries = _table(value, key)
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
    filled = [Fraction(0)]
    for count in counts:
        filled.append(_amount(entries[count], f"{key}.{count}") if count in entries else filled[-1])
    return tuple(filled)


def _check_size(machine: Machine) -> None:
    """Compiled code holds a spin's pay, the cap and the bet in 64 bits, all in units."""
    paths = len(machine.lines) or machine.rows**machine.reels * len(machine.symbols)
    top, unit = max(machine.all_pays()), machine.unit()
    most = (paths * top + max(machine.scatter_pays)) * max(machine.multiplier, Fraction(1))
    for amount in (most, machine.cap or Fraction(1), Fraction(1)):
        UNITS.check(amount * unit)


def _check_free_spins_end(machine: Machine) -> None:
    if (more := machine.mean_award(machine.free)) >= 1:
        raise InputError(
            msg(
                "With these scatter.free_spins, the free spins never end on average: each "
                "wins {more} more, which must be under 1. Award fewer, or make the scatter "
                "rarer.",
                more=number_text(more),
            )
        )


def _check_keys(table: Mapping[str, Any], kind: str, known: str) -> None:
    for key in table:
        if key not in known.split():
            raise unknown(kind, key, known.split())


def _required(table: Mapping[str, Any], key: str, example: str) -> Any:
    if key not in table:
        raise InputError(msg("The key {key} is missing. Add {example}.", key=key, example=example))
    return table[key]


def _table(value: Any, key: str) -> Mapping[str, Any]:
    if not isinstance(value, dict):
        raise InputError(
            msg("{key} must be a table of key = value, not {value}.", key=key, value=quoted(value))
        )
    return value


def _name(value: Any, key: str) -> str:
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


def _amount(value: Any, key: str, *, positive: bool = False) -> Fraction:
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


def _whole(value: Any, key: str, least: int, most: Limit) -> int:
    number = _amount(value, key, positive=least > 0)
    if number.denominator != 1:
        raise InputError(
            msg("{key} must be a whole number, not {value}.", key=key, value=quoted(value))
        )
    most.check(number)
    return number.numerator
