"""The poker table's bots. Each compares its hand's equity with the pot odds.

Equity is the share of the pot that a hand wins on average, estimated by Monte Carlo against random
cards. A bot raises if its equity is well above an equal share, calls if it covers the pot odds, and
otherwise folds. The thresholds are heuristics.
"""

from random import Random
from typing import NamedTuple

from housemath._calculators.poker.showdown import rough_equity

_EQUITY_DEALS = 200
_BLUFF_RATE = 0.06
_SMALL_BET = 5  # In big blinds.


class SeatView(NamedTuple):
    """All that a bot may know. Amounts are in hundredths of a chip."""

    hole: tuple[int, ...]
    board: tuple[int, ...]
    opponents: int
    committed: int  # Opponents who have matched the highest bet, or are all in.
    pot: int  # The part of the pot that this seat can win.
    call: int  # What calling adds.
    highest_bet: int  # On this street.
    big_blind: int
    raises: range  # What it may raise to; empty if it may not.


def decide(view: SeatView, random: Random) -> tuple[str, int]:
    """The action, and for a raise the amount to raise to."""
    small_preflop = not view.board and view.highest_bet <= _SMALL_BET * view.big_blind
    # Few of those who have yet to act will call a large bet before the flop.
    rivals = view.opponents if small_preflop or view.board else view.committed
    equity = rough_equity(view.hole, view.board, rivals, random, _EQUITY_DEALS)
    pot_odds = view.call / (view.pot + view.call)
    equal_share = 1 / (rivals + 1)
    raise_above = equal_share + (1 - equal_share) * (0.25 if view.board else 0.12)
    if not small_preflop:  # Whoever bets much holds better cards than random ones.
        equity **= 1 + pot_odds
        raise_above += pot_odds / 4
    if view.raises and (equity > raise_above or (not view.call and random.random() < _BLUFF_RATE)):
        wanted = view.highest_bet + round((view.pot + view.call) * random.choice((0.5, 0.75, 1)))
        return "raise", min(max(wanted, view.raises[0]), view.raises[-1])
    if not view.call:
        return "check", 0
    # Implied odds: others may still put chips in, so a better than average hand calls a small bet.
    worth_calling = equity >= pot_odds or (small_preflop and equity > equal_share * 1.1)
    return ("call" if worth_calling else "fold"), 0
