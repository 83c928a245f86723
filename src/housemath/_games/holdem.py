"""The deal of a hand of Texas hold'em. No bet changes it, so the seeds alone give all of it."""

from typing import Any

from housemath._core.cards import card_name
from housemath._core.messages import msg
from housemath._engine.draws import Draws, Shown
from housemath._engine.options import integer_option
from housemath._engine.outcomes import CardOutcome
from housemath._engine.players import Player
from housemath._games.sites.house import HOUSE_SITE


def rule(draws: Draws, settings: Any, player: Player) -> int:
    for _ in range(2 * settings.seats):
        draws.show("hole", draws.card(1))
    for street_size in (3, 1, 1):
        draws.show("burnt", draws.card(1))
        for _ in range(street_size):
            draws.show("board", draws.card(1))
    return 0  # Who wins depends on the betting.


class HoldemDeal(CardOutcome):
    def of(self, result: int, shown: Shown, settings: Any) -> Any:
        holes, board = (
            [card_name(card) for tag, card in shown if tag == wanted]
            for wanted in ("hole", "board")
        )
        seats = settings.seats
        return {"holes": [holes[seat::seats] for seat in range(seats)], "board": board}


GAMES = (
    HOUSE_SITE.game(
        "poker",
        about=msg("The deal of a hand of Texas hold'em. For its odds, see equity and outs."),
        rule=rule,
        options={"seats": integer_option(6, 2, 10, msg("Players who are dealt in."))},
        formula=(
            msg(
                "one card each from the button's left, twice, then a burnt card before the "
                "flop, the turn and the river"
            )
        ),
        outcome=HoldemDeal(),
        unpriced=msg("A hand's worth depends on the betting. For its odds, see equity and outs."),
    ),
)
