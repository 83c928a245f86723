"""The levels of a slot file: its top, `[free]`, and each variant. A level overrides its parent."""

from collections.abc import Iterator, Set
from decimal import Decimal
from itertools import product
from typing import Any, NamedTuple

from housemath._core.errors import InputError
from housemath._core.limits import Limit
from housemath._core.messages import msg, msg_in
from housemath._games.slots.reading.values import (
    Table,
    check_keys,
    heading_of,
    list_of,
    name_of,
    required,
    table_of,
)

VARIANTS = Limit(msg("variants of a slot's spin"), 60)
EVALUATIONS = {"lines": "line", "ways": "ways", "anywhere": "anywhere", "clusters": "cluster"}
_MODE_KEYS = (
    "rows lines ways anywhere clusters coins direction groups weights strips pays wild "
    "wild_multiplier wilds wild_stacking scatter scatters multiplier multipliers stacks prizes "
    "cascade hold_and_spin"
)
_BY_NAME = ("pays", "wilds", "scatters")  # A level replaces only the names that it gives.
_FIRST_KEYS = "name rows reels lines ways wild wild_multiplier weights strips pays scatter free cap"


class Level(NamedTuple):
    prefix: str  # Of its keys in messages, such as "free.".
    own: Table  # What it gives itself, with short forms written out.
    parent: "Level | None"

    def merged(self) -> dict[str, Any]:
        """Its keys together with those that it inherits. A key that is false is left out."""
        table = self.parent.merged() if self.parent else {}
        if any(self.own.get(key) for key in EVALUATIONS):
            dropped = {*EVALUATIONS, *([] if "lines" in self.own else ["direction"])}
            table = {key: value for key, value in table.items() if key not in dropped}
        for key in _BY_NAME:
            named = {**table.get(key, {}), **self.own.get(key, {})}
            table[key] = {name: value for name, value in named.items() if value is not False}
        table |= {key: value for key, value in self.own.items() if key not in _BY_NAME}
        switches = (*EVALUATIONS, "cascade", "hold_and_spin", "stacks", "multipliers")
        return {k: value for k, value in table.items() if value is not False or k not in switches}


def top_level(table: Table) -> Level:
    known = f"name reels cap free variants buy {_MODE_KEYS}"
    check_keys(table, msg_in("in a file", "key"), known)
    _check_headings(table)
    required(table, "rows", "rows = 3")
    required(table, "pays", msg("[pays], and under it A = {{ 3 = 10 }}"))
    return _level("", table, None)


def free_level(table: Table, top: Level, symbols: Set[str]) -> Level:
    """`symbols` are those of the main reels. A key that names one is a bare weight."""
    free = dict(table_of(table.get("free", {}), "free"))
    names = symbols - {"weights", "strips"}
    bare = {key: free.pop(key) for key in list(free) if key in names and _is_weight(free[key])}
    if bare:
        free["weights"] = {**bare, **table_of(free.get("weights", {}), "free.weights")}
    heading_of(free, "free", f"limit variants {_MODE_KEYS}")
    _add_multiplier(free, table.get("scatter", {}), "free.")
    return _level("free.", free, top)


def variant_levels(parent: Level) -> list[Level]:
    if "variants" not in parent.own:
        return []
    key, levels = f"{parent.prefix}variants", []
    known = f"weight spins limit {_MODE_KEYS}" if parent.parent else f"weight {_MODE_KEYS}"
    for table in list_of(parent.own["variants"], key, VARIANTS):
        levels.append(_level(f"{key}.", heading_of(table, key, known), parent))
    return levels


def is_first_format(table: Table, symbols: Set[str]) -> bool:
    """Whether the file has only the keys of release 1.0, which broke ties on a line otherwise."""
    only_reels = all(
        key in ("weights", "strips") or key in symbols for key in table.get("free", {})
    )
    return only_reels and table.keys() <= set(_FIRST_KEYS.split())


def declared_names(table: Any) -> Iterator[str]:
    """Every word of a level that may name a symbol, so that a strip's misspelling can be told."""
    if not isinstance(table, dict):
        return
    for key in ("pays", "wilds", "scatters", "multipliers"):
        yield from table[key] if isinstance(table.get(key), dict) else ()
    for key, value in table.items():
        if key in ("wild", "symbol", "symbols", "groups"):
            named = value.values() if isinstance(value, dict) else [value]
            yield from (str(n) for each in named for n in (each if type(each) is list else [each]))
        else:
            for inner in value if isinstance(value, list) else [value]:
                yield from declared_names(inner)


def _is_weight(value: Any) -> bool:
    return not isinstance(value[0] if isinstance(value, list) and value else value, dict)


def _level(prefix: str, table: Table, parent: Level | None) -> Level:
    """Write `wild`, `wild_multiplier` and `[scatter]` out as the tables that they are short for."""
    own = {**table, **{key: dict(table_of(table.get(key, {}), prefix + key)) for key in _BY_NAME}}
    if "wild" in own or "wild_multiplier" in own:
        wild = own.get("wild") or (parent and parent.merged().get("wild"))
        if "wild" not in own and not wild:
            raise InputError(msg('wild_multiplier needs a wild. Add wild = "W", or remove it.'))
        given = {"multiplier": own["wild_multiplier"]} if "wild_multiplier" in own else {}
        name = name_of(own.get("wild", wild), f"{prefix}wild")
        _add_named(own, prefix, "wild", name, given)
    if "scatter" in own:
        known = "symbol pays free_spins multiplier"
        scatter = heading_of(own.pop("scatter"), f"{prefix}scatter", known)
        symbol = required(scatter, "symbol", msg('symbol = "S" under [scatter]'))
        given = {key: scatter[key] for key in ("pays", "free_spins") if key in scatter}
        _add_named(own, prefix, "scatter", name_of(symbol, f"{prefix}scatter.symbol"), given)
        if prefix == "variants.":
            heading_of(scatter, "variants.scatter", "symbol pays free_spins")
        elif prefix:
            _add_multiplier(own, scatter, prefix)
    return Level(prefix, own, parent)


def _add_named(own: dict[str, Any], prefix: str, short: str, name: str, given: Table) -> None:
    if name in own[f"{short}s"]:
        raise _given_twice(prefix + short, f"{prefix}{short}s.{name}")
    own[f"{short}s"] = {name: ShortForm(given), **own[f"{short}s"]}


class ShortForm(dict[str, Any]):
    """A table that was written as `wild` or `[scatter]`, which messages should then name."""


def _add_multiplier(own: dict[str, Any], scatter: Table, prefix: str) -> None:
    if "multiplier" in scatter:
        if "multiplier" in own:
            raise _given_twice("scatter.multiplier", f"{prefix}multiplier")
        own["multiplier"] = scatter["multiplier"]


def _given_twice(short: str, long: str) -> InputError:
    return InputError(
        msg("{short} is short for {long}, so they cannot go together.", short=short, long=long)
    )


def _check_headings(table: Table) -> None:
    """In TOML a key belongs to the heading above it, so `cap = 500` could become a symbol."""
    free = table.get("free")
    inner = {"free.weights": free.get("weights")} if isinstance(free, dict) else {}
    for (heading, under), key in product({**table, **inner}.items(), ("cap", "wild_multiplier")):
        is_number = isinstance(under, dict) and isinstance(under.get(key), int | Decimal)
        if is_number and (heading, key) != ("free", "wild_multiplier"):
            raise InputError(
                msg(
                    "{key} stands under [{heading}]. Move it above the first heading.",
                    key=key,
                    heading=heading,
                )
            )
