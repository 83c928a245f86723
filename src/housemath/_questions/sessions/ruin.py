"""The gambler's ruin: flat stakes at even money, until the goal or the end of the bankroll."""

import math
from collections.abc import Mapping
from decimal import localcontext
from fractions import Fraction
from typing import Any

from housemath._core.figure import Figure
from housemath._questions.sessions.precision import LONG_DECIMALS, fraction_or_decimal
from housemath._questions.sessions.summary import EndChances, SessionSummary, distribution_fields
from housemath._questions.sessions.terms import SessionTerms


def ruin(terms: SessionTerms, pays: Mapping[Fraction, Fraction]) -> SessionSummary | None:
    """The closed form for a simple random walk in whole stakes, or None where it does not apply."""
    if terms.goal is None or terms.stop_loss or terms.wager or terms.rakeback:
        return None
    stake = min(terms.base, terms.table_max or terms.base)
    down, rest = divmod(terms.bankroll, stake)  # A ruined player keeps the rest.
    up = max(math.ceil((terms.goal - terms.bankroll) / stake), 0)
    if not up or (not down and terms.short == "stop"):  # It ends before the first round.
        reached, ruined, rounds = Fraction(up == 0), Fraction(up > 0), Fraction(0)
    elif {0, 2} <= pays.keys() <= {0, 1, 2} and not (rest and terms.short == "all-in"):
        reached, ruined, rounds = _random_walk(pays[Fraction(2)], pays[Fraction(0)], up, down)
    else:
        return None
    top, zero = terms.bankroll + up * stake, 0 * reached  # Zero is exact only if the others are.
    balance, scale = reached * top + ruined * rest, math.lcm(top.denominator, rest.denominator)
    finals = {int(end * scale): p for end, p in ((rest, ruined), (top, reached)) if p}
    ends = (reached, zero, ruined, zero) if rest else (reached, ruined, zero, zero)
    return SessionSummary(
        ends=EndChances(*map(Figure.of, (*ends, zero, zero, zero))),
        ahead=Figure.of(reached if up else zero),
        mean_balance=Figure.of(balance),
        mean_loss=Figure.of(terms.bankroll - balance),
        mean_wagered=Figure.of(rounds * stake),
        mean_rounds=Figure.of(rounds),
        **distribution_fields(list(finals), list(finals.values()), scale, Figure.of),
    )


def _random_walk(win: Fraction, loss: Fraction, up: int, down: int) -> tuple[Any, Any, Any]:
    """The chances of going `up` steps first and `down` steps first, and the mean rounds."""
    if win == loss:
        return Fraction(down, up + down), Fraction(up, up + down), up * down / (win + loss)
    with localcontext(LONG_DECIMALS):
        odds = fraction_or_decimal(loss / win, up + down)
        near, far = odds**down, odds ** (up + down)
        reached, ruined = (1 - near) / (1 - far), (near - far) / (1 - far)
        figures = reached, ruined, down * ruined - up * reached
    reached, ruined, stakes_lost = (x if isinstance(x, Fraction) else float(x) for x in figures)
    return reached, ruined, stakes_lost / (loss - win)
