"""Currencies, and whether a payout is the one that was owed."""

import math
from dataclasses import dataclass, field
from decimal import Context, Decimal
from fractions import Fraction
from typing import Any

from housemath._core.limits import Limit
from housemath._engine.rounding import Rounding
from housemath._questions.audit.rulebooks import Wager

CURRENCIES = Limit("currencies in a history", 200, "Check which column holds the currency.")
EXACT = Context(prec=600)  # Wide enough for any sum or product of amounts that can be read.
CENT, SATOSHI = Decimal("0.01"), Decimal("0.00000001")

_NOISE = Decimal("2e-14")  # Doubles and spreadsheets keep about 15 digits.
_COINS = (
    "ADA APE ARB AVAX BCH BITCOIN BNB BTC BUSD CRO DAI DASH DOGE DOGECOIN DOT EOS ETC ETH ETHEREUM "
    "LINK LITECOIN LTC MATIC POL SAND SHIB SOL TON TRX UNI USDC USDT XBT XLM XMR XRP ZEC ₿"
)
_ORDINARY = (
    "CHIPS FICHAS ARS AUD BRL CAD CHF CLP CNY COP DKK EUR GBP IDR INR JPY KRW MXN NGN NOK NZD PEN "
    "PHP PLN RUB SEK TRY USD VND ZAR $ € £ ¥"
)


@dataclass(slots=True)
class Purse:
    """One currency's totals. Its `unit` is `assumed` if we do not know the currency."""

    index: int
    name: str
    unit: Decimal
    assumed: bool
    bets: int = 0
    staked: Decimal = Decimal(0)
    paid: Decimal = Decimal(0)
    step: float = field(init=False)  # The unit as a double.

    def __post_init__(self) -> None:
        self.step = float(self.unit)

    @classmethod
    def of(cls, index: int, name: str, decimals: int | None) -> "Purse":
        if decimals is not None:
            return cls(index, name, Decimal(1).scaleb(-decimals), False)
        if name.upper() in _COINS.split():
            return cls(index, name, SATOSHI, False)
        return cls(index, name, CENT, name.upper() not in _ORDINARY.split())

    def unit_for(self, stake: Decimal) -> Decimal:
        """A stake that is finer than the assumed unit shows that the real one is finer too."""
        unit = self.unit
        while self.assumed and unit > SATOSHI and stake % unit:
            unit /= 10
        return unit

    def paid_right(
        self, stake: Decimal, payout: Decimal, top: int, bottom: int, rounding: Rounding
    ) -> bool:
        """For a bet that pays `top` over `bottom`. Nothing is divided, as that is slow."""
        if not top:
            return not payout
        owed, paid = stake * top, payout * bottom
        if owed == paid:
            return True
        unit = (self.unit_for(stake) if self.assumed else self.unit) * bottom
        return rounding.allows(owed, paid, unit, owed * _NOISE)

    def text(self, amount: Decimal) -> Decimal:
        """An amount with all its digits, and at least the currency's."""
        rounded = amount.quantize(self.unit, context=EXACT)
        return (rounded if rounded == amount else amount.normalize(Context(prec=40))) + 0


def owed_on(stake: Decimal, pays: Fraction) -> Decimal:
    top, bottom = pays.as_integer_ratio()
    return stake * top / bottom


def returned(
    stake: Any, payout: Any, wager: Wager, purse: Purse, staked: float, paid: float
) -> float:
    """The payout per unit staked, with the currency's rounding undone, as it is no bad luck.

    `staked` and `paid` are the same amounts as doubles, which rule out the higher pays at once.
    """
    if not staked:
        return 0.0
    stake, payout = Decimal(stake), Decimal(payout)
    most = (paid + purse.step) / staked * 1.001
    for pays, top, bottom in wager.pays:
        if pays <= most and purse.paid_right(stake, payout, top, bottom, wager.bet.rounding):
            return pays
    return min(paid / staked, 1e30)


def shows_multiplier(cell: str, pays: float) -> bool:
    """Whether an archive's multiplier is this one. One that is no number says nothing."""
    try:
        return math.isclose(float(cell), pays, rel_tol=1e-6)
    except ValueError:
        return True
