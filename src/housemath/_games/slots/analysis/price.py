"""Building a slot's full price: its return, its parts, its free spins and its pay table."""

import time
from collections.abc import Iterator
from fractions import Fraction
from pathlib import Path
from typing import Any

from housemath._core.figure import Figure, map_figure
from housemath._core.formatting import decimal_text
from housemath._core.messages import msg
from housemath._core.progress import progress
from housemath._engine.bets import StakeTerms
from housemath._engine.game import Game
from housemath._engine.outlook import outlook, rounds_to_outweigh
from housemath._games.slots.analysis import views
from housemath._games.slots.analysis.figures import SlotFigures
from housemath._games.slots.analysis.line_automaton import Win
from housemath._games.slots.analysis.par_sheet import write_par_sheet
from housemath._games.slots.analysis.win_counts import win_counts
from housemath._games.slots.outcome import machine_of
from housemath._games.slots.slot_file import check_not_an_input
from housemath._io.workbook import check_workbook_file


def slot_price(
    game: Game, terms: StakeTerms, rounds: int | None, xlsx: Path | None
) -> views.SlotPrice:
    machine = machine_of(game)
    if xlsx:
        check_workbook_file(xlsx)
        check_not_an_input(machine, xlsx)
    start = time.perf_counter()
    with progress(msg("Counting the slot")):
        figures = SlotFigures(machine)
        headline, base = _headline(figures), views.BaseSpin(**_headline(figures.base_spin))
        pays = (*_pay_rows(figures, free=False), *_pay_rows(figures, free=True))
    compile_seconds = sum(sample.compile_seconds for sample in figures.samples)
    seconds = time.perf_counter() - start - compile_seconds
    edge = map_figure(lambda rtp: 1 - rtp, figures.rtp)
    cap = map_figure(lambda rtp: rtp - figures.uncapped_rtp, figures.rtp) if machine.cap else None
    lines, scatter, free_spins = map(Figure.of, figures.parts)
    result = views.SlotPrice(
        **headline,
        game=game.name,
        settings={},
        bet=game.bet().text,
        stake=terms.money(terms.stake) if terms.stake else None,
        edge=edge,
        parts=views.SlotParts(lines, scatter, free_spins, cap),
        base=base,
        feature=_feature(figures) if figures.mean_free_spins else None,
        pays=pays,
        outlook=outlook(game, game.bet(), None, edge, terms, rounds) if rounds else None,
        rounds_to_outweigh=rounds_to_outweigh(edge, headline["sd"]),
        xlsx=str(xlsx) if xlsx else None,
        seconds=seconds,
        _machine=machine,
    )
    if xlsx:
        write_par_sheet(result, xlsx)
    return result


def _headline(figures: SlotFigures) -> dict[str, Any]:
    """The fields that are given both for a round and for its paid spin alone."""
    fields = {"rtp": figures.rtp, "sd": figures.sd, "hit_rate": figures.hit_rate}
    if (most := figures.max_win) is None:
        return {**fields, "max_win": None, "max_win_how": "unbounded"}
    how = "exact" if most.proven else "at least"
    return {**fields, "max_win": decimal_text(most.pay, 2), "max_win_how": how}


def _feature(figures: SlotFigures) -> views.FreeSpinFeature:
    machine, triggers = figures.machine, [award > 0 for award in figures.machine.free_spins]
    chance, retrigger = (machine.scatter_mean(r, triggers) for r in (machine.base, machine.free))
    return views.FreeSpinFeature(
        chance=Figure.of(chance),
        retrigger=Figure.of(retrigger),
        mean_spins=Figure.of(figures.mean_free_spins / chance),
        mean_win=map_figure(lambda share: share / chance, figures.free_spins_rtp),
    )


def _pay_rows(figures: SlotFigures, *, free: bool) -> Iterator[views.PayRow]:
    """The wins of the paid spin or of free spins: the best symbol first, and the scatter last."""
    machine = figures.machine
    reels, scale = (machine.free, machine.multiplier) if free else (machine.base, 1)
    if not (spins := figures.mean_free_spins if free else 1):
        return

    def row(kind: Any, win: Win, award: int, count: int) -> views.PayRow:
        per_spin, pay = Fraction(count, machine.cycle(reels)), win.pay * scale
        entry = machine.symbols[win.symbol], win.run, win.with_wild, decimal_text(pay, 2), award
        rtp = Figure.of(per_spin * pay * spins)
        return views.PayRow(free, kind, *entry, Figure.of(per_spin), rtp)

    counts, top_pays = win_counts(machine, reels), list(map(max, machine.pays))
    for win in sorted(counts, key=lambda w: (-top_pays[w.symbol], w.symbol, -w.run, w.with_wild)):
        yield row("line" if machine.lines else "ways", win, 0, counts[win])
    for scatters, weight in sorted(machine.scatter_weights(reels).items(), reverse=True):
        pay, award = machine.scatter_pays[scatters], machine.free_spins[scatters]
        if pay or award:
            yield row("scatter", Win(pay, machine.scatter, scatters, False), award, weight)
