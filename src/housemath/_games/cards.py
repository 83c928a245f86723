"""A run of cards from an endless shoe, for card games whose own rules are not played here."""

from typing import Any

from housemath._core.cards import card_name
from housemath._core.messages import msg
from housemath._engine.draws import Draws
from housemath._engine.list_outcomes import ListOutcome
from housemath._engine.options import integer_option
from housemath._engine.players import Player
from housemath._games.sites.stake import CARD_FORMULA, STAKE, stake_card


def stake_rule(draws: Draws, settings: Any, player: Player) -> int:
    for _ in range(settings.count):
        stake_card(draws, "card")
    return 0


GAMES = (
    STAKE.game(
        "cards",
        formula=CARD_FORMULA,
        about=msg("The cards of blackjack and hilo, from an endless shoe."),
        rule=stake_rule,
        options={"count": integer_option(10, 1, 1000, msg("How many cards."))},
        outcome=ListOutcome(card_name, ways=lambda settings: 52**settings.count, sized_by="count"),
    ),
)
