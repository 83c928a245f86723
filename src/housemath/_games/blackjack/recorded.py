"""The result of a round of blackjack from its recorded cards, with no seeds."""

import re
from collections import deque
from collections.abc import Sequence

from housemath._core.errors import InputError
from housemath._core.messages import msg
from housemath._engine.draws import Draws
from housemath._engine.game import Game
from housemath._engine.outcomes import cards_by_key
from housemath._engine.players import Player
from housemath._games.blackjack.hands import card_value
from housemath._games.blackjack.rule import BlackjackRules, play_round

_OFFERS = ("insure", "decline")


def result_of_hands(game: Game, claimed: str, actions: Sequence[str] | None) -> int | None:
    """Plays the rule with these cards. None unless it uses exactly those."""
    players, *dealers = re.split(r"(?i)\bdealer\b", claimed)
    hands = [_values(hand) for hand in players.split("|")]
    if len(dealers) != 1 or min(map(len, hands)) < 2:
        return None
    # The record does not say when each split came. Making them all first gives the same hands.
    splits, pair = len(hands) - 1, hands[0][0]
    left = {
        "player": deque([pair] * len(hands) + [card for hand in hands for card in hand[1:]]),
        "dealer": deque(_values(dealers[0])),
    }
    if actions and splits:
        actions = sorted(map(str.lower, actions), key=lambda a: (a not in _OFFERS, a != "split"))

    def deal(draws: Draws, rules: BlackjackRules, tag: str) -> int:
        if not left[tag]:
            raise InputError(msg("The outcome has too few cards."))
        return left[tag].popleft()

    def rule(draws: Draws, rules: BlackjackRules, player: Player) -> int:
        dealt = tuple(deal(draws, rules, tag) for tag in ("player", "player", "dealer", "dealer"))
        return play_round(draws, rules, player, deal, dealt)

    played = game.play(Draws(), actions, rule=rule)
    return None if any(left.values()) or played.actions.count("split") != splits else played.result


def _values(text: str) -> list[int]:
    return list(map(card_value, cards_by_key(f"cards {text}", ["cards"])["cards"]))
