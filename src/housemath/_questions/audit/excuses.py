"""Decides which failed checks accuse the site.

A bet is accused only if its row could be what the site wrote, and contradicts it. If the file or
our own knowledge could have caused the failure, the bet is left unchecked, with that reason.
"""

import re
from collections.abc import Hashable
from decimal import Decimal
from fractions import Fraction
from functools import cache, partial
from typing import Any

import numpy as np

from housemath._core.messages import joined, msg
from housemath._engine.evidence import Basis
from housemath._engine.rounding import Rounding
from housemath._questions.audit.arrays import given, indices, take
from housemath._questions.audit.cells import NO_MONEY
from housemath._questions.audit.checked import COMMITMENT, OUTCOME, PAYOUT, Checked
from housemath._questions.audit.checks import ROUNDED_OUTCOME, cashed_out_at
from housemath._questions.audit.disputes import Dispute
from housemath._questions.audit.money import CENT
from housemath._questions.audit.numerals import decimals_in
from housemath._questions.audit.rows import CUT_OFF
from housemath._questions.audit.seeds import UNCOMMITTED

_NO_ACTIONS = msg("The row does not say how the hand was played. Fill in its actions.")
_ROUNDED = msg(
    "The amounts were rounded when the file was saved. Export it with all their digits, or give "
    "the currency's with [--decimals]."
)
_STOPPED = msg("It paid as if it was cashed out before its target. Give that as the bet.")
_MISREAD = msg(
    "Many bets of this game have an impossible outcome, or were paid more than its rules give, so "
    "a column may not hold what its name suggests. Name the right ones with [--map]."
)
_SCIENTIFIC = re.compile(r"\dE[-+]\d")  # As a spreadsheet shows a small amount, cut short.
_SEVERAL = 3  # So many odd rows are no accident.


