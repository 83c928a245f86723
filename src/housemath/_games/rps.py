"""Rock, paper, scissors: a ladder of wins against the house. A tie is played again."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial
from typing import Any

from housemath._core.errors import one_of
from housemath._core.messages import msg
from housemath._core.names import english_name
from housemath._engine.bets import ONE, Bet, Threshold
from housemath._engine.draws import Draws
from housemath._engine.ladder import Ladder, LadderPays
from housemath._engine.list_outcomes import WordList, packed
from housemath._engine.players import Player
from housemath._engine.rounding import Rounding
from housemath._engine.running_product import RunningProduct
from housemath._games.sites.betkyo import BETKYO, JOURNAL_PAYS
from housemath._games.sites.stake import LADDER_PAYS, STAKE, THIRD_PARTY_PAYS, stake_below

HANDS = ("rock", "paper", "scissors")  # Each beats the one before it.
PAPER, SCISSORS = 1, 2
SHOWN, HAND_BITS = 20, 2
WINS_SHIFT = SHOWN * HAND_BITS
_FACTORS = (1, 2, 0)  # Of the fair multiplier, for a tie, a win and a loss.
_BETKYO_PAYS = LadderPays(
    Fraction("0.985"), compounds=True, floors_to=2, rounding=Rounding.UNPUBLISHED
)


def stake_rule(draws: Draws, settings: Any, player: Player) -> int:
    """The result holds the house's first twenty hands, the first lowest.

    Above them are the wins of a player who throws rock until it loses. Ties may make that take
    more than twenty hands.
    """
    hands = place = wins = 0
    playing = True
    while place < SHOWN or playing:
        hand = stake_below(draws, 3)
        if place < SHOWN:
            draws.show("hand", hand)
            hands |= hand << HAND_BITS * place
        wins += playing and hand == SCISSORS
        playing = playing and hand != PAPER and wins < SHOWN
        place += 1
    return hands | wins << WINS_SHIFT


class RpsBets(Ladder):
    def __init__(self, pays: LadderPays, top: int, settings: Any) -> None:
        self._pays = pays
        super().__init__(top, "throws:rock,paper")

    def rung(self, steps: int) -> Bet:
        return self._pays.bet("", Threshold(steps << WINS_SHIFT), steps, Fraction(1, 2**steps))

    def in_english(self, text: str) -> str:
        return english_name(super().in_english(text), HANDS)

    def with_picks(self, words: Sequence[str]) -> Bet:
        """Every throw is listed, ties too. A row of nothing but ties returns the stake."""
        self.check_picks(words, self.top)
        throws = [HANDS.index(one_of(word, msg("throw"), HANDS)) for word in words]
        steps = tuple(
            (tuple(_FACTORS[(mine - its) % 3] for its in range(3)),) * 3 for mine in throws
        )
        product = RunningProduct(steps, HAND_BITS)
        bet = product.bet(
            self.picks_text(HANDS[throw] for throw in throws),
            dict.fromkeys(range(3), 1),
            self._multiplier,
            self._pays.rounding,
        )
        # A tie, whose factor is 1, is no step. Any other throw is won half the time.
        return replace(bet, steps=lambda result: [0.5 for f, _ in product.taken(result) if f != 1])

    def _multiplier(self, fair: int) -> Fraction:
        wins = fair.bit_length() - 1
        return self._pays.multiplier(wins, Fraction(1, fair)) if wins else ONE


_RPS: dict[str, Any] = {
    "about": msg("Rock, paper, scissors: cash out before you lose a hand."),
    "rule": stake_rule,
    "outcome": WordList(
        HANDS,
        width=5,
        result=lambda hands, _: packed(hands, SHOWN, range(3), HAND_BITS),
        ways=lambda _: 3**SHOWN,
    ),
}

GAMES = (
    STAKE.game(
        "rps",
        formula=msg("each hand is number floor(f × 3) of rock, paper and scissors"),
        note=THIRD_PARTY_PAYS,
        bets=partial(RpsBets, LADDER_PAYS, SHOWN),
        **_RPS,
    ),
    BETKYO.game_without_draw(
        "rps", note=JOURNAL_PAYS, bets=partial(RpsBets, _BETKYO_PAYS, 10), **_RPS
    ),
)
