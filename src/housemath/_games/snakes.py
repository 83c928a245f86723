"""Snakes: a ladder of five rolls of two dice, each of which multiplies the payout or ends it."""

from fractions import Fraction
from typing import Any

from housemath._core.messages import msg
from housemath._engine.bets import Bet
from housemath._engine.draws import Draws
from housemath._engine.ladder import Ladder
from housemath._engine.list_outcomes import ListOutcome, packed
from housemath._engine.options import difficulty_option
from housemath._engine.players import Player
from housemath._engine.running_product import Factors, RunningProduct
from housemath._games.prizes.table import in_hundredths
from housemath._games.sites.stake import LEVELS, STAKE, THIRD_PARTY_PAYS, stake_below

ROLLS, TOTAL_BITS = 5, 4
_WAYS = {total: 6 - abs(total - 7) for total in range(2, 13)}
_PAYS = STAKE.pay_table("snakes")


def stake_rule(draws: Draws, settings: Any, player: Player) -> int:
    """The result holds each roll's total, the first lowest."""
    totals = 0
    for roll in range(ROLLS):
        total = 2 + stake_below(draws, 6) + stake_below(draws, 6)
        draws.show("total", total)
        totals |= total << TOTAL_BITS * roll
    return totals


class SnakesBets(Ladder):
    def __init__(self, settings: Any) -> None:
        self._first, self._later = (
            _factors(_PAYS[settings.difficulty][roll]) for roll in ("first", "later")
        )
        super().__init__(ROLLS)

    def rung(self, steps: int) -> Bet:
        product = RunningProduct((self._first, *[self._later] * (steps - 1)), TOTAL_BITS)
        return product.bet("", _WAYS, lambda hundredths: Fraction(hundredths, 100**steps))


def _factors(pays: list[Any]) -> Factors:
    """A roll's factor does not depend on the roll before it."""
    return ((0, 0, *in_hundredths(pays)),) * (max(_WAYS) + 1)


GAMES = (
    STAKE.game(
        "snakes",
        about=msg("Roll two dice up to five times, and cash out before you land on a snake."),
        formula=msg("each total is the sum of two dice, and each die is 1 + floor(f × 6)"),
        note=THIRD_PARTY_PAYS,
        rule=stake_rule,
        options={"difficulty": difficulty_option(*LEVELS, "master", pays_only=True)},
        outcome=ListOutcome(
            width=ROLLS, result=lambda totals, _: packed(totals, ROLLS, range(2, 13), TOTAL_BITS)
        ),
        bets=SnakesBets,
        pay_table=_PAYS,
    ),
)