class Excuses:
    """What one batch showed still holds for the later ones, which may be too small to show it."""

    def __init__(self) -> None:
        self._blamed: set[Hashable] = set()  # The assumptions that were found to be wrong.
        self._confirmed_pays: set[Hashable] = set()  # The entries of third parties' tables.

    def apply(self, checked: Checked) -> None:
        """Turn each failure that has an excuse into a flaw."""
        second_hand = checked.setups.where(
            lambda it: it and it.game.bases.pays is Basis.THIRD_PARTY
        )
        paid = indices(second_hand & checked.paid_right & (checked.payouts.floats > 0))
        self._confirmed_pays.update(map(partial(_table_entry, checked), paid))
        if not checked.failures.any():
            return
        facts = _BatchFacts(checked)
        found = [
            (row, self._excuse(Dispute(checked, row), facts)) for row in indices(checked.failures)
        ]
        for row, excuse in found:
            if excuse:
                checked.failures[row], checked.flawed[row], checked.flaws[row] = 0, True, excuse

    def _excuse(self, dispute: Dispute, facts: "_BatchFacts") -> str:
        row, checked = dispute.row, dispute.checked
        if row.caveat not in ("", CUT_OFF):
            return row.caveat
        if dispute.kind == COMMITMENT:
            return ""
        if dispute.setup.caveat or (checked.assumed_actions[dispute.index]):
            return dispute.setup.caveat or _NO_ACTIONS
        if reason := self._wrong_assumption(dispute, facts):
            return reason
        if row.caveat == CUT_OFF:
            written = (row.payout if dispute.kind == PAYOUT else row.outcome).replace(",", ".")
            if dispute.found_and_expected()[1].startswith(written.rstrip(" 0.") or written):
                return CUT_OFF
        if dispute.kind == PAYOUT and (reason := self._payout_excuse(dispute, facts)):
            return reason
        if (key := (_MISREAD, dispute.game.name)) in self._blamed or facts.is_misread(key[1]):
            self._blamed.add(key)
            hints = dispute.near_misses() if dispute.kind == PAYOUT else ()
            return joined([_MISREAD, *(str(hint) for hint in hints if hint.kind == "multiplier")])
        return ""

    def _wrong_assumption(self, dispute: Dispute, facts: "_BatchFacts") -> str:
        pair, name = dispute.pair, dispute.game.name
        # The seeds cannot be to blame for a payout that contradicts the file's own outcome.
        by_seeds = dispute.kind == OUTCOME or not dispute.checked.has_outcome[dispute.index]
        # Each with the game that it is about, if only one, and whether it is usually right.
        assumptions = [
            (pair.assumption if by_seeds else "", None, pair.assumption == UNCOMMITTED),
            (dispute.row.assumption, name, False),
            (dispute.setup.assumption, name, True),
        ]
        code = int(dispute.checked.pairs.codes[dispute.index])
        for reason, game, is_usual in assumptions:
            key = reason, pair.key, game
            if reason and (key in self._blamed or facts.fits_poorly(code, game, is_usual)):
                self._blamed.add(key)
                return reason
        return ""

    def _payout_excuse(self, dispute: Dispute, facts: "_BatchFacts") -> str:
        checked, index, game = dispute.checked, dispute.index, dispute.game
        if checked.blank_payout[index] and not blank_is_loss(checked):
            return NO_MONEY
        if not checked.wrong_multiplier[index] and not checked.source.is_archive:
            if _fits_before_rounding(dispute, *facts.last_digits(dispute.currency)):
                return _ROUNDED
            others = () if checked.revealed[index] else checked.results_saved_as(index)
            if any(checked.is_paid(index, pays) for pays in set(map(dispute.bet.pays, others))):
                return ROUNDED_OUTCOME
            if cashed_out_at(checked, index):
                return _STOPPED
        if game.actions and not dispute.actions and not checked.revealed[index]:
            return _NO_ACTIONS
        if game.bases.pays is not Basis.THIRD_PARTY or self._table_is_confirmed(dispute):
            return ""
        found, expected = dispute.found_and_expected()
        return msg(
            "It paid {found}, where our table for {game} gives {expected}. That table is a third "
            "party's record, which is too weak to accuse a site on.",
            found=found,
            game=game.name,
            expected=expected,
        )

    def _table_is_confirmed(self, dispute: Dispute) -> bool:
        """Whether the site itself agrees with what a third party's table gives for this bet."""
        checked, index = dispute.checked, dispute.index
        # Where a formula gives the pays, the rules alone say that a win is paid something.
        is_unpaid_win = dispute.pays > 1 and not (dispute.payout or dispute.game.pay_table)
        stated = np.isclose(checked.multipliers[index], checked.pays[index], 1e-6, 0)
        return bool(is_unpaid_win or stated or _table_entry(checked, index) in self._confirmed_pays)


def blank_is_loss(checked: Checked) -> bool:
    """Whether the file writes a loss as a blank: it has wins, and never a payout of 0."""
    written = checked.payouts.floats[checked.has_money & ~checked.blank_payout]
    return bool(len(written) and written.all())


def _table_entry(checked: Checked, row: int) -> Hashable:
    setup, result = checked.setups.at(row), checked.results[row]
    if setup.game.pay_table or result is None:
        return setup, result, checked.owed[row]
    return setup, checked.bet(row).staked(result), checked.owed[row]


def _fits_before_rounding(dispute: Dispute, stake_digit: Decimal, payout_digit: Decimal) -> bool:
    """Whether the amounts could be right, if each was rounded at its column's last digit."""
    stake, payout, row = dispute.stake, dispute.payout, dispute.row
    unit = dispute.currency.unit_for(stake)
    if _SCIENTIFIC.search(row.stake):
        stake_digit = Decimal(1).scaleb(-decimals_in(row.stake))
    if _SCIENTIFIC.search(row.payout):
        payout_digit = Decimal(1).scaleb(-decimals_in(row.payout))
    # A round stake beside a finer payout is what the player typed, and so is a whole number.
    was_cut = stake_digit > unit and (stake_digit <= payout_digit or stake >= 100 * stake_digit)
    site_rounds = dispute.bet.rounding is not Rounding.NONE
    # A site that rounds nothing also takes stakes with parts of a cent, converted from coins.
    was_cut |= (
        stake_digit == CENT and dispute.game.on_site and not site_rounds and stake % (5 * CENT) > 0
    )
    stake_error = stake_digit if was_cut and (stake % 1 or not stake) else Decimal(0)
    payout_error = Decimal(0) if site_rounds and payout_digit <= unit else payout_digit
    # Rounding keeps order, so it never makes a win look smaller than its stake.
    looks_lost = dispute.pays >= 1 and payout < stake - stake % payout_digit
    if looks_lost or not (stake_error or payout_error):
        return False
    least, most = (Fraction(end) * dispute.pays for end in _before_rounding(stake, stake_error))
    low, high = _before_rounding(payout, payout_error)
    return least < Fraction(high + unit * site_rounds) and Fraction(low) <= most


