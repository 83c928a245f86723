"""Making a `Game` of a slot machine."""

from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from functools import cache, partial
from pathlib import Path

from housemath._core.messages import msg
from housemath._engine.bets import Bet, BetMenu
from housemath._engine.game import Game
from housemath._games.slots.analyser import SlotAnalyser
from housemath._games.slots.machine import Machine
from housemath._games.slots.outcome import SlotOutcome, is_built_in
from housemath._games.slots.rule import Settings, rule, settings_for

_FORMULA = msg(
    "the reels stop from the left, and each win pays by the machine's table; free spins "
    "go on along the same stream"
)
_OWN_EVIDENCE = msg("Your own machine, on the house's scheme.")


def slot_game(
    name: str, load: Callable[[], Machine], about: str = "", evidence: str = _OWN_EVIDENCE
) -> Game:
    """The game of the machine that `load` gives, which is called when it is first needed."""
    outcome = SlotOutcome(cache(load))
    return Game(
        name=name,
        about=about,
        rule=rule,
        analyser=SlotAnalyser,
        evidence=evidence,
        formula=_FORMULA,
        outcome=outcome,
        prepare=lambda: settings_for(outcome.machine()),
        bets=_bets,
        named_by_user=not is_built_in(name),
    )


def load_slot(path: Path) -> Game:
    from housemath._games.slots.slot_file import read_machine

    return _own_slot(read_machine(path))


def _own_slot(machine: Machine) -> Game:
    game = slot_game(
        machine.name, lambda: machine, msg("A slot with {layout}.", layout=machine.layout)
    )
    return replace(game, reload=partial(_own_slot, machine))


def _bets(settings: Settings) -> BetMenu:
    return BetMenu([Bet(text="spin", pays=lambda result: Fraction(result, settings.unit))])
