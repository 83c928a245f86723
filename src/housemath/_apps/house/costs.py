"""What a bet is expected to cost. Only this loads the analysers, so a bet never waits for them."""

from fractions import Fraction
from functools import lru_cache

from housemath._apps.house.chips import CHIP, chips, units_of
from housemath._apps.house.ledger import Terms
from housemath._apps.house.refusals import Refusal
from housemath._apps.house.replies import Quote
from housemath._apps.house.wagers import bet_at, game_of
from housemath._core.errors import InputError
from housemath._core.formatting import decimal_text
from housemath._engine.bets import Bet
from housemath._engine.chances import analysed_chances, chances_from_returns, law_of
from housemath._engine.game import Game
from housemath._engine.laws import Law

_TABLES = 64  # Whose counts are kept.


def rounded(amount: Fraction) -> str:
    """An expected amount of chips, to four decimals."""
    return decimal_text(round(amount, 4), 2)


class Costs:
    """The prices of one house's bets. A table is counted once, however many rounds it has had."""

    def __init__(self) -> None:
        self._law = lru_cache(_TABLES)(law_of)
        self._analysed = lru_cache(_TABLES)(lambda game: analysed_chances(game, game.bet())[0])

    def _law_of(self, game: Game, bet: Bet) -> Law:
        return bet.law or self._law(game)

    def expected_loss(self, terms: Terms) -> Fraction | None:
        """In chips. Poker has no house edge, and a later release's rules cannot be priced."""
        try:
            game = game_of(terms)
            bet = bet_at(game, terms.bet)
        except InputError:
            return None
        stake = Fraction(terms.stake, CHIP)
        if game.analyser:
            return Fraction(self._analysed(game).edge.number) * stake
        cases = bet.cases(self._law_of(game, bet))
        return stake - sum(chance * bet.payout(result, stake) for result, chance in cases)

    def quote(self, terms: Terms) -> Quote:
        if (loss := self.expected_loss(terms)) is None:
            reason = "Poker has no house edge to price. For a hand's chances, see equity."
            raise Refusal("bad_game", value=terms.game, reason=reason)
        game = game_of(terms)
        bet = bet_at(game, terms.bet)
        stake, multiplier, payout = Fraction(terms.stake, CHIP), None, None
        if game.analyser:
            chances = self._analysed(game)
        else:
            chances = chances_from_returns(bet.returns(self._law_of(game, bet), stake))
            best = max((result for result, _ in bet.cases(self._law_of(game, bet))), key=bet.pays)
            multiplier = decimal_text(bet.pays(best), bet.places)
            payout = chips(units_of(bet.payout(best, stake)))
        return Quote(
            game=terms.game,
            bet=terms.bet,
            stake=chips(terms.stake),
            chance=chances.chance,
            edge=chances.edge,
            multiplier=multiplier,
            payout=payout,
            expected_loss=rounded(loss),
        )
