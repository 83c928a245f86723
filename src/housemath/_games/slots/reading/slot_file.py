"""A whole slot file: its reels, the modes of its paid and free spins, and its checks."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from fractions import Fraction
from pathlib import Path

from housemath._core.errors import InputError
from housemath._core.formatting import number_text
from housemath._core.limits import Limit
from housemath._core.messages import joined, msg
from housemath._games.slots.machine import Buy, Machine, Mode, Variant
from housemath._games.slots.reading import levels
from housemath._games.slots.reading.doubts import doubts_about
from housemath._games.slots.reading.levels import Level
from housemath._games.slots.reading.modes import AWARD, ModeReader
from housemath._games.slots.reading.reel_sets import (
    REELS,
    SYMBOLS,
    NamedReel,
    numbered,
    read_reel_set,
)
from housemath._games.slots.reading.values import (
    NAME_LENGTH,
    WEIGHT,
    Table,
    amount_of,
    heading_of,
    name_of,
    required,
    whole_of,
)
from housemath._games.slots.reels import Reels
from housemath._games.slots.rule.limits import UNITS
from housemath._games.slots.tiles import TILES, tiles_of
from housemath._games.slots.wins import unit_of
from housemath._io.toml import parse_toml, read_toml

SLOT_FILE = Limit(msg("bytes in a slot file"), 500_000, msg("Keep long strips in a CSV file."))
FREE_SPINS = Limit(msg("free spins in a slot's limit"), 10_000)


def read_machine(path: Path) -> Machine:
    return machine_from(read_toml(path, SLOT_FILE), path)


def parse_machine(text: str, path: Path) -> Machine:
    return machine_from(parse_toml(text, path.name), path)


def machine_from(table: Table, path: Path) -> Machine:
    """The machine in a file's table. A file of strips is looked for beside `path`."""
    with _named_in_errors(path.name):
        machine = _MachineReader(table, path).machine()
        UNITS.check(unit_of(machine))
        for variant in machine.free:
            if not (
                variant.mode.cascade or variant.mode.remembers
            ):  # Those are checked as counted.
                check_free_spins_end(variant, variant.mode.mean_award())
    return machine


def check_free_spins_end(variant: Variant, mean_award: Fraction | float) -> None:
    if mean_award >= 1 and not variant.limit:
        raise InputError(
            msg(
                "With these free_spins, the free spins never end on average: each wins {more} "
                "more, which must be under 1. Award fewer, make the scatter rarer, or set a "
                "limit under [free].",
                more=number_text(mean_award),
            )
        )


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


