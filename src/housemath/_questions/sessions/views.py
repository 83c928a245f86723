"""The results of `session`."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from operator import attrgetter
from typing import Any, Literal

from housemath._core.chart import Chart
from housemath._core.figure import Figure
from housemath._core.formatting import (
    HOW,
    count_text,
    how_known,
    money_text,
    number_text,
    percent,
)
from housemath._core.messages import NumberText, joined, msg, msg_in
from housemath._core.names import name_list
from housemath._core.result import Result
from housemath._core.spreadsheet import Rows
from housemath._core.view import Block, Heading, Table, facts
from housemath._engine.evidence import Bases
from housemath._questions.sessions.charts import balance_chart
from housemath._questions.sessions.summary import BalanceHistory, SessionSummary
from housemath._questions.sessions.terms import SessionChoices
from housemath._questions.sessions.wording import (
    NO_PLAN_WINS,
    heading,
    plan_title,
    sources,
    terms_text,
)

_CHANCES = {
    "ends.goal": msg("Chance of reaching the goal"),
    "ends.wagered": msg("Chance of wagering it all"),
    "ends.stop_loss": msg("Chance of reaching the stop-loss"),
    "ends.stopped": msg("Chance that the plan stops"),
    "ends.broke": msg("Chance of losing everything"),
    "ends.short": msg("Chance of not covering the next stake"),
    "ends.time": msg("Chance of playing every round"),
    "ahead": msg("Chance of a profit"),
    "uncovered": msg("Chance of not covering a double or split"),
}
_LABELS = _CHANCES | {
    "mean_rounds": msg("Mean rounds played"),
    "mean_balance": msg("Mean final balance"),
    "worth": msg("Mean kept, if only a session that wagers it all counts"),
    "mean_wagered": msg("Mean total wagered"),
    "mean_added": msg("Mean added by doubles and splits"),
    "mean_loss": msg("Mean loss"),
    "expected_loss": msg("Edge times total wagered"),
}


@dataclass(frozen=True, kw_only=True)
class Session(SessionSummary, SessionChoices, Result):
    """One plan's result. If `sessions` were simulated, `exact` has any counted figures.

    `expected_loss` is the `edge`, less any rakeback, times `mean_wagered`. A plan whose bets have
    different edges has neither.
    """

    kind: Literal["plan"] = "plan"
    game: str
    settings: dict[str, Any]
    basis: Bases
    bet: str
    edge: Figure | None
    expected_loss: Figure | None
    exact: SessionSummary | None
    sessions: int | None
    server_seed: str | None
    client_seed: str | None
    notes: tuple[str, ...]
    seconds: float
    _title: str
    _decimals: int  # Of money as it is shown.
    _lazy_history: Callable[[], BalanceHistory] | None = field(compare=False, repr=False)

    def _view(self) -> Iterator[Block]:
        yield Heading(self._heading())
        yield terms_text(self)
        yield facts(*map(self._fact, self._keys()))
        if self.bonus and self.worth:
            yield msg(
                "This bonus of {bonus} is cleared {chance} of the time. On average it is worth "
                "{worth}.",
                bonus=money_text(self.bonus, self._decimals),
                chance=percent(self.ends.wagered),
                worth=money_text(self.worth.value, self._decimals),
            )
        low, _, median, _, high = (money_text(x, self._decimals) for x in self.percentiles.values())
        yield msg(
            "The median final balance is {median}, and at least 9 in 10 {sessions} end "
            "from {low} to {high}.",
            median=median,
            sessions=msg("simulated sessions") if self.sessions else msg("sessions"),
            low=low,
            high=high,
        )
        yield from self._footnotes(self.notes, [self])
        yield from self.basis._view()

    def _heading(self) -> str:
        return heading(self._title, self.plan)

    def _fact(self, key: str) -> tuple[str, str, str]:
        figure = attrgetter(key)(self)
        if figure.lost:
            how: str = HOW[figure.how]
        elif key in _CHANCES or figure.low is None:
            how = how_known(figure, share=key in _CHANCES)
        else:
            low, high = self._mean_text(key, figure.low), self._mean_text(key, figure.high)
            how = msg("measured; 95% interval {low} to {high}", low=low, high=high)
        if self.exact and key != "expected_loss" and (exact := attrgetter(key)(self.exact)):
            how = msg("{how}; counted: {figure}", how=how, figure=self._figure_text(key, exact))
        return _LABELS[key], self._figure_text(key, figure), how

    def _mean_text(self, key: str, mean: float) -> str:
        mean = round(mean, 10 + max(self._decimals, 2))  # The rest is floating-point noise.
        return number_text(mean, 2) if key == "mean_rounds" else money_text(mean, self._decimals)

    def _figure_text(self, key: str, figure: Figure) -> str:
        if key not in _CHANCES:
            return self._mean_text(key, float(figure))
        # The digits of a chance mean nothing where it is not far above what was left out.
        noise = 100 * (figure.lost or 0)
        if 0 < float(figure) < noise / 2:
            return NumberText("<" + percent(float(f"{noise:.0e}")).removeprefix("<"))
        return percent(figure)

    def _with_margin(self, key: str) -> str:
        if (figure := attrgetter(key)(self)) is None:
            return ""
        if figure.low is None or figure.high is None:
            return self._figure_text(key, figure)
        margin = max(figure.value - figure.low, figure.high - figure.value)
        two_digits = float(f"{100 * margin if key in _CHANCES else margin:.2g}")
        return joined([self._figure_text(key, figure), number_text(two_digits)], " ±")

    def _keys(self) -> list[str]:
        """The keys of the figures that apply to these terms."""
        impossible = {
            "ends.goal": not self.goal,
            "ends.wagered": not self.wager,
            "ends.stop_loss": not self.stop_loss,
            "ends.stopped": not self.ends.stopped.value,
            "ends.short": self.short == "all-in",
            "ends.time": not (self.rounds or self.ends.time.value),
        }
        return [key for key in _LABELS if attrgetter(key)(self) and not impossible.get(key)]

    def _footnotes(self, notes: Iterable[str], plans: list["Session"]) -> Iterator[Block]:
        if self.edge and any(plan.edge != self.edge for plan in plans):
            yield NO_PLAN_WINS
        elif self.edge:
            yield msg(
                "The house edge is {edge} of each round's stake, and no plan beats it. A plan "
                "changes how much is wagered and how the results are spread, never that share.",
                edge=percent(self.edge),
            )
        if self.edge and self.rakeback:
            yield msg(
                "After the rakeback, the edge is {edge}. That is the one in the table.",
                edge=percent(self.edge.value - float(self.rakeback)),
            )
        if not self.edge:
            yield NO_PLAN_WINS
        yield from notes
        if lost := max(plan.mean_balance.lost or 0 for plan in plans):
            yield msg(
                "The count leaves out the rarest sessions, whose chance is {lost:.0e} in all.",
                lost=lost,
            )
        if seeded := next((plan for plan in plans if plan.sessions), None):
            yield from sources(None, seeded.server_seed, seeded.client_seed)
        if len(plans) == 1 and self.sessions:
            sessions = count_text(self.sessions, "session", "sessions")
            yield msg("{sessions} were played through the game's real rule.", sessions=sessions)

    def _rows(self) -> Rows:
        yield "balance", "up_to", "chance"
        for band in self.distribution:
            yield band.balance, band.up_to, band.chance

    def _with_history(self) -> SessionSummary:
        return replace(self, _history=self._lazy_history()) if self._lazy_history else self

    def _chart(self) -> Chart:
        return balance_chart(self._heading(), {self.plan: self._with_history()}, self.bankroll)


@dataclass(frozen=True, kw_only=True)
class PlanComparison(Result):
    """Several plans on the same terms."""

    kind: Literal["plans"] = "plans"
    plans: tuple[Session, ...]
    seconds: float

    def _view(self) -> Iterator[Block]:
        first, plans = self.plans[0], list(self.plans)
        yield Heading(self._heading())
        yield terms_text(first)
        rows = []
        for key, label in _LABELS.items():
            if any(key in plan._keys() for plan in plans):
                rows.append((label, *(plan._with_margin(key) for plan in plans)))
        medians = (money_text(plan.percentiles[50], plan._decimals) for plan in plans)
        rows.append((msg("Median final balance"), *medians))
        methods = (
            count_text(p.sessions, "session", "sessions")
            if p.sessions
            else msg_in("found from", "counted")
            for p in plans
        )
        header = ("", *(plan_title(plan.plan) for plan in plans))
        yield Table(header, [*rows, (msg("Found from"), *methods)])
        if any(plan.sessions for plan in plans):
            yield msg("A figure with ± is measured, and its 95% interval lies within that margin.")
        notes = []
        for note in dict.fromkeys(note for plan in plans for note in plan.notes):
            names = [plan.plan for plan in plans if note in plan.notes]
            notes.append(
                note
                if len(names) == len(plans)
                else msg("For {plans}: {note}", plans=name_list(names), note=note)
            )
        yield from first._footnotes(notes, plans)

    def _heading(self) -> str:
        return msg("{title}: {count} plans", title=self.plans[0]._title, count=len(self.plans))

    def _rows(self) -> Rows:
        # A column that only some terms need comes last, so that the others keep their places.
        optional = ("ends.wagered", "ends.stop_loss", "ends.stopped", "worth")
        keys = [key for key in _LABELS if key not in optional]
        more = [key for key in optional if any(key in plan._keys() for plan in self.plans)]
        yield "plan", *keys, "how", *more
        for plan in self.plans:
            figures = [attrgetter(key)(plan) for key in (*keys, *more)]
            yield plan.plan, *figures[: len(keys)], plan.mean_balance.how, *figures[len(keys) :]

    def _chart(self) -> Chart:
        first, plans = self.plans[0], {plan.plan: plan._with_history() for plan in self.plans}
        return balance_chart(self._heading(), plans, first.bankroll)
