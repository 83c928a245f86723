"""Coin flips: a ladder on which each step calls a side."""

from collections.abc import Sequence
from fractions import Fraction
from functools import partial
from typing import Any, NamedTuple

from housemath._core.errors import one_of
from housemath._core.messages import msg, msg_in
from housemath._engine.bets import Bet
from housemath._engine.draws import Draws
from housemath._engine.ladder import BitLadder, LadderPays
from housemath._engine.laws import Law, coin_flips
from housemath._engine.list_outcomes import ListOutcome, WordList, packed
from housemath._engine.options import integer_option
from housemath._engine.players import Player
from housemath._engine.rounding import Rounding
from housemath._games.sites.betkyo import BETKYO, JOURNAL_PAYS
from housemath._games.sites.stake import LADDER_PAYS, STAKE, THIRD_PARTY_PAYS, WORDS

STAKE_FLIPS, KOBAN_TOP = 20, 10
SIDES = ("tails", "heads")
_KOBAN_PAYS = LadderPays(
    Fraction("0.98"), compounds=True, floors_to=2, rounding=Rounding.UNPUBLISHED
)


def stake_rule(draws: Draws, settings: Any, player: Player) -> int:
    """The result has a bit for each flip, the first lowest, which is set for heads."""
    flips = 0
    for place in range(STAKE_FLIPS):
        flip = int(draws.word() > WORDS // 2)
        draws.show("flip", flip)
        flips |= flip << place
    return flips


def betkyo_rule(draws: Draws, settings: Any, player: Player) -> int:
    """The result has a bit for each of the first ten flips.

    A run of ones is followed past the flips that are shown, so that every rung can be played.
    """
    flips = place = 0
    while place < settings.flips or (place < KOBAN_TOP and flips == (1 << place) - 1):
        flip = 0 if draws.unit() < 0.5 else 1
        if place < settings.flips:
            draws.show("flip", flip)
        if place < KOBAN_TOP:
            flips |= flip << place
        place += 1
    return flips


def _koban_result(flips: Sequence[int], settings: Any) -> int | None:
    return packed(flips[:KOBAN_TOP], min(settings.flips, KOBAN_TOP), range(2), 1)


class Coin(NamedTuple):
    pays: LadderPays
    sides: tuple[str, str]
    top: int


class FlipBets(BitLadder):
    """A rung calls the side 1 every time."""

    def __init__(self, coin: Coin, settings: Any) -> None:
        self._coin, self._shown = coin, getattr(settings, "flips", coin.top)
        chances = [Fraction(1, 2**steps) for steps in range(1, coin.top + 1)]
        super().__init__(coin.pays, chances, f"sides:{coin.sides[1]},{coin.sides[0]}")

    def rung(self, steps: int) -> Bet:
        return self._calling([1] * steps)

    def with_picks(self, words: Sequence[str]) -> Bet:
        self.check_picks(words, min(self.top, self._shown))
        sides, kind = self._coin.sides, msg_in("of a coin", "side")
        return self._calling([sides.index(one_of(word, kind, sides)) for word in words])

    def _calling(self, calls: Sequence[int]) -> Bet:
        sides, bits = (self._coin.sides[c] for c in calls), [1 << at for at in range(len(calls))]
        return self.picking(sides, bits, sum(call << at for at, call in enumerate(calls)))


class KobanBets(FlipBets):
    def summary(self) -> tuple[str, Law]:
        return msg("the number of ones"), coin_flips(self._shown)


GAMES = (
    STAKE.game(
        "flip",
        about=msg("Call up to twenty coin flips, and cash out before a wrong call."),
        formula=msg("each flip is tails if f is 0.5 or less, and otherwise heads"),
        note=THIRD_PARTY_PAYS,
        rule=stake_rule,
        outcome=WordList(
            SIDES,
            width=10,
            result=lambda flips, _: packed(flips, STAKE_FLIPS, range(2), 1),
            ways=lambda _: 2**STAKE_FLIPS,
        ),
        bets=partial(FlipBets, Coin(LADDER_PAYS, SIDES, STAKE_FLIPS)),
    ),
    BETKYO.game(
        "koban",
        about=msg("Call up to ten coin flips, and cash out before a wrong call."),
        note=JOURNAL_PAYS,
        rule=betkyo_rule,
        options={"flips": integer_option(5, 1, 1000, msg("How many flips."))},
        formula=msg("each flip is 0 if u is under 0.5, and otherwise 1"),
        outcome=ListOutcome(
            ways=lambda settings: 2**settings.flips, sized_by="flips", result=_koban_result
        ),
        bets=partial(KobanBets, Coin(_KOBAN_PAYS, ("0", "1"), KOBAN_TOP)),
    ),
)
