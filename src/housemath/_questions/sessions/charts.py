"""The fan of balances, and where they end."""

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

from housemath._core.chart import BLUE, GREY, ORANGE, Chart, chart, quantity
from housemath._questions.sessions.fates import Fan, Fate

_BARS = 40
_TAIL = 0.001  # So much at each end goes into the last bar, so that a jackpot flattens nothing.


class Drawn(NamedTuple):
    plan: str
    fan: Fan
    fate: Fate


def fans_and_ends(title: str, plans: Sequence[Drawn], bankroll: Fraction) -> Chart:
    """A row for each plan, all on one scale of balances."""
    spans = [float(bankroll), *(end for plan in plans for end in _span(plan))]
    finals = sorted({band.balance for plan in plans for band in plan.fate.distribution})
    low, high = min(spans), max(spans)
    # A whole number of the balances' own steps, or some bars would hold more of them than others.
    gaps = Counter(float(b - a) for a, b in pairwise(finals))
    gap = gaps.most_common(1)[0][0] if len(finals) > 5 else 0.0
    width = (high - low) / _BARS or high / _BARS
    width = gap * max(round(width / gap), 1) if gap else width
    scale = {"domain": [low - width / 2, high + width], "nice": False, "zero": False}
    height = 320 if len(plans) == 1 else 150
    rows = [
        {
            "title": {"text": plan.plan if len(plans) > 1 else "", "fontSize": 13},
            "hconcat": [
                _fan(plan.fan, float(bankroll), scale) | {"width": 440, "height": height},
                _ends(plan.fate, low, high, width, scale) | {"width": 170, "height": height},
            ],
        }
        for plan in plans
    ]
    measured = [plan.plan for plan in plans if plan.fate.mean_balance.how == "measured"]
    about = [
        "The line is the median balance. Half of all sessions lie in the dark band, "
        "and 9 in 10 in the light one.",
        "A session that has ended keeps its last balance. The outermost bars hold all beyond them.",
        *([f"Measured by simulation: {', '.join(measured)}."] if measured else []),
    ]
    spec = chart(title, [], vconcat=rows)
    return spec | {"title": {"text": title, "subtitle": about}}


def _span(plan: Drawn) -> list[float]:
    bands = plan.fate.distribution
    totals = accumulate(band.chance.value for band in bands)
    inner = [
        float(band.balance)
        for band, total in zip(bands, totals, strict=True)
        if total > _TAIL and total - band.chance.value < 1 - _TAIL
    ]
    return [inner[0], inner[-1], *(balance for _, row in plan.fan for balance in row)]


def _fan(fan: Fan, bankroll: float, scale: dict[str, Any]) -> Chart:
    keys = ("p5", "p25", "p50", "p75", "p95")
    y = quantity("p50", "Balance", **scale)
    x = quantity("round", "Rounds played", nice=False) | {"axis": {"tickMinStep": 1}}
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
        "data": {"values": [dict(zip(keys, row, strict=True), round=at) for at, row in fan]},
        "layer": [*bands, start, {"mark": "line", "encoding": {"x": x, "y": y}}],
    }


def _ends(fate: Fate, low: float, high: float, width: float, scale: dict[str, Any]) -> Chart:
    bars: dict[int, float] = {}
    for band in fate.distribution:
        bar = int((min(max(float(band.balance), low), high) - low) / width + 0.499)
        bars[bar] = bars.get(bar, 0) + band.chance.value
    rows = [
        {"from": low + (bar - 0.45) * width, "to": low + (bar + 0.45) * width, "chance": chance}
        for bar, chance in bars.items()
    ]
    x = quantity("chance", "Chance of ending there", share=True)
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