def _before_rounding(amount: Decimal, digit: Decimal) -> tuple[Decimal, Decimal]:
    """The range of an amount that was rounded at a digit or, at a cent or finer, cut off there."""
    return amount - digit / 2, amount + (digit if digit <= CENT else digit / 2)


class _BatchFacts:
    """What the rows of a batch show together. Each fact is worked out once."""

    def __init__(self, checked: Checked) -> None:
        self._checked, self._games = checked, checked.setups.each(lambda it: it and it.game.name)
        self._confirmed, self._overpaid = checked.confirmed, checked.overpaid
        self._paid = (checked.payouts.floats > 0) & (checked.pays >= 0)
        self.fits_poorly, self.is_misread = cache(self._fits_poorly), cache(self._is_misread)
        self.last_digits = cache(self._last_digits)

    def _fits_poorly(self, pair: int, game: str | None, is_usual: bool) -> bool:
        """Whether a seed pair's bets, or those of one game, fail as they would by chance."""
        checked = self._checked
        rows = np.flatnonzero(checked.pairs.codes == pair)
        rows = rows[self._games[rows] == game] if game else rows
        wrong, overpaid = (checked.failures[rows] == OUTCOME).sum(), self._overpaid[rows].sum()
        by_chance = wrong > 0 and wrong >= checked.outcome_right[rows].sum() * 1.25
        by_chance |= overpaid > 0 and 4 * overpaid >= self._paid[rows].sum()
        if is_usual:  # Then it takes several failures, which no one slip explains.
            wrong_rows = rows[checked.failures[rows] == OUTCOME][:2].tolist()
            slips = [{it.kind for it in Dispute(checked, row).near_misses()} for row in wrong_rows]
            is_slip = len(slips) == 2 and slips[0] & slips[1]
            return bool(by_chance and wrong + overpaid >= _SEVERAL and not is_slip)
        supported = self._confirmed[rows] | (checked.paid_right[rows] & self._paid[rows])
        return bool(by_chance or not supported.any())

    def _is_misread(self, game: str) -> bool:
        """Sites do not often overpay, nor show outcomes that their game cannot have."""
        checked, rows = self._checked, self._games == game
        numeric = rows & checked.has_outcome & checked.setups.where(lambda it: it and it.numeric)
        impossible = (numeric & (checked.failures == OUTCOME) & ~given(checked.recorded)).sum()
        # A column that is misread still pays nothing for some bets.
        overpaid = (self._overpaid & rows).sum() * (rows & (checked.payouts.floats == 0)).any()
        counts = (impossible, numeric.sum()), (overpaid, (self._paid & rows).sum())
        return any(odd >= _SEVERAL and 4 * odd >= all_rows for odd, all_rows in counts)

    def _last_digits(self, currency: Any) -> tuple[Decimal, ...]:
        """The finest digit that any stake in a currency shows, and the same of its payouts."""
        checked = self._checked
        rows = np.flatnonzero(
            checked.has_money & checked.currencies.where(lambda it: it is currency)
        )
        columns = (
            set(take(column, rows)) for column in (checked.batch.stake, checked.batch.payout)
        )
        stakes, payouts = (Decimal(1).scaleb(-max(map(decimals_in, cells))) for cells in columns)
        cents = checked.payouts.floats[rows] * 100
        if not cents.any():  # A column of zeros may show no format.
            return stakes, min(stakes, payouts) if payouts == 1 else payouts
        in_cents = currency.is_coin and np.isclose(cents, np.rint(cents), 1e-12, 0).all()
        return stakes, max(payouts, CENT) if in_cents else payouts
