"""The fast path: checks a batch of rows a column at a time, with NumPy.

A row passes if it is certainly right, or is well formed and only waits for its seed. This checker
never reports a problem: a row that does not pass goes to `RowChecker`, whose readers it shares.

Columns that repeat are dictionary-encoded. Each distinct value is read once, and a row's "code" is
the index of its value among the distinct ones. A "mask" has a boolean for every row.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from functools import lru_cache, partial
from itertools import count, groupby, repeat
from typing import Any

import numpy as np

from housemath._core.errors import InputError
from housemath._engine.bets import NOTHING
from housemath._engine.outcomes import BoardOutcome
from housemath._questions.audit.money import CurrencyTotals, infer_return, multiplier_agrees
from housemath._questions.audit.numerals import currency_of, join_if_all_match
from housemath._questions.audit.outcomes import read_hundredths, spelling_of
from housemath._questions.audit.replayer import PreparedSeeds
from housemath._questions.audit.row_checker import RowChecker
from housemath._questions.audit.rows import RowBatch
from housemath._questions.audit.seeds import SeedPair
from housemath._questions.audit.setups import GameSetup, ParsedBet

_NONCE, _HASH = re.compile(r"\d{1,18}", re.ASCII), re.compile("[0-9a-f]{64}")
_CHAIN_PAIR = SeedPair("", None, "", True, "", 0)  # Stands in for any round of a hash chain.
_objects = partial(np.fromiter, dtype=object)
_changed_game = lru_cache(64)(replace)  # A game caches its settings, so reuse the copy.


class BatchCheck:
    """What is known of a batch, as arrays by row. They are valid only where `passed` is true."""

    def __init__(self, setups: list[Any], setup_codes: Any) -> None:
        size = len(setup_codes)
        # The distinct setups and seed pairs. None marks one that the row checker must handle.
        self.setups, self.setup_codes = setups, setup_codes
        self.pairs: list[Any] = []
        self.row_setups, self.passed = _objects(setups)[setup_codes], _mask(setups, setup_codes)
        self.revealed, self.committed, self.has_bet = np.zeros((3, size), bool)
        self.currencies, self.bets = np.empty((2, size), object)
        self.pair_codes, self.odds_indices = np.full((2, size), -1)
        self.nonces, self.results, self.currency_indices = np.zeros((3, size), np.int64)
        self.stakes, self.payouts, self.returns = np.zeros((3, size))
        self.exact_stakes: Sequence[Any] = ()  # Decimals, or text that `Decimal` reads.
        self.exact_payouts: Sequence[Any] = ()

    def by_setup(self, mask: Any) -> Iterator[tuple[GameSetup, Any]]:
        return ((self.setups[code], rows) for code, rows in _group_rows(self.setup_codes, mask))


class BatchChecker:
    def __init__(self, checker: RowChecker) -> None:
        self._checker, self._replayer = checker, checker.state.replayer
        self._first_setup_by_scheme: dict[object, GameSetup] = {}

    def check(self, batch: RowBatch) -> BatchCheck:
        check = BatchCheck(*self._read_setups(batch))
        for column in (batch.damage, batch.caveat, batch.actions, batch.unreadable, batch.copy_of):
            if any(column):
                check.passed &= ~np.fromiter(map(bool, column), bool)
        if not check.passed.any():
            return check
        seeds = self._read_seeds(batch, check)
        for setup, rows in check.by_setup(check.passed & check.revealed):
            if setup.chained:
                hashes = _take(batch.server_seed, rows)
                check.results[rows] = self._replayer.chained_results(setup.game, hashes)
            else:
                rounds = check.pair_codes[rows], check.nonces[rows]
                check.results[rows] = self._replayer.results(setup.game, seeds, *rounds)
        if self._checker.has_outcome:
            self._check_outcomes(batch, check, seeds)
        self._read_bets(batch, check)
        if self._checker.has_money:
            self._read_money(batch, check)
            self._check_payouts(batch, check)
        else:
            check.has_bet[:] = False
        if not self._checker.has_outcome:  # Then a row proves nothing unless its payout is checked.
            check.passed &= check.has_bet | ~check.revealed
        return check

    def _read_setups(self, batch: RowBatch) -> tuple[list[Any], Any]:
        setups, codes = _encode(self._read_setup, batch.game, batch.settings, batch.rules)
        if not any(setup and setup.size_setting for setup in setups):
            return setups, codes
        rows = zip(_objects(setups)[codes], batch.settings, batch.outcome, strict=True)
        settings = [
            f"{cell} {setup.size_setting}={len(outcome.replace(',', ' ').split())}"
            if setup and setup.size_setting and outcome
            else cell
            for setup, cell, outcome in rows
        ]
        return _encode(self._read_setup, batch.game, settings, batch.rules)

    def _read_setup(self, game: str, settings: str, rules: str) -> GameSetup | None:
        """The setup, if its whole outcome can be compared as one integer."""
        if isinstance(setup := self._checker.read_setup(game, settings, rules), str):
            return None
        return setup if setup.numeric or isinstance(setup.game.outcome, BoardOutcome) else None

    def _read_seeds(self, batch: RowBatch, check: BatchCheck) -> PreparedSeeds:
        """Fill in the seed pairs and the nonces, and prepare the pairs for replaying."""
        servers = batch.server_seed
        chained = _mask((setup and setup.chained for setup in check.setups), check.setup_codes)
        if chained.any():  # Each such row has a hash of its own, which is not worth encoding.
            check.passed &= ~chained | _matching(_HASH, servers)
            servers = np.where(chained, "", _objects(servers)).tolist()
        has_nonce = ~chained if chained.all() else _matching(_NONCE, batch.nonce) & ~chained
        check.passed &= has_nonce | chained
        nonces = _take(batch.nonce, np.flatnonzero(has_nonce))
        check.nonces[has_nonce] = np.fromiter(map(int, nonces), np.int64)
        # Games with one scheme share their pairs, so key by its first setup, which hashes quicker.
        first = self._first_setup_by_scheme.setdefault
        stand_ins = _objects(setup and first(setup.game.scheme, setup) for setup in check.setups)
        row_stand_ins = stand_ins[check.setup_codes].tolist()
        columns = row_stand_ins, servers, batch.commitment, batch.client_seed
        distinct, codes = _encode_runs(self._read_pair, *columns)
        schemes, pairs = map(list, zip(*distinct, strict=True))
        check.pairs, check.pair_codes = pairs, codes
        check.passed &= _mask(pairs, codes)
        check.revealed = _mask((pair and pair.server is not None for pair in pairs), codes)
        check.committed = _mask((pair and pair.commitment for pair in pairs), codes)
        rounds = np.bincount(codes[check.passed & check.revealed & has_nonce], minlength=len(pairs))
        return self._replayer.prepare(schemes, pairs, rounds)

    def _read_pair(self, setup: Any, server: str, commitment: str, client: str) -> tuple[Any, Any]:
        """The scheme and the pair. The pair is None if its rows must go to the row checker."""
        if setup is None or setup.chained:
            by_row = setup is None or commitment or self._checker.state.overlap
            return None, None if by_row else _CHAIN_PAIR
        pair = _or_none(self._checker.read_pair, setup, server, commitment, client)
        return setup.game.scheme, pair if pair and pair.commitment_holds else None

    def _check_outcomes(self, batch: RowBatch, check: BatchCheck, seeds: PreparedSeeds) -> None:
        """Pass the rows whose outcome is right, or is at least readable if their seed is hidden."""
        # A claim is the rule's result according to the file, or -1 if that cannot be read.
        expected, claims = check.results.copy(), np.full(len(check.results), -1)
        # Setups that write their outcomes alike are read together.
        forms = [setup and (setup.game.outcome, setup.game.spelling) for setup in check.setups]
        form_codes = np.array([forms.index(form) for form in forms])[check.setup_codes]
        for code, rows in _group_rows(form_codes, check.passed):
            setup, cells = check.setups[code], _take(batch.outcome, rows)
            if isinstance(board := setup.game.outcome, BoardOutcome):
                claims[rows] = _as_results(map(board.result, cells))
            elif spelling := spelling_of(setup.game, cells[0]):
                # A `Spelling` shows more of the outcome, so replay those rounds by its own rule.
                claims[rows] = _as_results(map(spelling.read, cells))
                spelled = (form_codes == code) & check.passed & check.revealed
                for each, own in check.by_setup(spelled):
                    game = _changed_game(each.game, rule=spelling.rule)
                    rounds = check.pair_codes[own], check.nonces[own]
                    expected[own] = self._replayer.results(game, seeds, *rounds)
            elif (results := read_hundredths(setup, cells)) is not None:
                claims[rows] = results
            else:
                read = partial(_or_none, self._checker.read_claim, setup)
                claims[rows] = _as_results(map(read, cells))
        check.passed &= np.where(check.revealed, claims == expected, claims >= 0)

    def _read_bets(self, batch: RowBatch, check: BatchCheck) -> None:
        priced = _mask((setup and setup.game.bets for setup in check.setups), check.setup_codes)
        for setup, _ in check.by_setup(check.passed & ~priced):
            self._checker.state.unpriced_games.add(setup.game.name)
        rows = np.flatnonzero(check.passed & priced)
        setups, cells = check.row_setups[rows].tolist(), _take(batch.bet, rows)
        check.bets[rows] = bets = _objects(map(self._checker.read_bet, setups, cells))
        check.has_bet[rows] = np.fromiter(map(isinstance, bets, repeat(ParsedBet)), bool)
        if not check.has_bet[rows].all():  # A string says why a bet cannot be read.
            check.passed[rows] = [not isinstance(bet, str) for bet in bets]

    def _read_money(self, batch: RowBatch, check: BatchCheck) -> None:
        check.exact_stakes, check.stakes, bare = self._read_amounts(batch.stake)
        check.exact_payouts, check.payouts, _ = self._read_amounts(batch.payout)
        check.passed &= (check.stakes >= 0) & (check.payouts >= 0)
        names = batch.currency if bare else list(map(currency_of, batch.currency, batch.stake))
        rows = np.flatnonzero(check.passed)
        read = partial(_or_none, self._checker.read_currency)
        currencies, codes = _encode(read, _take(names, rows))
        check.passed[rows] = _mask(currencies, codes)
        check.currencies[rows] = _objects(currencies)[codes]
        indices = [currency.index if currency else 0 for currency in currencies]
        check.currency_indices[rows] = np.array(indices, int)[codes]

    def _read_amounts(self, column: Sequence[str]) -> tuple[Any, Any, bool]:
        """The amounts exactly and as floats (-1 if unreadable), and whether none has a currency."""
        if (bare := self._checker.numerals.bare_amounts(column)) is not None:
            return bare, np.fromiter(map(float, bare), float, len(bare)), True
        read = partial(_or_none, self._checker.read_amount)
        amounts = [-1 if amount is None else amount for amount in map(read, column)]
        return amounts, np.array(amounts, float), False

    def _check_payouts(self, batch: RowBatch, check: BatchCheck) -> None:
        def for_rows(rows: Any, function: Callable[..., float], *more: Any) -> list[float]:
            """Call the function with each row's stake, payout, bet, currency and `more`."""
            money = _take(check.exact_stakes, rows), _take(check.exact_payouts, rows)
            others = (column[rows].tolist() for column in (check.bets, check.currencies, *more))
            return list(map(function, *money, *others))

        mask, revealed = check.passed & check.has_bet, check.revealed
        known, hidden = np.flatnonzero(mask & revealed), np.flatnonzero(mask & ~revealed)
        check.odds_indices[mask] = [parsed.odds_index for parsed in check.bets[mask].tolist()]
        check.returns[known] = for_rows(known, _checked_return, check.payouts, check.results)
        check.returns[hidden] = for_rows(hidden, infer_return, check.stakes, check.payouts)
        check.passed &= check.returns >= 0
        if any(batch.multiplier):
            stated, pays = _take(batch.multiplier, known), check.returns[known].tolist()
            check.passed[known] &= np.fromiter(map(multiplier_agrees, stated, pays), bool)


