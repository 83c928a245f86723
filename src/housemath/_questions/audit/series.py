"""The bets of a history in the order of play: their money, and the trials for the odds test."""

from array import array
from collections import Counter
from itertools import chain
from typing import Any

import numpy as np

from housemath._core.errors import InputError
from housemath._questions.audit import outcomes
from housemath._questions.audit.arrays import given, indices
from housemath._questions.audit.checked import PAYOUT, Checked
from housemath._questions.audit.odds import AdvertisedOdds, Odds
from housemath._questions.audit.replayer import Replayer

_CHART_POINTS = 400
_UNKNOWN = Odds(-1, np.nan, np.nan, ())


class _Columns:
    """Parallel arrays that grow. They take an eighth of the memory of lists."""

    def __init__(self, **typecodes: str) -> None:
        self._arrays = {name: array(code) for name, code in typecodes.items()}

    def extend(self, **columns: Any) -> None:
        for name, column in self._arrays.items():
            column.frombytes(np.asarray(columns[name]).astype(column.typecode).tobytes())

    def __getitem__(self, name: str) -> Any:
        return np.asarray(self._arrays[name])


class BetSeries:
    """A trial is a bet whose chances are known, or one step of a bet that is made pick by pick.

    Such a bet cannot be one trial: when it is lost, the file does not show how far it was to go.
    """

    def __init__(self, odds: AdvertisedOdds, replayer: Replayer) -> None:
        self._odds, self._replayer = odds, replayer
        # `edge` is NaN where it is not known. `order` rises in the order of play.
        self.bets = _Columns(stake="d", profit="d", edge="d", currency="B", order="i")
        self.trials = _Columns(bet="i", odds="i", returned="d")  # Before any rounding of money.
        self.staked_bets: Counter[str] = Counter()  # These two are by game.
        self.untested_bets: Counter[str] = Counter()

    def __len__(self) -> int:
        return len(self.bets["stake"])

    def add(self, checked: Checked, mask: Any, extra_stakes: Any) -> None:
        """`extra_stakes` is what each bet added to its first stake, as by doubling."""
        stakes, places = checked.stakes.floats, len(self) + np.cumsum(mask) - 1
        all_odds = [(it and it.odds) or _UNKNOWN for it in checked.bets.values]
        figures = np.array([(it.place, it.edge, it.top) for it in all_odds])
        index, edges, tops = figures[checked.bets.codes].T
        self.bets.extend(
            stake=stakes[mask],
            profit=(checked.payouts.floats - stakes - extra_stakes)[mask],
            edge=edges[mask],
            currency=checked.currencies.each(lambda it: it.index if it else 0)[mask],
            order=places[mask],
        )
        staked = mask & (stakes > 0)
        by_steps = staked & checked.bets.where(lambda it: it and it.bet.steps)
        tested = self._add_steps(checked, by_steps & given(checked.results), places)
        whole = staked & (index >= 0) & ~(by_steps & _varies(checked, by_steps & ~tested)) & ~tested
        returns = np.minimum(self._returns(checked, whole), tops)
        whole &= ~np.isnan(returns)
        self.trials.extend(bet=places[whole], odds=index[whole], returned=returns[whole])
        for setup, rows in checked.setups.groups(staked & checked.setups.where(bool)):
            self.staked_bets[setup.game.name] += len(rows)
            self.untested_bets[setup.game.name] += int((~(tested | whole))[rows].sum())

    def _add_steps(self, checked: Checked, mask: Any, places: Any) -> Any:
        mask = mask & (checked.pays >= 0)
        for setup, rows in checked.setups.groups(mask):
            bets, results = checked.bets.codes[rows].tolist(), checked.results[rows]
            placed, name = checked.bets.values, setup.game.name
            steps = [placed[bet].bet.steps(it) for bet, it in zip(bets, results, strict=True)]
            counts = np.fromiter(map(len, steps), int, len(rows))
            chances, codes = np.unique(np.fromiter(chain(*steps), float), return_inverse=True)
            odds = np.array([self._odds.of_step(name, chance) for chance in chances.tolist()], int)
            returned = 1 / chances[codes]
            returned[(np.cumsum(counts) - 1)[(checked.pays[rows] == 0) & (counts > 0)]] = 0
            self.trials.extend(
                bet=np.repeat(places[rows], counts), odds=odds[codes], returned=returned
            )
        return mask

    def _returns(self, checked: Checked, mask: Any) -> Any:
        """What each bet returned for a unit staked, or NaN if that is not known."""
        stakes = np.where(mask, checked.stakes.floats, 1)
        is_owed = (checked.pays >= 0) & (checked.failures != PAYOUT)
        returns = np.where(is_owed, checked.pays, np.minimum(checked.payouts.floats / stakes, 1e30))
        for row in indices(mask & checked.setups.where(lambda it: it and it.game.actions)):
            result = self._result_by_chart(checked, row)
            returns[row] = np.nan if result is None else 1 + checked.bet(row).net(result)
        return returns

    def _result_by_chart(self, checked: Checked, row: int) -> int | None:
        """The odds are those of the game's own strategy, so a player's mistakes must not count."""
        game, nonce = checked.setups.at(row).game, int(checked.nonces[row])
        if not checked.outcome_right[row]:
            result: int | None = game.recorded_result(checked.batch.outcome[row])
            if result is not None or not checked.revealed[row]:
                return result
        elif not outcomes.actions_in(game, checked.batch.actions[row]):
            return checked.replayed[row]  # type: ignore[no-any-return]
        try:
            return game.play(self._replayer.stream(game, checked.pairs.at(row), nonce)).result  # type: ignore[no-any-return]
        except InputError:
            return None

    def reorder_from(self, start: int, order: Any) -> None:
        """`order` lists the bets from `start` on, counted from there, as they were played."""
        self.bets["order"][start:][order] = np.arange(start, len(self))

    def in_order(self, currency: int | None = None) -> Any:
        rows = np.argsort(self.bets["order"])
        return rows if currency is None else rows[self.bets["currency"][rows] == currency]

    def balance(self, currency: int) -> tuple[float, int, Any]:
        """A currency's expected loss, how many bets that covers, and the balance chart's points."""
        rows = self.in_order(currency)
        losses = self.bets["stake"][rows] * self.bets["edge"][rows]
        expected, real = -np.nancumsum(losses), np.cumsum(self.bets["profit"][rows])
        charted = np.unique(np.linspace(0, len(rows) - 1, _CHART_POINTS).astype(int)).tolist()
        points = ((row + 1, float(real[row]), float(expected[row])) for row in charted)
        return -float(expected[-1]), int((~np.isnan(losses)).sum()), ((0, 0.0, 0.0), *points)


def _varies(checked: Checked, mask: Any) -> Any:
    """The rows of a setup with different bets. Picks that never change show a fixed plan."""
    varies = np.zeros(len(mask), bool)
    for _, rows in checked.setups.groups(mask):
        varies[rows] = len(np.unique(checked.bets.codes[rows])) > 1
    return varies
