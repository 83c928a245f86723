"""Reading the mechanics of one kind of spin, from the keys of a level and all that it inherits."""

from collections.abc import Iterator, Mapping, Set
from fractions import Fraction
from functools import partial
from itertools import pairwise
from typing import Any, cast, get_args

from housemath._core.errors import InputError, quoted, unknown
from housemath._core.limits import Limit
from housemath._core.messages import msg
from housemath._games.slots import machine
from housemath._games.slots.machine import Direction, Mode, Pay, Prize, Stacking
from housemath._games.slots.reading.levels import EVALUATIONS, ShortForm
from housemath._games.slots.reading.reel_sets import SYMBOLS
from housemath._games.slots.reading.values import (
    Table,
    amount_of,
    by_count,
    choice_of,
    drawn_of,
    flag_of,
    heading_of,
    list_of,
    name_of,
    required,
    table_of,
    whole_of,
)
from housemath._games.slots.reels import ONE, Drawn, Reels

ROWS = Limit(msg("rows in a slot"), 10)
LINES = Limit(msg("lines in a slot"), 500, msg("To pay every path, write ways = true."))
AWARD = Limit(msg("free spins in one award"), 1000)
ITEMS = Limit(msg("items in a list of a slot's mechanic"), 100)
_NOTHING = cast(Pay, Fraction(0))


