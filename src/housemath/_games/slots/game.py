"""Making a `Game` of a slot machine."""

from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from functools import cache, lru_cache, partial
from pathlib import Path
from typing import Any

from housemath._core.errors import InputError
from housemath._core.formatting import decimal_text
from housemath._core.messages import msg
from housemath._core.names import name_list
from housemath._core.numbers import read_amount
from housemath._engine.bets import Bet, BetMenu
from housemath._engine.game import Game
from housemath._engine.options import Option, flag_option
from housemath._games.slots.analyser import SlotAnalyser
from housemath._games.slots.machine import Machine
from housemath._games.slots.outcome import SlotOutcome, is_built_in
from housemath._games.slots.rule.rounds import rule
from housemath._games.slots.rule.tables import Settings

_FORMULA = msg(
    "the reels stop from the left, and each win pays by the machine's table; free spins "
    "go on along the same stream"
)
_OWN_EVIDENCE = msg("Your own machine, on the house's scheme.")
_NO_CAP = "none"


def _read_cap(value: Any, name: str) -> str:
    if str(value).strip().lower() == _NO_CAP:
        return _NO_CAP
    return decimal_text(read_amount(value, msg("the setting {name}", name=name)))


# Neither has a default, so a round that changes nothing has no settings.
_OPTIONS = {
    "cap": Option(
        default=None,
        about=msg("The most that a round pays, in total bets. It replaces the file's own."),
        allowed=msg("a number above 0, or none"),
        read=_read_cap,
        values=(_NO_CAP,),  # A cap can make a large machine's return a measured one.
    ),
    "buy": replace(
        flag_option(False, msg("Play the bet buy, which pays for free spins with no paid spin.")),
        default=None,
        values=(False,),  # Not every machine can be bought.
    ),
}


def slot_game(
    name: str, load: Callable[[], Machine], about: str = "", evidence: str = _OWN_EVIDENCE
) -> Game:
    """The game of the machine that `load` gives, which is called when it is first needed."""
    machine = cache(load)

    @lru_cache(maxsize=8)
    def fields_for(cap: str | None = None, buy: bool | None = None) -> dict[str, Any]:
        outcome = SlotOutcome(cache(lambda: _with_settings(machine(), cap, bool(buy))))
        return {
            "outcome": outcome,
            "prepare": lambda **_: outcome.tabulated().settings,
            "bets": lambda settings: _bets(outcome.machine(), settings),
        }

    return Game(
        name=name,
        about=about,
        rule=rule,
        analyser=SlotAnalyser,
        evidence=evidence,
        formula=_FORMULA,
        options=_OPTIONS,
        bet_settings={"buy": {"buy": True}},
        fields_for=fields_for,
        **fields_for(),
        named_by_user=not is_built_in(name),
    )


def load_slot(path: Path) -> Game:
    from housemath._games.slots.reading.slot_file import read_machine

    return _own_slot(read_machine(path))


def _own_slot(machine: Machine) -> Game:
    game = slot_game(
        machine.name, lambda: machine, msg("A slot with {layout}.", layout=machine.layout)
    )
    return replace(game, reload=partial(_own_slot, machine))


def _with_settings(machine: Machine, cap: str | None, buy: bool) -> Machine:
    if buy and not machine.buy:
        raise InputError(
            msg("{name} has no [buy] table, so its one bet is spin.", name=machine.name)
        )
    if cap is not None:
        machine = machine._replace(cap=None if cap == _NO_CAP else Fraction(cap))
    return machine._replace(bought=buy)


def _bets(machine: Machine, settings: Settings) -> BetMenu:
    """A bought round is played in another way, so it is a game of its own with its own one bet."""
    stake = settings.unit * machine.cost
    bet = Bet(text="buy" if machine.bought else "spin", pays=lambda units: units / stake)
    return BetMenu([bet], about=name_list(["spin", "buy"]) if machine.buy else "")
