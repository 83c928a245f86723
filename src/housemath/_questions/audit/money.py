"""Currencies, a batch's amounts, and whether a payout is the one that was owed."""

import math
from collections.abc import Sequence
from decimal import Context, Decimal
from fractions import Fraction
from typing import Any, NamedTuple
from unicodedata import normalize

import numpy as np

from housemath._core.errors import InputError
from housemath._core.limits import Limit
from housemath._core.messages import NumberText, msg
from housemath._engine.rounding import Rounding
from housemath._questions.audit.arrays import take
from housemath._questions.audit.numerals import without_noise

CURRENCIES = Limit(
    msg("currencies in a history"), 200, msg("Check which column holds the currency.")
)
EXACT = Context(prec=600)  # Wide enough for any sum or product of amounts that can be read.
# A relative error. Floats keep 15 digits, but a site that works out 100 - 99.99 in them loses four.
NOISE = 1e-11
CENT, SATOSHI = Decimal("0.01"), Decimal("0.00000001")

_NOISE = Decimal(str(NOISE))
_COIN_NAMES = (
    "ADA APE ARB AVAX BCH BITCOIN BNB BTC BUSD CRO DAI DASH DOGE DOGECOIN DOT EOS ETC ETH ETHEREUM "
    "LINK LITECOIN LTC MATIC POL SAND SHIB SOL TON TRX UNI USDC USDT XBT XLM XMR XRP ZEC ₿"
)
_COINS = frozenset(_COIN_NAMES.split())


class Amounts(NamedTuple):
    """A column of money. Each of `cells` is a float, or anything else that `Decimal` takes."""

    floats: Any  # NaN where there is no amount.
    cells: Sequence[Any]

    def exact(self, row: int) -> Decimal:
        cell = self.cells[row]
        return without_noise(Decimal(repr(cell))) if type(cell) is float else Decimal(cell)

    def satoshis(self, rows: Any) -> Any:
        """The amounts as whole numbers, or -1 past the 15 digits that a float is sure to keep."""
        units = np.rint((chosen := self.floats[rows]) * 1e8)
        return np.where((units < 1e15) & (units / 1e8 == chosen), units, -1).astype(np.int64)

    def total(self, rows: Any) -> Decimal:
        if ((units := self.satoshis(rows)) >= 0).all():
            return Decimal(sum(units.tolist())).scaleb(-8)
        if type(self.cells[rows[0]]) is float:
            return Decimal(f"{math.fsum(self.floats[rows].tolist()):.15g}")
        return sum(map(Decimal, take(self.cells, rows)), Decimal(0))


class CurrencyTotals:
    """One currency's totals, and the smallest `unit` in which it is paid."""

    def __init__(self, index: int, name: str, decimals: int | None) -> None:
        self.index, self.name, self.is_coin = index, name, name.upper() in _COINS
        self.bets, self.staked, self.paid = 0, Decimal(0), Decimal(0)
        self.has_floats = False
        self.unit_is_given = decimals is not None
        self.unit = SATOSHI if self.is_coin else CENT
        if decimals is not None:
            self.unit = Decimal(1).scaleb(-decimals)

    def totals(self) -> tuple[Decimal, Decimal]:
        """What was staked and paid. Sums of floats are given to the satoshi, without noise."""
        if not self.has_floats:
            return self.staked, self.paid
        return self.staked.quantize(SATOSHI), self.paid.quantize(SATOSHI)

    def unit_for(self, stake: Decimal) -> Decimal:
        """A stake that is finer than a cent shows that the money is counted as coins are."""
        return SATOSHI if not self.unit_is_given and stake % self.unit else self.unit

    def check_unit(self, stake: Decimal) -> None:
        """Refuse a unit that is too coarse for a stake, as rounding to it could hide a theft."""
        if stake % self.unit:
            raise InputError(
                msg(
                    "A stake of {stake} has more decimals than [--decimals {decimals}] allows. "
                    "Rounding so coarsely could hide a win that was not paid. Leave that option "
                    "out.",
                    stake=NumberText(f"{stake:f}"),
                    decimals=-self.unit.adjusted(),
                )
            )

    def paid_right(
        self, stake: Decimal, payout: Decimal, pays: Fraction, rounding: Rounding
    ) -> bool:
        """Both sides are multiplied by the denominator of `pays`, as dividing is slow."""
        numerator, denominator = pays.as_integer_ratio()
        owed, paid, unit = stake * numerator, payout * denominator, self.unit_for(stake)
        if rounding.allows(owed, paid, unit * denominator, owed * _NOISE):
            return True
        # Any site may show the nearest whole unit. That is accepted where it is next to nothing.
        gap = abs(owed - paid)
        return 2 * gap <= unit * denominator and 1000 * gap < owed and not payout % unit

    def padded(self, amount: Decimal) -> Decimal:
        """An amount with all its digits, and at least the currency's. Adding 0 turns -0 into 0."""
        rounded = amount.quantize(self.unit, context=EXACT)
        return (rounded if rounded == amount else amount.normalize(Context(prec=40))) + 0


class Currencies:
    """The currencies of a history. `decimals` is the user's choice for them all."""

    def __init__(self, decimals: int | None) -> None:
        self._decimals = decimals
        self.by_name: dict[str, CurrencyTotals] = {}

    def of(self, cell: str, of_stake: str, of_payout: str) -> CurrencyTotals | str:
        """A row's currency, from its own cell and those beside its amounts; or why it has none."""
        is_sign = not of_stake.isalpha() and cell.strip() and cell.upper() not in _COINS
        name = cell if is_sign or not of_stake else of_stake
        if name.strip() and of_payout and _differ(name.strip().upper(), of_payout.upper()):
            return msg(
                "The stake is in {stake}, but the payout is in {payout}. Give both in one "
                "currency.",
                stake=name[:40],
                payout=of_payout,
            )
        name = " ".join(normalize("NFKC", name or of_payout).split())[:40]
        if name.lower() not in self.by_name:
            try:
                CURRENCIES.check((index := len(self.by_name)) + 1)
            except InputError as error:
                return error.message
            self.by_name[name.lower()] = CurrencyTotals(index, name, self._decimals)
        return self.by_name[name.lower()]


def _differ(one: str, other: str) -> bool:
    """A sign such as $ may stand for any ordinary money, but not for a coin."""
    if one.isalpha() == other.isalpha():
        return one != other
    return (one in _COINS) != (other in _COINS)
