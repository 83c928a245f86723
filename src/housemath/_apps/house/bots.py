"""The poker table's bots. They weigh their hand's equity against the price of playing on."""

from random import Random
from typing import NamedTuple

from housemath._calculators.poker.showdown import rough_equity

_DEALS = 200
_BLUFFS = 0.06
_SMALL = 5  # The most big blinds in a small bet.


class View(NamedTuple):
    """All that a bot may know. Amounts are in hundredths of a chip."""

    hole: tuple[int, ...]
    board: tuple[int, ...]
    opponents: int
    committed: int  # Those of them who have matched the highest bet, or are all in.
    pot: int  # As much of it as this seat can win.
    call: int
    facing: int  # The highest bet on this street.
    big_blind: int
    raises: range  # What it may raise to; empty if it may not.


def decide(view: View, random: Random) -> tuple[str, int]:
    """Fold, check or call, or raise with the amount to raise to."""
    cheap = not view.board and view.facing <= _SMALL * view.big_blind
    # Few of those who have yet to act will call a large bet before the flop.
    rivals = view.opponents if cheap or view.board else view.committed
    equity = rough_equity(view.hole, view.board, rivals, random, _DEALS)
    price = view.call / (view.pot + view.call)
    # The equity is against any two cards, and whoever bets much holds better ones.
    wary = equity if cheap else equity ** (1 + price)
    par = 1 / (rivals + 1)
    strong = wary > par + (1 - par) * (0.25 if view.board else 0.12) + price / 4 * (not cheap)
    if view.raises and (strong or (not view.call and random.random() < _BLUFFS)):
        wanted = view.facing + round((view.pot + view.call) * random.choice((0.5, 0.75, 1)))
        return "raise", min(max(wanted, view.raises[0]), view.raises[-1])
    if not view.call:
        return "check", 0
    # Before the flop, others may still put chips in, so a hand above par is worth a small bet.
    hopeful = cheap and equity > par * 1.1
    return ("call" if wary >= price or hopeful else "fold"), 0