def _checked_return(
    stake: Any, payout: Any, parsed: ParsedBet, currency: CurrencyTotals, paid: float, result: int
) -> float:
    """What the bet pays for each unit staked, or -1 if the payout is not that."""
    if (pays := parsed.bet.pays(result)) is NOTHING and not paid:
        return 0.0
    ratio = pays.as_integer_ratio()
    right = currency.paid_right(Decimal(stake), Decimal(payout), ratio, parsed.bet.rounding)
    return ratio[0] / ratio[1] if right else -1.0


def _as_results(claims: Iterable[Any]) -> list[int]:
    """The claims, with -1 for any that cannot be a rule's result."""
    return [claim if type(claim) is int and 0 <= claim < 2**63 else -1 for claim in claims]


def _or_none(read: Callable[..., Any], *cells: Any) -> Any:
    try:
        return read(*cells)
    except InputError:
        return None


def _encode(read: Callable[..., Any], *columns: Sequence[Any]) -> tuple[list[Any], Any]:
    """Dictionary-encode rows: `read` of each distinct row, and every row's code."""
    code_of: dict[Any, int] = defaultdict(count().__next__)
    size = len(columns[0])
    # Constant columns are left out of the keys, which often spares building a tuple for each row.
    varied = [col for col in columns if size and (col[0] != col[-1] or col.count(col[0]) < size)]
    keys = varied[0] if len(varied) == 1 else zip(*varied, strict=True) if varied else [0] * size
    codes = np.fromiter(map(code_of.__getitem__, keys), np.intp, size)
    first_rows = np.unique(codes, return_index=True)[1].tolist()
    return [read(*(column[row] for column in columns)) for row in first_rows], codes


