"""One bet that failed a check: what the file has, what is right, and what might explain it."""

from collections.abc import Iterator
from decimal import Decimal
from fractions import Fraction
from functools import cached_property, partial

from housemath._core.formatting import decimal_text
from housemath._core.messages import NumberText, msg
from housemath._engine.game import PlayedRound
from housemath._engine.rounding import round_down
from housemath._engine.scheme import Seeds
from housemath._questions.audit import outcomes
from housemath._questions.audit.checked import COMMITMENT, OUTCOME, PAYOUT, Checked
from housemath._questions.audit.money import CENT, CurrencyTotals
from housemath._questions.audit.numerals import decimals_in
from housemath._questions.audit.rows import row_at
from housemath._questions.audit.seeds import SeedPair
from housemath._questions.audit.setups import GameSetup
from housemath._questions.verify.near_misses import NearMiss, commitment_misses, outcome_misses

_PAID_IN_CENTS = CurrencyTotals(0, "", decimals=2)


class Dispute:
    def __init__(self, checked: Checked, index: int) -> None:
        self.checked, self.index, self.row = checked, index, row_at(checked.batch, index)
        self.kind = int(checked.failures[index])
        self.setup: GameSetup = checked.setups.at(index)
        self.pair: SeedPair = checked.pairs.at(index)
        self.game = self.setup.game
        self.seeds = Seeds(self.pair.server or "", self.pair.client, int(checked.nonces[index]))
        self.actions = outcomes.actions_in(self.game, self.row.actions)
        if self.kind == PAYOUT:
            self.bet, self.pays = checked.bet(index), Fraction(checked.owed[index])
            self.currency: CurrencyTotals = checked.currencies.at(index)
            self.stake, self.payout = checked.stakes.exact(index), checked.payouts.exact(index)
            self.decimals = -self.currency.unit_for(self.stake).adjusted()

    @cached_property
    def played(self) -> PlayedRound:
        stream = partial(self.game.stream, self.seeds)
        return outcomes.replayed_round(self.game, stream, self.actions, self.row.outcome)

    def money(self, amount: Decimal) -> str:
        return NumberText(f"{self.currency.padded(amount):f}")

    def found_and_expected(self) -> tuple[str, str]:
        """The outcome or the payout that the file has, and the right one."""
        if self.kind == PAYOUT:
            owed = Fraction(self.stake) * self.pays
            if unit := self.bet.rounding.unit(self.decimals):
                owed = round_down(owed, unit)
            return self.money(self.payout), self.money(as_decimal(owed))
        written, game, played = self.row.outcome.strip(), self.game, self.played
        if played.result is None:
            cards = (game.outcome.label(*shown, game.settings) for shown in played.shown)
            return written, msg("a deal that begins {cards}", cards=" ".join(cards))
        expected = outcomes.expected_text(game, played, self.row.outcome)
        recorded = self.checked.recorded[self.index]
        if not self.setup.numeric or outcomes.spelling_of(game, written):
            return written, expected
        if recorded is not None and decimals_in(written) <= decimals_in(expected):
            written = game.outcome.text(game.outcome.of(recorded, [], game.settings))
        elif "," in written and "." not in written:
            written = written.replace(",", ".")
        return NumberText(written), NumberText(expected)

    @property
    def claimed(self) -> str:
        """The file's outcome as `verify` reads it."""
        found = self.found_and_expected()[0]
        spelling = outcomes.spelling_of(self.game, found)
        return spelling.outcome_in(found) if spelling else found

    def near_misses(self) -> list[NearMiss]:
        """The innocent explanations that fit. The search is slow."""
        if self.kind == COMMITMENT:
            return commitment_misses(self.game, self.seeds, self.pair.commitment or "")
        if self.kind == OUTCOME:
            return outcome_misses(self.game, self.seeds, self.claimed, self.actions)
        return list(self._payout_misses()) if self.kind == PAYOUT else []

    def _payout_misses(self) -> Iterator[NearMiss]:
        stake, payout, terms = self.stake, self.payout, (self.pays, self.bet.rounding)
        if self.currency.paid_right(stake, payout + stake, *terms):
            yield NearMiss(
                "profit", "payout", msg("the column holds the profit, without the stake"), None
            )
        if payout and not stake % CENT and _PAID_IN_CENTS.paid_right(stake, payout, *terms):
            yield NearMiss(
                "cents", "payout", msg("the site pays in hundredths ([--decimals 2])"), None
            )
        if Fraction(payout) == self.pays:
            yield NearMiss("multiplier", "payout", msg("the column holds the multiplier"), None)


def as_decimal(number: Fraction) -> Decimal:
    """All its digits, or 15 if they never end."""
    text = decimal_text(number)
    return Decimal(f"{float(number):.15g}" if "/" in text else text)
