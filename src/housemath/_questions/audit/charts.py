"""Charts of the balance and of the combined e-value, bet by bet."""

from housemath._core.chart import BLUE, GREY, RED, Chart, category, chart, quantity
from housemath._core.messages import msg, msg_in
from housemath._core.terminal import escape_controls
from housemath._questions.audit.findings import ALARM, Evidence, Total

_BETS = quantity("bets", msg("Bets"), nice=False) | {"axis": {"tickMinStep": 1, "format": ",d"}}
_REAL, _EXPECTED = msg_in("balance", "Real"), msg_in("balance", "Expected")
_FLOOR, _CEILING = 1e-3, 1e9  # The e-value is clipped to these, to keep the chart readable.


def balance(total: Total) -> Chart:
    rows = [{"bets": n, "money": real, "line": _REAL} for n, real, _ in total._balance]
    if total.priced_bets == total.bets:
        rows += [{"bets": n, "money": mean, "line": _EXPECTED} for n, _, mean in total._balance]
    return chart(
        msg("Balance in {currency}", currency=escape_controls(total.currency))
        if total.currency
        else msg("Balance"),
        rows,
        msg("Won or lost since the first bet"),
        mark="line",
        height=220,
        encoding={
            "x": _BETS,
            "y": quantity("money", msg("Profit")),
            "color": category("line", scale={"range": [BLUE, GREY]}),
        },
    )


def e_value(evidence: Evidence) -> Chart:
    rows = [{"bets": n, "value": min(max(e, _FLOOR), _CEILING)} for n, e in evidence._trace]
    y = quantity("value", msg("Combined e-value"), type="log") | {"axis": {"format": "~g"}}
    alarm = {"data": {"values": [{"value": ALARM}]}, "encoding": {"y": y}}
    return chart(
        msg("Evidence against the advertised odds"),
        rows,
        msg(
            "An honest game reaches the dashed line at {alarm} in at most 1 of {alarm} histories",
            alarm=ALARM,
        ),
        height=220,
        layer=[
            {"mark": "line", "encoding": {"x": _BETS, "y": y}},
            {"mark": {"type": "rule", "color": RED, "strokeDash": [6, 4]}, **alarm},
        ],
    )


def stacked(charts: list[Chart]) -> Chart:
    outer = ("$schema", "config", "padding")
    parts = [{key: part[key] for key in part if key not in outer} for part in charts]
    return chart("", [], vconcat=parts, resolve={"scale": {"color": "independent"}})
