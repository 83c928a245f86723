"""The results of `session`."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from operator import attrgetter
from typing import Any, Literal

from housemath._core.chart import Chart
from housemath._core.figure import Figure
from housemath._core.formatting import basis, counted, decimal_text, percent, plain
from housemath._core.result import Result
from housemath._core.spreadsheet import Rows
from housemath._core.view import Block, Heading, Table, Verbatim, facts
from housemath._engine.bets import Bet
from housemath._engine.rounding import Rounding
from housemath._questions.sessions.charts import Drawn, fans_and_ends
from housemath._questions.sessions.fates import Fan, Fate
from housemath._questions.sessions.terms import ROUNDS, Asked, Terms

_SHARES = {
    "ends.goal": "Chance of reaching the goal",
    "ends.broke": "Chance of losing everything",
    "ends.short": "Chance of not covering the next stake",
    "ends.time": "Chance of playing every round",
    "ahead": "Chance of a profit",
    "uncovered": "Chance of not covering a double or split",
}
_MEANS = {
    "mean_rounds": "Mean rounds played",
    "mean_balance": "Mean final balance",
    "mean_wagered": "Mean total wagered",
    "mean_added": "Mean added by doubles and splits",
    "mean_loss": "Mean loss",
    "expected_loss": "Edge times total wagered",
}
_THIN = (
    "Rare sessions weigh heavily here and came too few times, so the intervals of the means may "
    "be too narrow. Simulate more sessions."
)
_COVER = (
    "A double or split that the balance cannot cover is not allowed: that hand takes the "
    "strategy's next best action, which loses a little more than the edge says. The edge, the "
    "total wagered, the plan and the table maximum go by first stakes."
)


@dataclass(frozen=True, kw_only=True)
class Session(Fate, Asked, Result):
    """One plan's fate. If `sessions` were simulated, `exact` has any counted figures.

    `expected_loss` is the `edge` times `mean_wagered`.
    """

    kind: Literal["plan"] = "plan"
    game: str
    settings: dict[str, Any]
    bet: str
    edge: Figure | None
    expected_loss: Figure | None
    exact: Fate | None
    sessions: int | None
    server_seed: str | None
    client_seed: str | None
    notes: tuple[str, ...]
    seconds: float
    _title: str
    _late_fan: Callable[[], Fan] | None = field(compare=False, repr=False)

    def _view(self) -> Iterator[Block]:
        yield Heading(f"{self._title}: the {self.plan} plan")
        yield self._reading()
        rows = []
        for key, label in self._labels().items():
            figure = attrgetter(key)(self)
            how = basis(figure, share=key in _SHARES) if not figure.lost else figure.how
            beside = attrgetter(key)(self.exact) if self.exact and key != "expected_loss" else None
            remark = f"; counted: {_written(key, beside)}" if beside else ""
            rows.append((label, _written(key, figure), how + remark))
        yield facts(*rows)
        low, _, middle, _, high = (plain(balance) for balance in self.percentiles.values())
        yield (
            f"The median final balance is {middle}, and at least 9 in 10 "
            f"{'simulated ' * bool(self.sessions)}sessions end from {low} to {high}."
        )
        yield from self._closing(self.notes, [self])

    def _reading(self) -> str:
        parts = [f"A bankroll of {_money(self.bankroll)}", f"a base stake of {_money(self.base)}"]
        parts += [f"a table maximum of {_money(self.table_max)}"] if self.table_max else []
        parts += [f"a goal of {_money(self.goal)}"] if self.goal else []
        length = f"up to {counted(self.rounds, 'round')}" if self.rounds else "no last round"
        short = "ends the session" if self.short == "stop" else "is cut to the balance"
        return f"{', '.join(parts)} and {length}. A stake above the balance {short}."

    def _labels(self) -> dict[str, str]:
        """The figures that say something here."""
        idle = {
            "ends.goal": not self.goal,
            "ends.short": self.short == "all-in",
            "ends.time": not (self.rounds or self.ends.time.value),
        }
        labels = (_SHARES | _MEANS).items()
        return {key: text for key, text in labels if attrgetter(key)(self) and not idle.get(key)}

    def _closing(self, notes: tuple[str, ...], plans: list["Session"]) -> Iterator[Block]:
        if self.edge:
            yield (
                f"The house edge is {percent(self.edge)} of each round's stake. A plan "
                "changes how much is wagered and how the results are spread, never that share."
            )
        yield from notes
        if lost := max(plan.mean_balance.lost or 0 for plan in plans):
            yield f"The count leaves out the rarest sessions, whose chance is {lost:.0e} in all."
        if seeded := next((plan for plan in plans if plan.sessions), None):
            yield Verbatim(f"Server seed: {seeded.server_seed}\nClient seed: {seeded.client_seed}")
        if len(plans) == 1 and self.sessions:
            yield f"{counted(self.sessions, 'session')} were played through the game's real rule."

    def _rows(self) -> Rows:
        yield "balance", "up_to", "chance"
        for band in self.distribution:
            yield band.balance, band.up_to, band.chance

    def _drawn(self) -> Drawn:
        return Drawn(self.plan, self._late_fan() if self._late_fan else self._fan, self)

    def _chart(self) -> Chart:
        return fans_and_ends(f"{self._title}: the {self.plan} plan", [self._drawn()], self.bankroll)


@dataclass(frozen=True, kw_only=True)
class PlanComparison(Result):
    """Several plans on the same terms."""

    kind: Literal["plans"] = "plans"
    plans: tuple[Session, ...]
    seconds: float

    def _view(self) -> Iterator[Block]:
        first, plans = self.plans[0], list(self.plans)
        yield Heading(f"{first._title}: {len(plans)} plans")
        yield first._reading()
        rows = []
        for key, label in (_SHARES | _MEANS).items():
            if any(key in plan._labels() for plan in plans):
                rows.append((label, *(_with_margin(key, attrgetter(key)(p)) for p in plans)))
        rows.append(("Median final balance", *(plain(plan.percentiles[50]) for plan in plans)))
        ways = (counted(p.sessions, "session") if p.sessions else "counted" for p in plans)
        yield Table(("", *(plan.plan for plan in plans)), [*rows, ("Found from", *ways)])
        if any(plan.sessions for plan in plans):
            yield "A figure with ± is measured, and its 95% interval lies within that margin."
        notes = {
            note: [p.plan for p in plans if note in p.notes] for q in plans for note in q.notes
        }
        named = (
            note if len(names) == len(plans) else f"For {', '.join(names)}: {note}"
            for note, names in notes.items()
        )
        yield from first._closing(tuple(named), plans)

    def _rows(self) -> Rows:
        keys = [*_SHARES, *_MEANS]
        yield "plan", *keys, "how"
        for plan in self.plans:
            yield plan.plan, *attrgetter(*keys)(plan), plan.mean_balance.how

    def _chart(self) -> Chart:
        first, drawn = self.plans[0], [plan._drawn() for plan in self.plans]
        return fans_and_ends(f"{first._title}: {len(drawn)} plans", drawn, first.bankroll)


def notes_on(
    terms: Terms, fate: Fate, bet: Bet, pays: Mapping[Fraction, Fraction] | None, uncounted: str
) -> Iterator[str]:
    """All that a reader must know beside the numbers."""
    if terms.line:
        yield f"The line starts as {', '.join(map(decimal_text, terms.line))}."
    if terms.goal and terms.goal <= terms.bankroll:
        yield "The goal is a balance, not a profit, and the bankroll has already reached it."
    if uncounted:
        yield f"{uncounted}, so the sessions are simulated."
    if fate.uncovered:
        yield _COVER
    if terms.cent and any(pay.denominator > 1 for pay in pays or ()):
        yield (
            f"Each payout is rounded down to {decimal_text(terms.cent)}. That is counted in the "
            "balances and the mean loss, and comes on top of the edge."
        )
    if bet.rounding is Rounding.UNPUBLISHED:
        yield "The site does not say how it rounds a payout, so none is rounded here."
    if fate._tick:
        yield f"This game rounds no payout, but any part below {float(fate._tick):.1g} is cut."
    if terms.rounds is None and fate.ends.time.value:
        yield (
            f"{percent(fate.ends.time)} of the sessions had not ended after {ROUNDS.most:,} rounds "
            "and were cut off there, so every figure is for sessions of at most that length."
        )
    if fate._thin:
        yield _THIN


def _money(amount: Fraction) -> str:
    return plain(amount, 8)


def _written(key: str, figure: Figure | float) -> str:
    if key not in _SHARES:
        return plain(round(float(figure), 12), 2)
    # The digits of a chance mean nothing where it is not far above what was left out.
    blurred = 100 * (figure.lost or 0) if isinstance(figure, Figure) else 0
    return f"<{100 * blurred:.0e}%" if 0 < float(figure) < blurred / 2 else percent(figure)


def _with_margin(key: str, figure: Figure | None) -> str:
    if figure is None:
        return ""
    if figure.low is None or figure.high is None:
        return _written(key, figure)
    margin = max(figure.value - figure.low, figure.high - figure.value)
    return f"{_written(key, figure)} ±{float(f'{margin * (100 if key in _SHARES else 1):.2g}'):g}"
