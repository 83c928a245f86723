"""What the checks found out about a batch of bets, as arrays by row."""

from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np

from housemath._engine.bets import Bet
from housemath._engine.outcomes import NumberOutcome
from housemath._questions.audit.arrays import Encoded, filled, objects, take
from housemath._questions.audit.money import Amounts
from housemath._questions.audit.numerals import decimals_in
from housemath._questions.audit.odds import AdvertisedOdds, Odds
from housemath._questions.audit.rows import BetSource, RowBatch
from housemath._questions.audit.setups import GameSetup

PASSED, COMMITMENT, OUTCOME, PAYOUT, NONCE_REUSED = range(5)  # In the order of `findings.KINDS`.


class PlacedBet:
    """A bet in a game's setup. Its odds are worked out when they are first needed."""

    __slots__ = ("_odds", "_table", "bet", "setup")

    def __init__(self, setup: GameSetup, bet: Bet, table: AdvertisedOdds) -> None:
        self.setup, self.bet = setup, bet
        self._table: AdvertisedOdds | None = table
        self._odds: Odds | None = None

    @property
    def odds(self) -> Odds | None:
        if self._table:
            self._odds, self._table = self._table.of(self.setup, self.bet), None
        return self._odds


class Checked:
    """A row is mismatched if it has a failure. Or else it is unchecked if it has a flaw, or if its
    seed is hidden. Any other row is verified."""

    setups: Encoded  # A `GameSetup`, or None.
    pairs: Encoded
    bets: Encoded  # A `PlacedBet`, or None.
    currencies: Encoded  # A `CurrencyTotals`, or None.
    stakes: Amounts
    payouts: Amounts

    def __init__(self, source: BetSource, batch: RowBatch) -> None:
        self.source, self.batch, size = source, batch, len(batch.line)
        self.failures = np.zeros(size, np.int8)  # The first check that the bet fails.
        self.flaws = np.full(size, "", object)  # Why it cannot be verified.
        self.nonces = np.full(size, -1)
        # The rule's result by the seeds, and by the outcome in the file. None where unknown.
        self.replayed, self.recorded = np.full((2, size), None)
        self.results = self.recorded  # The one of the two by which the bet is settled.
        self.owed: Any = np.full(size, None)  # A fraction for each unit staked.
        self.pays = np.full(size, np.nan)  # The same, as a float.
        self.flawed, self.revealed, self.has_money, self.blank_payout = np.zeros((4, size), bool)
        self.outcome_right, self.paid_right, self.wrong_multiplier = np.zeros((3, size), bool)
        self.assumed_actions, self.outcome_rounded = np.zeros((2, size), bool)
        self._decimals: dict[GameSetup, int] = {}

    def fail(self, rows: Any, kind: int) -> None:
        self.failures[rows] = np.where(self.failures[rows], self.failures[rows], kind)

    def add_flaw(self, row: int, reason: str) -> None:
        if not self.flawed[row]:
            self.flawed[row], self.flaws[row] = True, reason

    def add_flaws(self, reasons: Any) -> None:
        """`reasons` has one for every row, which may be empty. An earlier flaw stays."""
        if (new := filled(reasons) & ~self.flawed).any():
            self.flaws[new] = objects(reasons)[new]
            self.flawed |= new

    def without_reasons(self, column: Encoded) -> Encoded:
        """The column with None for each value that is a reason, which becomes the rows' flaw."""
        if not any(isinstance(value, str) for value in column.values):
            return column
        self.add_flaws(column.each(lambda value: value if isinstance(value, str) else ""))
        values = [None if isinstance(value, str) else value for value in column.values]
        return Encoded(values, column.codes)

    @cached_property
    def has_outcome(self) -> Any:
        cells = self.batch.outcome
        return filled(list(map(str.strip, cells)) if any(map(str.isspace, cells)) else cells)

    @cached_property
    def multipliers(self) -> Any:
        """The payouts per unit staked that an archive states, or NaN."""
        stated = self.batch.multiplier if self.source.multiplier_name else ()
        return np.array(stated, float) if stated else np.full(len(self.failures), np.nan)

    @property
    def confirmed(self) -> Any:
        """The rows that speak for their seeds. A loss with no outcome fits most seeds."""
        won = self.paid_right & ~self.has_outcome & (self.payouts.floats > 0)
        return self.outcome_right | self.outcome_rounded | (self.revealed & won)

    @property
    def contradicted(self) -> Any:
        """The rows that speak against their seeds."""
        by_payout = (self.failures == PAYOUT) & self.revealed & ~self.has_outcome
        return (self.failures == OUTCOME) | by_payout

    @property
    def overpaid(self) -> Any:
        """The rows that were paid more than they were owed, by more than rounding would give."""
        owed = self.stakes.floats * self.pays
        return (self.failures == PAYOUT) & (self.payouts.floats > 1.05 * owed)

    def is_paid(self, row: int, pays: Fraction) -> bool:
        """Whether the row's payout is right for that multiple of its stake."""
        money, rounding = (self.stakes.exact(row), self.payouts.exact(row)), self.bet(row).rounding
        return bool(self.currencies.at(row).paid_right(*money, pays, rounding))

    def bet(self, row: int) -> Bet:
        bet: Bet = self.bets.at(row).bet
        return bet

    def results_saved_as(self, row: int) -> list[int]:
        """The other results that a spreadsheet may have saved as the row's outcome."""
        setup, written = self.setups.at(row), self.recorded[row]
        if written is None or not isinstance(scale := setup.game.outcome, NumberOutcome):
            return []
        if setup not in self._decimals:  # A column's format shows in the most that any cell has.
            rows = np.flatnonzero(self.setups.where(lambda it: it and it.game.outcome is scale))
            self._decimals[setup] = max(map(decimals_in, take(self.batch.outcome, rows)))
        saved = scale.saved_as(written, max(self._decimals[setup], 0))
        return [result for result in saved if result != written and result in setup.results]
