"""The charts of `price`."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any

from housemath._core.chart import RED, Chart, category, chart, quantity, share_bars
from housemath._core.formatting import multiplier_text, number_text, percent
from housemath._core.messages import joined, msg
from housemath._core.names import NameText
from housemath._questions.price.one_bet import BetPrice

_MOST_BARS = 40


def slider(title: str, prices: Sequence[BetPrice], marked: BetPrice | None = None) -> Chart:
    """The return at each target, or the chance of a win if every target returns the same."""
    is_flat = len({priced.rtp for priced in prices}) == 1

    def point(priced: BetPrice) -> dict[str, Any]:
        y = float((priced.chance if is_flat else priced.rtp) or 0)
        return {
            "x": float(priced._position or 0),
            "y": round(y, 9),
            "side": NameText(priced.bet.rpartition(":")[0]),
        }

    rows = list(map(point, prices))
    spans_decades = max(row["x"] for row in rows) > 100 * min(row["x"] for row in rows)
    x = quantity("x", msg("Target"), type="log" if spans_decades else "linear", nice=False)
    y = quantity("y", msg("Chance of a win") if is_flat else msg("Return"), share=True, zero=False)
    if is_flat and spans_decades:
        y["scale"] = {"type": "log"}
        y["axis"]["values"] = [10.0**-power for power in range(7)]
    line: dict[str, Any] = {"mark": {"type": "line", "strokeWidth": 1, "point": len(rows) < 50}}
    if len({row["side"] for row in rows}) > 1:
        line["encoding"] = {"color": category("side")}
    dot = {"type": "point", "color": RED, "size": 120, "filled": True, "opacity": 1}
    layers = [line, *([{"data": {"values": [point(marked)]}, "mark": dot}] if marked else [])]
    flat = msg("Each of these targets returns {rtp}.", rtp=percent(prices[0].rtp))
    dot_text = marked and msg("The dot is {bet}.", bet=NameText(marked.bet))
    if is_flat:
        heading = msg("{title}: the chance at each target", title=title)
    else:
        heading = msg("{title}: the return at each target", title=title)
    about = joined([flat if is_flat else "", dot_text])
    return chart(heading, rows, about, encoding={"x": x, "y": y}, layer=layers)


def wins_within(title: str, prices: Sequence[BetPrice]) -> Chart:
    rows = [
        {"bet": NameText(q.bet), "n": q.within_rounds, "p": float(q.within or 0)} for q in prices
    ]
    encoding = {
        "x": quantity("n", msg("Rounds"), type="log"),
        "y": quantity("p", msg("Chance of at least one win"), share=True),
        "color": category("bet", msg("Bet")),
    }
    mark = {"type": "line", "point": True}
    return chart(
        msg("{title}: a win within so many rounds", title=title), rows, mark=mark, encoding=encoding
    )


def returns(title: str, chances: Mapping[Fraction, Fraction]) -> Chart:
    likeliest = sorted(sorted(chances, key=lambda pay: -chances[pay])[:_MOST_BARS])
    bars = {multiplier_text(number_text(pay)): float(chances[pay]) for pay in likeliest}
    return share_bars(msg("{title}: what comes back", title=title), msg("Chance"), bars)


def bet_edges(title: str, prices: Sequence[BetPrice]) -> Chart:
    """Bets of one family and one edge share a bar."""
    groups: dict[tuple[str, float], list[str]] = {}
    for priced in prices:
        groups.setdefault((priced.bet.partition(":")[0], priced.edge.value), []).append(
            NameText(priced.bet)
        )
    bars = {
        bets[0]
        if len(bets) == 1
        else msg("{bet} and {count} more", bet=bets[0], count=len(bets) - 1): edge
        for (_, edge), bets in list(groups.items())[:_MOST_BARS]
    }
    return share_bars(
        msg("{title}: the house edge of each bet", title=title), msg("House edge"), bars
    )


def edges(bars: Mapping[str, float]) -> Chart:
    return share_bars(
        msg("The house edge: what is lost of each stake, on average"), msg("House edge"), bars
    )
