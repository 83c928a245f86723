"""The result of a coup, which is one round of baccarat: its winner, plus a flag for each pair."""

from collections.abc import Mapping
from typing import Any

from housemath._core.cards import card_name
from housemath._core.names import english_name
from housemath._engine.draws import Shown
from housemath._engine.outcomes import CardOutcome, claim_words

PLAYER, BANKER, TIE = range(3)
WINNERS = ("player", "banker", "tie")
PLAYER_PAIR, BANKER_PAIR = 4, 8


def winner(player: int, banker: int) -> int:
    return PLAYER * (player > banker) + BANKER * (banker > player) + TIE * (player == banker)


class Coup(CardOutcome):
    def of(self, result: int, shown: Shown, settings: Any) -> Any:
        hands = {side: [card_name(c) for tag, c in shown if tag == side] for side in WINNERS[:2]}
        return {**hands, "winner": self.group(result)}

    def group(self, result: int) -> str:
        return WINNERS[result % PLAYER_PAIR]

    def matches(self, claimed: Any, outcome: Mapping[str, Any]) -> bool:
        """A claim may name the winner alone."""
        words = claim_words(claimed)
        if len(words) == 1 and (side := english_name(words[0], WINNERS)) in WINNERS:
            return bool(side == outcome["winner"])
        return super().matches(claimed, outcome)
