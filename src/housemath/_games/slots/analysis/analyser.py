"""What the commands ask of a slot."""

import time
from contextlib import suppress
from fractions import Fraction
from pathlib import Path

from housemath._core.figure import Figure
from housemath._core.formatting import decimal_text
from housemath._core.progress import progress
from housemath._engine.chances import Chances, through
from housemath._engine.game import Game
from housemath._engine.laws import Law
from housemath._engine.outlook import StakeTerms, outlook
from housemath._engine.walk import Uncountable
from housemath._games.slots import machine_of
from housemath._games.slots.analysis.count import Count
from housemath._games.slots.analysis.par_sheet import write_par_sheet
from housemath._games.slots.analysis.passes import Largest
from housemath._games.slots.analysis.returns import free_spins_played
from housemath._games.slots.analysis.views import (
    Feature,
    Known,
    SlotParts,
    SlotPrice,
    Spin,
    pay_rows,
)
from housemath._games.slots.slot_file import check_not_an_input
from housemath._io.workbook import check_workbook_file

_QUICK = 0.1  # The share of the effort for a count that only stands beside, or saves, a simulation.
_SAMPLE_WORK = 1_000_000_000  # A few seconds.
_FEWEST = 2000


def warm(game: Game) -> None:
    machine_of(game)


def chances(game: Game) -> Chances:
    return _chances(Count(machine_of(game)))


def counted(game: Game) -> Chances:
    count = Count(machine_of(game), share=_QUICK)
    rtp, sd, hit_rate = Figure.of(count.counted_rtp()), None, None
    with suppress(Uncountable):
        sd = count.counted_sd()
    with suppress(Uncountable):
        hit_rate = Figure.of(count.counted_hit_rate())
    return Chances(rtp, sd, hit_rate=hit_rate)


def blanks(game: Game) -> Figure:
    """The chance that a round pays nothing. Raises `Uncountable`."""
    return Figure.of(1 - Count(machine_of(game)).counted_hit_rate())


def law_up_to(game: Game, top: Fraction, quickly: bool) -> Law:
    return Count(machine_of(game), share=_QUICK if quickly else 1).law_up_to(top)


def sample_size(game: Game) -> int:
    machine = machine_of(game)
    spin = machine.rows * machine.reels * len(machine.symbols) + 5 * len(machine.lines)
    return max(_SAMPLE_WORK // (spin * (1 + free_spins_played(machine))) // _FEWEST, 1) * _FEWEST


def price(game: Game, *, terms: StakeTerms, rounds: int | None, xlsx: Path | None) -> SlotPrice:
    machine = machine_of(game)
    if xlsx:
        check_workbook_file(xlsx)
        check_not_an_input(machine, xlsx)
    start = time.perf_counter()
    with progress("Counting the slot"):
        count = Count(machine)
        found, spin = _chances(count), count.spin
        base = Spin(spin.rtp, spin.sd, spin.hit_rate, *_stated(spin.max_win))
        max_win, known = _stated(count.max_win)
        pays = tuple(pay_rows(count))
    seconds = time.perf_counter() - start - sum(sample.compiling for sample in count.samples)
    result = SlotPrice(
        game=game.name,
        settings={},
        bet=game.bet().text,
        stake=terms.money(terms.stake) if terms.stake else None,
        rtp=count.rtp,
        edge=found.edge,
        sd=count.sd,
        hit_rate=count.hit_rate,
        max_win=max_win,
        max_win_how=known,
        parts=_parts(count),
        base=base,
        feature=_feature(count),
        pays=pays,
        outlook=outlook(game, game.bet(), None, found.edge, terms, rounds) if rounds else None,
        xlsx=str(xlsx) if xlsx else None,
        seconds=seconds,
        _machine=machine,
    )
    if xlsx:
        write_par_sheet(result, xlsx)
    return result


def _chances(count: Count) -> Chances:
    return Chances(count.rtp, count.sd, hit_rate=count.hit_rate)


def _stated(most: Largest | None) -> tuple[str | None, Known]:
    if most is None:
        return None, "unbounded"
    return decimal_text(most.pay, 2), "exact" if most.proven else "at least"


def _parts(count: Count) -> SlotParts:
    taken = through(lambda rtp: rtp - sum(count.parts), count.rtp) if count.machine.cap else None
    lines, scatter, free_spins = map(Figure.of, count.parts)
    return SlotParts(lines, scatter, free_spins, taken)


def _feature(count: Count) -> Feature | None:
    if not count.free_spins:
        return None
    machine = count.machine
    starts = [Fraction(award > 0) for award in machine.free_spins]
    chance, again = machine.mean(machine.base, starts), machine.mean(machine.free, starts)
    figures = chance, again, count.free_spins / chance, count.parts.free_spins / chance
    return Feature(*map(Figure.of, figures))
