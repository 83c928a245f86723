"""Baccarat's drawing rules and outcome, which every site shares."""

from collections.abc import Mapping
from typing import Any

from housemath._core.cards import card_name
from housemath._engine.draws import Shown
from housemath._engine.outcomes import CardOutcome, claim_words

PLAYER, BANKER, TIE = range(3)
WINNERS = ("player", "banker", "tie")
PLAYER_PAIR, BANKER_PAIR = 4, 8  # Added to the winner in a result.
STOOD = -1  # In place of the points of Player's third card.
# By Banker's total, a bit for each of Player's third cards (9 down to 0) on which Banker draws.
_BANKER_DRAWS = (0x3FF, 0x3FF, 0x3FF, 0b1011111111, 0b0011111100, 0b0011110000, 0b0011000000, 0)


def points(rank: int) -> int:
    """Two to nine count their face, tens and courts nothing, and the ace one."""
    return rank + 2 if rank < 8 else rank // 12


def is_natural(player: int, banker: int) -> bool:
    return max(player, banker) >= 8


def player_draws(player: int) -> bool:
    return player <= 5


def banker_draws(banker: int, third: int) -> bool:
    return banker <= 5 if third == STOOD else _BANKER_DRAWS[banker] >> third & 1 == 1


def winner(player: int, banker: int) -> int:
    return PLAYER * (player > banker) + BANKER * (banker > player) + TIE * (player == banker)


class Coup(CardOutcome):
    def of(self, result: int, shown: Shown, settings: Any) -> Any:
        hands = {side: [card_name(c) for tag, c in shown if tag == side] for side in WINNERS[:2]}
        return {**hands, "winner": self.group(result)}

    def group(self, result: int) -> str:
        return WINNERS[result % PLAYER_PAIR]

    def matches(self, claimed: Any, outcome: Mapping[str, Any]) -> bool:
        """The winner alone is a claim too."""
        words = claim_words(claimed)
        if len(words) == 1 and words[0] in WINNERS:
            return bool(words[0] == outcome["winner"])
        return super().matches(claimed, outcome)