@contextmanager
def _named_in_errors(place: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(joined([place, error.message], ": ")) from error


class _MachineReader:
    def __init__(self, table: Table, path: Path) -> None:
        self._table, self._path, self._warnings = table, path, list[str]()
        self._declared = list(dict.fromkeys(levels.declared_names(table)))
        self._top = top = levels.top_level(table)
        count = whole_of(table["reels"], "reels", 1, REELS) if "reels" in table else None
        main = read_reel_set(table, "", count, path.parent, self._declared)
        main_names = {name for reel in main for name in reel}
        self._declared += sorted(main_names)
        self._free = free = levels.free_level(table, top, main_names)
        self._paid_variants, self._free_variants = map(levels.variant_levels, (top, free))
        self._levels = [top, free, *self._paid_variants, *self._free_variants]
        named = {id(top): main, **dict(self._own_reels(self._levels[1:], len(main)))}
        names = dict.fromkeys(name for reels in named.values() for reel in reels for name in reel)
        SYMBOLS.check(len(names))
        symbols = sorted(names, key=lambda name: name not in top.own["wilds"])
        self._numbers = {name: number for number, name in enumerate(symbols)}
        self._reels = {key: numbered(reels, self._numbers) for key, reels in named.items()}
        self._is_first_format = levels.is_first_format(table, main_names)

    def machine(self) -> Machine:
        table, path = self._table, self._path
        top = self._variant(self._top)
        paid = tuple(map(self._variant, self._paid_variants)) or (top,)
        free = tuple(map(self._variant, self._free_variants or [self._free]))
        buy = self._buy() if "buy" in table else None
        has_free = buy or any(any(s.free_spins) for each in paid for s in each.mode.scatters)
        if "free" in table and not has_free:
            raise InputError(
                msg("[free] is never used. Add free_spins = {{ 3 = 10 }} under [scatter].")
            )
        for variants in (paid, free):
            WEIGHT.check(sum(variant.weight for variant in variants))
        sources = (level.own.get("strips") for level in self._levels)
        return Machine(
            name=name_of(table.get("name", path.stem[: NAME_LENGTH.most]), "name"),
            symbols=tuple(self._numbers),
            reels=self._reels[id(self._top)],
            paid=tuple(each._replace(mode=_without_memory(each.mode)) for each in paid),
            free=free if has_free else (),
            cap=amount_of(table["cap"], "cap", positive=True) if "cap" in table else None,
            buy=buy,
            bought=False,
            files=(path, *(path.parent / name for name in sources if isinstance(name, str))),
            warnings=tuple(dict.fromkeys(self._warnings)),
        )

    def _own_reels(
        self, some: list[Level], count: int
    ) -> Iterator[tuple[int, Sequence[NamedReel]]]:
        for level in some:
            if level.own.keys() & {"weights", "strips"}:
                folder = self._path.parent
                yield (
                    id(level),
                    read_reel_set(level.own, level.prefix, count, folder, self._declared),
                )

    def _reels_of(self, level: Level) -> Reels:
        return self._reels.get(id(level)) or self._reels_of(level.parent or self._top)

    def _variant(self, level: Level) -> Variant:
        if level is self._top:
            return Variant(1, self._mode(level))
        own, table = level.own, level.merged()
        with _named_in_errors(f"[{level.prefix[:-1]}]"):
            return Variant(
                weight=whole_of(own.get("weight", 1), "weight", 1, WEIGHT),
                mode=self._mode(level),
                spins=whole_of(own["spins"], "spins", 1, AWARD) if "spins" in own else 0,
                limit=whole_of(table["limit"], "limit", 1, FREE_SPINS) if "limit" in table else 0,
            )

    def _mode(self, level: Level) -> Mode:
        table, pay_names = level.merged(), {n for each in self._levels for n in each.own["pays"]}
        mode = ModeReader(table, self._reels_of(level), self._numbers, pay_names).mode()
        tiles = tiles_of(mode, len(self._numbers))
        TILES.check(len(tiles) - 1)
        for symbol in range(len(self._numbers)):
            WEIGHT.check(sum(tile.weight for tile in tiles if tile.symbol == symbol))
        UNITS.check(max(max(tile.multiplier, tile.value) for tile in tiles))
        self._warnings += doubts_about(table, mode)
        if not self._is_first_format:
            return mode
        # Stored rounds name their winners, so a tie still goes to the wild and then by the reels.
        entries = sorted(mode.entries, key=lambda entry: self._numbers[entry.name])
        return mode._replace(entries=tuple(entries))

    def _buy(self) -> Buy:
        table = heading_of(self._table["buy"], "buy", "cost free_spins")
        cost = required(table, "cost", msg("cost = 100 under [buy]"))
        spins = required(table, "free_spins", msg("free_spins = 10 under [buy]"))
        return Buy(
            amount_of(cost, "buy.cost", positive=True), whole_of(spins, "buy.free_spins", 1, AWARD)
        )


def _without_memory(mode: Mode) -> Mode:
    """A paid spin hands nothing on."""
    return mode._replace(
        wilds=tuple(wild._replace(sticky=False) for wild in mode.wilds),
        cascade=mode.cascade and mode.cascade._replace(keep=False),
    )
