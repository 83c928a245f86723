"""A hand played by someone who cannot pay for every double or split."""

from collections.abc import Sequence
from fractions import Fraction

from housemath._core.errors import InputError
from housemath._engine.bets import Bet
from housemath._engine.draws import Draws
from housemath._engine.game import Game
from housemath._engine.players import ChartPlayer


class BankrollLimitedPlayer:
    """Takes the chart's best action among those that the balance still covers."""

    def __init__(self, game: Game, chart: Sequence[int], spare: Fraction) -> None:
        self._player, self._spare = ChartPlayer(chart), spare
        self._costs = [game.cost_of([action]) for action in game.actions]

    def choose(self, situation: int, allowed: int) -> int:
        covered = sum(1 << action for action, cost in enumerate(self._costs) if cost <= self._spare)
        action = self._player.choose(situation, allowed & covered)
        self._spare -= self._costs[action]
        return action


def within_means(game: Game, bet: Bet, chart: Sequence[int], draws: Draws, means: Fraction) -> int:
    """The result of a round for a player whose balance is `means` times the first stake."""
    result = game.rule(draws, game.settings, BankrollLimitedPlayer(game, chart, means - 1))
    if bet.staked(result) > means:
        raise InputError(
            f"A round of {game.name} put up more than the balance, with no choice to stake less. "
            "A session cannot play it; simulate can."
        )
    return result
