"""Reads the cells of a batch: its games, seeds, nonces, money and bets. It checks nothing."""

import re
from collections.abc import Sequence
from functools import lru_cache, partial
from typing import Any

import numpy as np

from housemath._core.errors import InputError
from housemath._core.messages import msg
from housemath._engine.outcomes import claim_words
from housemath._engine.scheme import Scheme
from housemath._questions.audit.arrays import Encoded, encode, encode_runs, filled, indices
from housemath._questions.audit.checked import Checked, PlacedBet
from housemath._questions.audit.money import Amounts
from housemath._questions.audit.numerals import (
    AmbiguousNumber,
    Amount,
    Numerals,
    join_if_all_match,
    parse_nonce,
)
from housemath._questions.audit.rows import BetSource, RowBatch
from housemath._questions.audit.seeds import SeedPair, read_pair
from housemath._questions.audit.setups import GameSetup
from housemath._questions.audit.state import AuditState

_CACHED_CELLS = 2**15
_NONCE = re.compile(r"\d{1,18}", re.ASCII)
NO_MONEY = msg("The stake or the payout is empty. Fill it in, with 0 for a loss.")
_NO_NONCES = msg("The file has no nonces, so its rounds cannot be recomputed.")


class CellReader:
    """Most cells repeat, so each distinct one is read once, and kept for later batches."""

    def __init__(self, state: AuditState, source: BetSource) -> None:
        self._state, self._source = state, source
        self.numerals = Numerals(source, state.decimal_mark)
        self._schemes: dict[Scheme | None, int] = {None: 0}  # Numbers are quicker to compare.
        self._setup = lru_cache(4096)(state.setups.find)
        self._pair = lru_cache(4096)(partial(read_pair, state.revealed, source))
        self._amount = lru_cache(_CACHED_CELLS)(self._read_amount)
        self._bet = lru_cache(_CACHED_CELLS)(self._read_bet)

    def read(self, batch: RowBatch) -> Checked:
        checked = Checked(self._source, batch)
        checked.add_flaws(batch.damage)
        whole = ~checked.flawed
        checked.add_flaws(batch.doubt)
        self._read_setups(checked, whole)
        self._read_seeds(checked)
        self._read_money(checked, whole)
        self._read_bets(checked)
        return checked

    def _read_setups(self, checked: Checked, whole: Any) -> None:
        batch = checked.batch
        setups = encode(self._setup, batch.game, batch.settings, batch.rules)
        unsized = setups.where(lambda it: isinstance(it, GameSetup) and it.size_setting)
        by_bet = setups.where(lambda it: isinstance(it, GameSetup) and it.bets_with_settings)
        rows, bet_rows = indices(unsized & checked.has_outcome), indices(by_bet)
        if rows or bet_rows:
            settings = list(batch.settings)
            for row in rows:
                if size := _count_items(batch.outcome[row]):
                    settings[row] += f" {setups.at(row).size_setting}={size}"
            for row in bet_rows:
                settings[row] += setups.at(row).implied_by(batch.bet[row])
            setups = encode(self._setup, batch.game, settings, batch.rules)
        setups = Encoded([*setups.values, None], np.where(whole, setups.codes, len(setups.values)))
        checked.setups = setups = checked.without_reasons(setups)
        checked.add_flaws(setups.each(lambda it: it and (it.game.unverifiable or it.caveat)))

    def _read_seeds(self, checked: Checked) -> None:
        batch, setups, numbers = checked.batch, checked.setups, self._schemes
        schemes = setups.each(lambda it: numbers.setdefault(it and it.game.scheme, len(numbers)))
        by_number = list(numbers)

        def read(scheme: int, *cells: str) -> SeedPair:
            return self._pair(by_number[scheme], *cells) if scheme else SeedPair()

        cells = batch.server_seed, batch.commitment, batch.client_seed
        checked.pairs = pairs = encode_runs(read, schemes.tolist(), *cells)
        checked.add_flaws(pairs.each(lambda pair: pair.doubt))
        has_seed = pairs.where(lambda pair: pair.server is not None)
        chained = setups.where(lambda it: it and it.chained)
        if join_if_all_match(_NONCE, batch.nonce):
            checked.nonces = np.fromiter(map(int, batch.nonce), np.int64)
        else:
            for row in indices(~chained & (has_seed | filled(batch.nonce))):
                try:
                    checked.nonces[row] = parse_nonce(batch.nonce[row])
                except InputError as error:
                    has_column = "nonce" in self._source.columns
                    checked.add_flaw(row, error.message if has_column else _NO_NONCES)
        checked.nonces[chained] = 0
        has_draw = setups.where(lambda it: it and not it.game.unverifiable)
        checked.revealed = has_seed & has_draw & (checked.nonces >= 0)

    def _read_money(self, checked: Checked, whole: Any) -> None:
        batch, size = checked.batch, len(whole)
        if "stake" not in self._source.columns:
            checked.stakes = checked.payouts = Amounts(np.full(size, np.nan), ())
            checked.currencies = Encoded([None], np.zeros(size, int))
            return
        stake_unit, payout_unit = self._source.units
        checked.stakes, stake_units, no_stake = self._amounts(checked, batch.stake, stake_unit)
        checked.payouts, payout_units, blank = self._amounts(checked, batch.payout, payout_unit)
        has_amounts = (checked.stakes.floats >= 0) & (checked.payouts.floats >= 0) & ~no_stake
        for row in indices(~has_amounts):
            checked.add_flaw(row, NO_MONEY)
        currencies = encode(self._state.currencies.of, batch.currency, stake_units, payout_units)
        checked.currencies = checked.without_reasons(currencies)
        checked.has_money = whole & has_amounts & checked.currencies.where(bool)
        checked.blank_payout = blank
        for currency, rows in checked.currencies.groups(checked.has_money):
            if currency.unit_is_given:
                firsts = np.unique(checked.stakes.floats[rows], return_index=True)[1]
                for row in rows[firsts].tolist():
                    currency.check_unit(checked.stakes.exact(row))

    def _amounts(
        self, checked: Checked, column: Sequence[Any], unit: str
    ) -> tuple[Amounts, Sequence[str], Any]:
        """A column's amounts, the currency beside each, and the mask of the blank cells."""
        units, blank = [unit] * len(column), np.zeros(len(column), bool)
        if self._source.is_archive:
            floats = np.array(column, float)
            return Amounts(np.where(floats < 1e18, floats, np.nan), column), units, blank
        if (bare := self.numerals.bare_amounts(column)) is not None:
            return Amounts(np.fromiter(map(float, bare), float, len(bare)), bare), units, blank
        amounts = checked.without_reasons(encode(self._amount, column))
        floats = amounts.each(lambda it: float(it.number) if it else np.nan).astype(float)
        numbers = amounts.each(lambda it: it and it.number).tolist()
        units = amounts.each(lambda it: (it and it.currency) or unit).tolist()
        return Amounts(floats, numbers), units, amounts.where(lambda it: it and it.is_blank)

    def _read_amount(self, cell: str) -> Amount | str:
        try:
            return self.numerals.amount(cell)
        except AmbiguousNumber:
            raise
        except InputError as error:
            return error.message

    def _read_bets(self, checked: Checked) -> None:
        bets = encode(self._bet, checked.setups.each().tolist(), checked.batch.bet)
        if "stake" not in self._source.columns:  # Then a bet that cannot be read does no harm.
            checked.bets = bets._replace(values=[_or_none(bet) for bet in bets.values])
            return
        checked.bets = checked.without_reasons(bets)
        checked.add_flaws(checked.bets.each(lambda it: it and it.bet.incomplete))

    def _read_bet(self, setup: GameSetup | None, cell: str) -> PlacedBet | str | None:
        """The bet, or why it cannot be settled, or None if there is no payout to work out."""
        if setup is None or not (game := setup.game).priced:
            return None
        if not (bet := game.bet_menu.only()):
            if not any(key in self._source.columns for key in ("bet", "target")):
                return None
            text = self.numerals.normalise(cell)
            try:
                bet = game.bet(text if text.strip() else None)
            except InputError as error:
                return error.message
        return setup.unknown_pays or PlacedBet(setup, bet, self._state.odds)


def _or_none(bet: PlacedBet | str | None) -> PlacedBet | None:
    return None if isinstance(bet, str) else bet


def _count_items(outcome: str) -> int:
    try:
        return len(claim_words(outcome))
    except InputError:
        return 0
