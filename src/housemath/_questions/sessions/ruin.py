"""The gambler's ruin: flat stakes at even money, until the goal or the end of the bankroll."""

import math
from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from housemath._questions.sessions.digits import as_figure, long_decimals, workable
from housemath._questions.sessions.fates import Ends, Fate, spread
from housemath._questions.sessions.terms import Terms


def ruin(terms: Terms, pays: Mapping[Fraction, Fraction]) -> Fate | None:
    """The closed form, or None where it does not apply."""
    assert terms.goal is not None
    stake = min(terms.base, terms.table_max or terms.base)
    down, rest = divmod(terms.bankroll, stake)
    up = max(math.ceil((terms.goal - terms.bankroll) / stake), 0)
    settled = not up or (not down and terms.short == "stop")
    even = {0, 2} <= pays.keys() <= {0, 1, 2} and not (rest and terms.short == "all-in")
    if not (settled or even):
        return None
    if settled:
        reached, ruined, rounds = Fraction(not up), Fraction(bool(up)), Fraction(0)
    else:
        reached, ruined, rounds = _walk(pays[Fraction(2)], pays[Fraction(0)], up, down)
    top, never = terms.bankroll + up * stake, 0 * reached
    balance, scale = reached * top + ruined * rest, math.lcm(top.denominator, rest.denominator)
    finals = {int(end * scale): p for end, p in ((rest, ruined), (top, reached)) if p}
    ends = (reached, never, ruined, never) if rest else (reached, ruined, never, never)
    return Fate(
        ends=Ends(*map(as_figure, ends)),
        ahead=as_figure(reached if up else never),
        mean_balance=as_figure(balance),
        mean_loss=as_figure(terms.bankroll - balance),
        mean_wagered=as_figure(rounds * stake),
        mean_rounds=as_figure(rounds),
        **spread(list(finals), list(finals.values()), scale, as_figure),
    )


def _walk(win: Fraction, loss: Fraction, up: int, down: int) -> tuple[Any, Any, Any]:
    """The chances of going `up` steps first and `down` steps first, and the mean rounds."""
    if win == loss:
        return Fraction(down, up + down), Fraction(up, up + down), up * down / (win + loss)
    with long_decimals():
        odds = workable(loss / win, up + down)
        near, far = odds**down, odds ** (up + down)
        reached, ruined = (1 - near) / (1 - far), (near - far) / (1 - far)
        found = reached, ruined, down * ruined - up * reached
    reached, ruined, fall = (x if isinstance(x, Fraction) else float(x) for x in found)
    return reached, ruined, fall / (loss - win)
