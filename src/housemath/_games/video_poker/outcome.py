"""How a round of video poker is shown, and read back."""

import math
from collections.abc import Sequence
from functools import partial
from typing import Any

from housemath._core.cards import card_name, read_cards
from housemath._engine.draws import Draws, Shown
from housemath._engine.game import Game
from housemath._engine.list_outcomes import ListOutcome
from housemath._engine.outcomes import CardOutcome, cards_by_key, claim_words
from housemath._engine.players import Player
from housemath._games.video_poker.hands import LINES
from housemath._games.video_poker.rule import choose_holds, line_of, replace_discards


class DealAndHand(CardOutcome):
    """The five cards that were dealt, and the five after the draw."""

    def of(self, result: int, shown: Shown, settings: Any) -> Any:
        cards = [card_name(card) for _, card in shown]
        return {"deal": cards[:5], "hand": cards[5:]}

    def group(self, result: int) -> str:
        return LINES[result].name


def result_of_hand(game: Game, claimed: str, actions: Sequence[str] | None) -> int | None:
    """The line of the final hand, if these actions lead to it from the deal."""
    deal, hand = cards_by_key(claimed, ("deal", "hand")).values()
    if not len(set(deal)) == len(set(hand)) == len(deal) == len(hand) == 5:
        return None
    played = game.play(Draws(), actions, rule=partial(_holds, deal))
    held = {card for place, card in enumerate(deal) if (played.result or 0) >> place & 1}
    return line_of(hand, game.settings) if held == set(deal) & set(hand) else None


def result_of_ten(game: Game, claimed: str, actions: Sequence[str] | None) -> int | None:
    cards = read_cards(" ".join(claim_words(claimed)))
    if not len(set(cards)) == len(cards) == 10:
        return None
    replace_discards(cards, game.play(Draws(), actions, rule=partial(_holds, cards)).result or 0)
    return line_of(cards, game.settings)


def _holds(cards: Sequence[int], draws: Draws, settings: Any, player: Player) -> int:
    return choose_holds(draws, cards, player)


class TenCards(ListOutcome):
    """The deal, and the five cards that are ready to replace discards. No hold changes them."""

    def __init__(self) -> None:
        super().__init__(card_name, ways=lambda _: math.perm(52, 10))

    def group(self, result: int) -> str:
        return LINES[result].name
