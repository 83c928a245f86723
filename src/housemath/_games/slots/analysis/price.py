"""Building a slot's full price: its return, its parts, its free spins and its pay table."""

import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import Any

from housemath._core.figure import Figure, map_figure
from housemath._core.formatting import decimal_text
from housemath._core.messages import msg
from housemath._core.progress import progress
from housemath._engine.analyser import PriceRequest
from housemath._engine.game import Game
from housemath._engine.laws import Uncountable
from housemath._engine.options import settings_of
from housemath._engine.outlook import outlook, rounds_to_outweigh
from housemath._games.slots.analysis import views
from housemath._games.slots.analysis.budget import Effort
from housemath._games.slots.analysis.figures import SlotFigures, interval_of
from housemath._games.slots.analysis.rounds import WinRate
from housemath._games.slots.analysis.sample import measured_free_spins
from housemath._games.slots.analysis.spins import Number
from housemath._games.slots.outcome import machine_of
from housemath._games.slots.reading.slot_file import check_not_an_input
from housemath._games.slots.wins import prizes_of
from housemath._io.workbook import check_workbook_file

_WINDOW_KINDS = ("scatter", "stack", "hold_and_spin")  # In the order of the pay table's last rows.


def slot_price(game: Game, request: PriceRequest) -> views.SlotPrice:
    machine, terms, rounds, xlsx = machine_of(game), request.terms, request.rounds, request.xlsx
    if xlsx:
        check_workbook_file(xlsx)
        check_not_an_input(machine, xlsx)
    start, effort = time.perf_counter(), Effort(1, request.scan, request.workers, request.cluster)
    with progress(msg("Counting the slot")):
        figures = SlotFigures(machine, effort)
        headline = _headline(figures)
        base = None if machine.bought else views.BaseSpin(**_headline(figures.base_spin))
        try:
            details, reason = _counted_details(figures), ""
        except Uncountable as error:
            details, reason = _measured_details(figures), error.message
    edge = map_figure(lambda rtp: 1 - rtp, figures.rtp)
    result = views.SlotPrice(
        **headline,
        **details,
        game=game.name,
        settings=settings_of(game.chosen),
        bet=game.bet().text,
        stake=terms.money(terms.stake) if terms.stake else None,
        cost=decimal_text(machine.cost),
        edge=edge,
        base=base,
        seconds=time.perf_counter() - start - effort.compile_seconds,
        outlook=outlook(game, game.bet(), None, edge, terms, rounds) if rounds else None,
        rounds_to_outweigh=rounds_to_outweigh(edge, headline["sd"]),
        warnings=machine.warnings,
        xlsx=str(xlsx) if xlsx else None,
        _machine=machine,
        _places=request.places,
        _uncounted=reason,
    )
    if xlsx:
        from housemath._games.slots.analysis.par_sheet import write_par_sheet

        write_par_sheet(result, figures, xlsx)
    return result


def _headline(figures: SlotFigures) -> dict[str, Any]:
    """The fields that are given both for a round and for its paid spin alone."""
    fields = {"rtp": figures.rtp, "sd": figures.sd, "hit_rate": figures.hit_rate}
    pay, how, chance = figures.max_win
    most = None if pay is None else decimal_text(pay, 2)
    return {**fields, "max_win": most, "max_win_how": how, "max_win_chance": chance}


