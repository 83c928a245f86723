"""A fan chart of a session's balance over time, beside a histogram of the final balance."""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Mapping
from fractions import Fraction
from itertools import accumulate, pairwise
from typing import Any

from housemath._core.chart import BLUE, GREY, ORANGE, Chart, chart, quantity
from housemath._core.messages import msg
from housemath._core.names import NameText, name_list
from housemath._questions.sessions.summary import BalanceHistory, SessionSummary

_BARS = 40
_TAIL = 0.001  # This chance at each end joins the outermost bar, so a jackpot flattens nothing.


def balance_chart(title: str, plans: Mapping[str, SessionSummary], bankroll: Fraction) -> Chart:
    """A row for each plan, all on one scale of balances."""
    shown = [float(bankroll), *(x for plan in plans.values() for x in _balances_to_show(plan))]
    finals = sorted({band.balance for plan in plans.values() for band in plan.distribution})
    low, high = min(shown), max(shown)
    # A bar spans a whole number of the usual gaps, or some would hold more balances than others.
    gaps = Counter(float(b - a) for a, b in pairwise(finals))
    gap = gaps.most_common(1)[0][0] if len(finals) > 5 else 0.0
    width = (high - low) / _BARS or high / _BARS
    width = gap * max(round(width / gap), 1) if gap else width
    scale = {"domain": [low - width / 2, high + width], "nice": False, "zero": False}
    height = 320 if len(plans) == 1 else 150
    rows = [
        {
            "title": {"text": NameText(name) if len(plans) > 1 else "", "fontSize": 13},
            "hconcat": [
                _fan_chart(plan._history, float(bankroll), scale)
                | {"width": 440, "height": height},
                _histogram(plan, low, high, width, scale) | {"width": 170, "height": height},
            ],
        }
        for name, plan in plans.items()
    ]
    measured = [name for name, plan in plans.items() if plan.mean_balance.how == "measured"]
    about = [
        msg(
            "The line is the median balance. Half of all sessions lie in the dark band, and "
            "9 in 10 in the light one."
        ),
        msg(
            "A session that has ended keeps its last balance. The outermost bars hold all "
            "beyond them."
        ),
    ]
    if measured:
        about.append(msg("Measured by simulation: {plans}.", plans=name_list(measured)))
    return chart(title, [], vconcat=rows) | {"title": {"text": title, "subtitle": about}}


def _balances_to_show(plan: SessionSummary) -> list[float]:
    """The whole fan, and the range of final balances without their tails."""
    totals = list(accumulate(band.chance.value for band in plan.distribution))
    ends = bisect_right(totals, _TAIL), bisect_left(totals, 1 - _TAIL)
    fan = [balance for _, quantiles in plan._history for balance in quantiles]
    return fan + [float(plan.distribution[i].balance) for i in ends]


def _fan_chart(history: BalanceHistory, bankroll: float, scale: dict[str, Any]) -> Chart:
    keys = ("p5", "p25", "p50", "p75", "p95")
    y = quantity("p50", msg("Balance"), **scale)
    x = quantity("round", msg("Rounds played"), nice=False) | {"axis": {"tickMinStep": 1}}
    bands = [
        {
            "mark": {"type": "area", "color": BLUE, "opacity": opacity},
            "encoding": {"x": x, "y": y | {"field": low}, "y2": {"field": high}},
        }
        for low, high, opacity in (("p5", "p95", 0.18), ("p25", "p75", 0.32))
    ]
    start = {
        "mark": {"type": "line", "color": GREY, "strokeDash": [4, 4], "strokeWidth": 1},
        "encoding": {"x": x, "y": {"datum": bankroll}},
    }
    return {
        "data": {"values": [dict(zip(keys, row, strict=True), round=at) for at, row in history]},
        "layer": [*bands, start, {"mark": "line", "encoding": {"x": x, "y": y}}],
    }


def _histogram(plan: SessionSummary, low: float, high: float, width: float, scale: Any) -> Chart:
    bars: dict[int, float] = defaultdict(float)
    for band in plan.distribution:
        bar = int((min(max(float(band.balance), low), high) - low) / width + 0.499)
        bars[bar] += band.chance.value
    rows = [
        {"from": low + (bar - 0.45) * width, "to": low + (bar + 0.45) * width, "chance": chance}
        for bar, chance in bars.items()
    ]
    x = quantity("chance", msg("Chance of ending there"), share=True)
    x["axis"]["tickCount"] = 3
    return {
        "data": {"values": rows},
        "mark": {"type": "rect", "color": ORANGE},
        "encoding": {
            "y": quantity("from", "", **scale) | {"axis": {"labels": False}},
            "y2": {"field": "to"},
            "x": x,
            "x2": {"datum": 0},
        },
    }
