"""`tune`: new weights or symbol counts for a wanted return and hit rate."""

import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from housemath._core.errors import InputError, quoted
from housemath._core.figure import Figure
from housemath._core.files import replacing
from housemath._core.formatting import HOW, number_text, percent
from housemath._core.messages import joined, msg
from housemath._core.numbers import Number, read_rate
from housemath._core.parameters import NameOrFile
from housemath._core.progress import progress
from housemath._core.result import Result
from housemath._core.spreadsheet import Rows
from housemath._core.view import HIT_RATE, SWING, Block, Heading, Table
from housemath._engine.chances import analyser_of
from housemath._engine.laws import Uncountable
from housemath._games import registry
from housemath._games.slots.machine import Machine
from housemath._games.slots.outcome import machine_of, slot_title
from housemath._games.slots.slot_file import SLOT_FILE, check_not_an_input, parse_machine


@dataclass(frozen=True)
class KeyFigures:
    rtp: Figure
    hit_rate: Figure
    sd: Figure


@dataclass(frozen=True)
class SymbolChange:
    """A symbol's weight, or its stops, on each reel."""

    symbol: str
    before: tuple[int, ...]
    after: tuple[int, ...]


@dataclass(frozen=True, kw_only=True)
class Tuning(KeyFigures, Result):
    """The figures of the new file `out`, and those of the slot `before` it was tuned."""

    game: str
    out: str
    before: KeyFigures
    symbols: tuple[SymbolChange, ...]
    seconds: float

    def _view(self) -> Iterator[Block]:
        yield Heading(msg("{game}, tuned", game=slot_title(self.game)))
        old = self.before
        rows = [
            (msg("Return to player"), percent(old.rtp), percent(self.rtp), HOW[self.rtp.how]),
            (HIT_RATE, percent(old.hit_rate), percent(self.hit_rate), HOW[self.hit_rate.how]),
            (SWING, number_text(old.sd), number_text(self.sd), HOW[self.sd.how]),
        ]
        yield Table(("", msg("Before"), msg("After"), msg("Known as")), rows, "lrrl")
        changes = [
            (row.symbol, _counts_text(row.before), _counts_text(row.after)) for row in self.symbols
        ]
        yield Table((msg("Symbol"), msg("Before"), msg("After")), changes)
        yield msg(
            "The pays and the order of rarity are unchanged. The new machine is in {out}.",
            out=self.out,
        )

    def _rows(self) -> Rows:
        yield "symbol", "reel", "before", "after"
        for row in self.symbols:
            for reel, pair in enumerate(zip(row.before, row.after, strict=True), 1):
                yield row.symbol, reel, *pair


def tune(
    slot: NameOrFile[registry.GameLike],
    /,
    *,
    rtp: Number,
    hit_rate: Number | None = None,
    out: str | Path,
) -> Tuning:
    """Find a slot's weights or symbol counts for a wanted return and hit rate.

    Example: `housemath tune slots/orchard --rtp 94% --out tighter.toml`

    Args:
        slot: A slot file (.toml), or a built-in slot. Its pays and order of rarity are kept.
        rtp: The return to player, which is met within 0.01 points.
        hit_rate: The share of rounds that pay anything, which is met within 0.1 points.
        out: The new slot file. It is never the input.

    Only whole weights or symbol counts change. A `[free]` table is left as it is.
    """
    game, path = registry.game(slot), Path(out)
    machine = machine_of(game)
    analyser_of(game, game.bet())  # Refuses a mechanic that the counting does not cover.
    goal = [_rate(rtp, msg("[--rtp]"), 10)]
    if hit_rate is not None:
        goal.append(_rate(hit_rate, msg("[--hit-rate]"), 1))
    check_not_an_input(machine, path)
    if path.suffix.lower() != ".toml":
        raise InputError(msg("Cannot write a slot to {path}: end the name in .toml.", path=path))

    # These load NumPy and SciPy, which the command's help does not need.
    from housemath._games.slots.analysis.figures import SlotFigures
    from housemath._games.slots.tuning.search import TuningSearch
    from housemath._games.slots.tuning.writing import tuned_file_text

    start = time.perf_counter()
    with replacing(path) as draft, progress(msg("Tuning")) as advance:
        try:
            search = TuningSearch(machine, goal, advance)
        except Uncountable as error:
            remedy = _remedy(capped=bool(machine.cap), has_hit_rate=hit_rate is not None)
            raise InputError(
                joined([error.message, msg("Tuning needs counted figures."), remedy])
            ) from error
        data = tuned_file_text(search.run()).encode()
        SLOT_FILE.check(len(data))
        # The figures are those of the file as it will be read.
        tuned = parse_machine(data.decode(), path)
        both = SlotFigures(tuned), SlotFigures(machine)
        after, before = (KeyFigures(each.rtp, each.hit_rate, each.sd) for each in both)
        draft.write_bytes(data)
    return Tuning(
        **vars(after),
        game=game.name,
        out=str(path),
        before=before,
        symbols=tuple(
            SymbolChange(name, _reel_counts(machine, name), _reel_counts(tuned, name))
            for name in machine.symbols
        ),
        seconds=time.perf_counter() - start,
    )


def _remedy(*, capped: bool, has_hit_rate: bool) -> str:
    if capped and has_hit_rate:
        return msg("Tune it without [--hit-rate] with its cap left out, and put the cap back.")
    if capped:
        return msg("Tune it with its cap left out, and put the cap back.")
    return msg("Tune it without [--hit-rate].") if has_hit_rate else ""


def _rate(value: Number, name: str, most: int) -> float:
    if (rate := float(read_rate(value, name, most=most))) < 1e-9:
        raise InputError(
            msg(
                "{name} {value} cannot be reached. Ask for more than 0%.",
                name=name,
                value=quoted(value),
            )
        )
    return rate


def _reel_counts(machine: Machine, name: str) -> tuple[int, ...]:
    return tuple(reel.counts().get(machine.symbols.index(name), 0) for reel in machine.base)


def _counts_text(counts: tuple[int, ...]) -> str:
    return " ".join(map(str, counts if len(set(counts)) > 1 else counts[:1]))