class ModeReader:
    """`numbers` has the symbols of all the file's reels, and `pay_names` those of all its pays."""

    def __init__(
        self, table: Table, reels: Reels, numbers: Mapping[str, int], pay_names: Set[str]
    ) -> None:
        self._table, self._reels, self._numbers, self._pay_names = table, reels, numbers, pay_names
        self._heights = drawn_of(table["rows"], "rows")
        self._rows = max(whole_of(rows, "rows", 1, ROWS) for rows in self._heights.values)
        self._cells = self._rows * len(reels)
        self._prizes = dict(self._read_prizes())

    def mode(self) -> Mode:
        table, way = self._table, self._way_of_winning()
        lines = self._lines() if way == "lines" else ()
        coins = amount_of(table.get("coins", len(lines) or 1), "coins", positive=True)
        wilds = tuple(self._wild(name, given) for name, given in self._named("wilds"))
        stacking = table.get("wild_stacking", "highest")
        mode = Mode(
            reels=self._reels,
            heights=self._heights,
            evaluation=choice_of(EVALUATIONS[way], way, get_args(machine.Evaluation)),
            lines=lines,
            coins=coins,
            entries=tuple(self._entries(way, coins)),
            wilds=wilds,
            wild_stacking=choice_of(stacking, "wild_stacking", get_args(Stacking)),
            scatters=tuple(self._scatter(name, given) for name, given in self._named("scatters")),
            multiplier=drawn_of(table.get("multiplier", 1), "multiplier"),
            multiplier_symbols=tuple(
                self._multiplier(*pair) for pair in self._named("multipliers")
            ),
            stacks=tuple(self._stacks()),
            cascade=self._cascade() if "cascade" in table else None,
            hold=self._hold() if "hold_and_spin" in table else None,
        )
        self._check_together(mode, way)
        return mode

    def _named(self, key: str) -> list[tuple[str, Any]]:
        named = table_of(self._table.get(key, {}), key)
        SYMBOLS.check(len(named))
        return list(named.items())

    def _symbol(self, value: Any, key: str) -> int:
        if (name := name_of(value, key)) not in self._numbers:
            hint = unknown(msg("symbol"), name, self._numbers).message
            raise InputError(msg("{key} names a symbol on no reel. {hint}", key=key, hint=hint))
        return self._numbers[name]

    def _symbols(self, value: Any, key: str) -> list[int]:
        return list(dict.fromkeys(self._symbol(name, key) for name in list_of(value, key, ITEMS)))

    def _pay_name(self, value: Any, key: str) -> str:
        if (name := name_of(value, key)) not in self._pay_names:
            raise unknown(msg("name of [pays] in {key}", key=key), name, sorted(self._pay_names))
        return name

    def _way_of_winning(self) -> str:
        table = self._table
        given = [k for k in EVALUATIONS if k in table and (k == "lines" or flag_of(table[k], k))]
        given = [key for key in given if table[key] != []]
        if len(given) != 1:
            raise InputError(
                msg(
                    "Give exactly one of lines = [{line}], ways = true, anywhere = true and "
                    "clusters = true.",
                    line=[0] * len(self._reels),
                )
            )
        return given[0]

    def _lines(self) -> tuple[tuple[int, ...], ...]:
        lines, reels, rows = self._table["lines"], len(self._reels), self._rows
        if not isinstance(lines, list) or not all(isinstance(line, list) for line in lines):
            raise InputError(
                msg("lines must list a row for each reel, like [{line}].", line=[0] * reels)
            )
        LINES.check(len(lines))
        for number, line in enumerate(lines, 1):
            if len(line) != reels:
                raise InputError(
                    msg(
                        "Line {number} of lines has {count} rows for {reels} reels. Give one for "
                        "each.",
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

    def _read_prizes(self) -> Iterator[tuple[str, Prize]]:
        for name, given in self._named("prizes"):
            key = f"prizes.{name_of(name, 'prizes')}"
            table = dict(heading_of(given, key, "values weights draws"))
            draws = whole_of(table.pop("draws", 1), f"{key}.draws", 1, ITEMS)
            yield name, Prize(name, drawn_of(table, key, positive=False), draws)

    def _pay(self, value: Any, key: str, coins: Fraction = Fraction(1)) -> Pay:
        """Times the total bet, from a pay or a prize's name in so many `coins` to the bet."""
        if not (isinstance(value, str) and self._prizes):
            return amount_of(value, key) / coins
        if value not in self._prizes:
            raise unknown(msg("prize in {key}", key=key), value, self._prizes)
        name, drawn, draws = self._prizes[value]
        return Prize(name, drawn._replace(values=tuple(v / coins for v in drawn.values)), draws)

    def _entries(self, way: str, coins: Fraction) -> Iterator[machine.PayEntry]:
        groups = {name: self._symbols(it, f"groups.{name}") for name, it in self._named("groups")}
        if clash := groups.keys() & self._numbers.keys():
            raise InputError(
                msg("groups.{name} has the name of a symbol. Rename it.", name=min(clash))
            )
        most = len(self._reels) if way in ("lines", "ways") else self._cells
        directions = self._directions()
        for name, given in self._named("pays"):
            key, is_wild = f"pays.{name}", name in self._table["wilds"]
            naturals = frozenset(groups.get(name) or [self._symbol(name, "[pays]")])
            pays = by_count(given, key, most, partial(self._pay, coins=coins), _NOTHING)
            if any(shorter and not longer for shorter, longer in pairwise(pays)):
                raise InputError(
                    msg(
                        "{key} pays 0 for a longer run than one that wins. Remove that entry.",
                        key=key,
                    )
                )
            if way == "ways" and is_wild and any(pays):
                raise InputError(
                    msg(
                        "pays.{wild} is for the wild, which has no pay with ways. Remove it.",
                        wild=name,
                    )
                )
            if way != "lines" and name in groups:
                raise _not_together(f"groups.{name}", way)
            for prize in (pay for pay in pays if isinstance(pay, Prize) and way != "lines"):
                raise _not_together(f'{key} = "{prize.name}"', way)
            if any(pays):
                yield machine.PayEntry(name, naturals, pays, directions.get(name, "left"), is_wild)

    def _directions(self) -> dict[str, Direction]:
        given = self._table.get("direction", "left")
        named = given if isinstance(given, dict) else dict.fromkeys(self._pay_names, given)
        return {
            self._pay_name(name, "direction"): choice_of(value, "direction", get_args(Direction))
            for name, value in named.items()
        }

    def _wild(self, name: str, given: Any) -> machine.Wild:
        key, is_short = f"wilds.{name}", isinstance(given, ShortForm)
        table = heading_of(given, key, "except alone multiplier expands sticky")
        excepted = table.get("except") and list_of(table["except"], f"{key}.except", ITEMS)
        multiplier_key = "wild_multiplier" if is_short else f"{key}.multiplier"
        return machine.Wild(
            symbol=self._symbol(name, "wild" if is_short else "[wilds]"),
            excepted=frozenset(self._pay_name(each, f"{key}.except") for each in excepted or ()),
            alone=flag_of(table.get("alone", True), f"{key}.alone"),
            multiplier=drawn_of(table["multiplier"], multiplier_key)
            if "multiplier" in table
            else None,
            expands=_expansion(table["expands"], f"{key}.expands") if "expands" in table else (),
            sticky=flag_of(table.get("sticky", False), f"{key}.sticky"),
        )

    def _scatter(self, name: str, given: Any) -> machine.Scatter:
        is_short = isinstance(given, ShortForm)
        key = "scatter" if is_short else f"scatters.{name_of(name, 'scatters')}"
        table = heading_of(given, key, "symbols per_reel pays free_spins")
        symbols_key = "scatter.symbol" if is_short else f"[{key}]"
        award = partial(whole_of, least=0, most=AWARD)
        return machine.Scatter(
            name=name,
            symbols=frozenset(self._symbols(table.get("symbols", [name]), symbols_key)),
            per_reel=flag_of(table.get("per_reel", False), f"{key}.per_reel"),
            pays=by_count(table.get("pays", {}), f"{key}.pays", self._cells, self._pay, _NOTHING),
            free_spins=by_count(
                table.get("free_spins", {}), f"{key}.free_spins", self._cells, award, 0
            ),
        )

    def _multiplier(self, name: str, given: Any) -> machine.MultiplierSymbol:
        key = f"multipliers.{name}"
        table = heading_of(given, key, "value stacking")
        value = drawn_of(_needed(table, key, "value", "2"), f"{key}.value")
        stacking = choice_of(
            table.get("stacking", "highest"), f"{key}.stacking", get_args(Stacking)
        )
        if stacking == "product":
            _check_whole(value, f"{key}.value")
        return machine.MultiplierSymbol(self._symbol(name, "[multipliers]"), value, stacking)

    def _stacks(self) -> Iterator[machine.Stack]:
        given, reels = self._table.get("stacks", []), len(self._reels)
        for each in () if given == [] else list_of(given, "stacks", ITEMS):
            table = heading_of(each, "stacks", "symbols direction multiplier pays")
            direction: Direction = choice_of(
                table.get("direction", "left"), "stacks.direction", ("left", "any", "scattered")
            )
            read = partial(drawn_of, positive=False)
            multipliers = by_count(
                table.get("multiplier", {}), "stacks.multiplier", reels, read, ONE
            )
            for multiplier in multipliers:
                _check_whole(multiplier, "stacks.multiplier")
            pays = by_count(table.get("pays", {}), "stacks.pays", reels, self._pay, _NOTHING)
            for symbol in self._symbols(table.get("symbols", [*self._numbers]), "stacks.symbols"):
                yield machine.Stack(symbol, direction, multipliers, pays)

    def _cascade(self) -> machine.Cascade:
        given = self._table["cascade"]
        table = heading_of({} if given is True else given, "cascade", "multipliers keep count")
        steps = list_of(table.get("multipliers", [1]), "cascade.multipliers", ITEMS)
        return machine.Cascade(
            tuple(amount_of(step, "cascade.multipliers", positive=True) for step in steps),
            flag_of(table.get("keep", False), "cascade.keep"),
            choice_of(table.get("count", "last"), "cascade.count", ("last", "each")) == "each",
        )

    def _hold(self) -> machine.HoldAndSpin:
        key = "hold_and_spin"
        table = heading_of(self._table[key], key, "symbol count respins chance value full")
        least = whole_of(_needed(table, key, "count", "6"), f"{key}.count", 1, ITEMS)
        chance = amount_of(_needed(table, key, "chance", "0.1"), f"{key}.chance")
        if chance > 1 or chance.denominator > 10**9:
            raise InputError(msg("hold_and_spin.chance must be 0 to 1, with 9 decimals at most."))
        if least > self._cells:
            raise InputError(
                msg("hold_and_spin.count is more than the {cells} cells.", cells=self._cells)
            )
        return machine.HoldAndSpin(
            symbol=self._symbol(_needed(table, key, "symbol", '"Coin"'), f"{key}.symbol"),
            least=least,
            respins=whole_of(_needed(table, key, "respins", "3"), f"{key}.respins", 0, ITEMS),
            chance=chance,
            value=drawn_of(_needed(table, key, "value", "1"), f"{key}.value", positive=False),
            full=amount_of(table.get("full", 0), f"{key}.full"),
        )

    def _check_together(self, mode: Mode, way: str) -> None:
        drawn_rows = "rows = { values = ... }"
        if not mode.heights.is_plain and way != "ways":
            raise _not_together(drawn_rows, way)
        if "direction" in self._table and way != "lines":
            raise _not_together("direction", way)
        for name, wild in zip(self._table["wilds"], mode.wilds, strict=True):
            if mode.cascade and (wild.expands or wild.sticky):
                key = "expands" if wild.expands else "sticky"
                raise _not_together(f"wilds.{name}.{key}", "[cascade]")
            if wild.sticky and not mode.heights.is_plain:
                raise _not_together(f"wilds.{name}.sticky", drawn_rows)
            if wild.multiplier and mode.wild_stacking == "product":
                _check_whole(wild.multiplier, f"wilds.{name}.multiplier")


def _needed(table: Table, heading: str, key: str, example: str) -> Any:
    return table[key] if key in table else required({}, f"{heading}.{key}", f"{key} = {example}")


def _not_together(one: str, other: str) -> InputError:
    return InputError(
        msg("{one} cannot go with {other}. Remove one of them.", one=one, other=other)
    )


def _check_whole(multiplier: Drawn, key: str) -> None:
    if multiplier.denominator != 1:
        raise InputError(
            msg("{key} must be whole, since such multipliers multiply each other.", key=key)
        )


def _expansion(value: Any, key: str) -> Any:
    if value == "reel":
        return value
    pairs: list[Any] = value if isinstance(value, list) and value else [None]
    ITEMS.check(len(pairs))
    if not all(
        isinstance(pair, list) and [type(n) is int and abs(n) < 10 for n in pair] == [True, True]
        for pair in pairs
    ):
        raise InputError(
            msg(
                '{key} must be "reel", or list [reels right, rows down] from -9 to 9, like '
                "[[0, -1], [0, 1]].",
                key=key,
            )
        )
    return tuple(map(tuple, pairs))