def _encode_runs(read: Callable[..., Any], *columns: Sequence[Any]) -> tuple[list[Any], Any]:
    """`_encode` by run-length, for long cells that seldom change: comparing beats hashing."""
    code_of: dict[Any, int] = defaultdict(count().__next__)
    runs = [(code_of[row], len(list(run))) for row, run in groupby(zip(*columns, strict=True))]
    codes, lengths = zip(*runs, strict=True)
    return [read(*row) for row in code_of], np.repeat(codes, lengths)


def _mask(distinct: Iterable[object], codes: Any) -> Any:
    """For each row, whether the value that its code points at is true."""
    return np.fromiter(map(bool, distinct), bool)[codes]


def _take(column: Sequence[Any], rows: Any) -> Sequence[Any]:
    return column if len(rows) == len(column) else list(map(column.__getitem__, rows.tolist()))


def _matching(pattern: re.Pattern[str], column: Sequence[str]) -> Any:
    if join_if_all_match(pattern, column):
        return np.ones(len(column), bool)
    return np.fromiter(map(bool, map(pattern.fullmatch, column)), bool)


def _group_rows(codes: Any, mask: Any) -> Iterator[tuple[int, Any]]:
    """Each code that a row in the mask has, with the indices of those rows."""
    rows = np.flatnonzero(mask)
    rows = rows[np.argsort(codes[rows], kind="stable")]
    distinct, starts = np.unique(codes[rows], return_index=True)
    return zip(distinct.tolist(), np.split(rows, starts)[1:], strict=True)
