"""A slot's full price: its return, its parts, its feature and its pay table."""

import time
from fractions import Fraction
from pathlib import Path

from housemath._core.figure import Figure, map_figure
from housemath._core.formatting import decimal_text
from housemath._core.progress import progress
from housemath._engine.bets import StakeTerms
from housemath._engine.game import Game
from housemath._engine.outlook import outlook
from housemath._games.slots.analysis.count import Count
from housemath._games.slots.analysis.par_sheet import write_par_sheet
from housemath._games.slots.analysis.passes import Largest
from housemath._games.slots.analysis.views import (
    Feature,
    Known,
    SlotParts,
    SlotPrice,
    Spin,
    pay_rows,
)
from housemath._games.slots.outcome import machine_of
from housemath._games.slots.slot_file import check_not_an_input
from housemath._io.workbook import check_workbook_file


def slot_price(game: Game, terms: StakeTerms, rounds: int | None, xlsx: Path | None) -> SlotPrice:
    machine = machine_of(game)
    if xlsx:
        check_workbook_file(xlsx)
        check_not_an_input(machine, xlsx)
    start = time.perf_counter()
    with progress("Counting the slot"):
        count = Count(machine)
        found, spin = count.chances(), count.spin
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


def _stated(most: Largest | None) -> tuple[str | None, Known]:
    if most is None:
        return None, "unbounded"
    return decimal_text(most.pay, 2), "exact" if most.proven else "at least"


def _parts(count: Count) -> SlotParts:
    taken = map_figure(lambda rtp: rtp - sum(count.parts), count.rtp) if count.machine.cap else None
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