def _counted_details(figures: SlotFigures) -> dict[str, Any]:
    machine, counts, rates = figures.machine, figures.counts, figures.counts.win_rates(True)
    uncapped, spins = figures.uncapped_rtp(), counts.mean_free_spins()

    def part(is_in: Callable[[WinRate], bool]) -> Figure:
        return Figure.of(sum((it.paid for it in rates if is_in(it)), Fraction(0)) / machine.cost)

    has_hold = any(variant.mode.hold for variant in machine.paid)
    parts = views.SlotParts(
        lines=part(lambda it: not it.free and it.win.kind not in _WINDOW_KINDS),
        scatter=part(lambda it: not it.free and it.win.kind in ("scatter", "stack")),
        free_spins=part(lambda it: it.free),
        cap=map_figure(lambda rtp: _without_noise(rtp - uncapped), figures.rtp)
        if machine.cap
        else None,
        hold_and_spin=part(lambda it: not it.free and it.win.kind == "hold_and_spin")
        if has_hold
        else None,
    )
    feature = None
    if chance := sum(counts.awards().values()):
        feature = views.FreeSpinFeature(
            chance=Figure.of(chance),
            retrigger=Figure.of(counts.retriggers() / spins),
            mean_spins=Figure.of(spins / chance),
            mean_win=map_figure(lambda share: share / chance, figures.free_spins_rtp),
        )
    prizes = {}
    for name in dict.fromkeys(prize.name for mode in machine.modes for prize in prizes_of(mode)):
        won = [it for it in rates if it.win.prize and it.win.prize.name == name]
        hits = Figure.of(sum((it.hits for it in won), Fraction(0)))
        prizes[name] = views.PrizeFigures(hits, part(won.__contains__))
    return {"parts": parts, "feature": feature, "prizes": prizes, "pays": (*_pay_rows(figures),)}


def _without_noise(difference: Number) -> Number:
    """Two computed returns differ by rounding alone in their last digits."""
    return round(difference, 10) + 0.0 if isinstance(difference, float) else difference


def _measured_details(figures: SlotFigures) -> dict[str, Any]:
    """A sample tells the free spins from the paid spin, and no finer parts."""
    machine, feature = figures.machine, None
    if machine.free and (found := measured_free_spins(machine, figures.effort)):
        chance, spins = found
        mean_win = _quotient(figures.free_spins_rtp, chance)
        feature = views.FreeSpinFeature(chance, None, spins, mean_win)
    free_spins = figures.free_spins_rtp if machine.free else Figure.of(Fraction(0))
    parts = views.SlotParts(None, None, free_spins, None, None)
    return {"parts": parts, "feature": feature, "prizes": {}, "pays": ()}


def _quotient(share: Figure, chance: Figure) -> Figure:
    """Its interval takes in those of both."""
    rounds = share.rounds or chance.rounds or 0
    (least, most), (rarest, commonest) = interval_of(share), interval_of(chance)
    return Figure.measured(share / chance, least / commonest, most / rarest, rounds)


def _pay_rows(figures: SlotFigures) -> Iterator[views.PayRow]:
    """Paid spins and then free ones: the best symbol first, and what the window counts last."""
    rates, spins = figures.counts.win_rates(True), figures.counts.mean_free_spins()
    machine, top_pays = figures.machine, defaultdict[str, Fraction](Fraction)
    for entry in (entry for mode in machine.modes for entry in mode.entries):
        means = (pay if isinstance(pay, Fraction) else pay.mean() for pay in entry.pays)
        top_pays[entry.name] = max(top_pays[entry.name], *means)

    def place(rate: WinRate) -> tuple[Any, ...]:
        win = rate.win
        kind = _WINDOW_KINDS.index(win.kind) if win.kind in _WINDOW_KINDS else -1
        number = machine.symbols.index(win.name) if win.name in machine.symbols else -1
        return (
            rate.free,
            kind,
            -top_pays[win.name],
            number,
            win.name,
            -win.size,
            win.with_wild,
            win.pay,
        )

    for free, win, hits, paid in sorted(rates, key=place):
        is_mean = win.prize or win.kind == "hold_and_spin"
        yield views.PayRow(
            free=free,
            kind=win.kind,
            symbol=win.name,
            count=win.size,
            with_wild=win.with_wild,
            pay=decimal_text(round(win.mean(), 6) if is_mean else win.pay, 2),
            free_spins=win.free_spins,
            per_spin=Figure.of(hits / spins if free else hits),
            rtp=Figure.of(paid / machine.cost),
            prize=win.prize.name if win.prize else None,
        )
