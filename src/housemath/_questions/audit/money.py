"""Currencies, and whether a payout is the one that was owed."""

import math
from decimal import Context, Decimal
from typing import Any

from housemath._core.limits import Limit
from housemath._core.messages import msg
from housemath._engine.rounding import Rounding
from housemath._questions.audit.setups import ParsedBet

CURRENCIES = Limit(
    msg("currencies in a history"), 200, msg("Check which column holds the currency.")
)
EXACT = Context(prec=600)  # Wide enough for any sum or product of amounts that can be read.

_SATOSHI = Decimal("0.00000001")
_NOISE = Decimal("2e-14")  # A relative error: floats and spreadsheets keep about 15 digits.
_COINS = (
    "ADA APE ARB AVAX BCH BITCOIN BNB BTC BUSD CRO DAI DASH DOGE DOGECOIN DOT EOS ETC ETH ETHEREUM "
    "LINK LITECOIN LTC MATIC POL SAND SHIB SOL TON TRX UNI USDC USDT XBT XLM XMR XRP ZEC ₿"
)
_IN_CENTS = (
    "CHIPS FICHAS ARS AUD BRL CAD CHF CLP CNY COP DKK EUR GBP IDR INR JPY KRW MXN NGN NOK NZD PEN "
    "PHP PLN RUB SEK TRY USD VND ZAR $ € £ ¥"
)


class CurrencyTotals:
    """One currency's totals, and the smallest `unit` in which it is paid."""

    def __init__(self, index: int, name: str, decimals: int | None) -> None:
        self.index, self.name = index, name
        self.bets, self.staked, self.paid = 0, Decimal(0), Decimal(0)
        is_coin, in_cents = name.upper() in _COINS.split(), name.upper() in _IN_CENTS.split()
        self._unit_is_assumed = decimals is None and not is_coin and not in_cents
        if decimals is None:
            decimals = 8 if is_coin else 2
        self.unit, self.float_unit = Decimal(1).scaleb(-decimals), 10.0**-decimals

    def unit_for(self, stake: Decimal) -> Decimal:
        """A stake that is finer than an assumed unit shows that the real unit is finer too."""
        unit = self.unit
        while self._unit_is_assumed and unit > _SATOSHI and stake % unit:
            unit /= 10
        return unit

    def paid_right(
        self, stake: Decimal, payout: Decimal, pays: tuple[int, int], rounding: Rounding
    ) -> bool:
        """`pays` is a ratio of integers. Both sides are cross-multiplied, as dividing is slow."""
        numerator, denominator = pays
        if not numerator:
            return not payout
        owed, paid = stake * numerator, payout * denominator
        if owed == paid:
            return True
        unit = self.unit_for(stake) if self._unit_is_assumed else self.unit
        return rounding.allows(owed, paid, unit * denominator, owed * _NOISE)

    def padded(self, amount: Decimal) -> Decimal:
        """An amount with all its digits, and at least the currency's. Adding 0 turns -0 into 0."""
        rounded = amount.quantize(self.unit, context=EXACT)
        return (rounded if rounded == amount else amount.normalize(Context(prec=40))) + 0


def infer_return(
    stake: Any, payout: Any, parsed: ParsedBet, currency: CurrencyTotals, staked: float, paid: float
) -> float:
    """The payout per unit staked, from the money alone, with the currency's rounding undone.

    Rounding must not count as bad luck, so this is the highest of the bet's pays that fits the
    payout. `staked` and `paid` are the amounts as floats, which quickly rule out most pays.
    """
    if not staked:
        return 0.0
    stake, payout = Decimal(stake), Decimal(payout)
    most = (paid + currency.float_unit) / staked * 1.001
    for pays, ratio in parsed.possible_pays:
        if pays <= most and currency.paid_right(stake, payout, ratio, parsed.bet.rounding):
            return pays
    return min(paid / staked, 1e30)


def multiplier_agrees(cell: str, pays: float) -> bool:
    """Whether an archive's multiplier is `pays`. A cell with no number contradicts nothing."""
    try:
        return math.isclose(float(cell), pays, rel_tol=1e-6)
    except ValueError:
        return True
